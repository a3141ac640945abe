/** `browser_table` in the page: hands out a table's rows, a budget's worth at a time. */

import { Failure } from "../../../shared/failure.js";
import { actionFailed } from "../../dom/failure.js";
import { shortfall } from "../../dom/loading.js";
import { byteLength, clip, quote } from "../../dom/strings.js";
import { catchUpOnFrames } from "../../dom/timing.js";
import { elementOf, generation, showElement } from "../../see/refs.js";
import {
  mainTable,
  nextPageControl,
  pagesStatedFor,
  rangeStatedFor,
  tableMeantBy,
} from "../../see/tables/choose.js";
import { coverOf } from "../../see/tables/layout.js";
import { Interrupted, Mover } from "./mover.js";
import { Reader } from "./reader.js";

/** @import { Placed } from "../../see/tables/layout.js" */
/** @import { Flaw } from "./reader.js" */

const MOST_READERS = 5;
const LONGEST_MESSAGE = 300;
const SAYS_ERROR = /(?<!\b(?:no|keine?) )\b(error|fail(ed|ure)|could not|unable|went wrong|fehler)/i;
const SAYS_EMPTY = /\b(no|nothing|none|empty|keine?|aucune?|sin)\b|[暂没][无有]/i;

/** @type {Record<Flaw, string>} */
const FLAWS = {
  rows: "The table has more rows than scrolling brought into the page.",
  columns: "The table has more columns than scrolling brought into the page.",
  loading: "Some rows were still loading.",
  blank: "Some rows stayed empty, and may not have loaded.",
  changed: "The table changed while it was read. Start again without a cursor.",
  page: "The page had not loaded to its end, so rows may be missing. browser_snapshot says why.",
};

/** @type {WeakMap<object, Map<number, Reader>>} For each generation. */
const readers = new WeakMap();
let lastId = 0;
/** @type {Mover | null} */
let mover = null;

/** How well this frame's main table would do as the page's; 0 if it has none. */
export function weighTable() {
  return mainTable()?.weight ?? 0;
}

/** @param {{ref?: number}} args */
export async function openTable({ ref }) {
  await catchUpOnFrames();
  const root = ref === undefined ? mainTable()?.root : tableMeantBy(elementOf(ref));
  if (!root) {
    throw actionFailed(
      ref === undefined ? "The page shows no table, grid or list." : "That is no table, grid or list.",
      shortfall()
        ? "The page has not loaded to its end. browser_snapshot says why."
        : "Give the ref of one, or of a region of rows. browser_read gives any content as text.",
    );
  }
  const reader = new Reader(root);
  if (shortfall()) reader.flaws.add("page");
  const open = readers.get(generation) ?? new Map();
  readers.set(generation, open.set(++lastId, reader));
  if (open.size > MOST_READERS) open.delete([...open.keys()][0]);
  return lastId;
}

/**
 * @param {Reader} reader
 * @param {Placed<string>[]} row
 */
function textsIn({ columns, slack }, row) {
  return columns.map((column) => coverOf(row, column, slack)?.cell ?? "");
}

/**
 * One name for each column from several rows of headings, such as "Sales / Q1".
 * @param {string[][]} headings
 */
function columnNames(headings) {
  return (headings[0] ?? []).map((_, column) =>
    headings
      .map((row) => row[column])
      .filter((text, at, all) => text && text !== all[at - 1])
      .join(" / "),
  );
}

/** @param {Reader} reader */
function namesIn(reader) {
  return columnNames(reader.headings.map((row) => textsIn(reader, row)));
}

/**
 * The words of a table's only row, if they span its columns and say that it has no data.
 * @param {Reader} reader
 */
function messageIn(reader) {
  const { isDone, headings, rows, closing } = reader;
  if (!isDone || closing || !headings.length || rows.length !== 1 || rows[0].length !== 1) return "";
  const texts = textsIn(reader, rows[0]);
  const isMessage = SAYS_EMPTY.test(texts[0]) || SAYS_ERROR.test(texts[0]);
  return isMessage && texts.length > 1 && texts.every(Boolean) ? texts[0] : "";
}

/** @param {string[]} texts */
function sizeOf(texts) {
  return byteLength(JSON.stringify(texts)) + 1;
}

/**
 * Reads until the rows from `from` on overfill the budget, the table ends, or the time does.
 * @param {Reader} reader
 * @param {number} from
 * @param {number} bytes
 * @param {number} ms
 */
async function gather(reader, from, bytes, ms) {
  let counted = from;
  let size = 0;
  const wantsMore = () => {
    for (; counted < reader.rows.length && size <= bytes; counted++)
      size += sizeOf(textsIn(reader, reader.rows[counted]));
    return !reader.isDone && (size <= bytes || reader.mayBeWhole);
  };
  if (!wantsMore()) return;
  if (!reader.root.isConnected)
    throw new Failure("stale_ref", "That table has left the page.", "Start again without a cursor.");
  const own = (mover = new Mover(ms));
  try {
    while (wantsMore()) await reader.advance(own);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    await own.restore();
  }
}

/**
 * @type {WeakMap<Reader, {pager?: HTMLElement | null, range?: ReturnType<typeof rangeStatedFor>,
 *   paging?: ReturnType<typeof pagesStatedFor>}>}
 */
const surroundings = new WeakMap();

/**
 * What the page around a table says of further rows. Finding out takes a look at each of the table's controls,
 * so it is not done for every page of a long one.
 * @param {Reader} reader
 * @param {boolean} afresh
 */
function surroundingsOf(reader, afresh) {
  const { root, rows } = reader;
  const known = (!afresh && surroundings.get(reader)) || {
    pager: nextPageControl(root),
    range: rangeStatedFor(root, rows.length),
    paging: pagesStatedFor(root),
  };
  surroundings.set(reader, known);
  return known;
}

/** @param {import("./closing-row.js").Closing} closing */
function closingNote({ control, label, words }) {
  // A virtual table has dropped or reused the row by now.
  const isThere = control.isConnected && control.textContent === words;
  const way = isThere ? `click ${showElement(control)}` : `scroll to it and click ${label}`;
  return `The table has a control that may bring more rows: ${way}, then call browser_table again.`;
}

/** @param {{from?: number, to: number, total: number}} range */
function rangeNote({ from, to, total }) {
  return from === undefined
    ? `The page says that there are ${total} rows.`
    : `The page says that these are rows ${from} to ${to} of ${total}.`;
}

/** @param {{id: number, from: number, bytes: number, ms: number}} args */
export async function readTable({ id, from, bytes, ms }) {
  const reader = readers.get(generation)?.get(id);
  if (!reader || from > reader.rows.length)
    throw new Failure("stale_ref", "That cursor has expired.", "Start again without a cursor.");
  await gather(reader, from, bytes, ms);
  const columns = namesIn(reader);
  const message = messageIn(reader);
  if (message) {
    const isEmpty = !SAYS_ERROR.test(message) && !reader.flaws.size;
    const note = `In place of rows, the table says ${quote(clip(message, LONGEST_MESSAGE))}.`;
    const total = isEmpty ? 0 : undefined;
    return {
      columns,
      rows: [],
      total,
      next: undefined,
      complete: isEmpty,
      partial: !isEmpty || undefined,
      note,
    };
  }
  const rows = [];
  let left = bytes - sizeOf(columns);
  for (let at = from; at < reader.rows.length; at++) {
    const row = textsIn(reader, reader.rows[at]);
    left -= sizeOf(row);
    // A row is never cut, so the first is given whatever its size.
    if (left < 0 && rows.length) break;
    rows.push(row);
  }
  const next = from + rows.length;
  const isLast = reader.isDone && next === reader.rows.length;
  const { pager, range, paging } = reader.isDone ? surroundingsOf(reader, isLast) : {};
  const closing = !pager && reader.closing?.mayBringRows ? reader.closing : null;
  const goesOn = Boolean(pager || closing);
  const notes = [...reader.flaws].filter((flaw) => !(goesOn && flaw === "rows")).map((flaw) => FLAWS[flaw]);
  if (isLast && pager)
    notes.push(`More rows are on the next page: click ${showElement(pager)}, then call browser_table again.`);
  if (isLast && closing) notes.push(closingNote(closing));
  if (isLast && paging && !goesOn)
    notes.push(`The page says that this is page ${paging.page} of ${paging.pages}.`);
  const told = range && rangeNote(range);
  const isWhole = reader.isDone && !goesOn && !paging && !notes.length && !(range && range.to < range.total);
  return {
    columns,
    rows,
    total:
      range?.total ??
      (isWhole
        ? reader.rows.length
        : (goesOn || paging) && reader.total === reader.rows.length
          ? undefined
          : reader.total),
    next: isLast ? undefined : next,
    complete: isLast && isWhole,
    partial: (reader.isDone ? !isWhole : notes.length > 0) || undefined,
    note: [told ?? [], notes].flat().join(" ") || undefined,
  };
}

/** The call was given up. */
export function stopTable() {
  mover?.stop();
}
