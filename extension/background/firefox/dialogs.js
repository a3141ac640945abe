/** Holds the request that stands in for a dialog (see content/firefox/relay.js) until it is answered. */

import { Failure, ignore } from "../errors.js";
import { isAllowed } from "../policy.js";
import { within } from "../waiting.js";
import { watches } from "../watch.js";
import { sessions } from "./session.js";

/** @type {Map<number, (answer: object) => void>} */
const held = new Map();

/**
 * @param {any} dialog As the page told it.
 * @param {string} source
 * @returns {import("../watch.js").Dialog}
 */
function describe({ type, message, defaultText }, source) {
  const kind = ["confirm", "prompt"].includes(type) ? type : "alert";
  if (/^https?:/.test(source) && !isAllowed(source)) return { type: kind, message: "" };
  return { type: kind, message: String(message), defaultText: String(defaultText) };
}

/**
 * @param {browser.webRequest._OnBeforeRequestDetails} details
 * @returns {Promise<object>} An empty answer leaves the dialog to the person.
 */
async function answerTo({ tabId, requestBody, documentUrl = "" }) {
  const watch = watches.get(tabId);
  // What the person sets off in the tab that they are looking at is theirs to answer.
  const isTheirs = watch?.recentActor() === null && (await browser.tabs.get(tabId)).active;
  if (!watch || isTheirs || !sessions.has(tabId) || held.has(tabId)) return {};
  const dialog = JSON.parse(new TextDecoder().decode(requestBody?.raw?.[0].bytes));
  const answer = new Promise((resolve) => held.set(tabId, resolve));
  watch.setDialog(describe(dialog, documentUrl));
  return answer;
}

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
async function hold(details) {
  const { tabId, frameId } = details;
  const dialogAnswer = await answerTo(details).catch(() => ({}));
  await within(browser.tabs.sendMessage(tabId, { dialogAnswer }, { frameId }).catch(ignore), 1000, null);
  return { cancel: true };
}

/**
 * @param {number} tabId
 * @param {object} answer
 */
function finish(tabId, answer) {
  held.get(tabId)?.(answer);
  if (held.delete(tabId)) watches.get(tabId)?.setDialog(null);
}

/** @type {import("../platform.js").Platform["answerDialog"]} */
export async function answerDialog(tabId, answer) {
  if (held.has(tabId)) return finish(tabId, answer);
  throw new Failure(
    "unsupported",
    "This page's content security policy keeps Firefox extensions from answering its dialogs.",
    "Ask the person to answer it, with browser_ask_user, or close the tab.",
  );
}

/**
 * Hands a held dialog to the person, as a real one.
 * @param {number} tabId
 */
export function releaseDialog(tabId) {
  finish(tabId, {});
}

export function hearDialogs() {
  const urls = ["*://*/.bbridge-dialog"];
  browser.webRequest.onBeforeRequest.addListener(hold, { urls }, ["blocking", "requestBody"]);
  browser.runtime.onMessage.addListener(({ notice, dialog }, { tab, url = "" }) => {
    if (notice === "real-dialog") watches.get(tab?.id ?? -1)?.setDialog(dialog && describe(dialog, url));
  });
  browser.tabs.onActivated.addListener(({ tabId }) => releaseDialog(tabId));
  browser.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    const watch = frameId === 0 ? watches.get(tabId) : undefined;
    if (watch?.navigation.byAgent === false) releaseDialog(tabId);
    if (watch?.dialog && !held.has(tabId)) watch.setDialog(null);
  });
}
