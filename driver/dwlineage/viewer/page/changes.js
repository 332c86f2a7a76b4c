// The page of column edges that differ between two loads.

import { changed, current, go, nodeLink, only } from "./address.js";
import { asker } from "./api.js";
import { badge, failure, fill, h, refill, table, time, weight } from "./dom.js";
import { filterBox, pager } from "./listing.js";

function loadMenu(name, caption, fallback, loads) {
  const option = (load) =>
    h(
      "option",
      { value: load.id, selected: String(load.id) === current().get(name) },
      `${load.id}: ${load.action} ${load.source_name ?? ""}, ${time(load.finished_at)}`,
    );
  const onchange = (event) => go(changed({ [name]: event.target.value, start: null }));
  const good = loads.filter((load) => load.status === "succeeded");
  const options = [h("option", { value: "" }, fallback), good.map(option)];
  return h("label", {}, caption, h("select", { id: name, onchange }, options));
}

function differences(rows) {
  // The columns of an edge that is gone may be gone too.
  const end = (row, name) =>
    row.change === "removed" ? h("span", { class: "name" }, name) : nodeLink(name);
  return rows.length > 0 && table(rows, {
    "Change": (row) => badge(row.change),
    "Source": (row) => end(row, row.source),
    "Target": (row) => end(row, row.target),
    "Before#": (row) => weight(row.old_weight),
    "After#": (row) => weight(row.new_weight),
  });
}

function history(loads) {
  const own = (load) => h("a", { href: changed({ new: load.id }, "page=changes") }, load.id);
  return table(loads.slice(0, 20), {
    "Load": (load) => load.status === "succeeded" ? own(load) : load.id,
    "Finished": (load) => time(load.finished_at),
    "Source": (load) => load.source_name,
    "Action": (load) => load.action,
    "Result": (load) => [badge(load.status), " ", load.error],
  });
}

export function changesPage(root) {
  const filter = filterBox("Filter by name"),
    menus = h("div", { class: "buttons" }),
    list = h("div");
  const ask = asker(list, (error) => fill(list, failure(error)));
  root.classList.add("sheet");
  fill(root, h("h1", {}, "Changes"), h("div", { class: "buttons" }, filter, menus), list);
  return () => {
    filter.restore();
    ask("changes", only(["old", "new", "text", "start"]), (answer) => {
      refill(
        menus,
        loadMenu("old", "From", "the load before", answer.loads),
        loadMenu("new", "To", "the last load", answer.loads),
      );
      const latest = [h("h2", {}, "Latest loads"), history(answer.loads)];
      fill(list, pager(answer, "changed edge"), differences(answer.rows), latest);
    });
  };
}
