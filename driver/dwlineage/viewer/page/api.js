// Questions to the server.

export async function get(route, params = {}) {
  let response;
  try {
    response = await fetch(`api/${route}?${new URLSearchParams(params)}`);
  } catch {
    throw new Error("The viewer's server does not answer. Reload the page to try again.");
  }
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new Error(body?.error ?? `The server answered with status ${response.status}.`);
}

/**
 * A function that asks, and shows the answer or the failure in time: a question that a later one
 * has overtaken shows nothing. `region` is marked busy meanwhile.
 */
export function asker(region, fail) {
  let latest = 0;
  return async (route, params, show) => {
    const own = ++latest;
    region.ariaBusy = "true";
    const answer = await get(route, params).catch((error) => error);
    if (own !== latest || !region.isConnected) return;
    if (answer instanceof Error) fail(answer);
    else show(answer);
    region.ariaBusy = "false";
  };
}
