/** Holds the request that stands in for a dialog (see content/firefox/relay.js) until it is answered. */

import { Failure } from "../../../shared/failure.js";
import { DIALOG_ANSWER_TAKEN_WITHIN_MS } from "../../../shared/timings.js";
import { dialogSource } from "../../access/origins.js";
import { holdings } from "../../access/ownership.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";
import { describeDialog } from "../../tab/dialogs.js";
import { tabStates, track } from "../../tab/registry.js";

/** @import { Platform } from "../../base/platform.js" */

/** @type {Map<number, (answer: object) => void>} */
const held = new Map();
/** @type {Set<number>} The tabs whose dialogs agents answer. */
const engaged = new Set();

/**
 * @param {browser.webRequest._OnBeforeRequestDetails} details
 * @returns {Promise<object>} An empty answer leaves the dialog to the person.
 */
async function answerTo({ tabId, requestBody, documentUrl = "" }) {
  // The background has stopped since an agent last used this tab.
  if (holdings.has(tabId) && !tabStates.has(tabId)) holdDialogs(track(tabId).tabId);
  const state = tabStates.get(tabId);
  // What the person sets off in the tab that they are looking at is theirs to answer.
  const isTheirs = state?.recentActor === null && (await browser.tabs.get(tabId)).active;
  // When the background stops, the page asks again, and that wakes it.
  const isAskedAgain = Boolean(state?.dialogs.open);
  if (!state || held.has(tabId) || !(isAskedAgain || (engaged.has(tabId) && !isTheirs))) return {};
  const dialog = JSON.parse(new TextDecoder().decode(requestBody?.raw?.[0].bytes));
  const answer = new Promise((resolve) => held.set(tabId, resolve));
  state.dialogs.set(describeDialog(dialog, dialogSource(tabId, { url: documentUrl, origin: dialog.origin })));
  return answer;
}

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
async function hold(details) {
  const { tabId, frameId } = details;
  const dialogAnswer = await answerTo(details).catch(() => ({}));
  await within(
    browser.tabs.sendMessage(tabId, { dialogAnswer }, { frameId }).catch(ignore),
    DIALOG_ANSWER_TAKEN_WITHIN_MS,
    null,
  );
  return { cancel: true };
}

/**
 * @param {number} tabId
 * @param {object} answer
 */
function finish(tabId, answer) {
  held.get(tabId)?.(answer);
  held.delete(tabId);
}

/** @type {Platform["answerDialog"]} */
export async function answerDialog(tabId, answer) {
  if (held.has(tabId)) return finish(tabId, answer);
  const dialog = tabStates.get(tabId)?.dialogs.open;
  if (!dialog) return;
  throw new Failure(
    "unsupported",
    dialog.type === "beforeunload"
      ? "Firefox lets no extension answer its prompt to leave a page."
      : "This page's content security policy keeps Firefox extensions from answering its dialogs.",
    "Ask the person to answer it, with browser_ask_user, or close the tab.",
  );
}

/**
 * Hands a held dialog to the person, as a real one.
 * @param {number} tabId
 */
function releaseDialog(tabId) {
  if (held.has(tabId)) tabStates.get(tabId)?.dialogs.set(null);
  finish(tabId, {});
}

/** @param {number} tabId */
export function holdDialogs(tabId) {
  engaged.add(tabId);
}

/** @param {number} tabId */
export function stopHoldingDialogs(tabId) {
  engaged.delete(tabId);
  releaseDialog(tabId);
}

/** @param {Promise<unknown>} ready */
export function hearDialogs(ready) {
  const urls = ["*://*/.bbridge-dialog"];
  browser.webRequest.onBeforeRequest.addListener((details) => ready.then(() => hold(details)), { urls }, [
    "blocking",
    "requestBody",
  ]);
  // Firefox lets a held request go on when the background stops. This wakes it in time to cancel that.
  browser.webRequest.onBeforeSendHeaders.addListener(() => ({ cancel: true }), { urls }, ["blocking"]);
  browser.runtime.onMessage.addListener(({ notice, dialog }, { tab: { id = -1 } = {}, ...frame }) => {
    if (notice !== "real-dialog") return;
    ready.then(
      () =>
        held.has(id) ||
        tabStates.get(id)?.dialogs.set(dialog && describeDialog(dialog, dialogSource(id, frame))),
    );
  });
  browser.tabs.onActivated.addListener(({ tabId }) => releaseDialog(tabId));
  browser.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    const state = frameId === 0 ? tabStates.get(tabId) : undefined;
    if (state?.navigation.byAgent === false) releaseDialog(tabId);
    if (state?.dialogs.open && !held.has(tabId)) state.dialogs.set(null);
  });
}
