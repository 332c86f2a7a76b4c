// The page of what needs housekeeping: the same as `dwlineage report`.

import { changed, current, go, nodeLink, only } from "./address.js";
import { asker } from "./api.js";
import { failure, fill, h, number, percent, table, time } from "./dom.js";

const OBJECTS = new Set(["name", "upstream", "object", "source", "target", "schema_name"]);

function cell(column, value) {
  if (column.startsWith("last_") || column === "upstream_written") return time(value);
  if (value == null) return "";
  if (column === "coverage") return percent(value);
  if (typeof value === "number") return column === "line" ? value : number(value);
  return OBJECTS.has(column) ? nodeLink(value) : value;
}

function section({ title, columns, rows, total }) {
  const heading = (column, place) =>
    column[0].toUpperCase() + column.slice(1).replaceAll("_", " ") +
    (typeof rows[0][place] === "number" ? "#" : "");
  const cells = columns.map((column, place) => [
    heading(column, place),
    (row) => cell(column, row[place]),
  ]);
  return [
    h("h2", {}, title, " ", h("span", { class: "quiet" }, number(total))),
    table(rows, Object.fromEntries(cells)),
    total > rows.length && h("p", { class: "quiet" }, `and ${number(total - rows.length)} more`),
  ];
}

function report({ notes, sections }) {
  const empty = sections.filter((each) => each.is_finding && !each.total);
  return [
    notes.map((note) => h("p", { class: "quiet" }, `Note: ${note}`)),
    empty.length > 0 &&
    h("p", {}, `None found: ${empty.map(({ title }) => title.toLowerCase()).join(", ")}.`),
    sections.filter(({ total }) => total).map(section),
  ];
}

export function reportPage(root) {
  const body = h("div", {}, h("p", { class: "quiet" }, "Working it out…"));
  const ask = asker(body, (error) => fill(body, failure(error)));
  const onchange = (event) => go(changed({ days: event.target.value }));
  const days = h("input", { id: "days", type: "number", min: 0, max: 36500, onchange });
  root.classList.add("sheet");
  fill(
    root,
    h("h1", {}, "Report"),
    h("div", { class: "buttons" }, h("label", {}, "Days without a read that make a zombie", days)),
    body,
  );
  return () => {
    days.value = current().get("days") ?? 90;
    ask("report", only(["days"]), (answer) => fill(body, report(answer)));
  };
}
