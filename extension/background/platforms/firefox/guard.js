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
  if ([...holdings.keys()].every((held) => !isOffLimits(held, url))) return {};
  // Word of a pop-up's opener is a turn behind its first request at most.
  await browser.runtime.getPlatformInfo();
  if (!isOffLimits(tabId, url)) return {};
  if (releaseIfPersonSteers(tabId, originUrl)) return {};
  if (await isApprovedMeanwhile(tabId, { url, method })) return {};
  recordBlocked(tabId, url, { method });
  return { cancel: true };
}

/** @param {Promise<unknown>} ready Firefox wakes the background only for listeners that it added as it started. */
export function inspectNavigations(ready) {
  browser.webRequest.onBeforeRequest.addListener(
    (details) => ready.then(() => inspect(details)),
    { urls: WEB_URLS, types: ["main_frame"] },
    ["blocking"],
  );
  // Firefox lets a held form go on when the background stops. This wakes it in time to cancel that.
  browser.webRequest.onBeforeSendHeaders.addListener(
    ({ tabId, url, method }) =>
      method === "GET" ? {} : ready.then(() => ({ cancel: isOffLimits(tabId, url) })),
    { urls: WEB_URLS, types: ["main_frame"] },
    ["blocking"],
  );
}
