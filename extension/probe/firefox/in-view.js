/** Tells a hidden page's intersection observers what has come into view. */

import { builtin, createElement, now, page } from "../builtins.js";
import { tellEarly } from "./early-observers.js";

const { DOMRect, getComputedStyle, parseFloat } = page;
const anElement = createElement(document, "i");
const boxOf = builtin(anElement, "getBoundingClientRect");
const rectsOf = builtin(anElement, "getClientRects");
const parentOf = builtin(anElement, "parentElement");
const split = builtin(/** @type {any} */ (""), "split");

/** @param {IntersectionObserver} observer */
function rootBoundsOf({ root, rootMargin }) {
  const view = root && root !== document ? boxOf(root) : new DOMRect(0, 0, page.innerWidth, page.innerHeight);
  const sizes = split(rootMargin, " ");
  /** @param {number} side From the top, clockwise. */
  const margin = (side) => {
    const isShare = sizes[side][sizes[side].length - 1] === "%";
    return parseFloat(sizes[side]) * (isShare ? (side % 2 ? view.width : view.height) / 100 : 1);
  };
  return new DOMRect(
    view.x - margin(3),
    view.y - margin(0),
    view.width + margin(3) + margin(1),
    view.height + margin(0) + margin(2),
  );
}

/**
 * https://w3c.github.io/IntersectionObserver/#compute-the-intersection
 * @param {IntersectionObserver} observer
 * @param {Element} target
 */
function entryFor(observer, target) {
  const rootBounds = rootBoundsOf(observer);
  const box = boxOf(target);
  let { left, top, right, bottom } = box;
  /** @param {DOMRect} limit */
  const keepWithin = (limit) => {
    if (limit.left > left) left = limit.left;
    if (limit.top > top) top = limit.top;
    if (limit.right < right) right = limit.right;
    if (limit.bottom < bottom) bottom = limit.bottom;
  };
  keepWithin(rootBounds);
  // The body and the root element pass their overflow on to the viewport.
  for (
    let at = parentOf(target);
    at && at !== observer.root && parentOf(parentOf(at) ?? at);
    at = parentOf(at)
  )
    if (getComputedStyle(at).overflow !== "visible") keepWithin(boxOf(at));
  const touches = right >= left && bottom >= top && rectsOf(target).length > 0;
  const ratio = box.width && box.height ? ((right - left) * (bottom - top)) / (box.width * box.height) : 1;
  return {
    target,
    rootBounds,
    time: now(),
    boundingClientRect: box,
    intersectionRect: touches ? new DOMRect(left, top, right - left, bottom - top) : new DOMRect(),
    intersectionRatio: touches ? ratio : 0,
    isIntersecting: touches && ratio >= observer.thresholds[0],
  };
}

export function followIntersections() {
  tellEarly({
    name: "IntersectionObserver",
    initial: false,
    stateOf: (entry) => entry.isIntersecting,
    entryFor,
  });
}
