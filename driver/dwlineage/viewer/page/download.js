// The graph as an SVG file that needs no style sheet.

import { h, svg } from "./dom.js";

const STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "opacity",
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
  "text-anchor",
];
const MARGIN = 24;

export function saveSvg({ picture, world }, name) {
  const wasLighting = picture.classList.contains("lighting");
  picture.classList.remove("lighting");
  const copy = picture.cloneNode(true), copies = copy.querySelectorAll("*");
  picture.querySelectorAll("*").forEach((element, number) => {
    const style = getComputedStyle(element);
    const wanted = element.matches("g") ? ["opacity"] : element.matches("title") ? [] : STYLES;
    for (const each of wanted) copies[number].setAttribute(each, style.getPropertyValue(each));
  });
  picture.classList.toggle("lighting", wasLighting);
  for (const control of copy.querySelectorAll(".reach, .handle")) control.remove();

  const box = world.getBBox();
  const [x, y] = [box.x - MARGIN, box.y - MARGIN];
  const [width, height] = [box.width + 2 * MARGIN, box.height + 2 * MARGIN];
  copy.lastChild.removeAttribute("transform");
  const paper = getComputedStyle(picture.parentElement).backgroundColor;
  const file = svg(
    "svg",
    { viewBox: `${x} ${y} ${width} ${height}`, width, height },
    svg("rect", { x, y, width, height, fill: paper }),
    [...copy.children],
  );
  // XML cannot hold control characters, and a quoted name can.
  const text = new XMLSerializer().serializeToString(file).replace(/[^\P{Cc}\n]/gu, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  h("a", { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
