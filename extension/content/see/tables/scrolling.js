/** What scrolls a table, and the room in it that is kept for rows and columns that are not drawn. */

import { childrenOf } from "../../dom/children.js";
import { ancestorsOf, isElement, parentOf } from "../../dom/elements.js";
import { scrollAxes } from "../../dom/visibility.js";
import { gapsIn } from "./layout.js";
import { hasText, MOST_VIRTUAL_ROWS, verticalExtent } from "./markup.js";

/** @import { Interval } from "./layout.js" */

/** Only a script that has counted rows writes such a size into an element's `style`. */
const SCRIPTED_SIZE = /(height|padding|margin|rows)[^;]*(\d{3}[.\d]*|e\+\d+)px/;
export const SCROLL_BAR_PX = 30;
const MOST_LEVELS_TO_SCROLLER = 7;
const MOST_SEARCHED = 40;

export function pageScroller() {
  return /** @type {HTMLElement} */ (document.scrollingElement ?? document.documentElement);
}

/**
 * @param {HTMLElement} element
 * @param {"x" | "y"} axis
 */
function scrolls(element, axis) {
  return element !== pageScroller() && scrollAxes(element, getComputedStyle(element))[axis];
}

/**
 * @param {HTMLElement} element
 * @param {"x" | "y"} axis
 */
function clips(element, axis) {
  const excess =
    axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const isPage = element === document.body || element === document.documentElement;
  return excess > 10 && !isPage && getComputedStyle(element).overflow.includes("hidden");
}

/**
 * A scroller with nothing to read in it, laid over or beside the table. It may be any relative of the rows.
 * @param {HTMLElement} root
 * @param {HTMLElement[]} chain A row and its ancestors.
 * @param {"x" | "y"} axis
 */
function emptyScrollerAt(root, chain, axis) {
  const table = (root.closest("canvas") ?? root).getBoundingClientRect();
  const touches = (/** @type {DOMRect} */ box) =>
    Math.max(box.left - table.right, table.left - box.right, box.top - table.bottom, table.top - box.bottom) <
    SCROLL_BAR_PX;
  /** @param {HTMLElement} holder */
  const emptyChildren = (holder) =>
    holder.childElementCount < 10 && holder !== document.body && holder !== document.documentElement
      ? childrenOf(holder)
          .filter(isElement)
          .filter((each) => !chain.includes(each) && !each.matches("textarea, svg") && !hasText(each))
      : [];
  const candidates = chain.slice(1, chain.indexOf(root) + MOST_LEVELS_TO_SCROLLER).flatMap(emptyChildren);
  for (const [at, each] of candidates.entries()) {
    if (scrolls(each, axis) && touches(each.getBoundingClientRect())) return each;
    if (at < MOST_SEARCHED) candidates.push(...emptyChildren(each));
  }
}

/**
 * What moves a row: a scroller in the table, an empty one laid over or beside it, or one around it.
 * @param {HTMLElement} root
 * @param {HTMLElement[]} row Its elements.
 * @param {"x" | "y"} axis
 */
export function scrollerOf(root, row, axis) {
  const chains = row.map(ancestorsOf);
  const inner = chains.flatMap((chain) => chain.slice(1, chain.indexOf(root) + 1));
  const outer = ancestorsOf(root).slice(1);
  return (
    [...inner, ...outer.slice(0, 2)].find((each) => scrolls(each, axis)) ??
    emptyScrollerAt(root, chains[0] ?? ancestorsOf(root), axis) ??
    inner.find((each) => clips(each, axis)) ??
    outer.find((each, at) => scrolls(each, axis) || (at < 3 && clips(each, axis))) ??
    pageScroller()
  );
}

/**
 * Where a scroller shows its content, in the window's coordinates.
 * @param {HTMLElement} scroller
 * @param {"x" | "y"} axis
 * @returns {Interval}
 */
export function viewOf(scroller, axis) {
  const box = scroller === pageScroller() ? { top: 0, left: 0 } : scroller.getBoundingClientRect();
  const start = axis === "y" ? box.top + scroller.clientTop : box.left + scroller.clientLeft;
  return [start, start + (axis === "y" ? scroller.clientHeight : scroller.clientWidth)];
}

/**
 * @param {HTMLElement} scroller
 * @returns {Interval}
 */
function contentOf(scroller) {
  const { paddingTop, paddingBottom, flexDirection } = getComputedStyle(scroller);
  const [top, bottom] = viewOf(scroller, "y");
  const start =
    (flexDirection === "column-reverse" ? bottom - scroller.scrollHeight : top) - scroller.scrollTop;
  return [start + parseFloat(paddingTop), start + scroller.scrollHeight - parseFloat(paddingBottom)];
}

/**
 * Empty room around the rows, all of it out of view. Room that can be seen is really empty.
 * @param {HTMLElement[]} rows
 * @returns {{above: boolean, below: boolean, extent: number} | null} `extent`: the height of the rows and the room.
 */
export function roomAround(rows) {
  if (rows.length < 3 || rows.length > MOST_VIRTUAL_ROWS) return null;
  const covered = rows.map(verticalExtent);
  const heights = covered.map(([top, bottom]) => bottom - top).sort((a, b) => a - b);
  const height = heights[heights.length >> 1];
  const middle = rows[rows.length >> 1];
  const [middleTop] = verticalExtent(middle);
  const chain = ancestorsOf(middle);
  const pane = chain
    .slice(1)
    .find((each) => scrolls(each, "y") || (clips(each, "y") && each.clientHeight < 1e5));
  const [viewTop, viewBottom] = viewOf(pane ?? pageScroller(), "y");
  const ends = gapsIn(covered, [-Infinity, Infinity], 0);
  const drawn = /** @type {Interval} */ ([ends[0][1], ends[ends.length - 1][0]]);
  if (!height || drawn[1] - drawn[0] < (viewBottom - viewTop) / 2) return null;
  /** @type {HTMLElement[]} Measured only if room may be kept, as they can be most of the page. */
  const beside = [];
  for (const holder of chain.slice(1, 7)) {
    const children = childrenOf(holder).filter(isElement);
    const others = children.filter((each) => !chain.includes(each));
    for (const other of others) beside.push(other);
    // A pane's own height is that of its view, and keeps no room.
    const isView = holder === pane && !/rows/.test(holder.getAttribute("style") ?? "");
    const isSized =
      (!isView && hasScriptedSize(holder)) ||
      others.some((each) => hasScriptedSize(each) && !isContent(each));
    const isScroller = holder === pane && scrolls(holder, "y");
    if (isSized || isScroller) {
      covered.push(...beside.splice(0).filter(isContent).map(verticalExtent));
      const extent = isScroller ? contentOf(holder) : verticalExtent(holder);
      const gaps = gapsIn(covered, extent, isSized ? 0.9 * height : Math.max(2 * height, 100));
      const above = gaps.some(([, end]) => end <= Math.min(viewTop + height, middleTop));
      const below = gaps.some(([start]) => start >= Math.max(viewBottom - height, middleTop));
      if (above || below) return { above, below, extent: (extent[1] - extent[0]) / height };
    }
    if (holder === pane || parentOf(holder) === document.documentElement) break;
  }
  return null;
}

/** @param {HTMLElement} element */
function isContent(element) {
  return (
    hasText(element) ||
    element.matches("img, svg, canvas, video, iframe, :has(img, svg, canvas, video, iframe)")
  );
}

/** @param {HTMLElement} element */
function hasScriptedSize(element) {
  const sized = element.localName === "tr" ? [element, element.firstElementChild] : [element];
  return sized.some((each) => SCRIPTED_SIZE.test(each?.getAttribute("style") ?? ""));
}

/**
 * Whether the element, or one around it short of `limit`, stays in place along that axis.
 * @param {HTMLElement} element
 * @param {HTMLElement} limit
 * @param {"x" | "y"} axis
 */
export function isSticky(element, limit, axis) {
  for (let at = /** @type {HTMLElement | null} */ (element); at && at !== limit; at = parentOf(at)) {
    const { position, left, right, top, bottom } = getComputedStyle(at);
    const insets = axis === "x" ? [left, right] : [top, bottom];
    if (position === "sticky" && insets.some((inset) => inset !== "auto")) return true;
  }
  return false;
}
