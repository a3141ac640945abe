/** Hears the person's input in frames that no agent has read, so that what follows is not put down to an action. */

import { holdings } from "../access/ownership.js";
import { ignore } from "../base/errors.js";

/** Runs in each frame. Where the core script is, that reports presses. */
function listenInFrame() {
  const world = /** @type {{hearsPerson?: boolean, hasCore?: boolean}} */ (globalThis);
  if (world.hearsPerson) return;
  world.hearsPerson = true;
  const listening = new AbortController();
  /** @param {Event & {key?: string}} event */
  const hear = async ({ isTrusted, type, key = "" }) => {
    if (!isTrusted || world.hasCore || /^(Shift|Control|Alt|Meta)$/.test(key)) return;
    if (await chrome.runtime.sendMessage({ notice: "press", type, at: Date.now() }).catch(() => null)) return;
    listening.abort();
    world.hearsPerson = false;
  };
  for (const type of ["pointerdown", "keydown", "contextmenu"])
    addEventListener(type, hear, { capture: true, signal: listening.signal });
}

/**
 * For an action and the moments after it. An agent's own tab that the person has not looked at needs none of this.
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
