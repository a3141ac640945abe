/**
 * Keeps the changes that an action caused apart from those that happened between actions. Every frame that the
 * agent has seen is observed, as input in one can change another.
 */

import { activity } from "../dom/activity.js";
import { mutated, mutationListeners } from "../dom/mutations.js";
import { sendProbeEvent } from "../dom/probe.js";
import { escapeRefs } from "../dom/strings.js";
import { countTick, dropTicks, isTicking, keepsWords } from "../dom/ticking.js";
import { currentAction, endAction, requireAction } from "../input/action.js";
import { hasUnreportedInput, takeInputNotes } from "../input/arm.js";
import { noteMessage, takeBriefMessages } from "../see/brief-messages.js";
import { openChanges, takeEarlierChanges } from "../see/changes.js";
import { generation } from "../see/refs.js";

const MOST_RECORDS_EXAMINED = 200;

/** @type {string[]} */
const meanwhile = [];

/** Until the agent has read the page, no change is news: all of the page is. */
function hasBeenRead() {
  return mutated.look > 0 || generation.streams.size > 0;
}

/** @param {MutationRecord[]} records */
function hearMutations(records) {
  const action = currentAction();
  /** @type {Map<Node, boolean>} */
  const ticked = new Map();
  let hasEffect = records.length > MOST_RECORDS_EXAMINED;
  for (const record of records.slice(-MOST_RECORDS_EXAMINED)) {
    const isTick = keepsWords(record);
    if (!isTick) activity.newsAt = performance.now();
    hasEffect ||= !isTick || !isTicking(record.target);
    if (!action || !isTick) ticked.set(record.target, isTick && ticked.get(record.target) !== false);
  }
  if (action) action.hasEffect ||= hasEffect;
  for (const [target, isTick] of ticked) countTick(target, isTick);
  if (hasBeenRead())
    for (const record of records.slice(-MOST_RECORDS_EXAMINED)) noteMessage(record, action !== null);
}

export function followChanges() {
  mutationListeners.add(hearMutations);
}

/**
 * An action is about to begin somewhere in the tab.
 * @param {{keepsChanges?: boolean}} args A batch reports the changes of all its steps together, at its end.
 */
export function beginAction({ keepsChanges }) {
  endAction();
  if (hasBeenRead() && !keepsChanges) {
    dropTicks(mutated);
    const followsInput = hasUnreportedInput();
    takeInputNotes();
    noteBriefMessages({ isCaused: true });
    meanwhile.push(...takeEarlierChanges(followsInput));
  }
  activity.newsAt = -Infinity;
  requireAction();
  sendProbeEvent("observe");
}

/** Clock updates are left out of the reply when the action changed nothing else. */
export function dropTicksOfIdleAction() {
  if (currentAction()?.hasEffect === false) dropTicks(mutated);
}

/** Opens a stream of what has changed since the agent last looked. */
export function openActionChanges() {
  dropTicksOfIdleAction();
  return openChanges(takeInputNotes);
}

/** Runs before each operation, since one that reads the page forgets these messages. */
export function noteBriefMessages(which = { isCaused: false }) {
  for (const words of takeBriefMessages(which)) meanwhile.push(escapeRefs(words).replace(/^~/, "\\~"));
}

/** What the page has announced outside any action. Each line is given once. */
export function takeMeanwhile() {
  return meanwhile.splice(0);
}
