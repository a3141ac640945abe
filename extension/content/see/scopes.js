/** Narrows a locator's matches to those in a row, card, dialog or the like. */

import { pageText } from "../../shared/page-text.js";
import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { firstNodesOf } from "../dom/children.js";
import { ancestorsOf, isElement, isInputOf, nearestAncestors, pageRoot } from "../dom/elements.js";
import { collapseSpace } from "../dom/strings.js";
import { isShown } from "../dom/visibility.js";
import { isLike, isRowOrCard, piecesOf } from "./row-identity.js";

/** @import { Part } from "../../shared/locator.js" */
/** @import { Item } from "../aria/states.js" */

const MOST_NODES = 2000;
const NO_MATCH = 3;
const REPEATED = /^(row|item|listitem|card)$/;

/**
 * @param {HTMLElement} box
 * @param {string} role
 */
function isKind(box, role) {
  if (role === "text") return box !== pageRoot() && box !== document.documentElement;
  const own = roleOf(box);
  if (REPEATED.test(role)) return own === role || isRowOrCard(box);
  return own === role || box.localName === role || (role === "dialog" && own === "alertdialog");
}

/**
 * The parts of one row: a grid keeps its pinned columns in an element of their own.
 * @param {HTMLElement} box
 * @returns {HTMLElement[]}
 */
export function partsOf(box) {
  const index = Number(box.getAttribute("aria-rowindex"));
  const grid = index ? box.closest("[role=grid], [role=treegrid], [role=table]") : null;
  return grid
    ? [.../** @type {NodeListOf<HTMLElement>} */ (grid.querySelectorAll(`[aria-rowindex="${index}"]`))]
    : [box];
}

/**
 * How well a box has the words: 0 as its name or as one whole text, 1 as whole words, 2 as parts of words.
 * @param {HTMLElement} box
 * @param {string} words In lower case.
 */
function rank(box, words) {
  const texts = partsOf(box)
    .flatMap((part) => firstNodesOf(part, MOST_NODES))
    .flatMap((node) => {
      if (isInputOf(node, "text")) return [node.value];
      return node instanceof Text && node.data.trim() && nearestAncestors(node, 1).some(isShown)
        ? [node.data]
        : [];
    });
  const tidy = (/** @type {string} */ text) => pageText(collapseSpace(text)).trim().toLowerCase();
  const pieces = [nameOf(box, roleOf(box)), ...texts].map(tidy);
  if (pieces.includes(words)) return 0;
  const spaced = (/** @type {string} */ text) => ` ${text} `.replace(/[^\p{L}\p{N}]+/gu, " ");
  if (spaced(words).trim() && spaced(pieces.join(" ")).includes(spaced(words))) return 1;
  return pieces[0].includes(words) || tidy(texts.join("")).includes(words) ? 2 : NO_MATCH;
}

/**
 * Whether the element has a row of its own inside the box, which is then a list.
 * @param {HTMLElement} element
 * @param {HTMLElement} box
 */
function rowBetween(element, box) {
  const around = ancestorsOf(element);
  return roleOf(box) !== "row" && around.slice(1, around.indexOf(box)).some((each) => roleOf(each) === "row");
}

/**
 * Whether the box is a list in which the words are in another record than the element's.
 * @param {HTMLElement} element
 * @param {HTMLElement} box
 * @param {(box: HTMLElement) => number} rankOf
 */
function isInOtherRecord(element, box, rankOf) {
  const around = ancestorsOf(element);
  const isRival = (/** @type {HTMLElement} */ own, /** @type {HTMLElement} */ other) =>
    rankOf(other) < NO_MATCH &&
    (roleOf(own) === "listitem" || other.querySelector(element.localName) !== null);
  return around
    .slice(1, around.indexOf(box))
    .some(
      (own) =>
        isRowOrCard(own) && piecesOf(own).length > 0 && peersOf(own).some((other) => isRival(own, other)),
    );
}

/** @param {HTMLElement} box */
function peersOf(box) {
  return [...(box.parentNode?.children ?? [])]
    .filter(isElement)
    .filter((each) => each !== box && isLike(box, each));
}

/**
 * @param {Item[]} items
 * @param {Part} scope
 */
function inScope(items, { role, name }) {
  const words = collapseSpace(name ?? "")
    .trim()
    .toLowerCase();
  /** @type {Map<HTMLElement, number>} */
  const ranks = new Map();
  const rankOf = (/** @type {HTMLElement} */ box) => {
    if (!ranks.has(box)) ranks.set(box, !isKind(box, role) ? NO_MATCH : words ? rank(box, words) : 0);
    return /** @type {number} */ (ranks.get(box));
  };
  const placed = items.flatMap((item) => {
    const box = ancestorsOf(item.element)
      .slice(1)
      .find((each) => rankOf(each) < NO_MATCH);
    return box ? [{ item, box }] : [];
  });
  // What holds a matching row has its words too, also if that row has no such control.
  const boxes = new Set(placed.map(({ box }) => box));
  const outer = new Set([...boxes].flatMap((box) => ancestorsOf(box).slice(1)));
  for (const box of REPEATED.test(role) ? boxes : [])
    if (placed.some(({ item, box: its }) => its === box && rowBetween(item.element, box))) outer.add(box);
  const isOwn = (/** @type {(typeof placed)[0]} */ { item, box }) =>
    !outer.has(box) && !(REPEATED.test(role) && isInOtherRecord(item.element, box, rankOf));
  const innermost = words ? placed.filter(isOwn) : placed;
  const best = Math.min(...new Set(innermost.map(({ box }) => rankOf(box))));
  const found = innermost.filter(({ box }) => rankOf(box) === best);
  // "Ana" does not mean Anabel's row just because Ana's has no such control.
  const isOutdone =
    best > 0 && found.length === 1 && peersOf(found[0].box).some((peer) => rankOf(peer) < best);
  return isOutdone ? [] : found.map(({ item }) => item);
}

/**
 * @param {Item[]} items
 * @param {Part[]} scopes From the inside out.
 */
export function inScopes(items, scopes) {
  return scopes.reduceRight(inScope, items);
}
