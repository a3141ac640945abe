/** How the walk tells a row: whole, in its drawn place, and with each cell under its own heading. */

import { contentName, nameOf } from "../../aria/names.js";
import { NESTED_CONTROLS, roleOf } from "../../aria/roles.js";
import { encloses } from "../../dom/elements.js";
import { clip } from "../../dom/strings.js";
import { describeControl } from "../controls.js";
import { columnsOf, groupBy, placeCells } from "./layout.js";
import { tableAround } from "./markup.js";
import { Table } from "./model.js";
import { rowFor } from "./rows.js";

/** @import { Place } from "../lines.js" */
/** @import { Steps, Walk } from "../walk.js" */
/** @import { Row } from "./rows.js" */

/** @typedef {Place & {hasBars?: boolean}} RowPlace `hasBars`: the row writes them, so its cells do not. */

/**
 * @typedef {object} Telling One table in one walk.
 * @property {Table} table
 * @property {Map<HTMLElement, Row | null>} rowAt What is told where the walk meets a row's element.
 * @property {Set<Row>} told
 */

// A longer row is a page's layout.
const LONGEST_ROW = 2000;
const LONGEST_REPEAT = 80;
// In a longer table, only a span of rows is worth reading all rows before the first is told.
const MOST_ROWS_MEASURED = 1000;

/** @type {WeakMap<Walk, Map<Node | null, Telling | null>>} By table, and by each parent of rows. */
const tellings = new WeakMap();

/**
 * Whether a row can depend on others.
 * @param {HTMLElement} root
 */
function needsModel(root) {
  if (!(root instanceof HTMLTableElement)) return true;
  const across = root.rows.length > MOST_ROWS_MEASURED ? "" : ", [colspan], [aria-colindex], [aria-rowindex]";
  return root.querySelector(`[rowspan]:not([rowspan='1']), [aria-rowspan]${across}`) !== null;
}

/**
 * @param {Table} table
 * @param {boolean} isWhole All of it is walked, so rows can be told in the order in which they are drawn.
 * @returns {Telling}
 */
function startTelling(table, isWhole) {
  const rows = table.rows.filter((row) => roleOf(row.element) === "row");
  /** @type {Telling["rowAt"]} */
  const rowAt = new Map(rows.flatMap((row) => row.elements.map((each) => [each, isWhole ? null : row])));
  for (const [group, drawn] of isWhole ? groupBy(rows, (row) => row.group) : []) {
    const own = new Set(drawn.map((row) => row.element));
    const inMarkup = /** @type {HTMLElement[]} */ ([...(group?.childNodes ?? [])]).filter((each) =>
      own.has(each),
    );
    drawn.forEach((row, at) => rowAt.set(inMarkup[at] ?? row.element, row));
  }
  return { table, rowAt, told: new Set() };
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} row
 */
function tellingFor(walk, row) {
  const known = tellings.get(walk) ?? new Map();
  tellings.set(walk, known);
  if (!known.has(row.parentNode)) {
    const root = tableAround(row);
    if (root && !known.has(root))
      known.set(root, needsModel(root) ? startTelling(new Table(root), encloses(walk.root, root)) : null);
    known.set(row.parentNode, known.get(root) ?? null);
  }
  return /** @type {Telling | null} */ (known.get(row.parentNode));
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 * @param {boolean} clickable
 * @returns {Steps}
 */
export function* describeRow(walk, element, place, clickable) {
  const { out } = walk;
  const telling = place.oneLine ? null : tellingFor(walk, element);
  const known = telling?.rowAt.get(element);
  if (known === null || (known && telling?.told.has(known))) return;
  if (known) telling?.told.add(known);
  const row = known ?? rowFor(element);
  const isLayout = row.elements.some(
    (each) => (each.textContent ?? "").length > LONGEST_ROW || each.querySelector("table, iframe"),
  );
  const isLine = !place.oneLine && !isLayout;
  if (isLine) {
    out.end();
    out.start({ ...place, block: row.element }, "row");
  }
  if (clickable) out.add({ element: row.element, role: "row", name: "", holdsLines: true }, place);
  const inner = { ...place, oneLine: place.oneLine || !isLayout };
  if (isLine && row.isRegular) yield* describeCells(walk, row, known && telling?.table, inner);
  else for (const each of row.elements) yield* walk.children(each, inner);
  out.separate(place);
}

/**
 * A cell that reaches down is repeated, so that a row can be read alone. One that reaches across leaves blanks.
 * @param {Walk} walk
 * @param {Row} row
 * @param {Table | undefined} table
 * @param {Place} place
 */
function* describeCells(walk, row, table, place) {
  const { out } = walk;
  const placed = table?.layout.cells.get(row) ?? placeCells([row])[0];
  const { columns, slack } = table?.layout ?? { columns: columnsOf([placed]), slack: 0 };
  /** @type {RowPlace} */
  const inner = { ...place, hasBars: true };
  const wantsText = !walk.options.interactive;
  for (const column of columns) {
    if (wantsText) out.add({ text: " | ", node: null }, place);
    const starting = placed.filter(({ start }) => start >= column && start <= column + slack);
    for (const { cell, isRepeat } of starting) {
      if (!isRepeat) for (const each of [cell.element, ...cell.extras]) yield* walk.element(each, inner);
      else if (wantsText && !place.muted) out.add({ text: repeatOf(cell.element), node: null }, place);
    }
  }
}

/** @param {HTMLElement} cell */
function repeatOf(cell) {
  return clip(contentName(cell), LONGEST_REPEAT).replaceAll("|", "\\|");
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {string} role
 * @param {RowPlace} place
 * @param {boolean} clickable
 */
export function describeCell(walk, element, role, place, clickable) {
  if (walk.out.open?.kind === "row" && !walk.options.interactive && !place.hasBars)
    walk.out.add({ text: " | ", node: null }, place);
  const takesClicks = role === "gridcell" || element.hasAttribute("aria-sort");
  const isSelectable = clickable || (takesClicks && !element.querySelector(NESTED_CONTROLS));
  if (!isSelectable || walk.options.asData) return walk.children(element, place);
  const name = nameOf(element, role);
  if (name || !element.firstElementChild) return describeControl(walk, { element, role, name }, place);
  // It may hold an icon.
  walk.out.add({ element, role, name, holdsLines: true }, place);
  return walk.children(element, place);
}
