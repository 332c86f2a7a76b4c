// The page of one object: its controls, its graph or table, and the panel of evidence.

import { changed, current, focusOn, go, nodeLink, only } from "./address.js";
import { asker } from "./api.js";
import { choice, controls } from "./controls.js";
import { badge, failure, fill, h, refill } from "./dom.js";
import { saveSvg } from "./download.js";
import { edgeTable } from "./edges.js";
import { Graph } from "./graph.js";
import { sidePanel } from "./panel.js";

const VIEW = "node direction graph depth min_weight hide hide_kind semantic inside code open more";

function trail({ name, holders, kind }) {
  const names = [...holders, name];
  const last = (each, number) => number ? each.slice(names[number - 1].length + 1) : each;
  const links = holders.map((each, number) => [nodeLink(each, last(each, number)), " › "]);
  const own = h(
    "a",
    { class: "name", href: changed({ select: name, edge: null }) },
    last(name, holders.length),
  );
  return [h("h1", {}, links, own), badge(kind)];
}

function drill({ name, kind, holds }) {
  if (!holds || kind === "database" || kind === "package") return null;
  const isInside = current().has("inside"), parts = kind === "schema" ? "tables" : "columns";
  const href = focusOn(name, { inside: !isInside });
  return h(
    "a",
    { class: "button", id: "drill", href },
    isInside ? `Back to the ${kind}` : `Drill to ${parts}`,
  );
}

export function focusPage(root) {
  const graph = new Graph();
  const [title, bar, notes] = ["bar", "bar", "notes"].map((name) => h("div", { class: name }));
  const sheet = h("div", { class: "listing" }), aside = h("aside", { "aria-label": "Details" });
  const showPanel = sidePanel(aside), showTable = edgeTable(sheet);
  let asked = null, drawing = null, isDrawn = false;

  function actions(view, isTable) {
    const file = drawing.focus.name.replace(/[^\p{L}\p{N}._-]+/gu, "_");
    return h(
      "div",
      { class: "actions" },
      choice("show", "Show as", { graph: "Graph", table: "Table" }),
      h("a", { class: "button", href: `api/edges.csv?${view}`, download: `${file}.csv` }, "CSV"),
      h(
        "button",
        { type: "button", disabled: isTable, onclick: () => saveSvg(graph, file) },
        "SVG",
      ),
    );
  }

  function show() {
    const params = current(), isTable = params.get("show") === "table";
    graph.stage.hidden = isTable || !drawing;
    sheet.hidden = !isTable || !drawing;
    refill(title, drawing && [trail(drawing.focus), drill(drawing.focus), actions(asked, isTable)]);
    refill(bar, controls(drawing));
    showPanel(params, drawing);
    if (!drawing) return;
    const none = `No ${params.get("graph") === "impact" ? "" : "data "}edge fits this view.`;
    const texts = drawing.edges.length ? drawing.notes : [none];
    fill(notes, texts.map((text) => h("p", { role: "status" }, text)));
    if (isTable) return showTable(asked, params);
    if (!isDrawn) graph.draw(drawing);
    isDrawn = true;
    graph.select(params.get("select"), params.getAll("edge"));
  }

  const ask = asker(root, (error) => {
    drawing = null;
    fill(notes, failure(error));
    show();
  });
  fill(root, title, bar, notes, h("div", { class: "split" }, graph.stage, sheet, aside));
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") go(changed({ select: null, edge: null }));
  });

  return () => {
    const view = String(only(VIEW.split(" ")));
    if (view === asked) return root.ariaBusy === "true" || show();
    asked = view;
    ask("graph", view, (answer) => {
      [drawing, isDrawn] = [answer, false];
      show();
    });
  };
}
