/** Finds the rows and cells that HTML, ARIA or mere boxes make. */

import { CELL_ROLES, CONTROL_ROLES, roleOf } from "../../aria/roles.js";
import { childrenOf } from "../../dom/children.js";
import { ancestorsOf, encloses, isElement, referencedBy } from "../../dom/elements.js";
import { attributeOf, hasAttribute, hasAttributes, tagOf } from "../../dom/natives.js";
import { hidesSubtree } from "../../dom/visibility.js";

/** @import { Spans } from "./layout.js" */

/**
 * `extras` stand in the row after the cell without being cells, as a handle to resize it does.
 * @typedef {Spans & {element: HTMLElement, isHeading: boolean, extras: HTMLElement[]}} Cell
 */

export const TABLE_ROLES = new Set(["table", "grid", "treegrid"]);
const LIST_ROLES = new Set(["list", "listbox", "tree"]);
export const ITEM_ROLES = new Set(["listitem", "option", "treeitem", "article"]);
// https://html.spec.whatwg.org/multipage/tables.html#dom-tdth-colspan
const WIDEST_SPAN = 1000;

/**
 * @param {Element} element
 * @param {string} attribute
 */
export function integerOf(element, attribute) {
  const value = Number.parseInt(element.getAttribute(attribute) ?? "");
  return Number.isNaN(value) ? undefined : value;
}

/**
 * @param {HTMLElement} element
 * @param {string} [role]
 */
export function isList(element, role = roleOf(element)) {
  return LIST_ROLES.has(role) || element.getAttribute("role") === "feed";
}

/** @param {Node} node */
export function hasText(node) {
  return /\S/.test(node.textContent ?? "");
}

/**
 * What has no box of its own counts too: `display: contents`, and a canvas's fallback.
 * @param {HTMLElement} element
 */
export function drawnChildren(element) {
  return childrenOf(element)
    .filter(isElement)
    .filter((child) => child.checkVisibility() || getComputedStyle(child).display !== "none");
}

/**
 * The table that a row or cell belongs to. Grids are often built of several `table` elements, so it is the
 * outermost one short of another table's cell.
 * @param {HTMLElement} element
 */
export function tableAround(element) {
  let table = null;
  for (const above of ancestorsOf(element)) {
    const role = roleOf(above);
    if (table && (role === "row" || CELL_ROLES.has(role))) break;
    if (TABLE_ROLES.has(role) || (!table && above.localName === "table")) table = above;
  }
  return table;
}

/**
 * The outermost elements with one of the roles, and what stands among them as a row would: a group's title.
 * @param {HTMLElement} root
 * @param {Set<string>} roles
 */
export function rowElementsIn(root, roles) {
  /** @type {HTMLElement[]} */
  const rows = [];
  /** @param {HTMLElement[]} siblings */
  const visit = (siblings) => {
    const areRows = siblings.map((each) => roles.has(roleOf(each)));
    const holdsRows = roles.has("row") && areRows.filter(Boolean).length > 1;
    for (const [at, element] of siblings.entries()) {
      const style = getComputedStyle(element);
      const before = rows.length;
      if (areRows[at]) {
        if (style.visibility === "visible") rows.push(element);
      } else if (element.localName !== "caption" && !hidesSubtree(element, style, style.display)) {
        visit(drawnChildren(element));
        if (holdsRows && before && before === rows.length && hasText(element)) rows.push(element);
      }
    }
  };
  visit([...drawnChildren(root), ...referencedBy(root, "aria-owns").filter((each) => !encloses(root, each))]);
  return rows;
}

/**
 * @param {HTMLElement} element
 * @returns {Cell}
 */
export function cellFor(element) {
  const isNative = tagOf(element) === "td" || tagOf(element) === "th";
  const role = hasAttribute(element, "role") ? roleOf(element) : "";
  const isHeading = CELL_ROLES.has(role)
    ? role === "columnheader"
    : tagOf(element) === "th" && !/^row/i.test(attributeOf(element, "scope") ?? "");
  if (!hasAttributes(element)) return { element, isHeading, extras: [], across: 1, down: 1 };
  /** @param {string} name */
  const span = (name) =>
    (isNative ? integerOf(element, name) : undefined) ?? integerOf(element, `aria-${name}`);
  const index = integerOf(element, "aria-colindex") ?? 0;
  const down = span("rowspan") ?? 1;
  return {
    element,
    isHeading,
    extras: [],
    column: index > 0 ? index - 1 : undefined,
    across: Math.max(1, Math.min(span("colspan") ?? 1, WIDEST_SPAN)),
    down: down < 0 ? 1 : down,
  };
}

/**
 * A heading that holds other headings is their group, and no cell, unless it numbers the only one that it holds.
 * @param {HTMLElement} element
 */
function isCell(element) {
  if (tagOf(element) === "td" || tagOf(element) === "th") return true;
  const role = roleOf(element);
  if (role !== "columnheader") return CELL_ROLES.has(role);
  const inner = element.querySelectorAll("[role=columnheader]").length;
  return inner === 0 || (inner === 1 && hasAttribute(element, "aria-colindex"));
}

/**
 * @param {HTMLElement} row
 * @returns {{cells: Cell[], isRegular: boolean}} `isRegular`: the cells and their extras are all that the row has.
 */
export function cellsOf(row) {
  /** @type {Cell[]} */
  const cells = [];
  /** @type {HTMLElement[]} */
  const leading = [];
  let isRegular = true;
  /** @param {HTMLElement} parent */
  const visit = (parent) => {
    const before = cells.length;
    const extras = cells.at(-1)?.extras ?? leading;
    const known = extras.length;
    for (const child of drawnChildren(parent)) {
      if (isCell(child)) cells.push(cellFor(child));
      else if (roleOf(child) === "row") (cells.at(-1)?.extras ?? leading).push(child);
      else visit(child);
    }
    if (cells.length === before) extras.splice(known, Infinity, parent);
    else if (parent.localName !== "tr" && (hasOwnText(parent) || CONTROL_ROLES.has(roleOf(parent))))
      isRegular = false;
  };
  visit(row);
  if (!cells.length) return { cells: boxesInRow(row).map(cellFor), isRegular: false };
  if (row.localName !== "tr" && cells[0].column === undefined) placeByStyle(cells);
  cells[0].extras.unshift(...leading);
  const first = integerOf(row, "aria-colindex") ?? 0;
  if (first > 0) cells[0].column ??= first - 1;
  return { cells, isRegular };
}

/**
 * CSS can draw a row's cells in another order than their elements, or pass over a column.
 * @param {Cell[]} cells
 */
function placeByStyle(cells) {
  const orders = new Map();
  // Grids that position their cells keep the elements where they are when a column is moved.
  const isPositioned = cells.every(({ element }) => getComputedStyle(element).position === "absolute");
  const direction = isPositioned && getComputedStyle(cells[0].element).direction === "rtl" ? -1 : 1;
  for (const cell of cells) {
    const { order, gridColumnStart, gridColumnEnd } = getComputedStyle(cell.element);
    const [start, end] = [Number(gridColumnStart), Number(gridColumnEnd)];
    orders.set(cell, isPositioned ? direction * cell.element.getBoundingClientRect().left : Number(order));
    if (!(start > 0) || cell.column !== undefined) continue;
    cell.column = start - 1;
    if (end > start) cell.across = Math.min(end - start, WIDEST_SPAN);
  }
  cells.sort((a, b) => orders.get(a) - orders.get(b));
}

/** @param {HTMLElement} element */
function hasOwnText(element) {
  return childrenOf(element).some((node) => node.nodeType === Node.TEXT_NODE && hasText(node));
}

/**
 * The cells of a row that declares none: its boxes, if they stand side by side, or else the row itself.
 * @param {HTMLElement} row
 * @returns {HTMLElement[]}
 */
export function boxesInRow(row) {
  const children = hasOwnText(row) ? [] : drawnChildren(row);
  const boxes = children.length === 1 ? boxesInRow(children[0]) : children;
  const rects = boxes.map((each) => each.getBoundingClientRect());
  const isBeside = rects.every(
    ({ top, left }, at) => !at || (top <= rects[0].bottom && left !== rects[0].left),
  );
  return boxes.length > 1 && isBeside ? boxes : [row];
}

const MOST_SEARCHED = 60;
/** A page that draws only the rows in view draws fewer than this. */
export const MOST_VIRTUAL_ROWS = 600;

/**
 * The topmost run of like elements that stand one below another: the rows of something that has no roles.
 * @param {HTMLElement} region
 * @returns {HTMLElement[]}
 */
export function stackIn(region) {
  const queue = [region];
  for (let at = 0; at < Math.min(queue.length, MOST_SEARCHED); at++) {
    const children = drawnChildren(queue[at]).filter(hasText);
    if (children.length > MOST_VIRTUAL_ROWS) return children;
    const middle = children[children.length >> 1];
    const alike = children.filter((each) => each.localName === middle.localName);
    if (alike.length > 2 && new Set(alike.map((each) => verticalExtent(each)[0])).size > 2) return children;
    queue.push(...children);
  }
  return [];
}

/**
 * A row with no box of its own is as high as its first cell.
 * @param {HTMLElement} row
 * @returns {import("./layout.js").Interval}
 */
export function verticalExtent(row) {
  const { top, bottom } = row.getBoundingClientRect();
  const inner = bottom > top ? undefined : drawnChildren(row)[0];
  return inner ? verticalExtent(inner) : [top, bottom];
}
