/** Makes whole rows, in the order in which they are drawn, of the row elements that a page has. */

import { roleOf } from "../../aria/roles.js";
import { ancestorsOf, parentOf } from "../../dom/elements.js";
import { groupBy } from "./layout.js";
import {
  boxesInRow,
  cellFor,
  cellsOf,
  drawnChildren,
  hasText,
  integerOf,
  isList,
  ITEM_ROLES,
  rowElementsIn,
  stackIn,
  verticalExtent,
} from "./markup.js";
import { SCROLL_BAR_PX } from "./scrolling.js";

/** @import { Cell } from "./markup.js" */

/**
 * @typedef {object} Row
 * @property {HTMLElement[]} elements Several, if pinned columns have a container of their own.
 * @property {Cell[]} cells
 * @property {boolean} isRegular
 * @property {Node | null} group
 * @property {number} [index] From 1, if the page says so.
 * @property {HTMLElement} element The one with the most cells.
 */

const ROW_ROLES = new Set(["row"]);

/**
 * @param {HTMLElement} element
 * @returns {Row}
 */
export function rowFor(element) {
  const isItem = element.localName !== "tr" && ITEM_ROLES.has(roleOf(element));
  const { cells, isRegular } = isItem ? { cells: [cellFor(element)], isRegular: false } : cellsOf(element);
  const index = isItem
    ? element.hasAttribute("aria-level")
      ? undefined
      : integerOf(element, "aria-posinset")
    : (integerOf(element, "aria-rowindex") ?? integerOf(cells[0].element, "aria-rowindex"));
  return { element, elements: [element], cells, isRegular, index, group: element.parentNode };
}

/**
 * An empty row that only keeps room for the rows that are not drawn.
 * @param {Row} row
 */
function isSpacer({ elements: [element], cells, index }) {
  if (index !== undefined || (cells.length > 1 && element.ariaHidden !== "true") || hasText(element))
    return false;
  if (element.querySelector("img, svg, input, select, textarea, button, slot")) return false;
  return element.localName !== "tr" || element.childElementCount > 0 || element.hasAttribute("style")
    ? cells.length > 1 || cells[0].element === element || [element, cells[0].element].some(hasOwnHeight)
    : false;
}

/** @param {HTMLElement} element */
function hasOwnHeight(element) {
  return /height/.test(element.getAttribute("style") ?? "") || element.hasAttribute("height");
}

/** @param {Row} row */
export function isHeadingRow({ elements, cells }) {
  if (elements[0].parentElement?.localName === "thead") return true;
  const isCorner = (/** @type {Cell} */ cell, /** @type {number} */ at) =>
    (at === 0 || cells.length > 2) && !hasText(cell.element);
  return (
    cells.some((cell) => cell.isHeading) && cells.every((cell, at) => cell.isHeading || isCorner(cell, at))
  );
}

/**
 * The box in which a row is seen: that of the nearest element to clip it, or else of its parent.
 * @param {HTMLElement} row
 * @param {HTMLElement} root
 */
export function paneOf(row, root) {
  const above = ancestorsOf(row).slice(1);
  const inside = above.slice(0, Math.max(0, above.indexOf(root)));
  const clips = (/** @type {HTMLElement} */ each) => getComputedStyle(each).overflowX !== "visible";
  return (inside.findLast(clips) ?? above[0]).getBoundingClientRect();
}

/**
 * Joins the parts of each row, which share an index or stand side by side in containers of their own.
 * @param {Row[]} parts
 * @param {HTMLElement} root
 */
function joinPinned(parts, root) {
  /** @type {Map<Node | null, DOMRect>} */
  const panes = new Map();
  /** @param {Row} part */
  const pane = ({ group, elements }) => {
    if (!panes.has(group)) panes.set(group, paneOf(elements[0], root));
    return /** @type {DOMRect} */ (panes.get(group));
  };
  /** @type {(a: Row, b: Row) => boolean} */
  const belongTogether = (a, b) => {
    if (a.group === b.group) return false;
    const [p, q] = [pane(a), pane(b)];
    // Containers whose sides differ by no more than a scroll bar hold the same columns.
    const isBeside = Math.abs(p.left - q.left) + Math.abs(p.right - q.right) > SCROLL_BAR_PX;
    if (a.index === undefined) return isBeside && Math.abs(p.top - q.top) < 3;
    const differ = a.cells[0]?.column !== b.cells[0]?.column || a.cells.length !== b.cells.length;
    return isBeside || (differ && isHeadingRow(a) === isHeadingRow(b));
  };
  /** @type {Map<string, Row[][]>} */
  const byPlace = new Map();
  /** @type {Row[][]} */
  const rows = [];
  for (const part of parts) {
    const place = part.index?.toString() ?? `y${Math.round(verticalExtent(part.elements[0])[0])}`;
    const rivals = byPlace.get(place) ?? [];
    const row = rivals.slice(0, 4).find((each) => each.every((other) => belongTogether(other, part)));
    if (row) row.push(part);
    else rows.push(rivals[rivals.push([part]) - 1]);
    byPlace.set(place, rivals);
  }
  return rows.map((row) => {
    if (row.length === 1) return row[0];
    const direction = getComputedStyle(root).direction === "rtl" ? -1 : 1;
    row.sort((a, b) => direction * (pane(a).left - pane(b).left) || pane(a).width - pane(b).width);
    return {
      ...row.reduce((most, part) => (part.cells.length > most.cells.length ? part : most)),
      elements: row.flatMap((part) => part.elements),
      cells: row.flatMap((part) => part.cells),
      isRegular: row.every((part) => part.isRegular),
    };
  });
}

/**
 * Rows that a script positions are often in another order than their elements.
 * @param {Row[]} rows
 */
function inDrawnOrder(rows) {
  const sectionOf = (/** @type {Row} */ { elements }) =>
    ["thead", "", "tfoot"].indexOf(elements[0].parentElement?.localName.match(/^t(head|foot)$/)?.[0] ?? "");
  const middle = rows[rows.length >> 1];
  const style = middle && getComputedStyle(middle.elements[0]);
  if (middle?.index !== undefined) return rows.sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
  if (style?.position !== "absolute" && (style?.transform ?? "none") === "none")
    return rows.sort((a, b) => sectionOf(a) - sectionOf(b));
  const tops = new Map(rows.map((row) => [row, verticalExtent(row.elements[0])[0]]));
  const moved = rows.filter((row) => row.group === middle.group);
  moved.sort((a, b) => Number(tops.get(a)) - Number(tops.get(b)));
  return rows.map((row) => (row.group === middle.group ? /** @type {Row} */ (moved.shift()) : row));
}

/**
 * Rows with no roles. A grid that positions each cell by itself has not even an element for them.
 * @param {HTMLElement} root
 * @returns {Row[]}
 */
function bareRows(root) {
  const lines = groupBy(stackIn(root), (element) => Math.round(verticalExtent(element)[0]));
  const left = (/** @type {HTMLElement} */ element) => element.getBoundingClientRect().left;
  const isOfCells = (/** @type {HTMLElement} */ element) => getComputedStyle(element).position === "absolute";
  return [...lines.values()].flatMap((elements) => {
    if (elements.length === 1 || !isOfCells(elements[0])) return elements.map(rowFor);
    elements.sort((a, b) => left(a) - left(b));
    const [element] = elements;
    return { element, elements, cells: elements.map(cellFor), isRegular: false, group: element.parentNode };
  });
}

/**
 * The rows of a table, a list, or any region that is laid out as one.
 * @param {HTMLElement} root
 */
export function rowsOf(root) {
  const elements = rowElementsIn(root, isList(root) ? ITEM_ROLES : ROW_ROLES);
  if (!elements.length) return root.localName === "table" ? [] : inDrawnOrder(bareRows(root));
  const all = elements.map(rowFor);
  // A row with nothing in it is still one if cells above reach through it.
  const hasSpans = all.some(({ cells }) => cells.some((cell) => cell.down !== 1));
  const isCovered = (/** @type {Row} */ { element }) =>
    hasSpans && !element.firstElementChild && !hasText(element);
  let rows = all.flatMap((row) => (isCovered(row) ? { ...row, cells: [] } : isSpacer(row) ? [] : row));
  const hasContainers = root.localName !== "table" && new Set(rows.map((row) => row.group)).size > 1;
  if (!isList(root) && (hasContainers || rows[0]?.index !== undefined)) rows = joinPinned(rows, root);
  // Indexes that repeat or are missing say nothing about order.
  const indexes = rows.filter((row) => !isHeadingRow(row)).map((row) => row.index);
  if (indexes.includes(undefined) || new Set(indexes).size < indexes.length)
    for (const row of rows) row.index = undefined;
  return inDrawnOrder(rows);
}

/**
 * Headings that are kept outside, right above the rows, so that they stay while those scroll.
 * @param {HTMLElement} root
 * @param {Row} first The first of the rows.
 * @returns {Row[]}
 */
export function headingsAbove(root, first) {
  const lefts = (/** @type {HTMLElement[]} */ cells) =>
    cells.map((cell) => cell.getBoundingClientRect().left);
  const wanted = lefts(first.cells.map((cell) => cell.element));
  const chain = ancestorsOf(first.elements[0]);
  for (const holder of wanted.length > 1 ? chain.slice(1, chain.indexOf(root) + 4) : []) {
    const parent = parentOf(holder);
    const siblings = parent ? drawnChildren(parent).filter((each) => each === holder || hasText(each)) : [];
    const before = siblings[siblings.indexOf(holder) - 1];
    if (!before) continue;
    const rows = (roleOf(before) === "row" ? [before] : rowElementsIn(before, ROW_ROLES)).map(rowFor);
    const width = rows[0]?.cells.reduce((sum, cell) => sum + cell.across, 0) ?? 0;
    // One more heading may stand over the scroll bar.
    if (rows.length) return rows.every(isHeadingRow) && [0, 1].includes(width - wanted.length) ? rows : [];
    const found = lefts(boxesInRow(before));
    const isAligned =
      found.length === wanted.length && found.every((left, at) => Math.abs(left - wanted[at]) < 20);
    return isAligned && !first.isRegular ? [rowFor(before)] : [];
  }
  return [];
}
