/** The state of every tab that agents use. */

import { keepDialogsOf, keptDialogs } from "./open-dialogs.js";
import { followRequests } from "./request-events.js";
import { TabState } from "./state.js";

/** @type {Map<number, TabState>} */
const states = new Map();

/** @type {ReadonlyMap<number, TabState>} */
export const tabStates = states;

/**
 * The tab's state. From now on its events are followed.
 * @param {number} tabId
 */
export function track(tabId) {
  let state = states.get(tabId);
  if (!state) {
    states.set(tabId, (state = new TabState(tabId)));
    followRequests(state);
    keepDialogsOf(state);
  }
  return state;
}

export async function loadDialogs() {
  for (const [tabId, dialog] of await keptDialogs()) track(tabId).dialogs.set(dialog);
}

/** @param {number} tabId */
export function untrack(tabId) {
  const state = states.get(tabId);
  states.delete(tabId);
  state?.timeline.close();
  state?.documents.clear();
}
