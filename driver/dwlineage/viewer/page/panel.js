// The side panel: the code behind an edge, or the scores, tags and impact of a node.

import { changed, focusOn, nodeLink } from "./address.js";
import { asker } from "./api.js";
import { isFold } from "./cards.js";
import { scrollToMarks, statementBlock } from "./code.js";
import { hiding } from "./controls.js";
import { badge, counted, failure, fill, h, number, place, weight } from "./dom.js";
import { evidenceLink } from "./edges.js";

const EFFECTS = {
  fails: (total) => `${counted(total, "statement")} would fail`,
  values: (total) => `Values change in ${counted(total, "column")}`,
  rows: (total) => `Rows change in ${counted(total, "table")}`,
  reads: (total) => `${counted(total, "user")} affected`,
};

const quiet = (...text) => h("p", { class: "quiet" }, text);
const entry = (left, right) => h("li", {}, left, h("span", { class: "quiet" }, right));

function section(title, items, total = items.length) {
  const more = total > items.length && quiet(`and ${number(total - items.length)} more`);
  return items.length > 0 && [h("h3", {}, title), h("ul", { class: "entries" }, items), more];
}

function impact(effects) {
  const cost = effects.reduce(
    (sum, effect) => sum + (effect.effect === "reads" ? 0 : effect.cost),
    0,
  );
  const blocks = Object.entries(EFFECTS).map(([name, words]) => {
    const { rows = [], total = 0 } = effects.find(({ effect }) => effect === name) ?? {};
    const item = (row) =>
      name === "fails" || name === "reads"
        ? entry(h("span", { class: "name" }, row.name), place(row))
        : entry(nodeLink(row.name), weight(row.weight));
    return (total > 0 || name !== "reads") && h(
      "details",
      {},
      h("summary", {}, words(total)),
      h("ul", { class: "entries" }, rows.map(item)),
      total > rows.length && quiet(`and ${number(total - rows.length)} more`),
    );
  });
  return [h("h3", {}, `Impact of a change: cost ${cost.toFixed(1)}`), blocks];
}

function impactOf(name) {
  const root = h("div", {}, h("h3", {}, "Impact of a change"), quiet("Working it out…"));
  const ask = asker(root, (error) => fill(root, failure(error)));
  ask("impact", { name }, (effects) => fill(root, impact(effects)));
  return root;
}

function score(name, value, title) {
  return value != null &&
    entry(h("span", { title }, name), [h("meter", { value }), " ", weight(value)]);
}

function nodeDetails(node, drawing) {
  const { name, children, scores: [scores] } = node;
  const touching = (end) => (drawing?.edges ?? []).filter((edge) => edge[end] === name);
  const edges = (end, far) =>
    touching(end).filter((edge) => !isFold(edge[far])).map((edge) =>
      entry(
        evidenceLink(edge, h("span", { class: "name" }, edge[far])),
        `${edge.kind} ${weight(edge.weight)}`,
      )
    );
  const isFocus = name === drawing?.focus.name;
  const button = (href, text) => h("a", { class: "button", href }, text);
  return [
    h("h2", { class: "name" }, name),
    h(
      "p",
      {},
      badge(node.kind),
      " ",
      node.data_type,
      " ",
      h("span", { class: "quiet" }, place(node)),
    ),
    node.deduced &&
    h("p", {}, badge("deduced"), " No source defines it; it is known from its uses."),
    node.partial && h(
      "p",
      {},
      badge("partial"),
      " Some of its code was not fully understood. ",
      h("a", { href: changed({ page: "problems", text: name.split(".").at(-1) }, "") }, "See why"),
    ),
    h(
      "p",
      { class: "buttons" },
      !isFocus && [button(focusOn(name), "Focus"), button(hiding("hide", name), "Hide")],
      node.holds && button(focusOn(name, { inside: true }), "Drill in"),
      node.parent && button(focusOn(node.parent), "Go up"),
    ),
    section(
      "Scores: 0 is a source, 1 a consumer",
      [
        score("Lineage (LLD)", scores?.lld, "Incoming weight of all, over data edges"),
        score("Impact (LID)", scores?.lid, "Incoming weight of all, over data and filter edges"),
      ].filter(Boolean),
    ),
    section(
      "Tags",
      node.tags.map(({ tag, origin }) => entry(badge(tag), ["from ", nodeLink(origin)])),
    ),
    impactOf(name),
    section("Edges in", edges("target", "source")),
    section("Edges out", edges("source", "target")),
    section(
      "Holds",
      children.map((child) =>
        entry(
          nodeLink(child.name, child.name.slice(name.length + 1)),
          child.data_type ?? child.kind,
        )
      ),
      children[0]?.total,
    ),
  ];
}

function step(found, edge) {
  const short = (name, holder) =>
    name.startsWith(`${holder}.`) ? name.slice(holder.length + 1) : name;
  const isFiner = found.source !== edge.source || found.target !== edge.target;
  const role = found.role !== "value" && found.role?.replace("_", " ");
  const facts = [found.kind, role, weight(found.weight), place(found)];
  const line = (word, text) =>
    text && h("p", {}, h("span", { class: "quiet" }, word), h("code", {}, text));
  return h(
    "li",
    {},
    isFiner && h(
      "p",
      {},
      nodeLink(found.source, short(found.source, edge.source)),
      " → ",
      nodeLink(found.target, short(found.target, edge.target)),
    ),
    found.expression && h("pre", { class: "expression" }, found.expression),
    line("through ", found.via),
    line("where ", found.conditions?.join(" AND ")),
    quiet(facts.filter(Boolean).join(" · ")),
  );
}

function edgeDetails(edge, { is_direct, steps, statements, statements_left_out }) {
  const lines = (statement) =>
    steps.filter((each) => each.file === statement.file).map((each) => each.line);
  return [
    h("h2", {}, nodeLink(edge.source), h("br"), "→ ", nodeLink(edge.target)),
    h("p", {}, badge(edge.kind), edge.weight != null && ` weight ${weight(edge.weight)}`),
    edge.cut && h("p", {}, "No row can take this edge on its way to or from the focus."),
    !is_direct &&
    quiet(
      steps.length
        ? "Through hidden objects. The strongest way:"
        : "No statement joins these directly.",
    ),
    h("ul", { class: "steps" }, steps.map((each) => step(each, edge))),
    statements.length > 0 &&
    h("h3", {}, counted(statements.length + statements_left_out, "statement")),
    statements.map((statement) => statementBlock(statement, lines(statement))),
    statements_left_out > 0 && quiet(`and ${number(statements_left_out)} more`),
  ];
}

export function sidePanel(root) {
  const show = (content) => {
    const href = changed({ select: null, edge: null });
    const hadKeys = root.contains(document.activeElement);
    fill(root, h("a", { class: "close", href, "aria-label": "Close" }, "×"), content);
    if (hadKeys) root.firstChild.focus();
    root.scrollTop = 0;
    scrollToMarks(root);
  };
  const ask = asker(root, (error) => show(failure(error)));
  return (params, drawing) => {
    const name = params.get("select"), [source, target, kind] = params.getAll("edge");
    root.hidden = !drawing || !name && !kind;
    if (root.hidden) return fill(root);
    if (name) return ask("node", { name }, (node) => show(nodeDetails(node, drawing)));
    const ends = { source, target, kind };
    const drawn = drawing.edges.find((edge) =>
      Object.keys(ends).every((key) => edge[key] === ends[key])
    );
    ask("edge", ends, (evidence) => show(edgeDetails(drawn ?? ends, evidence)));
  };
}
