// A subgraph as a sortable table.

import { changed, go, nodeLink } from "./address.js";
import { asker } from "./api.js";
import { counted, failure, fill, h, number, refill, table, weight } from "./dom.js";

const KEYS = ["source", "target", "kind", "weight", "depth"];

export const evidenceLink = ({ source, target, kind }, text) =>
  h("a", { href: changed({ select: null, edge: [source, target, kind] }) }, text);

/** `order` is a key, with a minus in front to descend. */
function sorted(rows, order) {
  const key = order.replace(/^-/, ""), sign = order === key ? 1 : -1;
  if (!KEYS.includes(key)) return rows;
  return rows.toSorted((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
}

function listing({ rows, total }, order) {
  const heading = (text) => {
    const key = text.toLowerCase(), arrow = { [key]: " ▲", [`-${key}`]: " ▼" }[order];
    const onclick = () => go(changed({ sort: order === key ? `-${key}` : key }));
    return KEYS.includes(key) ? h("button", { id: `by-${key}`, onclick }, text, arrow) : text;
  };
  const more = total > rows.length && `; the first ${number(rows.length)} are here, all in the CSV`;
  return [
    h("p", { class: "quiet" }, counted(total, "edge"), more),
    table(sorted(rows, order), {
      "Source": (edge) => nodeLink(edge.source),
      "Target": (edge) => nodeLink(edge.target),
      "Kind": (edge) => edge.kind + (edge.cut ? ", ruled out" : ""),
      "Weight#": (edge) => weight(edge.weight),
      "Depth#": (edge) => edge.depth,
      "Code": (edge) => evidenceLink(edge, "evidence"),
    }, heading),
  ];
}

export function edgeTable(root) {
  const ask = asker(root, (error) => fill(root, failure(error)));
  let kept = {};
  return (view, params) => {
    const show = (answer) => {
      kept = { view, answer };
      refill(root, listing(answer, params.get("sort") ?? ""));
    };
    if (view === kept.view && root.ariaBusy !== "true") show(kept.answer);
    else ask("edges", view, show);
  };
}
