/** The rows that a table has in the page at one moment, measured and read on demand. */

import { DECLARES_PROGRESS } from "../../see/progress.js";
import { showsPlaceholder } from "../../see/shapes.js";
import { cellText } from "../../see/tables/cell-text.js";
import { gapsIn } from "../../see/tables/layout.js";
import { verticalExtent } from "../../see/tables/markup.js";
import { NARROWEST_COLUMN_PX, Table } from "../../see/tables/model.js";
import { viewOf } from "../../see/tables/scrolling.js";
import { closingOf } from "./closing-row.js";

/** @import { Interval, Placed } from "../../see/tables/layout.js" */
/** @import { Row } from "../../see/tables/rows.js" */

/**
 * What tells a row again after its element has been recycled.
 * @typedef {{index?: number, offset: number, texts: string[]}} Bookmark
 */

const LOADING = /^(loading|please wait|fetching)\b.{0,30}(\.\.\.|…)$/i;
const NO_WORDS = /^(?:[\s.…]|img \[markup="[^"]*(?:load|spin|skeleton|shimmer)[^"]*"\])*$/i;
const BLANK = /^(?:[\s.…]|img \[markup="[^"]*"\])*$|^loading\W*$/i;

export class View {
  /** @type {Map<HTMLElement, string>} */
  #texts = new Map();

  /**
   * @param {HTMLElement} root
   * @param {{x: HTMLElement, y: HTMLElement}} scrollers
   * @param {boolean | undefined} byPlace
   */
  constructor(root, scrollers, byPlace) {
    this.table = new Table(root, { byPlace });
    this.scrollers = scrollers;
    const view = viewOf(scrollers.y, "y");
    this.top = view[0];
    this.bottom = view[1];
    const isFooter = (/** @type {Row} */ row) => row.element.parentElement?.localName === "tfoot";
    this.rows = this.table.body.filter((row) => !isFooter(row));
    this.footers = this.table.body.filter(isFooter);
    const inBody = closingOf(this.rows);
    if (inBody) this.rows.pop();
    const inFooter = closingOf(this.footers, this.rows);
    if (inFooter) this.footers.pop();
    /** In a virtual table, this is the end only if no more rows come. */
    this.closing = inBody ?? inFooter;
    const [top, bottom] = this.table.sample ? verticalExtent(this.table.sample.element) : [0, 0];
    /** 0 for rows that are not laid out, such as a canvas's. */
    this.rowHeight = bottom - top;
  }

  /**
   * @param {Row} row
   * @returns {Placed<string>[]}
   */
  cellsOf(row) {
    const isHeading = this.table.headings.includes(row);
    return (this.table.layout.cells.get(row) ?? []).map(({ cell: { element }, start, end }) => {
      const text = this.#texts.get(element) ?? cellText(element, isHeading);
      this.#texts.set(element, text);
      return { cell: text, start, end };
    });
  }

  /** @param {Row} row */
  textsOf(row) {
    return this.cellsOf(row)
      .sort((a, b) => a.start - b.start)
      .map(({ cell }) => cell);
  }

  /**
   * How far down the scrolled content the row is.
   * @param {Row} row
   */
  offsetOf(row) {
    return verticalExtent(row.element)[0] - this.top + this.scrollers.y.scrollTop;
  }

  /**
   * @param {Row} row
   * @returns {Bookmark}
   */
  bookmark(row) {
    return { index: row.index, offset: this.offsetOf(row), texts: this.textsOf(row) };
  }

  /** @param {Row} row */
  saysLoading(row) {
    const words = this.textsOf(row).filter((text) => !NO_WORDS.test(text));
    const isBusy =
      row.elements.some((each) => each.ariaBusy === "true") ||
      row.cells.some(
        ({ element }) => NO_WORDS.test(this.#texts.get(element) ?? "") && showsPlaceholder(element),
      );
    if (isBusy) return true;
    // Grey bars may stand beside the word.
    if (words.length)
      return (
        words.some((text) => LOADING.test(text)) &&
        words.every((text) => LOADING.test(text) || BLANK.test(text))
      );
    return row.elements.some((each) => each.querySelector(DECLARES_PROGRESS)?.checkVisibility());
  }

  /**
   * A row that waits for its data often shows nothing, or only its number and grey bars.
   * @param {Row | undefined} row
   */
  isBlank(row) {
    if (!row) return true;
    const texts = this.textsOf(row);
    const isNumbered = texts.length > 2 && /^\d+$/.test(texts[0]);
    return texts.slice(isNumbered ? 1 : 0).every((text) => BLANK.test(text));
  }

  /**
   * Whether the row has cells all across the view.
   * @param {Row} row
   */
  fillsWidth(row) {
    const extents = this.table.horizontalExtents(row).map(({ extent }) => extent);
    const view = this.table.mirrored(viewOf(this.scrollers.x, "x"));
    return !gapsIn(extents, view, NARROWEST_COLUMN_PX).length;
  }

  /** How far to scroll sideways so that no column is passed over. */
  sidewaysStep() {
    const { table } = this;
    const [start, end] = table.mirrored(viewOf(this.scrollers.x, "x"));
    const pinned = (table.sample ? table.horizontalExtents(table.sample) : [])
      .filter(({ isPinned, extent }) => isPinned && extent[1] > start + 1 && extent[0] < end - 1)
      .reduce((sum, { width }) => sum + width, 0);
    return (
      Math.max(end - start - pinned - NARROWEST_COLUMN_PX, NARROWEST_COLUMN_PX) * (this.rowHeight ? 1 : 0.6)
    );
  }

  /**
   * How far to scroll so that the row is among the first in view, below any headings that stay there.
   * @param {Row} row
   */
  distanceTo(row) {
    const { table, scrollers, rowHeight } = this;
    if (!rowHeight) {
      const height = scrollers.y.scrollHeight / Math.max(table.declaredRows ?? 0, this.rows.length);
      return Math.max(1, this.rows.indexOf(row) - 2) * height;
    }
    const headed = table.headings.map(({ element }) => verticalExtent(element)[1] - this.top);
    const third = (this.bottom - this.top) / 3;
    const margin = Math.min(Math.max(0, ...headed) + 2 * rowHeight, third);
    return verticalExtent(row.element)[1] - this.top - margin;
  }

  /**
   * Where the last row that was read is now.
   * @param {Bookmark[]} tail The last few that were read, in order.
   * @returns {number} -1 if it is not in the page.
   */
  positionOf(tail) {
    const { rows } = this;
    const last = tail[tail.length - 1];
    if (last.index !== undefined) return rows.findIndex((row) => row.index === last.index);
    const near = rows
      .map((row, at) => ({ at, distance: Math.abs(this.offsetOf(row) - last.offset) }))
      .filter(({ distance }) => distance <= 20 * (this.bottom - this.top))
      .sort((a, b) => a.distance - b.distance);
    /** @param {{at: number}} candidate */
    const endsTail = ({ at }) =>
      tail
        .toReversed()
        .every(
          ({ texts }, back) => back > at || this.textsOf(rows[at - back]).join("\n") === texts.join("\n"),
        );
    // Grids that guess the height of unseen rows move them, and live cells change while rows stay.
    const isInPlace =
      near[0]?.distance < this.rowHeight / 2 && isAlike(this.textsOf(rows[near[0].at]), last.texts);
    return near.find(endsTail)?.at ?? (isInPlace ? near[0].at : -1);
  }

  /**
   * The empty height between a row and the one before it.
   * @param {number} at
   * @returns {Interval}
   */
  gapBefore(at) {
    return [verticalExtent(this.rows[at - 1].element)[1], verticalExtent(this.rows[at].element)[0]];
  }
}

/**
 * Whether two readings can be of one row, some of whose cells are live.
 * @param {string[]} now
 * @param {string[]} before
 */
export function isAlike(now, before) {
  return (
    now.find(Boolean) === before.find(Boolean) ||
    4 * before.filter((text) => now.includes(text)).length > 3 * before.length
  );
}
