/** The person's stop button. It holds across restarts, until they resume. */

import { Failure } from "../../shared/failure.js";
import { loadDecision, storeDecision } from "../base/decisions.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { stateChanged } from "../base/state-changes.js";
import { tabStates } from "../tab/registry.js";

let paused = false;
/** @type {Set<() => void>} */
const listeners = new Set();

export function isPaused() {
  return paused;
}

/** @param {() => void} listener */
export function onPause(listener) {
  listeners.add(listener);
}

export function pausedFailure() {
  return new Failure(
    "paused",
    "The person has paused all agents.",
    "Wait until they resume from the bbridge popup; browser_status shows when.",
  );
}

export async function loadPause() {
  paused = (await loadDecision("paused")) === true;
}

/** @param {boolean} isOn */
export function setPaused(isOn) {
  paused = isOn;
  storeDecision("paused", paused);
  stateChanged();
  if (!isOn) return;
  for (const listener of listeners) listener();
  for (const tabId of tabStates.keys()) platform.detach(tabId).catch(ignore);
}
