/**
 * No debugger command gets past a certificate warning, not even detaching. A session that is still there holds
 * the tab's next request for ever.
 */

import { awaitingWarning, detach, sessions } from "./session.js";
import { warned } from "./warning-page.js";

export function avoidWarnings() {
  // A session that began after the request did not see it fail. Only the request's own error comes before the warning.
  chrome.webRequest.onErrorOccurred.addListener(
    ({ tabId, error }) => {
      if (!/ABORTED|BLOCKED_BY_CLIENT|UNKNOWN_URL_SCHEME/.test(error)) warned.add(tabId);
      if (!/ERR_(CERT|SSL)/.test(error)) return;
      awaitingWarning.add(tabId);
      if (sessions.has(tabId)) detach(tabId);
    },
    { urls: ["https://*/*"], types: ["main_frame"] },
  );
  const { onCommitted, onErrorOccurred } = chrome.webNavigation;
  onErrorOccurred.addListener(({ tabId, frameId }) => void (frameId === 0 && awaitingWarning.delete(tabId)));
  onCommitted.addListener(({ tabId, frameId }) => void (frameId === 0 && forget(tabId)));
  chrome.tabs.onRemoved.addListener(forget);
}

/** @param {number} tabId */
function forget(tabId) {
  awaitingWarning.delete(tabId);
  warned.delete(tabId);
}
