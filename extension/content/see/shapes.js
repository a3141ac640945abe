/** What a cell or a control shows without words, where the walk has left it out as decoration. */

import { firstNodesOf } from "../dom/children.js";
import { isElement } from "../dom/elements.js";
import { isShown } from "../dom/visibility.js";
import { drawingOf, markupPart, neighboursOf, PICTURES, SMALLEST_PX } from "./pictures.js";

const MOST_NODES = 20;
const PLACEHOLDER = "[aria-busy=true], [class*=skeleton i], [class*=shimmer i]";
const TRANSPARENT = /^(rgba\([^)]*, 0\) ?)+$/;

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
  if (!element.checkVisibility({ opacityProperty: true })) return "";
  const isDivider = Math.min(width, height) < 2;
  const layers = [...(isDivider ? [] : [null]), "::before", "::after"].flatMap((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    const fill = TRANSPARENT.test(style.backgroundColor) ? "" : style.backgroundColor;
    const hasBorder = /[1-9]/.test(style.borderWidth) && !TRANSPARENT.test(style.borderColor);
    const border = hasBorder ? style.borderWidth + style.borderColor : "";
    return (pseudo && style.content === "none") || !(fill || border) ? [] : fill + border + style.transform;
  });
  return layers.length || element.localName === "canvas" ? `${Math.round(width)} ${layers}` : "";
}

/** @param {HTMLElement} cell */
export function showsPlaceholder(cell) {
  return cell.ariaBusy === "true" || cell.querySelector(PLACEHOLDER)?.checkVisibility() === true;
}

/**
 * The cells of a cell's column in the rows nearby.
 * @param {HTMLElement} cell
 */
export function peersOf(cell) {
  const row = cell.parentElement;
  if (!row) return [];
  const column = [...row.children].indexOf(cell);
  return neighboursOf(row)
    .map(({ children }) => children[column])
    .filter(isElement);
}

/**
 * Whether cells nearby have their words in such a painted box. Here it is only empty.
 * @param {HTMLElement} shape
 * @param {HTMLElement} cell
 */
function isBoxForWords(shape, cell) {
  const hasWords = (/** @type {Element} */ each) => each.textContent?.trim();
  /** @param {HTMLElement} each */
  const isAlike = (each) =>
    each.localName === shape.localName && each.getAttribute("class") === shape.getAttribute("class");
  return [...peersOf(cell), ...neighboursOf(cell)].filter(hasWords).some((other) =>
    firstNodesOf(other, MOST_NODES)
      .slice(1)
      .some((each) => isElement(each) && isAlike(each) && hasWords(each) && paintOf(each)),
  );
}

/**
 * A bar, a small chart, or a tick that is made of borders.
 * @param {HTMLElement} cell
 */
export function shapeIn(cell) {
  if (showsPlaceholder(cell)) return "";
  const shapes = firstNodesOf(cell, MOST_NODES)
    .slice(1)
    .filter(isElement)
    .filter((each) => paintOf(each) && !isBoxForWords(each, cell));
  return shapes.length ? markupPart(shapes[0], shapes.map(paintOf).join()).text.trim() : "";
}
