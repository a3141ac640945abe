/** A cell as data: what a person reads in it, from the same walk as a snapshot. */

import { CHECKABLE_ROLES, checkMark } from "../../aria/check-marks.js";
import { contentName } from "../../aria/names.js";
import { NAMED_BY_CONTENT } from "../../aria/roles.js";
import { shownValue } from "../../aria/states.js";
import { isElement } from "../../dom/elements.js";
import { labelsOf } from "../../dom/labels.js";
import { writeMarked } from "../../dom/marks.js";
import { collapseSpace, escapeRefs } from "../../dom/strings.js";
import { isItem } from "../lines.js";
import { peersOf, pictureIn, shapeIn } from "../shapes.js";
import { linesOf } from "../walk.js";
import { hasText } from "./markup.js";

/** @import { Item } from "../../aria/states.js" */
/** @import { Line } from "../lines.js" */

/** @type {Map<HTMLElement, string[]>} Many rows ask about each cell. Kept only while our script runs. */
const iconsOfCells = new Map();

/** @param {Line["parts"][number]} part */
function isPicture(part) {
  return !isItem(part) && isElement(part.node) && (!part.source || part.source === "picture");
}

/**
 * @param {Item} item
 * @param {boolean} isHeading A box there selects all rows, and is no part of a name.
 */
function itemText({ element, role, name, holdsLines }, isHeading) {
  if (holdsLines) return "";
  if (CHECKABLE_ROLES.has(role)) {
    const label = hasText(element) || labelsOf(element).some(hasText) ? name : "";
    return isHeading ? ` ${label} ` : ` ${checkMark(element)} ${label} `;
  }
  if (!NAMED_BY_CONTENT.has(role)) return ` ${shownValue(element, role) ?? ""} `;
  if (element instanceof HTMLInputElement) return ` ${name} `;
  if (!hasText(element)) return "";
  return role === "link" || role === "clickable" ? name : ` ${name} `;
}

/**
 * @param {Line} line
 * @param {boolean} isHeading
 * @param {Set<Element>} spelt Controls whose words follow them in full, so that their name is not needed.
 */
function lineText({ parts }, isHeading, spelt) {
  /** @param {Line["parts"][number]} part */
  const textOf = (part) => {
    if (isItem(part)) return spelt.has(part.element) ? "" : itemText(part, isHeading);
    return isPicture(part) ? " " : part.text;
  };
  return writeMarked(parts.map((part) => ({ text: textOf(part), marks: part.marks })));
}

/** @param {Line["parts"]} parts */
function iconsIn(parts) {
  return parts.flatMap((part) => (!isItem(part) && part.source === "picture" ? part.text.trim() : []));
}

/**
 * Whether a row nearby has the same words in this column, with other icons.
 * @param {HTMLElement} cell
 * @param {string[]} icons
 */
function differsOnlyByIcons(cell, icons) {
  if (!icons.length) return false;
  const wordsOf = (/** @type {Element} */ each) => each.textContent?.replace(/[\s\p{Co}]/gu, "");
  const words = wordsOf(cell);
  if (!iconsOfCells.size) queueMicrotask(() => iconsOfCells.clear());
  iconsOfCells.set(cell, icons);
  return peersOf(cell).some((peer) => {
    if (wordsOf(peer) !== words) return false;
    const others =
      iconsOfCells.get(peer) ?? iconsIn([...linesOf(peer, { asData: true })].flatMap((line) => line.parts));
    iconsOfCells.set(peer, others);
    return others.length > 0 && others.join() !== icons.join();
  });
}

/**
 * @param {HTMLElement} cell
 * @param {boolean} isHeading
 */
export function cellText(cell, isHeading) {
  const lines = [...linesOf(cell, { asData: true, keepsText: true })];
  const parts = lines.flatMap((line) => line.parts);
  const items = parts.filter(isItem).filter((item) => NAMED_BY_CONTENT.has(item.role));
  const spelt = items
    .map((item) => item.element)
    .filter((element) =>
      parts.some((part) => !isItem(part) && part.node instanceof Text && element.contains(part.node)),
    );
  const text = collapseSpace(lines.map((line) => lineText(line, isHeading, new Set(spelt))).join(" ")).trim();
  if (!isHeading && !parts.length) return escapeRefs(shapeIn(cell)).toWellFormed();
  // An icon counts only where no words say as much. A figure is no word: an arrow may be its sign.
  if (isHeading || (/\p{L}/u.test(text) && !differsOnlyByIcons(cell, iconsIn(parts))))
    return escapeRefs(text).toWellFormed();
  const pictures = parts.flatMap((part) => {
    if (isItem(part)) return !text && !part.name && !part.holdsLines ? pictureIn(part.element) : [];
    return iconsIn([part]);
  });
  const named = text ? "" : contentName(cell);
  return escapeRefs(named || [...pictures, text].filter(Boolean).join(" ")).toWellFormed();
}
