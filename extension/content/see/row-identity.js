/** Tells whether a control still stands in the row or card where it was shown. Lists reuse their elements. */

import { sameRow } from "../../shared/same-row.js";
import { activity } from "../dom/activity.js";
import { childrenOf, firstNodesOf } from "../dom/children.js";
import { isElement, isInputOf, isText, parentOf } from "../dom/elements.js";
import { dataOf, matchesSelector, tagOf } from "../dom/natives.js";
import { askOnce } from "../dom/reading.js";
import { isSecret } from "../dom/secret-fields.js";
import { collapseSpace } from "../dom/strings.js";

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
const CELLS = "td, th, [role=cell], [role=gridcell]";
const SAME_IN_EVERY_ROW = "button, select, textarea, script, style";
const TAGS_SAME_IN_EVERY_ROW = new Set(SAME_IN_EVERY_ROW.split(", "));
const MOST_LEVELS = 8;
const MOST_ROWS_AROUND = 3;
const MOST_NODES = 60;
const MOST_PEERS = 500;

/** @typedef {{pieces: string[], content: string}} RowReading What `piecesOf` and `contentOf` gave. */

/** @type {WeakMap<Element, {at: number, shown: Element[], pieces: string[]}>} A row's controls are shown one after another. */
const lastRead = new WeakMap();
/** @type {WeakMap<Element, string>} Each row's content when it was first shown. */
const firstShown = new WeakMap();

/**
 * @param {Element} box
 * @param {Element | null} [other]
 */
export function isLike(box, other) {
  return !!other && tagOf(other) === tagOf(box) && other.classList[0] === box.classList[0];
}

/**
 * Whether it is one of several boxes of a kind, as a card is.
 * @param {Element} box
 */
export function isRowOrCard(box) {
  if (matchesSelector(box, ROWS)) return true;
  const [before, after] = [box.previousElementSibling, box.nextElementSibling];
  // Cards may have a line between them, or take turns in their looks.
  const near = [before, after, before?.previousElementSibling, after?.nextElementSibling];
  return near.some((other) => isLike(box, other)) && !matchesSelector(box, CELLS);
}

/** @param {Element} row */
function read(row) {
  const known = lastRead.get(row);
  if (known?.at === activity.count) return known;
  /** @type {Element[]} Its fields, pictures and buttons. */
  const shown = [];
  /** @param {Element} element */
  const enters = (element) => {
    const tag = tagOf(element);
    if (tag === "input" || tag === "img" || tag === "button") shown.push(element);
    return !TAGS_SAME_IN_EVERY_ROW.has(tag);
  };
  const pieces = [];
  for (const node of row.closest(SAME_IN_EVERY_ROW) ? [] : firstNodesOf(row, MOST_NODES, enters)) {
    const piece = isText(node) && collapseSpace(dataOf(node).slice(0, 200)).trim();
    if (piece) pieces.push(piece);
  }
  const reading = { at: activity.count, shown, pieces };
  lastRead.set(row, reading);
  return reading;
}

/**
 * The first texts of a row. Those of its buttons are mostly the same in every row.
 * @param {Element} row
 */
export function piecesOf(row) {
  return read(row).pieces;
}

/**
 * The start of all that a row shows, with its fields, pictures and buttons.
 * @param {Element} row
 */
function contentOf(row) {
  const { shown, pieces } = read(row);
  const others = shown.flatMap((node) => {
    if (isInputOf(node, "text", "email", "url")) return isSecret(node) ? [] : node.value.slice(0, 200);
    if (node instanceof HTMLImageElement) return node.alt || node.src.slice(-200);
    return node instanceof HTMLButtonElement ? (node.textContent ?? "").slice(0, 200) : [];
  });
  return [...pieces, ...others].join("\n");
}

/** @param {Element | null} parent A control's. */
function rowsFrom(parent) {
  const rows = [];
  let box = parent;
  for (let level = 0; isElement(box) && level < MOST_LEVELS && rows.length < MOST_ROWS_AROUND; level++) {
    if (askOnce(isRowOrCard, box) && (piecesOf(box).length || matchesSelector(box, ROWS))) {
      rows.push(box);
      if (piecesOf(box).length && matchesSelector(box, ROWS)) break;
    }
    box = askOnce(parentOf, box);
  }
  return rows;
}

/**
 * @param {Element} control
 * @returns {RowReading[]} What the rows around it say, from the inside out. The caller shows the control.
 */
export function readRows(control) {
  const parent = parentOf(control);
  return parent ? askOnce(readRowsFrom, parent) : [];
}

/** @param {Element} parent A control's. */
function readRowsFrom(parent) {
  return rowsFrom(parent).map((row) => {
    const content = askOnce(contentOf, row);
    if (!firstShown.has(row)) firstShown.set(row, content);
    return { pieces: piecesOf(row), content };
  });
}

/**
 * @param {Element} row
 * @param {Element} control
 */
function hasNamesake(row, control) {
  return [...row.getElementsByTagName(control.localName)].some(
    (each) =>
      each.textContent === control.textContent &&
      each.getAttribute("aria-label") === control.getAttribute("aria-label"),
  );
}

/**
 * Whether a record has moved to this row, which was shown with something else.
 * @param {Element} row
 * @param {string} content
 */
function hasTakenOver(row, content) {
  return askOnce(contentOf, row) === content && firstShown.has(row) && firstShown.get(row) !== content;
}

/**
 * @param {Element} control
 * @param {RowReading[]} before What `readRows` gave when the control was shown.
 * @returns {string | null} What its row says now, if that is another row.
 */
export function otherRowOf(control, before) {
  for (const [level, row] of rowsFrom(parentOf(control)).slice(0, before.length).entries()) {
    const now = piecesOf(row);
    const { pieces, content } = before[level];
    if (askOnce(contentOf, row) === content) continue;
    const siblings = childrenOf(parentOf(row) ?? row).filter(isElement);
    const first = Math.max(0, siblings.indexOf(row) - MOST_PEERS / 2);
    const peers = siblings
      .slice(first, first + MOST_PEERS)
      .filter((each) => each !== row && each.localName === row.localName);
    // A name that no other row has says by itself what the control is for.
    if (peers.length ? !peers.some((peer) => hasNamesake(peer, control)) : !row.matches(ROWS)) continue;
    if (peers.some((peer) => hasTakenOver(peer, content))) return now.join(" ") || contentOf(row);
    if (now.join() === pieces.join()) continue;
    // A row that is being edited holds its texts in fields.
    const values = [...row.getElementsByTagName("input")]
      .filter(({ type }) => type === "text")
      .map(({ value }) => value);
    if (!sameRow(pieces, [...now, ...values], peers.map(piecesOf))) return now.join(" ");
  }
  return null;
}
