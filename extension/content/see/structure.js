/** How the walk tells lists, headings, images and frames. */

import { nameOf } from "../aria/names.js";
import { formatCounter } from "../dom/counters.js";
import { quote } from "../dom/strings.js";
import { describeItemIcon } from "./pictures.js";

/** @import { Place } from "./lines.js" */
/** @import { Steps, Walk } from "./walk.js" */

const MOST_OPTIONS = 30;

/**
 * @param {Walk} walk
 * @param {HTMLSelectElement} select
 * @param {string} role
 * @param {Place} place
 * @returns {Steps}
 */
export function describeSelect(walk, select, role, place) {
  const { out } = walk;
  out.add({ element: select, role, name: nameOf(select, role) }, place);
  const { exhaustive } = walk.options;
  if (role === "combobox" && !(exhaustive && select === walk.root)) return [];
  const options = [...select.options].filter((option) => !option.hidden);
  const listed = exhaustive ? options : options.slice(0, MOST_OPTIONS);
  const inner = { ...place, depth: place.depth + 1 };
  for (const option of listed) {
    out.separate(place);
    out.add({ element: option, role: "option", name: nameOf(option, "option") }, inner);
  }
  if (listed.length < options.length) {
    const text = `${options.length - listed.length} more options; a snapshot of the listbox's ref has all`;
    out.put(out.alone("note", { text, node: null }, inner));
  }
  return [];
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 * @returns {Steps}
 */
export function describeFrame(walk, element, place) {
  if (element.clientWidth > 1 && element.clientHeight > 1) {
    walk.out.put(
      walk.out.alone("frame", { element, role: "iframe", name: nameOf(element, "iframe") }, place),
    );
  }
  return [];
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 * @returns {Steps}
 */
export function describeImage(walk, element, place) {
  const name = place.muted || walk.options.interactive ? "" : nameOf(element, "img");
  if (!name || element.getAttribute("aria-hidden") === "true") return walk.children(element, place);
  walk.out.add({ text: ` img ${quote(name)} `, node: element }, place);
  return walk.children(element, { ...place, inPicture: true });
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 */
export function* describeHeading(walk, element, place) {
  if (place.oneLine) return yield* walk.children(element, place);
  const level = Number(element.getAttribute("aria-level") ?? element.localName[1]) || 2;
  walk.out.end();
  walk.out.lead = { marker: `${"#".repeat(Math.max(1, Math.min(level, 6)))} `, depth: place.depth };
  yield* walk.children(element, { ...place, oneLine: true });
  walk.out.end();
  walk.out.lead = null;
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 */
export function* describeListItem(walk, element, place) {
  if (place.oneLine || place.block !== element) return yield* walk.children(element, place);
  const marker = walk.options.interactive ? "" : bulletOf(element, element === walk.root);
  walk.out.lead = { marker, depth: place.depth };
  describeItemIcon(walk, element, place);
  yield* walk.children(element, { ...place, depth: place.depth + 1 });
  walk.out.end();
  walk.out.lead = null;
}

/** @type {WeakMap<Element, number>} */
const ordinals = new WeakMap();

/**
 * @param {HTMLElement} item
 * @param {boolean} isFirst The walk starts here, so the numbers of earlier walks may be out of date.
 */
function bulletOf(item, isFirst) {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement)) return "- ";
  const style = getComputedStyle(item).listStyleType;
  if (/^(none|disc|circle|square|")/.test(style)) return "- ";
  const step = list.reversed ? -1 : 1;
  const before = item.previousElementSibling;
  const counted = before && ordinals.get(before);
  let ordinal = parseInt(item.getAttribute("value") ?? "");
  if (Number.isNaN(ordinal) && counted && !isFirst) ordinal = counted + step;
  if (Number.isNaN(ordinal)) {
    const items = [...list.children].filter((each) => each.localName === "li" && each.checkVisibility());
    const start = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
    ordinal = start + step * items.indexOf(item);
  }
  ordinals.set(item, ordinal);
  return `${formatCounter(ordinal, style)}. `;
}
