// What the long lists share: a filter and pages.

import { changed, current, go } from "./address.js";
import { counted, h, number } from "./dom.js";

/** A box that sets `text` as the user types. It has a method to take its value from the URL. */
export function filterBox(placeholder) {
  let timer;
  const input = h("input", { type: "search", placeholder, "aria-label": "Filter" });
  input.addEventListener("input", () => {
    clearTimeout(timer);
    const typed = { text: input.value, start: null };
    timer = setTimeout(() => input.isConnected && go(changed(typed), current().has("text")), 200);
  });
  input.restore = () => {
    if (document.activeElement !== input) input.value = current().get("text") ?? "";
  };
  return input;
}

export function pager({ rows, page, total = rows[0]?.total ?? 0 }, noun) {
  const start = Number(current().get("start"));
  const link = (to, text) =>
    h("a", { class: "button", href: changed({ start: to || null }) }, text);
  const range = total > page && `${number(start + 1)} to ${number(start + rows.length)} of `;
  return h(
    "p",
    { class: "buttons" },
    h("span", { class: "quiet" }, range, counted(total, noun)),
    start > 0 && link(Math.max(0, start - page), "Previous"),
    start + page < total && link(start + page, "Next"),
  );
}
