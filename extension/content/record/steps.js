/** The frame's latest step, and what the page shows after it. */

import { RECORDED_CHANGE_WITHIN_MS } from "../../shared/timings.js";
import { isElement, parentOf } from "../dom/elements.js";
import { flushMutations, queryDeep, watchRoot } from "../dom/mutations.js";
import { learnSecrets } from "../dom/secret-fields.js";
import { isTicking } from "../dom/ticking.js";
import { isShown } from "../dom/visibility.js";
import { describeElement } from "../identity/describe.js";
import { tidy } from "../identity/rows.js";
import { saysProgress } from "../see/progress.js";
import { send, stamped } from "./events.js";

/** @import { InputStep } from "../../shared/routines/recording.js" */
/** @import { StepEvent } from "./events.js" */

const MESSAGES = "[role=alert], [role=status], output";
export const LONGEST_MESSAGE = 120;
const MOST_MESSAGES = 200;

/** @type {{event: StepEvent, element: Element | null, change?: "markup" | "visible"} | undefined} */
let last;
/** @type {WeakMap<Element, string>} */
const said = new WeakMap();
let messageCount = 0;

export function lastStep() {
  return last;
}

/**
 * Call it before the input takes effect.
 * @param {HTMLElement} element
 */
export function describe(element) {
  watchRoot(document);
  flushMutations();
  learnSecrets();
  return describeElement(element);
}

/**
 * A step on an element, to be sent with `addStep`.
 * @param {string} tool
 * @param {HTMLElement | null} element
 * @param {Partial<InputStep>} [more]
 * @returns {StepEvent}
 */
export function stepOn(tool, element, { args, ...more } = {}) {
  const own = element ? { args: { ref: "", ...args }, target: describe(element) } : { args: { ...args } };
  return stamped({ kind: "step", step: { tool, ...own, ...more } });
}

/**
 * @param {StepEvent} event
 * @param {Element | null} element
 */
export function addStep(event, element) {
  last = { event, element };
  send(event);
  return event;
}

/** @param {HTMLElement} region */
function noteMessage(region) {
  const text = isShown(region) ? tidy(region.innerText?.trim().split("\n")[0] ?? "") : "";
  if (said.get(region) === text) return;
  said.set(region, text);
  if (/\p{L}/u.test(text) && text.length <= LONGEST_MESSAGE && !saysProgress(text))
    if (messageCount++ < MOST_MESSAGES) send(stamped({ kind: "message", text }));
}

/** A new page may say what came of the step that led to it. Its first message is sent last, and so counts. */
export function noteShownMessages() {
  queryDeep(MESSAGES).reverse().forEach(noteMessage);
}

/** @param {MutationRecord} record Classes and styles also change for a ripple or a focus ring. */
function changesText({ type, addedNodes, removedNodes }) {
  const hasText = (/** @type {Node} */ node) => /\S/.test(node.textContent ?? "");
  return type === "characterData" || [...addedNodes, ...removedNodes].some(hasText);
}

/** @param {MutationRecord[]} all */
export function hearMutations(all) {
  const records = all.filter(({ target }) => !isTicking(target));
  const regions = records.filter(changesText).flatMap(({ target, addedNodes }) => {
    const holder = (isElement(target) ? target : parentOf(target))?.closest(MESSAGES);
    const added = [...addedNodes].filter(isElement);
    return (
      holder ??
      added.flatMap((each) => (each.matches(MESSAGES) ? each : (each.querySelector(MESSAGES) ?? [])))
    );
  });
  for (const region of new Set(regions)) noteMessage(/** @type {HTMLElement} */ (region));
  if (!last || !records.length || Date.now() - last.event.at > RECORDED_CHANGE_WITHIN_MS) return;
  const change = last.change === "visible" || records.some(changesText) ? "visible" : "markup";
  if (change !== last.change) send(stamped({ kind: "changed", isVisible: change === "visible" }));
  last.change = change;
}
