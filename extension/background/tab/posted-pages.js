/**
 * The pages that answered a form's POST. Asking for such an address again would send a GET in the POST's place.
 * All tabs are followed, as the person may share one later.
 */

import { WEB_URLS, withoutFragment } from "../base/http.js";

const MOST_KEPT = 200;

/** @type {Set<string>} The oldest first. */
let posted = new Set();

/**
 * @param {number} tabId
 * @param {string} url
 */
function nameOf(tabId, url) {
  return `${tabId} ${withoutFragment(url).slice(0, 2000)}`;
}

export async function loadPostedPages() {
  const { postedPages = [] } = await chrome.storage.session.get("postedPages");
  posted = new Set(/** @type {string[]} */ (postedPages));
}

/** @param {{tabId: number, url: string, method: string}} request */
function noteRequest({ tabId, url, method }) {
  const wasKnown = posted.delete(nameOf(tabId, url));
  if (method !== "GET") posted.add(nameOf(tabId, url));
  else if (!wasKnown) return;
  if (posted.size > MOST_KEPT) posted.delete([...posted][0]);
  chrome.storage.session.set({ postedPages: [...posted] });
}

/** @param {Promise<unknown>} ready */
export function followPosts(ready) {
  chrome.webRequest.onBeforeRequest.addListener((details) => void ready.then(() => noteRequest(details)), {
    urls: WEB_URLS,
    types: ["main_frame"],
  });
}

/**
 * Whether the tab's latest request for that address was a POST.
 * @param {number} tabId
 * @param {string} url
 */
export function wasPosted(tabId, url) {
  return posted.has(nameOf(tabId, url));
}
