/** What a cell or a control shows without words, where the walk has left it out as decoration. */

import { firstNodesOf } from "../dom/children.js";
import { isElement } from "../dom/elements.js";
import { isShown } from "../dom/visibility.js";
import { drawingOf, markupPart, PICTURES } from "./pictures.js";

const MOST_NODES = 20;
const SMALLEST_PX = 6;

/**
 * The picture in a control that has no name.
 * @param {HTMLElement} control
 */
export function pictureIn(control) {
  const picture = [control.querySelector(PICTURES), control].find((each) => each && drawingOf(each));
  return picture ? markupPart(picture, drawingOf(picture)).text.trim() : "";
}

/**
 * How an element's own styles paint it, or nothing if they do not.
 * @param {HTMLElement} element
 */
function paintOf(element) {
  const { width, height } = element.getBoundingClientRect();
  if (Math.max(width, height) < SMALLEST_PX || !isShown(element)) return "";
  const layers = [null, "::before", "::after"].flatMap((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    const fill = /^rgba.*, 0\)$/.test(style.backgroundColor) ? "" : style.backgroundColor;
    const border = /[1-9]/.test(style.borderWidth) ? style.borderWidth + style.borderColor : "";
    return (pseudo && style.content === "none") || !(fill || border) ? [] : fill + border + style.transform;
  });
  return layers.length || element.localName === "canvas" ? `${Math.round(width)} ${layers}` : "";
}

/**
 * A bar, a small chart, or a tick that is made of borders.
 * @param {HTMLElement} cell
 */
export function shapeIn(cell) {
  const shapes = firstNodesOf(cell, MOST_NODES).slice(1).filter(isElement).filter(paintOf);
  return shapes.length ? markupPart(shapes[0], shapes.map(paintOf).join()).text.trim() : "";
}
