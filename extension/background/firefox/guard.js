/** Stops forbidden navigations by holding each request until it has been looked at. */

import { isGuarded, recordBlocked, releaseIfPersonSteers } from "../guard.js";
import { isAllowed } from "../policy.js";

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
async function inspect({ tabId, url, originUrl = "" }) {
  if (isAllowed(url)) return {};
  // Word of a pop-up's opener is a turn behind its first request at most.
  await browser.runtime.getPlatformInfo();
  if (!isGuarded(tabId) || releaseIfPersonSteers(tabId, /^(https?|moz-nullprincipal):/.test(originUrl)))
    return {};
  recordBlocked(tabId, url);
  return { cancel: true };
}

/** @type {import("../platform.js").Platform["guardTabs"]} */
export async function guardTabs(tabIds) {
  const event = browser.webRequest.onBeforeRequest;
  if (!tabIds.length) event.removeListener(inspect);
  else if (!event.hasListener(inspect))
    event.addListener(inspect, { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] }, ["blocking"]);
  return null;
}
