/** This document's refs in the current generation, and what the agent was last shown. */

import { Failure } from "../../shared/failure.js";
import { nameOf } from "../aria/names.js";
import { shownRole } from "../aria/roles.js";
import { describeItem } from "../aria/states.js";
import { editorModel } from "../dom/code-editors.js";
import { isOutOfView } from "../dom/clipping.js";
import { tagOf } from "../dom/natives.js";
import { clip, quote } from "../dom/strings.js";
import { isConcealed } from "../dom/visibility.js";
import { otherRowOf, readRows } from "./row-identity.js";

/** @import { Item } from "../aria/states.js" */
/** @import { RowReading } from "./row-identity.js" */
/** @import { Stream } from "./streams.js" */

// A ref's number holds its frame's slot, so the background can route it without a table of refs.
// Both constants are repeated in background/tab/generations.js.
const REFS_PER_BLOCK = 10_000;
const FRAME_SLOTS = 1000;
const LONGEST_ADDRESS = 2000;

/**
 * @typedef {object} RefEntry
 * @property {number} number
 * @property {HTMLElement} element
 * @property {string} role
 * @property {string} name As last shown, or the whole text of something shown by its content.
 * @property {RowReading[]} rows What the rows or cards around it said then.
 * @property {string} reading What `liveReading` gave then.
 * @property {boolean} gone Already reported as gone.
 */

/**
 * @param {number} gen
 * @param {number} slot
 */
function newGeneration(gen, slot) {
  return {
    gen,
    slot,
    count: 0,
    /** @type {Map<number, RefEntry>} */
    byNumber: new Map(),
    /** @type {Map<Element, RefEntry>} */
    byElement: new Map(),
    /** @type {WeakMap<Node, string>} How each text node and item read when it was shown. */
    shownAs: new WeakMap(),
    /** @type {Map<number, Stream>} */
    streams: new Map(),
  };
}

export let generation = newGeneration(0, 0);

/**
 * @param {number} gen
 * @param {number} slot
 */
export function enterGeneration(gen, slot) {
  // A message that was meant for the frame's last document has a lower slot.
  if (gen > generation.gen || (gen === generation.gen && slot > generation.slot)) {
    generation = newGeneration(gen, slot);
  }
}

/**
 * The properties that change with no mutation.
 * @param {HTMLElement} element
 */
export function liveReading(element) {
  // Most refs are links.
  if (tagOf(element) === "a") return "";
  if (element instanceof HTMLInputElement)
    return `${element.checked}${element.indeterminate}${element.value}`;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((each) => each.index).join();
  if (element instanceof HTMLTextAreaElement) return editorModel(element)?.text ?? element.value;
  return element.editContext ? (editorModel(element)?.text ?? "") : "";
}

/**
 * The item's ref, given now if it has none. The caller shows it to the agent.
 * @param {Item} item
 */
export function refEntryFor({ element, role, name, holdsLines }) {
  let entry = generation.byElement.get(element);
  // The old ref must go on meaning the old row.
  if (!entry || otherRowOf(element, entry.rows) !== null) {
    const count = ++generation.count;
    const block = Math.floor(count / REFS_PER_BLOCK) * FRAME_SLOTS + generation.slot;
    const number = block * REFS_PER_BLOCK + (count % REFS_PER_BLOCK);
    entry = { number, element, role, name, rows: [], reading: "", gone: false };
    generation.byNumber.set(number, entry);
    generation.byElement.set(element, entry);
  }
  entry.role = role;
  entry.name = holdsLines ? nameOf(element, role) : name;
  entry.rows = readRows(element);
  entry.reading = liveReading(element);
  entry.gone = false;
  return entry;
}

/** @param {Item} item */
export function showItem(item) {
  const description = describeItem(item);
  generation.shownAs.set(item.element, description);
  const href = item.withAddress && item.role === "link" ? item.element.getAttribute("href") : null;
  const address =
    href === null
      ? ""
      : ` href=${quote(clip(URL.parse(href, document.baseURI)?.href ?? href, LONGEST_ADDRESS))}`;
  return `@s${generation.gen}:e${refEntryFor(item).number} ${description}${address}`;
}

/**
 * @param {HTMLElement} element
 * @returns {Item}
 */
export function itemFor(element) {
  const role = generation.byElement.get(element)?.role ?? shownRole(element);
  return { element, role, name: nameOf(element, role), isOutOfView: isOutOfView(element) };
}

/**
 * An action's target as the journal names it: with nothing that was typed into a field of its label.
 * @param {HTMLElement} element
 */
export function targetName(element) {
  return nameOf(element, generation.byElement.get(element)?.role ?? shownRole(element), {
    withValues: false,
  });
}

/** @param {HTMLElement} element */
export function showElement(element) {
  return showItem(itemFor(element));
}

/**
 * The element behind a ref, whatever it reads now.
 * @param {number} number
 */
export function elementOf(number) {
  const element = generation.byNumber.get(number)?.element;
  if (element?.isConnected) return element;
  throw new Failure(
    "stale_ref",
    element ? "That element has left the page." : "This page has no such ref.",
    "Use a ref from the latest reply, a locator, or take a new browser_snapshot.",
  );
}

/**
 * The element behind a ref, if it still has the name and the row that the agent was shown. Lists recycle their
 * rows, and a click on what is now another row is worse than none.
 * @param {number} number
 */
export function unchangedElementOf(number) {
  const element = elementOf(number);
  const { role, name, rows } = /** @type {RefEntry} */ (generation.byNumber.get(number));
  const otherRow = otherRowOf(element, rows);
  if (otherRow !== null) {
    throw new Failure(
      "stale_ref",
      "That element stands in another row or card than when you saw it. It is now:",
      'Name the row, as in button "Delete" in row "Ana", or take a new browser_snapshot.',
      { pageText: `${showElement(element)} in ${quote(clip(otherRow, 80))}` },
    );
  }
  if (isConcealed(element) || nameOf(element, role) === name) return element;
  generation.byElement.delete(element);
  throw new Failure(
    "stale_ref",
    "That element has another name than when you last saw it. It now reads:",
    "If it is still the one that you mean, use its new ref.",
    { pageText: showItem({ element, role, name: nameOf(element, role) }) },
  );
}
