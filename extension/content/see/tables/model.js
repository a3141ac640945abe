/** A table as it is drawn now. Snapshots, Markdown, searches and `browser_table` all read it from here. */

import { encloses } from "../../dom/elements.js";
import { columnsOf, distinctEdges, gapsIn, placeCells, SLACK_PX } from "./layout.js";
import { hasText, integerOf } from "./markup.js";
import { headingsAbove, isHeadingRow, paneOf, rowsOf } from "./rows.js";
import { isSticky, roomAround, scrollerOf, viewOf } from "./scrolling.js";

/** @import { Interval, Placed } from "./layout.js" */
/** @import { Cell } from "./markup.js" */
/** @import { Row } from "./rows.js" */

// Where columns are told by their place, this keeps pinned ones clear of those that scroll beneath them.
const PINNED_OFFSET_PX = 1e8;
export const NARROWEST_COLUMN_PX = 30;

export class Table {
  /** @type {{columns: number[], slack: number, cells: Map<Row, Placed<Cell>[]>} | undefined} */
  #layout;

  /**
   * @param {HTMLElement} root
   * @param {{byPlace?: boolean}} [options] `byPlace`: columns are known to come and go.
   */
  constructor(root, { byPlace } = {}) {
    this.root = root;
    this.byPlace = byPlace;
    /** Those in the root, in order. */
    this.rows = rowsOf(root);
    const count = this.#countHeadings();
    this.body = this.rows.slice(count);
    this.headings = this.rows.slice(0, count);
    const isHeaded = this.headings.some((row) =>
      row.elements.some((each) => each.offsetHeight !== 0 && hasText(each)),
    );
    const outside = isHeaded || !this.body.length ? [] : headingsAbove(root, this.body[0]);
    if (outside.length) this.headings = outside;
    /** A row that stands for all. */
    this.sample = /** @type {Row | undefined} */ (this.body[this.body.length >> 1]);
  }

  #countHeadings() {
    const { rows } = this;
    // A row of filters is part of the headings that it stands with.
    const isFilters = (/** @type {Row} */ row) =>
      row.group === rows[0].group && row.group !== rows.at(-1)?.group && !row.elements.some(hasText);
    const first = rows.findIndex(
      (row, at) => !isHeadingRow(row) && !(at && isHeadingRow(rows[0]) && isFilters(row)),
    );
    if (first < 0) return rows.at(-1)?.elements[0].closest("thead") ? rows.length : Math.min(rows.length, 1);
    // One heading across all columns, below the others, is the title of the first section.
    const isTitle = first > 1 && rows[first - 1].cells.length === 1 && rows[first - 1].cells[0].across > 1;
    return isTitle && !rows[first - 1].elements[0].closest("thead") ? first - 1 : first;
  }

  /** The columns, and what each row has in them. `slack` is 0 if they are numbered, and not told by place. */
  get layout() {
    if (this.#layout) return this.#layout;
    const rows = [...new Set([...this.headings, ...this.rows])];
    const isNumbered = this.sample?.cells.some((cell) => cell.column !== undefined);
    const byPlace = !isNumbered && (this.byPlace ?? this.hasRoomForColumns());
    if (!byPlace) {
      numberByPlace(rows);
      numberShortRows(rows);
    }
    const placed = byPlace ? this.#placeByPixels(rows) : placeCells(rows);
    const edges = () => placed.flatMap((row) => row.map(({ start }) => start));
    return (this.#layout = {
      columns: byPlace ? distinctEdges(edges(), SLACK_PX) : columnsOf(placed),
      slack: byPlace ? SLACK_PX : 0,
      cells: new Map(rows.map((row, at) => [row, placed[at]])),
    });
  }

  /**
   * @param {Row[]} rows
   * @returns {Placed<Cell>[][]}
   */
  #placeByPixels(rows) {
    const scroller = this.scroller("x");
    const scrolled = Math.abs(scroller.scrollLeft);
    const [start, end] = this.mirrored(viewOf(scroller, "x"));
    return rows.map((row) =>
      this.horizontalExtents(row).map(({ cell, extent: [left, right], isPinned }) => {
        const shift =
          (isPinned ? Math.sign(left + right - start - end) * PINNED_OFFSET_PX : scrolled) - start;
        return { cell, start: Math.round(left + shift), end: Math.round(right + shift) };
      }),
    );
  }

  /**
   * Right to left is measured as its mirror image.
   * @param {Interval} interval
   * @returns {Interval}
   */
  mirrored([left, right]) {
    return this.direction < 0 ? [-right, -left] : [left, right];
  }

  /** @type {number | undefined} */
  #direction;

  get direction() {
    return (this.#direction ??= getComputedStyle(this.root).direction === "rtl" ? -1 : 1);
  }

  /**
   * Where a row's cells are, less the empty ones that keep room for others.
   * @param {Row} row
   */
  horizontalExtents({ elements, cells }) {
    const widths = elements.length > 1 ? elements.map((each) => paneOf(each, this.root).width) : [0];
    const widest = Math.max(...widths);
    const pinned = elements.filter((_, at) => widths[at] < widest);
    const placed = cells.map((cell) => {
      const { left, right } = cell.element.getBoundingClientRect();
      const isPinned =
        pinned.some((each) => encloses(each, cell.element)) ||
        (!elements.includes(cell.element) && isSticky(cell.element, rowAround(elements, cell), "x"));
      return { cell, extent: this.mirrored([left, right]), width: right - left, isPinned };
    });
    const usual = placed.map(({ width }) => width).sort((a, b) => a - b)[placed.length >> 1];
    const isSpacer = (/** @type {(typeof placed)[0]} */ { cell, width }) =>
      width > 1.5 * usual && cell.column === undefined && !cell.element.hasChildNodes();
    return placed.filter((each, at) => each.width > 0 && !(at % (placed.length - 1) === 0 && isSpacer(each)));
  }

  /** @param {"x" | "y"} axis */
  scroller(axis) {
    return scrollerOf(this.root, this.sample?.elements ?? [], axis);
  }

  /** Whether there is empty room beside the cells, out of view. */
  hasRoomForColumns() {
    const { sample } = this;
    if (!sample || sample.cells.length < 3) return false;
    const scroller = this.scroller("x");
    const excess = scroller.scrollWidth - scroller.clientWidth;
    if (excess < NARROWEST_COLUMN_PX || scroller === document.scrollingElement) return false;
    const [start, end] = this.mirrored(viewOf(scroller, "x"));
    const scrolled = Math.abs(scroller.scrollLeft);
    const cells = this.horizontalExtents(sample);
    const pinned = cells.reduce((sum, { isPinned, width }) => sum + (isPinned ? width : 0), 0);
    const moving = cells.flatMap(({ isPinned, extent }) => (isPinned ? [] : [extent]));
    // A pinned column's own room is empty while it is elsewhere.
    const isWithin = sample.elements.length === 1;
    const gaps = gapsIn(
      moving,
      [start - scrolled, end - scrolled + excess],
      2 * NARROWEST_COLUMN_PX + (isWithin ? pinned : 0),
    );
    return gaps.some(
      ([from, to]) => to <= start + pinned + SLACK_PX || from >= end - pinned - NARROWEST_COLUMN_PX,
    );
  }

  /** @type {ReturnType<typeof roomAround> | undefined} */
  #room;

  roomForRows() {
    if (this.#room === undefined) this.#room = roomAround(this.body.map((row) => row.element));
    return this.#room;
  }

  /** How many rows the page says that there are, headings included; -1 for "more". */
  get declaredRows() {
    const item = this.sample?.elements[0];
    const isItem = item && !item.hasAttribute("aria-level");
    return integerOf(this.root, "aria-rowcount") ?? (isItem ? integerOf(item, "aria-setsize") : undefined);
  }

  get declaredColumns() {
    return integerOf(this.root, "aria-colcount");
  }

  /** How many rows there are below the headings, if the page tells. */
  get total() {
    const declared = this.declaredRows ?? -1;
    if (declared < 0) return undefined;
    // ARIA counts the headings too, but many pages do not.
    const isBodyOnly =
      this.body[0]?.index === 1 ||
      (this.sample?.index !== undefined &&
        this.headings.every((row) => !row.index) &&
        this.body[0].index !== 2) ||
      Math.abs((this.roomForRows()?.extent ?? 0) - declared) < 0.2;
    return Math.max(this.body.length, declared - (isBodyOnly ? 0 : this.headings.length));
  }

  lacksRows() {
    const declared = this.declaredRows ?? 0;
    if (declared < 0) return true;
    return declared ? Number(this.total) > this.body.length : this.roomForRows() !== null;
  }

  lacksColumns() {
    const declared = this.declaredColumns ?? 0;
    return declared < 0 || declared > this.layout.columns.length || this.hasRoomForColumns();
  }
}

/**
 * Numbers skip hidden columns and counting does not. So where only some rows number their cells, each other cell
 * takes the number of the one that is drawn in line with it.
 * @param {Row[]} rows
 */
function numberByPlace(rows) {
  const isNumbered = (/** @type {Cell} */ cell) => cell.column !== undefined;
  const model = rows.findLast(({ cells }) => cells.length > 1 && cells.every(isNumbered));
  if (!model) return;
  const boxes = model.cells.map(({ element }) => element.getBoundingClientRect());
  for (const cell of rows.flatMap(({ cells }) => cells.filter((each) => !isNumbered(each)))) {
    const { left, width } = cell.element.getBoundingClientRect();
    const middle = left + width / 2;
    const at = boxes.findIndex((box) => box.left <= middle && middle < box.right && width < 2 * box.width);
    if (width && at >= 0 && model.cells[at].across === 1 && cell.across === 1)
      cell.column = model.cells[at].column;
  }
}

/**
 * Outside an HTML table, a row may leave out a cell in any column. Its cells then take the numbers of those that
 * they start in line with in a full row.
 * @param {Row[]} rows
 */
function numberShortRows(rows) {
  const isPlain = (/** @type {Cell} */ cell) => cell.column === undefined && cell.across * cell.down === 1;
  if (!rows.every(({ element, cells }) => element.localName !== "tr" && cells.every(isPlain))) return;
  const most = rows.reduce((count, { cells }) => Math.max(count, cells.length), 0);
  const short = rows.filter(({ cells }) => cells.length < most);
  const full = short.length ? rows.find(({ cells }) => cells.length === most) : undefined;
  const boxes = full?.cells.map(({ element }) => element.getBoundingClientRect()) ?? [];
  for (const { cells } of short) {
    const columns = cells.map(({ element }) => {
      const own = element.getBoundingClientRect();
      const side = getComputedStyle(element).direction === "rtl" ? "right" : "left";
      return boxes.findIndex((box) => box.width > 0 && Math.abs(box[side] - own[side]) <= SLACK_PX);
    });
    if (columns.every((column, at) => column > (columns[at - 1] ?? -1)))
      cells.forEach((cell, at) => (cell.column = columns[at]));
  }
}

/**
 * @param {HTMLElement[]} elements
 * @param {Cell} cell
 */
function rowAround(elements, cell) {
  return elements.find((each) => each.contains(cell.element)) ?? elements[0];
}
