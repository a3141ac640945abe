/**
 * No debugger command gets past a certificate warning, not even detaching. A session that is still there holds
 * the tab's next request for ever.
 */

import { LONGEST_LOADING_MS } from "../../../shared/timings.js";
import { awaitingWarning, detach, detaching, sessions, stranded } from "./session.js";

/** @import { Platform } from "../../base/platform.js" */

export function avoidWarnings() {
  // A session that began after the request did not see it fail. Only the request's own error comes before the warning.
  chrome.webRequest.onErrorOccurred.addListener(
    ({ tabId, error }) => {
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
  stranded.delete(tabId);
}

/**
 * A blank page needs no request, and a stranded session can be ended there.
 * @type {NonNullable<Platform["leaveWarning"]>}
 */
export async function leaveWarning({ tabId, navigation, timeline }) {
  await detaching.get(tabId);
  if (!stranded.has(tabId)) return;
  const { onCompleted } = chrome.webNavigation;
  let isLoaded = false;
  /** @param {{tabId: number}} step */
  const hear = (step) => {
    isLoaded ||= step.tabId === tabId;
    timeline.changed();
  };
  onCompleted.addListener(hear);
  navigation.setWaking(true);
  try {
    await chrome.tabs.update(tabId, { url: "about:blank" });
    await timeline.until(() => isLoaded, LONGEST_LOADING_MS);
    await detach(tabId);
  } finally {
    onCompleted.removeListener(hear);
    navigation.setWaking(false);
  }
}
