/** Holds the request that stands in for a dialog (see content/firefox/relay.js) until it is answered. */

import { ignore } from "../errors.js";
import { isAllowed } from "../policy.js";
import { watches } from "../watch.js";
import { sessions } from "./session.js";

/** @type {Map<number, (answer: object) => void>} */
const held = new Map();

/** @param {object} answer */
function respond(answer) {
  return { redirectUrl: `data:application/json;charset=utf-8,${encodeURIComponent(JSON.stringify(answer))}` };
}

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
async function hold({ tabId, requestBody, documentUrl = "" }) {
  const watch = watches.get(tabId);
  if (!watch || !sessions.has(tabId) || held.has(tabId)) return respond({});
  // What the person sets off in the tab that they are looking at is theirs to answer.
  if (watch.recentActor() === null && (await browser.tabs.get(tabId).catch(ignore))?.active)
    return respond({});
  const { type, message, defaultText } = JSON.parse(new TextDecoder().decode(requestBody?.raw?.[0].bytes));
  const isReadable = isAllowed(documentUrl) || !/^https?:/.test(documentUrl);
  const kind = ["confirm", "prompt"].includes(type) ? type : "alert";
  const answer = new Promise((resolve) => held.set(tabId, resolve));
  watch.setDialog({
    type: kind,
    message: isReadable ? String(message) : "",
    defaultText: isReadable ? String(defaultText) : "",
  });
  return respond(await answer);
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
  finish(tabId, answer);
}

/**
 * Hands a held dialog to the person, as a real one.
 * @param {number} tabId
 */
export function releaseDialog(tabId) {
  finish(tabId, {});
}

export function hearDialogs() {
  const listener = (/** @type {Parameters<typeof hold>[0]} */ details) =>
    hold(details).catch(() => respond({}));
  browser.webRequest.onBeforeRequest.addListener(listener, { urls: ["https://dialog.bbridge.invalid/*"] }, [
    "blocking",
    "requestBody",
  ]);
  browser.tabs.onActivated.addListener(({ tabId }) => releaseDialog(tabId));
  browser.webNavigation.onCommitted.addListener(
    ({ tabId, frameId }) =>
      frameId === 0 && watches.get(tabId)?.navigation.byAgent === false && releaseDialog(tabId),
  );
}
