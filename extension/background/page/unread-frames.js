/** Hears the person's input in frames that no agent has read, so that what follows is not put down to an action. */

import { holdings } from "../access/ownership.js";
import { ignore } from "../base/errors.js";

/** Runs in each frame. Where the core script is, that tells the person's input from an agent's. */
function listenInFrame() {
  const world = /** @type {{hearsPerson?: boolean, hasCore?: boolean}} */ (globalThis);
  if (world.hearsPerson) return;
  world.hearsPerson = true;
  const listening = new AbortController();
  /** @param {Event} event */
  const hear = ({ isTrusted }) => {
    if (!isTrusted || world.hasCore) return;
    listening.abort();
    world.hearsPerson = false;
    chrome.runtime.sendMessage({ notice: "person-input" }).catch(() => null);
  };
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, hear, { capture: true, signal: listening.signal });
}

/**
 * For the moments after an action. An agent's own tab that the person has not looked at needs none of this.
 * @param {number} tabId
 */
export async function watchUnreadFrames(tabId) {
  const holding = holdings.get(tabId);
  if (!holding) return;
  if (holding.kind === "opened" && !holding.isWatched) return;
  const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore);
  if (!frames || frames.length < 2) return;
  await chrome.scripting
    .executeScript({ target: { tabId, allFrames: true }, func: listenInFrame, injectImmediately: true })
    .catch(ignore);
}
