/** Remembers how each part of a line read when the agent was last shown it. */

import { describeItem } from "../aria/states.js";
import { activity } from "../dom/activity.js";
import { STRUCK } from "../dom/marks.js";
import { nodeValueOf } from "../dom/natives.js";
import { noteOutOfView } from "./concealed.js";
import { generation } from "./refs.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Words } from "./lines.js" */

/** @type {WeakMap<Node, Map<string, Text>>} An element's generated text has no node to be remembered by. */
const standIns = new WeakMap();
/** What has been shown while the page's count of changes was `count`. */
let latest = { count: -1, keys: /** @type {Set<Node>} */ (new Set()) };

/**
 * @param {Node} element
 * @param {string} source
 */
export function standInFor(element, source) {
  return standIns.get(element)?.get(source);
}

/** @param {Item | Words} part */
function keyOf(part) {
  if ("role" in part) return part.element;
  const { node, source } = part;
  if (!node || !source) return node;
  const known = standIns.get(node) ?? new Map();
  if (!known.has(source)) standIns.set(node, known.set(source, new Text()));
  return known.get(source);
}

/** @param {Words} words */
function readingOf({ node, text, marks, isOutOfView }) {
  const reading = ((node && nodeValueOf(node)) ?? text) + (isOutOfView ? "\n" : "");
  return marks?.includes(STRUCK) ? STRUCK + reading + STRUCK : reading;
}

/**
 * An item's reading is noted as it gets its ref.
 * @param {Item | Words} part
 */
export function noteShown(part) {
  const key = keyOf(part);
  if (!key) return;
  if (latest.count !== activity.count) latest = { count: activity.count, keys: new Set() };
  latest.keys.add(key);
  if (part.isOutOfView) noteOutOfView("role" in part ? part.element : part.node);
  if (!("role" in part)) generation.shownAs.set(key, readingOf(part));
}

/**
 * How the part stands against what the agent was shown.
 * @param {Item | Words} part
 * @returns {"never shown" | "differs" | "same" | "just shown"} The last, if the page has not changed since.
 */
export function compareWithShown(part) {
  const key = keyOf(part);
  const before = key ? generation.shownAs.get(key) : undefined;
  if (before === undefined) return "never shown";
  const now = "role" in part ? describeItem(part) : readingOf(part);
  // That the page behind a dialog has become inert goes without saying.
  if (now !== before && now.replace(/ \[inert\]|(?<=\[)inert, /, "") !== before) return "differs";
  return latest.count === activity.count && latest.keys.has(key) ? "just shown" : "same";
}
