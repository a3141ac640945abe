/**
 * A document has the origin that made it. `about:blank`, `srcdoc`, `data:` and `blob:` documents name no site in
 * their address, so they are judged by their maker. Where sites are limited, an unknown maker is refused.
 */

import { FRAME_ANSWERS_WITHIN_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { within } from "../base/waiting.js";
import { restrictsUrls } from "./grant.js";
import { grantOn, holdings } from "./ownership.js";
import { isAllowed, isBlank, isWeb, UNKNOWN } from "./sites.js";

/** @import { Grant } from "./grant.js" */

/** @type {Map<number, string>} For each tab that shows a blank page, what `makerOfBlank` last found. */
const blankMakers = new Map();

/**
 * A function's value in a frame's isolated world, where the page cannot change what it sees.
 * @template {unknown[]} A
 * @template R
 * @param {number} tabId
 * @param {number} frameId
 * @param {(...args: A) => R} func
 * @param {A} args
 * @returns {Promise<R | undefined>} Undefined if the frame cannot be entered or does not answer.
 */
export async function lookInto(tabId, frameId, func, ...args) {
  const target = { tabId, frameIds: [frameId] };
  const running = chrome.scripting.executeScript({ target, func, args, injectImmediately: true });
  const answers = await within(running.catch(ignore), FRAME_ANSWERS_WITHIN_MS, undefined);
  return /** @type {R | undefined} */ (answers?.[0]?.result ?? undefined);
}

/**
 * The address that stands for an origin. A pattern can allow some of an origin's pages and not its root.
 * @param {Grant} grant
 * @param {string} origin
 * @param {string[]} [pages] More pages that may have made the document than those in agents' tabs.
 */
export function addressOfOrigin(grant, origin, pages = []) {
  if (!isWeb(origin)) return UNKNOWN;
  const root = `${new URL(origin).origin}/`;
  if (isAllowed(grant, root)) return root;
  const known = [...pages, ...[...holdings.values()].map(({ lastAllowed }) => lastAllowed)];
  return known.find((page) => page.startsWith(root) && isAllowed(grant, page)) ?? root;
}

/**
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<string>} An origin, or "about:blank" for the browser's own empty page.
 */
async function makerOfBlank({ id = -1, title = "" }) {
  const func = () =>
    self.origin === "null" && !document.querySelector("head *, body *") && !document.body?.textContent
      ? "about:blank"
      : self.origin;
  const running = chrome.scripting.executeScript({ target: { tabId: id }, func, injectImmediately: true });
  // Chromium lets no extension into a blank page that no site made.
  const maker = running.then(
    ([answer]) => answer?.result ?? UNKNOWN,
    () => (title === "" || isBlank(title) ? "about:blank" : UNKNOWN),
  );
  // A page with an open dialog does not answer.
  blankMakers.set(id, await within(maker, FRAME_ANSWERS_WITHIN_MS, blankMakers.get(id) ?? UNKNOWN));
  return /** @type {string} */ (blankMakers.get(id));
}

/**
 * The address by which a grant judges what a tab shows, from what is known already.
 * @param {Grant} grant
 * @param {chrome.tabs.Tab} tab
 */
export function knownAddressOf(grant, { id = -1, url }) {
  if (!isBlank(url || "about:blank") || !restrictsUrls(grant)) return url || "about:blank";
  const maker = blankMakers.get(id) ?? UNKNOWN;
  return isBlank(maker) ? maker : addressOfOrigin(grant, maker);
}

/**
 * The same, after asking a blank page who made it.
 * @param {Grant} grant
 * @param {chrome.tabs.Tab} tab
 */
export async function addressOf(grant, tab) {
  if (isBlank(tab.url || "about:blank") && restrictsUrls(grant)) await makerOfBlank(tab);
  return knownAddressOf(grant, tab);
}

/** @param {number} tabId It has another document, or has closed. */
export function forgetMaker(tabId) {
  blankMakers.delete(tabId);
}

/**
 * The address by which a frame's dialog is judged, and whether agents may hear what it says.
 * @param {number} tabId
 * @param {{url?: string, origin?: string}} frame
 */
export function dialogSource(tabId, { url = "", origin = "" }) {
  const grant = grantOn(tabId);
  if (!grant || !restrictsUrls(grant))
    return { address: [url, origin].find(isWeb) ?? "", isReadable: grant !== undefined };
  const address = isWeb(url) ? url : addressOfOrigin(grant, origin);
  return { address, isReadable: isAllowed(grant, address) };
}
