/** Content that an ancestor clips away, and that no scrolling brings into view: a carousel's other slides. */

import { isClobberedForm, parentOf } from "./elements.js";
import { cssValue } from "./natives.js";
import { isUnseenBox } from "./unseen-boxes.js";
import { isUsableUnseen } from "./visibility.js";

/** @typedef {{left: number, right: number, top: number, bottom: number}} Edges */

export const OUT_OF_VIEW = "out of view";
/** Grids keep their headings and pinned columns in clipped boxes, which a script moves as the rows scroll. */
const GRIDS = "table, [role=table], [role=grid], [role=treegrid]";
const SCROLL_BAR = "[role=scrollbar], [class*=scroll i], [class*=__rail]";
const EVERYWHERE = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };
const NOWHERE = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };

/** @type {Map<HTMLElement, Edges> | null} Kept only while our script runs, since any scroll moves them. */
let views = null;

/**
 * The ancestor whose clipping applies to the element. Positioned elements escape those in between.
 * @param {HTMLElement} element
 */
function containerOf(element) {
  const { position } = getComputedStyle(element);
  if (position !== "absolute" && position !== "fixed") return parentOf(element);
  if (element.matches(":modal, :popover-open")) return null;
  for (let at = parentOf(element); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    const isTransformed = [style.transform, style.translate, style.filter].some((each) => each !== "none");
    const contains =
      isTransformed || /paint|layout|strict|content|transform/.test(style.contain + style.willChange);
    if (contains || (position === "absolute" && style.position !== "static")) return at;
  }
  return null;
}

/**
 * Whether a script scrolls it as the wheel turns. Such a box fills the window, or comes with a drawn scroll bar.
 * @param {HTMLElement} element
 */
function scrollsByScript(element) {
  const near = [element, parentOf(element), element.nextElementSibling, element.lastElementChild];
  return (
    element.clientHeight > 0.9 * innerHeight ||
    near.some((each) => each && !isClobberedForm(each) && each.matches(SCROLL_BAR))
  );
}

/**
 * A view that the element lies outside of by its own position. A message or a sheet that has yet to slide in is
 * fixed outside the window.
 * @param {HTMLElement} element
 */
function viewMissedBy(element) {
  const style = getComputedStyle(element);
  if (isUnseenBox(element, style, style.position)) return NOWHERE;
  if (style.position !== "fixed" || containerOf(element)) return null;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const box = element.getBoundingClientRect();
  // What has no size only places its content.
  return Math.min(innerHeight, box.width, box.height) > 1 && isOutside(box, view) ? view : null;
}

/**
 * Whether a box clips its content although its `overflow` is visible. One whose content the browser may skip has
 * only a guessed size until it is scrolled to.
 * @param {CSSStyleDeclaration} style
 */
export function clipsPainting(style) {
  return (
    /paint|strict|content|^inset\([^-]*$/.test(cssValue(style, "clip-path") + cssValue(style, "contain")) &&
    style.contentVisibility !== "auto"
  );
}

/**
 * @param {HTMLElement} element
 * @param {Edges} outer Where the element itself can be seen.
 */
function narrow(element, outer) {
  const style = getComputedStyle(element);
  let { overflowX, overflowY } = style;
  const isOpen = overflowX === "visible" && overflowY === "visible";
  if (isOpen && !clipsPainting(style)) return outer;
  if (isOpen) overflowX = overflowY = "clip";
  if (/^(inline|contents)$/.test(style.display) || element.matches("html, body")) return outer;
  const box = element.getBoundingClientRect();
  // A box of one pixel holds text for screen readers.
  if (box.width < 2 || box.height < 2) return outer;
  if (isOutside(box, outer)) return NOWHERE;
  /** @param {string} overflow */
  const clips = (overflow) => overflow === "hidden" || overflow === "clip";
  const view = { ...outer };
  if (clips(overflowX))
    [view.left, view.right] = [Math.max(outer.left, box.left), Math.min(outer.right, box.right)];
  else if (overflowX !== "visible") [view.left, view.right] = [-Infinity, Infinity];
  if (clips(overflowY) && !scrollsByScript(element))
    [view.top, view.bottom] = [Math.max(outer.top, box.top), Math.min(outer.bottom, box.bottom)];
  else if (overflowY !== "visible") [view.top, view.bottom] = [-Infinity, Infinity];
  return view;
}

/**
 * Where the element's content can be seen, now or after scrolling, in the window's coordinates.
 * @param {HTMLElement | null} element
 * @returns {Edges}
 */
export function viewInside(element) {
  if (!views) {
    views = new Map();
    queueMicrotask(() => (views = null));
  }
  const unknown = [];
  let at = element;
  for (; at && !views.has(at); at = containerOf(at)) unknown.push(at);
  let view = (at && views.get(at)) || EVERYWHERE;
  for (const each of unknown.reverse()) {
    if (each.matches(GRIDS) && view !== NOWHERE) {
      const isAway = isOutside(each.getBoundingClientRect(), view);
      view = isAway ? NOWHERE : { ...view, left: -Infinity, right: Infinity };
    } else if (!parentOf(each)?.closest(GRIDS) || each.closest("td, [role$=cell]")) {
      view = narrow(each, viewMissedBy(each) ?? view);
    }
    views.set(each, view);
  }
  return view;
}

/**
 * @param {Edges} box
 * @param {Edges} view
 */
function isOutside({ left, right, top, bottom }, view) {
  // Layout rounds, so a neighbouring slide may reach in by a fraction of a pixel.
  return right < view.left + 1 || left > view.right - 1 || bottom < view.top + 1 || top > view.bottom - 1;
}

/**
 * Whether any of the element's content may lie outside a view. The walk measures single words only then.
 * @param {HTMLElement} element
 * @param {Edges} view
 * @param {boolean} mayOverflow Its content may reach beyond its box.
 */
export function reachesOutside(element, view, mayOverflow) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  if (left < view.left - 1 || right > view.right + 1 || top < view.top - 1 || bottom > view.bottom + 1)
    return true;
  return (
    mayOverflow &&
    (left + element.scrollWidth > view.right + 1 || top + element.scrollHeight > view.bottom + 1)
  );
}

/** @param {Edges} view */
export function isLimited({ left, top }) {
  return left !== -Infinity || top !== -Infinity;
}

/** @param {HTMLElement | Text} node */
export function isOutOfView(node) {
  const isText = node instanceof Text;
  const view = (!isText && viewMissedBy(node)) || viewInside(isText ? parentOf(node) : containerOf(node));
  if (!isLimited(view)) return false;
  const range = new Range();
  // What an element's own box does not show, its content may.
  const isAway = (/** @type {DOMRect} */ box) => box.width + box.height > 0 && isOutside(box, view);
  range.selectNodeContents(node);
  const content = range.getBoundingClientRect();
  if (isText) return isAway(content);
  const own = node.getBoundingClientRect();
  const boxes = [own, content].filter(({ width, height }) => width + height > 0);
  return boxes.length > 0 && boxes.every(isAway) && !isUsableUnseen(node);
}
