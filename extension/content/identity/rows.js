/** The texts of the row or card around an element. Wrappers and classes make no difference to them. */

import { pageText } from "../../shared/page-text.js";
import { childrenOf } from "../dom/children.js";
import { ancestorsOf, displayOf, isElement, isInputOf, isText } from "../dom/elements.js";
import { matchesSelector, styleOf } from "../dom/natives.js";
import { isSecret } from "../dom/secret-fields.js";
import { textOfNode } from "../dom/secret-text.js";
import { collapseSpace } from "../dom/strings.js";
import { hidesSubtree } from "../dom/visibility.js";
import { isLike, isRowOrCard } from "../see/row-identity.js";
import { partsOf } from "../see/scopes.js";

/** @import { RowText } from "../../shared/routines/types.js" */

/**
 * @typedef {object} Box
 * @property {HTMLElement} element
 * @property {RowText[]} texts Each is a whole cell, link or block, and includes those of the boxes inside.
 * @property {boolean} isWhole There are no more texts than these.
 */

const TABLE_ROWS = "tr, [role=row]";
export const ROWS = `${TABLE_ROWS}, li, article, [role=listitem], [role=article]`;
const CELLS = "td, th, [role=cell], [role=gridcell], [role=rowheader]";
const SAME_IN_EVERY_ROW = "button, select, textarea, script, style, svg, [role=button]";
const MOST_TEXTS = 30;
const MOST_NODES = 400;
const LONGEST_TEXT = 200;

/** @param {string} text */
export function tidy(text) {
  return pageText(collapseSpace(text)).trim().normalize();
}

/**
 * The letters of a cell's column heading, without the arrows and ranks that sorting adds.
 * @param {Element} cell
 */
function columnOf(cell) {
  const table = cell.closest("table, [role=grid], [role=treegrid], [role=table]");
  const headings = table?.querySelector("thead th, tr:first-child > th + th, [role=columnheader]");
  const [row, own] = [headings?.closest(TABLE_ROWS), cell.closest(TABLE_ROWS)];
  if (!row || !own || row === own) return undefined;
  const index = Number(cell.getAttribute("aria-colindex"));
  const heading = index
    ? table?.querySelector(`[role=columnheader][aria-colindex="${index}"]`)
    : row.querySelectorAll(`${CELLS}, [role=columnheader]`)[[...own.querySelectorAll(CELLS)].indexOf(cell)];
  return heading?.textContent
    ?.match(/\p{L}+/gu)
    ?.join(" ")
    .slice(0, 60);
}

/**
 * @param {HTMLElement} box
 * @param {(element: HTMLElement) => boolean} skips
 */
function textsIn(box, skips) {
  /** @type {RowText[]} */
  const texts = [];
  /** @type {RowText[]} */
  const values = [];
  let [run, left] = ["", MOST_NODES];
  /** @param {string | undefined} column */
  const endRun = (column) => {
    if (!run) return;
    const text = tidy(run);
    if (/[\p{L}\p{N}]/u.test(text) && text.length <= LONGEST_TEXT) texts.push({ text, column });
    run = "";
  };
  /** @type {(node: Node, column?: string) => void} */
  const visit = (node, column) => {
    if (left-- <= 0 || texts.length >= MOST_TEXTS) return;
    if (isText(node)) run += textOfNode(node);
    if (!isElement(node)) return;
    if (skips(node)) return endRun(column);
    const style = styleOf(node);
    const display = displayOf(node, style);
    if (hidesSubtree(node, style, display)) return;
    const own = matchesSelector(node, CELLS) ? columnOf(node) : column;
    if (isInputOf(node, "text") && node.value && !isSecret(node))
      values.push({ text: tidy(node.value), column });
    // A search may mark "Ash" in "Ashford", which stays one text.
    const isInline = (display === "inline" || display === "contents") && !matchesSelector(node, "a, br");
    if (!isInline) endRun(column);
    for (const child of childrenOf(node)) visit(child, own);
    if (!isInline) endRun(own);
  };
  for (const part of partsOf(box)) {
    for (const child of childrenOf(part)) visit(child);
    endRun(undefined);
  }
  // A row that is all fields holds its key in one of them.
  const found = texts.length || !matchesSelector(box, ROWS) ? texts : values;
  return { texts: found, isWhole: left > 0 && texts.length < MOST_TEXTS };
}

/**
 * The boxes around an element that add text, from the inside out. What other rows and cards hold is left out.
 * @param {HTMLElement} element
 * @param {string} name Its own label tells nothing about its row.
 * @param {Set<HTMLElement>} holders The elements of its role and name, and all that is around them.
 * @param {number} most
 */
export function boxesAround(element, name, holders, most) {
  const around = ancestorsOf(element);
  const isRow = matchesSelector(element, ROWS);
  /** @param {HTMLElement} other */
  const skips = (other) =>
    other === element ||
    (!around.includes(other) &&
      (matchesSelector(other, `${SAME_IN_EVERY_ROW}, ${ROWS}`) ||
        (holders.has(other) && !matchesSelector(other, CELLS) && around.some((own) => isLike(own, other)))));
  const tableRow = around.findIndex((each) => matchesSelector(each, TABLE_ROWS));
  /** @type {Box[]} */
  const boxes = [];
  for (const box of around.slice(tableRow >= 0 ? tableRow : isRow ? 0 : 1)) {
    const last = boxes.at(-1);
    if (boxes.length >= most || last?.isWhole === false || box === document.documentElement) break;
    const { texts, isWhole } = textsIn(box, skips);
    const others = texts.filter(({ text }) => text.toLowerCase() !== name.toLowerCase());
    // An empty row must not borrow the text around its table.
    if (others.length > (last?.texts.length ?? 0) || (!last && matchesSelector(box, TABLE_ROWS)))
      boxes.push({ element: box, texts: others, isWhole });
  }
  return boxes;
}

/**
 * Whether the first box around a control stands for one record among others.
 * @param {Box | undefined} box
 * @param {HTMLElement} control
 * @param {string} role
 */
export function isRecord(box, control, role) {
  if (!box?.texts.length) return false;
  if (box.element.matches(TABLE_ROWS)) return true;
  const mayBeCard = /^(button|link|text)$/.test(role) && box.element.classList.length > 0;
  const row = control.closest(ROWS);
  const isInRow = row?.contains(box.element) && (row === box.element || !row.matches("article"));
  return box.isWhole && Boolean(isInRow || (mayBeCard && isRowOrCard(box.element)));
}
