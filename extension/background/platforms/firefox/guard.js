/** Stops forbidden navigations by holding each request until it has been looked at. */

import { recordBlocked } from "../../access/blocked.js";
import { isApprovedMeanwhile, isOffLimits, releaseIfPersonSteers } from "../../access/guard.js";
import { holdings } from "../../access/ownership.js";
import { notePageRequest } from "../../access/sharing.js";
import { WEB_URLS } from "../../base/http.js";
import { tabStates } from "../../tab/registry.js";

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
async function inspect({ tabId, url, method, originUrl = "" }) {
  // Only a listener that blocks is sure to hear of the request before its page arrives or fails.
  tabStates.get(tabId)?.navigation.request(url);
  notePageRequest(tabId, url, originUrl !== "");
  if ([...holdings.keys()].every((held) => !isOffLimits(held, url, method))) return {};
  // Word of a pop-up's opener is a turn behind its first request at most.
  await browser.runtime.getPlatformInfo();
  if (!isOffLimits(tabId, url, method)) return {};
  if (releaseIfPersonSteers(tabId, originUrl)) return {};
  if (await isApprovedMeanwhile(tabId, { url, method })) return {};
  recordBlocked(tabId, url, { method });
  return { cancel: true };
}

/** @type {[event: any, listener: (details: any) => unknown][]} */
const listeners = [];

/** @param {Promise<unknown>} ready Firefox wakes the background only for listeners that it added as it started. */
export function inspectNavigations(ready) {
  const { onBeforeRequest, onBeforeSendHeaders } = browser.webRequest;
  listeners.push(
    [onBeforeRequest, (details) => ready.then(() => inspect(details))],
    // Firefox lets a held form go on when the background stops. This wakes it in time to cancel that.
    [
      onBeforeSendHeaders,
      ({ tabId, url, method }) =>
        method === "GET" ? {} : ready.then(() => ({ cancel: isOffLimits(tabId, url) })),
    ],
  );
  setPaired(true);
}

/** @param {boolean} isPaired With no pairing there is no tab to guard, so no request needs to wait. */
export function setPaired(isPaired) {
  for (const [event, listener] of listeners) {
    if (event.hasListener(listener) === isPaired) continue;
    if (isPaired) event.addListener(listener, { urls: WEB_URLS, types: ["main_frame"] }, ["blocking"]);
    else event.removeListener(listener);
  }
}
