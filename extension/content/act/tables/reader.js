/** Gathers all rows of one table, a view at a time. Each view overlaps the last, so none is lost or read twice. */

import { ROWS_ARRIVE_WITHIN_MS, ROWS_DRAWN_WITHIN_MS } from "../../../shared/timings.js";
import { isDeclaredLoading } from "../../see/tables/choose.js";
import { columnsOf, distinctEdges } from "../../see/tables/layout.js";
import { verticalExtent } from "../../see/tables/markup.js";
import { Table } from "../../see/tables/model.js";
import { pageScroller } from "../../see/tables/scrolling.js";
import { moreRowsControlIn } from "./closing-row.js";
import { sweep } from "./sweep.js";
import { isAlike, View } from "./view.js";

/** @import { Placed } from "../../see/tables/layout.js" */
/** @import { Row } from "../../see/tables/rows.js" */
/** @import { Mover } from "./mover.js" */
/** @import { Bookmark } from "./view.js" */

/** @typedef {"rows" | "columns" | "loading" | "blank" | "changed" | "page"} Flaw Why what was read may not be all. */

const ROWS_REMEMBERED = 8;
// In views. A grid that guesses heights does not come back to quite the same place.
const SEARCH_STEPS = [-0.5, 0.5, -1.2, 1.2, -2, 2];

export class Reader {
  /** @type {Placed<string>[][]} */
  rows = [];
  /** @type {Placed<string>[][]} */
  headings = [];
  /** @type {number[]} */
  columns = [];
  /** @type {Set<Flaw>} */
  flaws = new Set();
  isDone = false;
  /** @type {View["closing"]} */
  closing = null;
  /** @type {Bookmark[]} */
  #tail = [];
  /** Where the rows after the last one come into view. */
  #nextTop = 0;
  #keptRoom = false;
  #views = 0;
  #blanksAreData = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    const table = new Table(root);
    this.root = root;
    this.scrollers = { x: table.scroller("x"), y: table.scroller("y") };
    this.hasVirtualRows = table.lacksRows();
    this.hasVirtualColumns = table.lacksColumns();
    this.slack = table.layout.slack;
    this.total = table.total;
    this.declaredColumns = table.declaredColumns ?? 0;
  }

  #look = () => new View(this.root, this.scrollers, this.slack > 0);

  /** It seems whole, and one more step tells whether it grows at its end. */
  get mayBeWhole() {
    return !this.hasVirtualRows && this.#views === 1;
  }

  /**
   * Reads at least one more row, or finds that there is none.
   * @param {Mover} mover
   */
  async advance(mover) {
    const moved = this.hasVirtualColumns && (await mover.scroll(this.scrollers.x, { left: 0 }));
    const { view, fresh } = await (this.#tail.length ? this.#nextRows(mover) : this.#firstRows(mover, moved));
    const last = fresh.at(-1);
    const taken = (last ? fresh : view.footers).filter((row) => {
      const control = moreRowsControlIn(row);
      this.closing = control ?? this.closing;
      return !control;
    });
    const room = view.table.roomForRows();
    // All is measured before a sweep moves it.
    const marks = fresh.slice(-ROWS_REMEMBERED).map((row) => view.bookmark(row));
    const nextTop = this.scrollers.y.scrollTop + (last ? Math.max(0, view.distanceTo(last)) : 0);
    const total = totalOf(view);
    await this.#take(view, taken, mover);
    this.#tail = [...this.#tail, ...marks].slice(-ROWS_REMEMBERED);
    this.#nextTop = nextTop;
    this.#views++;
    this.#keptRoom = room?.below ?? false;
    this.hasVirtualRows ||= room !== null;
    this.total = total;
    if (last && !(this.rows.length === total && !this.#keptRoom && !view.footers.length)) return;
    this.isDone = true;
    this.closing = view.closing ?? this.closing;
    if (isDeclaredLoading(this.root, !this.rows.length)) this.flaws.add("loading");
    if (this.rows.length < (total ?? 0)) this.flaws.add("rows");
    if (this.columns.length < this.declaredColumns) this.flaws.add("columns");
  }

  /**
   * @param {View} view
   * @param {Row[]} rows
   * @param {Mover} mover
   */
  async #take(view, rows, mover) {
    const read =
      this.hasVirtualColumns && rows.length
        ? await sweep(view, rows, mover, this.#look)
        : {
            rows: rows.map((row) => view.cellsOf(row)),
            headings: view.table.headings.map((row) => view.cellsOf(row)),
            isWhole: true,
          };
    if (!read.isWhole) this.flaws.add("columns");
    if (!this.rows.length) this.headings = read.headings;
    for (const row of read.rows) this.rows.push(row);
    const found = this.slack
      ? read.rows.flatMap((row) => row.map(({ start }) => start))
      : columnsOf([...this.headings, ...read.rows]);
    this.columns = distinctEdges([...this.columns, ...found], this.slack);
  }

  /**
   * @param {Mover} mover
   * @param {boolean} movedSideways
   */
  async #firstRows(mover, movedSideways) {
    const { y } = this.scrollers;
    const before = this.#look();
    if (!this.hasVirtualRows && !movedSideways && !before.rows.some((row) => before.saysLoading(row)))
      return { view: before, fresh: before.rows };
    const isAround = y !== this.root && y.contains(this.root);
    const top = isAround
      ? y.scrollTop + Math.min(0, verticalExtent(this.root)[0] - before.top)
      : -y.scrollHeight;
    const moved = (this.hasVirtualRows && (await mover.scroll(y, { top }))) || movedSideways;
    return mover.until(({ waited, isQuiet, isIdle }) => {
      const view = this.#look();
      const isLate = waited > ROWS_ARRIVE_WITHIN_MS;
      const [first] = view.rows;
      const startsLater = first
        ? verticalExtent(first.element)[0] > view.bottom ||
          (first.index ?? 0) > view.table.headings.length + 1
        : (view.table.total ?? 0) > 0;
      if (moved && !isLate && (!isIdle || (startsLater && waited < 4 * ROWS_DRAWN_WITHIN_MS))) return null;
      const fresh = this.#readyRows(view, 0, isQuiet, isLate);
      if (!fresh.length && (first || startsLater) && !isLate) return null;
      if (view.table.roomForRows()?.above) this.flaws.add("rows");
      return { view, fresh };
    });
  }

  /** @param {Mover} mover */
  async #nextRows(mover) {
    const { y } = this.scrollers;
    for (const views of [0, ...SEARCH_STEPS]) {
      await mover.scroll(y, { top: this.#nextTop + views * y.clientHeight });
      const found = await mover.until((now) => this.#rowsAfterTail(now));
      if (found.at < 0) continue;
      // The search has come upon the last row, but maybe not upon what follows it.
      const top = y.scrollTop + found.view.distanceTo(found.view.rows[found.at]);
      if (found.fresh.length || !views || !(await mover.scroll(y, { top }))) return found;
      return mover.until((now) => this.#rowsAfterTail(now));
    }
    this.flaws.add("changed");
    return { view: this.#look(), fresh: [] };
  }

  /** @param {{waited: number, isQuiet: boolean, isIdle: boolean}} now */
  #rowsAfterTail({ waited, isQuiet, isIdle }) {
    const isLate = waited > ROWS_ARRIVE_WITHIN_MS;
    // A table that is all in the page can be long, so it is looked at once.
    if (!this.hasVirtualRows && !isIdle && !isLate) return null;
    const view = this.#look();
    const at = view.positionOf(this.#tail);
    const last = this.#tail[this.#tail.length - 1];
    const isSame = at >= 0 && isAlike(view.textsOf(view.rows[at]), last.texts);
    if (!isSame && !isLate) {
      const inView = view.rows.filter((row) => !view.rowHeight || verticalExtent(row.element)[1] > view.top);
      const isDrawn = inView.length > 0 && !inView.every((row) => view.isBlank(row) || view.saysLoading(row));
      const isThin = at >= 0 && !this.#hasItsCells(view, view.rows[at]);
      if (!isDrawn || isThin || !isIdle || waited < ROWS_DRAWN_WITHIN_MS) return null;
    }
    if (at < 0) return { view, at, fresh: [] };
    if (!isSame) this.flaws.add("changed");
    const fresh = this.#readyRows(view, at + 1, isQuiet, isLate);
    if (fresh.length) return { view, at, fresh };
    const isOwed = this.#keptRoom || (this.rows.length < (totalOf(view) ?? 0) && this.#canScrollOn());
    const isDue = isOwed || at + 1 < view.rows.length;
    if (!isLate && (isDue || !isIdle)) return null;
    if (isDue && this.rows.length !== this.total) this.flaws.add("rows");
    return { view, at, fresh };
  }

  #canScrollOn() {
    const { y } = this.scrollers;
    return y !== pageScroller() && y.scrollTop + y.clientHeight < y.scrollHeight - 1;
  }

  /**
   * The rows from `start` on that follow each other and have their data.
   * @param {View} view
   * @param {number} start
   * @param {boolean} isQuiet
   * @param {boolean} isLate They have been waited for long enough.
   */
  #readyRows(view, start, isQuiet, isLate) {
    const { rows } = view;
    let end = start;
    for (; end < rows.length; end++) {
      const row = rows[end];
      if (this.hasVirtualRows && end > 0 && !follows(view, end, isQuiet)) break;
      if (this.hasVirtualRows && !isQuiet && !this.#hasItsCells(view, row)) break;
      const mayBeLoading =
        this.hasVirtualRows && !this.#blanksAreData && view.isBlank(row) && view.isBlank(rows[end + 1]);
      const isWaiting = mayBeLoading || (!this.flaws.has("loading") && view.saysLoading(row));
      if (!isWaiting) continue;
      if (!isLate) break;
      if (view.saysLoading(row)) this.flaws.add("loading");
      else if (end + 2 < rows.length && view.isBlank(rows[end + 2])) this.flaws.add("blank");
      this.#blanksAreData = true;
    }
    return rows.slice(start, end);
  }

  /**
   * Some grids draw a row's cells over several frames.
   * @param {View} view
   * @param {Row} row
   */
  #hasItsCells(view, row) {
    if (this.hasVirtualColumns) return view.fillsWidth(row);
    return view.cellsOf(row).length >= (this.columns.length || Infinity);
  }
}

/**
 * A declared count includes a closing row, if that is the row with the last number.
 * @param {View} view
 */
function totalOf({ table, closing }) {
  const { total, body, declaredRows = 0 } = table;
  const isCounted =
    closing &&
    total !== undefined &&
    (body.at(-1)?.index ?? body.length) >= (body[0].index ? declaredRows : total);
  return isCounted ? total - 1 : total;
}

/**
 * Whether no row is missing before this one. Grids keep a focused row in the page, however far away it is.
 * @param {View} view
 * @param {number} at
 * @param {boolean} isQuiet
 */
function follows(view, at, isQuiet) {
  const [before, row] = [view.rows[at - 1].index, view.rows[at].index];
  if (before !== undefined && row === before + 1) return true;
  if (!view.rowHeight) return row === undefined;
  const [from, to] = view.gapBefore(at);
  if (to - from < -view.rowHeight / 2 && view.rows[at].group !== view.rows[at - 1].group) return false;
  const isAdjacent = to - from < 0.9 * view.rowHeight;
  // Room that stays empty in plain view holds no row.
  return (
    (isAdjacent && row === undefined) || (isQuiet && (isAdjacent || (from >= view.top && to <= view.bottom)))
  );
}
