/**
 * Has a page wait for the background just before it leaves. No event of the browser's comes early
 * enough to decide whether that navigation may reach a service worker. The same goes for a tab that an action opens.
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
  world.refusesNewTab = undefined;
  if (!isOn) return;
  world.leavingListener = new AbortController();
  /** @type {(query: string, method: string, url: string) => boolean} */
  const isRefused = (query, method, url) => {
    if (!url.startsWith("http") || world.leavingListener.signal.aborted) return false;
    const request = new world.XMLHttpRequest();
    request.open(method, `${location.origin}${path}${query}#${url}`, false);
    try {
      request.send();
    } catch {
      return false;
    }
    if (request.status !== 204) world.leavingListener.abort();
    return request.getResponseHeader("bbridge-refused") === "true";
  };
  world.refusesNewTab = isRefused.bind(null, "?new-tab");
  /** @param {{destination: {url: string, sameDocument: boolean}, formData: FormData | null}} event */
  const ask = ({ destination: { url, sameDocument }, formData }) =>
    sameDocument || isRefused("", formData ? "POST" : "GET", url);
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
