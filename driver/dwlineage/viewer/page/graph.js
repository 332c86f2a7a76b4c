// The focused graph: what pointing, clicking and the keys do in it.

import { changed, current, focusOn, go } from "./address.js";
import { Camera } from "./camera.js";
import { card, counts, edgeKey, isFold, legendEntries, line, markers } from "./cards.js";
import { fill, h, svg } from "./dom.js";
import { CLOSED } from "./parts.js";

const SMALLEST_LEGIBLE = 0.92; // Names are then 11 pixels high.
const SMALLEST_WHOLE = 0.7; // An overview may be this small, if that shows all of it.

export class Graph {
  nodes = new Map(); // by name: { element, card, y }
  edges = []; // { source, target, kind, element }
  anchor = null; // the node that stays where it is on the screen when the graph is drawn again

  /** `choose` takes a clicked node and its card. By default, the node's details open. */
  constructor(choose) {
    this.choose = choose;
    this.world = svg("g");
    this.picture = svg("svg", { class: "graph", "aria-label": "Lineage" }, markers(), this.world);
    this.legend = h("ul", { class: "legend" });
    this.stage = h("div", { class: "stage" }, this.picture, this.legend);
    // These come before the camera's, so that the arrow keys move from node to node.
    this.picture.addEventListener("keydown", (event) => this.#key(event));
    this.picture.addEventListener("click", (event) => {
      if (!choose) this.#awaitSecondClick(event.target);
      this.#click(event.target);
    });
    for (const type of ["pointerover", "focusin"]) {
      this.picture.addEventListener(type, (event) => this.#light(event.target));
    }
    this.picture.addEventListener("pointerleave", () => this.#light(null));
    this.camera = new Camera(this.stage, () => {
      const { x, y, scale } = this.camera;
      this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    });
    this.stage.append(this.camera.buttons());
  }

  draw(drawing) {
    const held = this.nodes.get(this.anchor);
    const heldAt = held && this.camera.toScreen([held.card.x, held.card.y + held.y]);
    const hadKeys = this.picture.contains(document.activeElement);
    this.edges = drawing.edges.map((edge) => ({ ...edge, element: line(edge) }));
    const cards = drawing.cards.map((each) => card(each, drawing));
    this.nodes = new Map(drawing.cards.flatMap((each, number) => {
      const elements = cards[number].querySelectorAll(".node");
      return [{ name: each.name, y: drawing.sizes.header / 2 }, ...each.rows]
        .map(({ name, y }, row) => [name, { element: elements[row], card: each, y }]);
    }));
    fill(this.world, this.edges.map((edge) => edge.element), cards);
    this.world.append(...counts(this.edges, drawing.cards));
    fill(this.legend, legendEntries(drawing).map((entry) => h("li", {}, entry)));
    this.#muteUnreachable(drawing.focus?.name);

    const centre = this.nodes.get(drawing.focus?.name ?? drawing.start) ??
      this.nodes.values().next().value;
    const kept = heldAt && this.nodes.get(this.anchor);
    centre.element.tabIndex = 0;
    this.lastChosen = (kept || centre).element;
    this.camera.cover(drawing.cards.map(({ x, y, width, height }) => [x, y, width, height]));
    if (kept) this.camera.pin([kept.card.x, kept.card.y + kept.y], heldAt);
    else {
      const middle = [centre.card.x + centre.card.width / 2, centre.card.y + centre.y];
      this.camera.open(SMALLEST_LEGIBLE, middle, drawing.focus ? SMALLEST_LEGIBLE : SMALLEST_WHOLE);
    }
    if (kept) this.#revealNeighbours(this.anchor);
    if (hadKeys || document.activeElement === document.body) {
      (kept || centre).element.focus({ preventScroll: true });
    }
    this.anchor = null;
    this.#light(null);
  }

  /** Mark the node or edge that the panel is about. Its path stays lit. */
  select(name, edge) {
    this.selected?.classList.remove("selected");
    this.selected = this.nodes.get(name)?.element ??
      this.edges.find((each) => edgeKey(each) === JSON.stringify(edge))?.element;
    this.selected?.classList.add("selected");
    this.#light(null);
    if (!this.nodes.has(name)) return;
    this.lastChosen = this.selected;
    this.#reveal(name); // The panel has narrowed the stage.
  }

  takeKeys() {
    this.lastChosen?.focus({ preventScroll: true });
  }

  #muteUnreachable(focus) {
    const live = new Set([focus]), cut = new Set();
    for (const edge of this.edges) {
      for (const end of [edge.source, edge.target]) (edge.cut ? cut : live).add(end);
    }
    for (const name of cut) this.nodes.get(name).element.classList.toggle("cut", !live.has(name));
  }

  #neighbours(name, [near, far]) {
    return this.edges.filter((edge) => edge[near] === name).map((edge) => edge[far]);
  }

  #reveal(name) {
    const { card, y } = this.nodes.get(name);
    this.camera.reveal(card.x, card.y + y - 20, card.width, 40);
  }

  #revealNeighbours(name) {
    const [before] = this.#neighbours(name, ["target", "source"]);
    const [after] = this.#neighbours(name, ["source", "target"]);
    for (const each of [before, after, name]) if (each) this.#reveal(each);
  }

  /** Light the drawn lines that lead to and from a node or an edge. */
  #light(target) {
    const element = target?.closest(".node, .edge") ?? this.selected;
    for (const lit of this.world.querySelectorAll(".lit")) lit.classList.remove("lit");
    const name = element?.dataset.node;
    const edge = this.edges.find((each) => each.element === element);
    const isJoined = this.edges.some((each) => each.source === name || each.target === name);
    this.picture.classList.toggle("lighting", Boolean(edge) || isJoined);
    if (!edge && !isJoined) return;
    element.classList.add("lit");
    for (const [near, far] of [["target", "source"], ["source", "target"]]) {
      const onward = Map.groupBy(this.edges, (each) => each[near]);
      const reached = new Set([edge?.[far] ?? name]);
      for (const each of reached) { // A set's loop also visits what is added on the way.
        this.nodes.get(each).element.classList.add("lit");
        for (const step of onward.get(each) ?? []) {
          step.element.classList.add("lit");
          reached.add(step[far]);
        }
      }
    }
  }

  #toggle(handle) {
    const open = current().getAll("open");
    this.anchor = handle.slice(handle.indexOf(":") + 1);
    const others = open.filter((each) => each !== handle);
    go(changed({ open: open.includes(handle) ? others : [...open, handle] }));
  }

  #unfold(fold) {
    const edge = this.edges.find((each) => each.source === fold || each.target === fold);
    const { card } = this.nodes.get(fold);
    this.anchor = card.name !== fold ? card.name : edge.source === fold ? edge.target : edge.source;
    go(changed({ more: [...current().getAll("more"), fold] }));
  }

  #click(target) {
    const { handle, node, edge } = target.closest(".handle, .node, [data-edge]")?.dataset ?? {};
    const ends = edge ? JSON.parse(edge) : null;
    const fold = [node, ...ends ?? []].find((name) => name && isFold(name));
    if (handle) this.#toggle(handle);
    else if (fold) this.#unfold(fold);
    else if (node && this.choose) this.choose(node, this.nodes.get(node).card);
    else go(changed({ ...CLOSED, select: node, edge: ends }));
  }

  /**
   * The first click opens the panel and may move the node, so the second can land anywhere.
   * If the panel replaces what was pressed, the browser sends a "mouseup" but no "click".
   */
  #awaitSecondClick(target) {
    if (!target.closest(".node:not(.fold)")) return;
    const isSecond = (event) => event.detail === 2, next = { capture: true, once: true };
    addEventListener("mouseup", (event) => isSecond(event) && this.#refocus(target), next);
    addEventListener("click", (event) => {
      if (!isSecond(event)) return;
      event.preventDefault();
      event.stopPropagation();
    }, next);
  }

  #refocus(target) {
    const name = target.closest(".node:not(.fold)")?.dataset.node;
    if (name) go(focusOn(name));
  }

  /** The node that an arrow key leads to. At the rim of the graph, it expands instead. */
  #step(name, key) {
    const here = this.nodes.get(name), height = ({ card, y }) => card.y + y;
    const distance = (other) => Math.abs(height(this.nodes.get(other)) - height(here));
    const nearest = (names) => names.sort((a, b) => distance(a) - distance(b))[0];
    if (key === "ArrowUp" || key === "ArrowDown") {
      const sign = key === "ArrowUp" ? -1 : 1;
      const inLine = ([, node]) =>
        node.card.x === here.card.x && sign * (height(node) - height(here)) > 0;
      return nearest([...this.nodes].filter(inLine).map(([other]) => other));
    }
    const isLeft = key === "ArrowLeft";
    const next = nearest(
      this.#neighbours(name, isLeft ? ["target", "source"] : ["source", "target"]),
    );
    const handle = `${isLeft ? "upstream" : "downstream"}:${name}`;
    const handles = [...this.world.querySelectorAll(".handle")];
    if (!next && handles.some((each) => each.dataset.handle === handle)) this.#toggle(handle);
    return next;
  }

  #key(event) {
    const name = event.target.dataset.node;
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") this.#click(event.target);
    else if (event.key === "f") this.#refocus(event.target);
    else if (event.key.startsWith("Arrow") && !event.shiftKey) {
      const next = this.#step(name, event.key);
      if (next) {
        this.nodes.get(next).element.focus({ preventScroll: true });
        this.#reveal(next);
      }
    } else return;
    event.preventDefault();
  }
}
