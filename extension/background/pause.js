/** The person's stop button. It holds across restarts, until they resume. */

import { Failure, ignore } from "./errors.js";
import { platform } from "./platform.js";
import { stateChanged } from "./signal.js";
import { watches } from "./watch.js";

export const pause = { isOn: false, whenPaused: () => {} };

export function pausedFailure() {
  return new Failure(
    "paused",
    "The person has paused all agents.",
    "Wait until they resume from the bbridge popup; browser_status shows when.",
  );
}

export async function loadPause() {
  pause.isOn = (await chrome.storage.local.get("paused")).paused === true;
}

/** @param {boolean} isOn */
export function setPaused(isOn) {
  pause.isOn = isOn;
  chrome.storage.local.set({ paused: isOn });
  stateChanged();
  if (!isOn) return;
  pause.whenPaused();
  for (const tabId of watches.keys()) platform.disengage(tabId).catch(ignore);
}
