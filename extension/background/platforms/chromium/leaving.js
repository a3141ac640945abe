/**
 * Has a page wait for the background just before it leaves. No event of the browser's comes early
 * enough to decide whether that navigation may reach a service worker.
 */

import { ignore } from "../../base/errors.js";
import { LEAVING_PATH } from "../../base/http.js";

/**
 * Runs in the page's isolated world, whose requests pass no service worker.
 * @param {boolean} isOn
 * @param {string} path
 */
function listenInPage(isOn, path) {
  const world = /** @type {any} */ (globalThis);
  world.leavingListener?.abort();
  if (!isOn) return;
  world.leavingListener = new AbortController();
  /** @param {{destination: {url: string, sameDocument: boolean}, formData: FormData | null}} event */
  const ask = ({ destination: { url, sameDocument }, formData }) => {
    if (sameDocument || !url.startsWith("http")) return;
    const request = new world.XMLHttpRequest();
    request.open(formData ? "POST" : "GET", `${location.origin}${path}#${url}`, false);
    request.send();
    if (request.status !== 204) world.leavingListener.abort();
  };
  world.navigation.addEventListener("navigate", ask, { signal: world.leavingListener.signal });
}

/**
 * @param {number} tabId
 * @param {boolean} isOn
 */
export function askBeforeLeaving(tabId, isOn) {
  const args = /** @type {[boolean, string]} */ ([isOn, LEAVING_PATH]);
  return chrome.scripting
    .executeScript({ target: { tabId }, func: listenInPage, args, injectImmediately: true })
    .catch(ignore);
}
