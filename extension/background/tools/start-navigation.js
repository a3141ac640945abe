/** Sends a tab on its way, and finds out whether it has gone. */

import { Failure } from "../../shared/failure.js";
import { TRAVERSAL_WITHIN_MS } from "../../shared/timings.js";
import { notOwned } from "../access/decide.js";
import { expectOwnLoad } from "../access/guard.js";
import { holdings } from "../access/ownership.js";
import { allowedUrl } from "../access/sites.js";
import { PageLost } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { now } from "../base/waiting.js";
import { whileResponsive } from "../page/call-frame.js";
import { waitFor } from "../page/settle.js";

/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

/** @typedef {{url?: string, history?: string, wasCrashed: boolean}} Way */

const NOT_BEGUN =
  "The browser has not begun to load the page. It may be asking the person whether to leave this one, or to send a form again.";

/** @param {string} direction */
function noHistory(direction) {
  return new Failure("navigation_failed", `There is no page to go ${direction} to.`, "Give a url instead.");
}

/**
 * @param {Action} action
 * @param {string} url
 */
async function goTo({ tabId, state }, url) {
  const { navigation } = state;
  const mark = state.mark();
  try {
    await chrome.tabs.update(tabId, { url });
  } catch (error) {
    // Chromium refuses to repeat a navigation that has only just begun, so that one becomes ours.
    if (!navigation.isHeadingFor(url)) throw error;
    if (navigation.phase === "requested") navigation.start(url, true);
    else if (!navigation.committedSince(mark)) throw error;
  }
}

/**
 * @param {Action} action
 * @param {Way} way
 */
async function send(action, { url, history, wasCrashed }) {
  const { tabId, tab, state, grant } = action;
  if (url === undefined || allowedUrl(grant, url) === "about:blank") state.navigation.setNewTab(false);
  await platform.prepareLoad?.(tabId);
  if (url !== undefined) return goTo(action, allowedUrl(grant, url));
  expectOwnLoad(tabId);
  if (history === "reload" && wasCrashed)
    return platform.wake(tabId, holdings.get(tabId)?.lastAllowed ?? tab.url ?? "");
  if (history === "reload") return chrome.tabs.reload(tabId);
  const holding = holdings.get(tabId);
  if (
    holding?.kind === "shared" &&
    (history === "back" ? tab.url === holding.trail[0] : holding.trail.length < 2)
  ) {
    throw notOwned("The pages that this tab showed before it was shared are not yours.");
  }
  return platform.traverse(tabId, history === "back" ? -1 : 1).catch(() => {
    throw noHistory(history ?? "");
  });
}

/**
 * @param {Action} action
 * @param {Way} way
 * @param {Mark} mark
 * @param {number} end
 * @returns {Promise<boolean>} Whether it had begun by then.
 */
export async function startNavigation(action, way, mark, end) {
  const { navigation, documents } = action.state;
  const { url, history, wasCrashed } = way;
  // Firefox says nothing of going to the fragment that it is at.
  const isThere = !wasCrashed && url?.includes("#") && allowedUrl(action.grant, url) === action.tab.url;
  navigation.respond(undefined);
  const sending = () =>
    send(action, way).catch((error) => {
      // Our own refusals come before the browser has done anything.
      if (error instanceof Failure) action.retract();
      throw error;
    });
  await action.give(null, () => whileResponsive(action, sending(), null));
  const hasBegun = () => navigation.startedSince(mark) || navigation.arrivedSince(mark);
  const soon = now() + TRAVERSAL_WITHIN_MS;
  const isTraversal = history !== undefined && history !== "reload";
  const limit = isTraversal || isThere ? soon : end;
  if ((await waitFor(action, hasBegun, limit)) || isThere) return true;
  if (!isTraversal) {
    action.notes.add(NOT_BEGUN);
    return false;
  }
  if (platform.marksFrameTraversal || !documents.newSince(mark).length) {
    if (wasCrashed) throw new PageLost("crashed");
    action.retract();
    throw noHistory(history);
  }
  navigation.traverseFrame();
  return true;
}
