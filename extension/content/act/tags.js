/** Fields that turn their text into tags, and pickers that show their choices beside them. */

import { firstNodesOf } from "../dom/children.js";
import { ancestorsOf, isTextField, pageRoot } from "../dom/elements.js";
import { isShown } from "../dom/visibility.js";

const MOST_NODES = 400;
const LEVELS = 4;
const NAMED_FOR_TAGS = /(?:^|[\W_])(?:tag(?:s|ify|input)?(?![a-z])|chips|token)/i;
const NO_VALUE =
  "option:not(:checked), [role=option]:not([aria-selected=true]), [role=alert], [role=status], [role=tooltip]";

/**
 * The widget around a field: the largest near box that holds no other field.
 * @param {HTMLElement} field
 */
function widgetOf(field) {
  const isWider = (/** @type {HTMLElement} */ box) =>
    box === pageRoot() ||
    firstNodesOf(box, MOST_NODES).some((node) => node !== field && isTextField(node) && isShown(node));
  const boxes = ancestorsOf(field).slice(1, 1 + LEVELS);
  const end = boxes.findIndex(isWider);
  return (end < 0 ? boxes.at(-1) : boxes[Math.max(0, end - 1)]) ?? field;
}

/**
 * Whether a list is to be entered with Enter after each entry. That cannot be tried out, since in another field
 * Enter may send something. Tags need room, so such a field has no border of its own and lies in a row that wraps.
 * One with no such layout has only its markup to go by.
 * @param {HTMLElement} field
 */
export function takesTags(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  const boxes = ancestorsOf(field).slice(0, 3);
  const wraps = boxes.slice(1).some((box) => getComputedStyle(box).flexWrap === "wrap");
  if (wraps && getComputedStyle(field).borderBottomWidth === "0px") return true;
  return boxes.some((box) => NAMED_FOR_TAGS.test(box.getAttribute("class") ?? ""));
}

/**
 * Some widgets give their tags the role of options, in a list before the field that is not the one it opens.
 * @param {HTMLElement} field
 * @param {HTMLElement} element
 */
export function isTagOf(field, element) {
  const list = element.closest("[role=listbox]");
  if (!list || list.parentElement !== field.parentElement) return false;
  const opened = field.getAttribute("aria-controls");
  const isBefore = list.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING;
  return isBefore && (opened ? opened !== list.id : field.ariaExpanded === "false") && takesTags(field);
}

/**
 * Each text that the field's widget shows, other than its messages and the options that it offers.
 * @param {HTMLElement} field
 * @param {HTMLElement[]} [offers]
 */
export function textsAround(field, offers = []) {
  return firstNodesOf(widgetOf(field), MOST_NODES).flatMap((node) => {
    const holder = node instanceof Text && node.data.trim() ? node.parentElement : null;
    if (!holder || offers.some((offer) => offer.contains(holder))) return [];
    if (holder.closest(NO_VALUE) && !isTagOf(field, holder)) return [];
    return isShown(holder) ? [node.textContent ?? ""] : [];
  });
}

/**
 * Tags are often written with the sign that removes them.
 * @param {string} text
 */
function wordsOf(text) {
  return text
    .toLowerCase()
    .split(/[\s,;×✕✖\p{Cf}]+/u)
    .filter(Boolean);
}

/**
 * Whether one of the texts is the value, or a list that has it as an entry.
 * @param {string[]} texts
 * @param {string} value
 */
export function listsValue(texts, value) {
  const wanted = wordsOf(value).join(" ");
  return texts.some((text) =>
    [text, ...text.split(/[,;]/)].some((entry) => wordsOf(entry).join(" ") === wanted),
  );
}

/**
 * Whether words that left a field now stand in its widget. If other new words came with them, they may be a
 * complaint that quotes the value.
 * @param {HTMLElement} field
 * @param {string} taken
 * @param {string[]} textsBefore
 * @returns {"yes" | "no" | "unknown"}
 */
export function becameTags(field, taken, textsBefore) {
  const wanted = wordsOf(taken);
  if (!wanted.length || field.ariaInvalid === "true") return "no";
  const texts = textsAround(field);
  const bare = (/** @type {string} */ word) => word.replace(/^\p{P}+|\p{P}+$/gu, "") || word;
  const known = new Set([...wanted, ...textsBefore.flatMap(wordsOf)].map(bare));
  const isTags = (/** @type {string} */ text) =>
    listsValue([text], taken) ||
    (!textsBefore.includes(text) && wordsOf(text).every((word) => known.has(bare(word))));
  const holdAll = (/** @type {string[]} */ some) => {
    const shown = new Set(some.flatMap(wordsOf).map(bare));
    return wanted.every((word) => shown.has(bare(word)));
  };
  const entries = taken.split(/[,;\n]/).filter((entry) => entry.trim());
  if (entries.every((entry) => listsValue(texts, entry)) || holdAll(texts.filter(isTags))) return "yes";
  return holdAll(texts.filter((text) => !textsBefore.includes(text))) ? "unknown" : "no";
}
