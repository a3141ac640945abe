/**
 * Leads a tab off a certificate warning, where the debugger can neither attach, detach nor send a command. A blank
 * page needs no request, and the debugger works again there.
 */

import { LONGEST_LOADING_MS } from "../../../shared/timings.js";
import { expectOwnLoad } from "../../access/guard.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";
import { tabStates } from "../../tab/registry.js";

/** @type {Set<number>} Tabs whose latest page has failed in a way that can bring a warning. */
export const warned = new Set();

/**
 * @param {number} tabId
 * @param {boolean} isBlank Which page to wait for.
 * @param {() => Promise<unknown>} load
 */
async function untilLoaded(tabId, isBlank, load) {
  const { onCompleted, onErrorOccurred } = chrome.webNavigation;
  const { promise, resolve } = Promise.withResolvers();
  /** @param {{tabId: number, frameId: number, url: string}} step */
  const hear = (step) => {
    if (step.tabId === tabId && step.frameId === 0 && (step.url === "about:blank") === isBlank) resolve(null);
  };
  for (const event of [onCompleted, onErrorOccurred]) event.addListener(hear);
  try {
    await load();
    await within(promise, LONGEST_LOADING_MS, null);
  } finally {
    for (const event of [onCompleted, onErrorOccurred]) event.removeListener(hear);
  }
}

/**
 * @param {number} tabId
 * @param {() => Promise<unknown>} work It finds the blank page in the history, after the warning.
 */
export async function onBlankPage(tabId, work) {
  const navigation = tabStates.get(tabId)?.navigation;
  navigation?.setWaking(true);
  try {
    await untilLoaded(tabId, true, () => chrome.tabs.update(tabId, { url: "about:blank" }));
    await work();
  } finally {
    navigation?.setWaking(false);
  }
}

/**
 * A session that a warning has overtaken would hold the tab's next request for ever, whoever makes it.
 * @param {number} tabId It shows the warning again afterwards.
 */
export async function endStrandedSession(tabId) {
  if (!warned.has(tabId)) return;
  const detach = () => chrome.debugger.detach({ tabId }).catch(ignore);
  await onBlankPage(tabId, async () => {
    await chrome.debugger.sendCommand({ tabId }, "Fetch.disable");
    expectOwnLoad(tabId);
    await untilLoaded(tabId, false, () => traverseByDebugger(tabId, -1).finally(detach));
  });
}

/**
 * @param {number} tabId
 * @param {number} step
 */
export async function traverseByDebugger(tabId, step) {
  /** @type {any} */
  const { currentIndex, entries } = await chrome.debugger.sendCommand({ tabId }, "Page.getNavigationHistory");
  const entryId = entries[currentIndex + step].id;
  await chrome.debugger.sendCommand({ tabId }, "Page.navigateToHistoryEntry", { entryId });
}
