// The bar that narrows a graph. Each control only changes the URL.

import { changed, current, go } from "./address.js";
import { h } from "./dom.js";

/** Buttons of which one is on. The first choice is the default, which the URL leaves out. */
export function choice(name, caption, choices, changes = {}) {
  const [fallback] = Object.keys(choices), now = current().get(name) ?? fallback;
  const button = ([value, text]) =>
    h("button", {
      type: "button",
      id: `${name}-${value}`,
      "aria-pressed": String(value === now),
      onclick: () => go(changed({ ...changes, [name]: value !== fallback && value })),
    }, text);
  const group = { class: "choice", role: "group", "aria-label": caption };
  return h("div", group, Object.entries(choices).map(button));
}

export function checkbox(id, caption, checked, changes, title) {
  const onchange = (event) => go(changed(changes(event.target.checked)));
  return h("label", { title }, h("input", { type: "checkbox", id, checked, onchange }), caption);
}

function flag(name, caption, title) {
  return checkbox(name, caption, current().has(name), (isOn) => ({ [name]: isOn }), title);
}

function depth(now) {
  const option = (value) => h("option", { value, selected: value === now }, value || "all");
  const values = [...new Set([1, 2, 3, 4, 6, 10, now, 0])].sort((a, b) => (a || 1e9) - (b || 1e9));
  const onchange = (event) => go(changed({ depth: event.target.value, open: null }));
  return h("label", {}, "Depth", h("select", { id: "depth", onchange }, values.map(option)));
}

function leastWeight() {
  const value = Number(current().get("min_weight")) || 0, shown = h("output", {}, value.toFixed(2));
  const slider = h("input", {
    ...{ type: "range", id: "min_weight", min: 0, max: 1, step: 0.05, value },
    oninput: () => shown.value = slider.valueAsNumber.toFixed(2),
    onchange: () => go(changed({ min_weight: slider.valueAsNumber || null })),
  });
  return h("label", {}, "Least weight", slider, shown);
}

export function hiding(name, value) {
  return changed({ [name]: [...new Set([...current().getAll(name), value])], select: null });
}

function hidden(cards) {
  const schemas = cards.filter((card) => card.parent).map((card) => card.parent);
  const kinds = cards.map((card) => card.kind).filter((kind) => /^(view|file|report)$/.test(kind));
  const group = (label, name, values) =>
    values.length > 0 &&
    h(
      "optgroup",
      { label },
      [...new Set(values)].sort().map((value) =>
        h("option", { value: hiding(name, value) }, value)
      ),
    );
  const chips = ["hide_kind", "hide"].flatMap((name) =>
    current().getAll(name).map((value, _, all) => {
      const href = changed({ [name]: all.filter((each) => each !== value) });
      return h("a", { class: "chip", href, "aria-label": `Show ${value} again` }, value, " ×");
    })
  );
  const menu = h(
    "select",
    { id: "hide", "aria-label": "Hide", onchange: () => menu.value && go(menu.value) },
    h("option", { value: "" }, "Hide…"),
    group("Kinds", "hide_kind", kinds),
    group("Schemas", "hide", schemas),
  );
  return [menu, chips];
}

/** `drawing` is null after a failure, when the controls must still lead away from it. */
export function controls(drawing) {
  const kind = drawing?.focus.kind;
  const isOfColumns = kind === "column" || kind !== "schema" && current().has("inside");
  return [
    choice("direction", "Direction", {
      both: "Both",
      upstream: "Upstream",
      downstream: "Downstream",
    }),
    choice("graph", "Graph", { lineage: "Lineage", impact: "Impact" }),
    depth(drawing?.depth ?? (Number(current().get("depth")) || 0)),
    leastWeight(),
    isOfColumns && flag("semantic", "Semantic", "Mute the flows that tests on constants rule out"),
    flag("code", "Loaders", "Show the routines, scripts and jobs that write each table"),
    hidden(drawing?.cards ?? []),
  ];
}
