/**
 * Has a page wait for the background just before it leaves for another origin. No event of the browser's comes early
 * enough to decide whether that navigation may reach a service worker.
 */

import { ignore } from "../../base/errors.js";
import { LEAVING_PATH } from "../../base/http.js";

export const MAY_HAVE_WORKER = /^https:|^http:\/\/(([^/]+\.)?localhost|127(\.\d+){3}|\[::1\])[:/]/;

/**
 * Runs in the page's isolated world, whose requests pass no service worker.
 * @param {boolean} isOn
 * @param {string} path
 * @param {string} destinations A pattern.
 */
function listenInPage(isOn, path, destinations) {
  const world = /** @type {any} */ (globalThis);
  world.leavingListener?.abort();
  if (!isOn) return;
  world.leavingListener = new AbortController();
  /** @param {{destination: {url: string}, formData: FormData | null}} event */
  const ask = ({ destination: { url }, formData }) => {
    if (!new RegExp(destinations).test(url) || new URL(url).origin === location.origin) return;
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
  const args = /** @type {[boolean, string, string]} */ ([isOn, LEAVING_PATH, MAY_HAVE_WORKER.source]);
  chrome.scripting
    .executeScript({ target: { tabId }, func: listenInPage, args, injectImmediately: true })
    .catch(ignore);
}
