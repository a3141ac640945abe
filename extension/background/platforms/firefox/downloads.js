/**
 * Firefox shows no extension a download's body, unless the response replaces the page. So where there is a page to
 * keep, the background makes the request itself, in the browser's place if it knows that a file is due.
 */

import { Failure } from "../../../shared/failure.js";
import { SECOND_REQUEST_REFUSED_WITHIN_MS } from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import { fetchCaught } from "../../access/fetch-file.js";
import { isApprovedMeanwhile, isOffLimits } from "../../access/guard.js";
import { urlRefused } from "../../access/sites.js";
import { ignore } from "../../base/errors.js";
import { headerOf, WEB_URLS } from "../../base/http.js";
import { within } from "../../base/waiting.js";
import { BrokenOff, downloadOf, fileName, NotFetched, sniffsAsBinary } from "../../tab/attachments.js";
import { closeIfOnlyForDownload, noteDownload } from "../../tab/downloads.js";
import { tabStates } from "../../tab/registry.js";
import { formBody } from "./form-body.js";

/** @import { Platform } from "../../base/platform.js" */
/** @import { TabState } from "../../tab/state.js" */

/** @typedef {browser.webRequest._OnBeforeSendHeadersDetails} Outgoing */

/** @type {Set<number>} The tabs in which `browser_download` is clicking. */
const expecting = new Set();
/** @type {Map<string, browser.webRequest._OnBeforeRequestDetailsRequestBody | undefined>} By request. */
const formBodies = new Map();

/** @param {number} [tabId] */
export function isExpecting(tabId = -1) {
  return expecting.has(tabId);
}

/**
 * Whether a navigation is the one that should bring the expected file.
 * @param {TabState} state
 * @param {Outgoing} details
 */
function isExport(state, { type, url, method, originUrl = "", cookieStoreId }) {
  const { tabId, action, downloads } = state;
  if (!expecting.has(tabId) || !action || downloads.since(action).length) return false;
  // The answer's cookies would be stored outside a container or a private window.
  if (cookieStoreId !== "firefox-default" || isOffLimits(tabId, url, method)) return false;
  // An address that the person types has no origin, and a page that is loaded again has the extension's.
  if (type === "main_frame") return originUrl !== "" && !originUrl.startsWith(location.origin);
  // Other sites' frames load at any time, and a frame's GET is as likely to show progress as to bring the file.
  const isOwn = (/** @type {string} */ each) =>
    URL.parse(each)?.origin === URL.parse(action.tab.url ?? "")?.origin;
  return method !== "GET" && isOwn(url) && isOwn(originUrl);
}

/**
 * @param {TabState} state
 * @param {Outgoing} details
 * @param {Uint8Array<ArrayBuffer>} [body]
 */
function sendInstead(state, { requestId, type, url, method, requestHeaders: headers = [] }, body) {
  const logged = state.requests.entries.findLast(({ browserId }) => browserId === requestId);
  let lastMethod = method;
  const file = fetchCaught(state, url, undefined, {
    method,
    headers,
    body,
    onStatus: (status) => logged && Object.assign(logged, { status, error: undefined }),
    async checkRedirect(next) {
      lastMethod = next.method;
      if (!isOffLimits(state.tabId, next.url, next.method) || (await isApprovedMeanwhile(state.tabId, next)))
        return;
      // As for any navigation, a follow-up goes on from here if the person approves the site.
      recordBlocked(state.tabId, next.url, next);
      throw urlRefused("The download led to a URL that is not allowed.");
    },
  });
  const mayLoad = () => lastMethod === "GET" && type === "main_frame" && expecting.has(state.tabId);
  const page = file.then((whole) => (whole.isPage && mayLoad() ? whole.url : undefined), ignore);
  noteDownload(state, { url, method, name: fileName("", url), mimeType: "", file, page });
}

/** @param {browser.webRequest._OnBeforeRequestDetails} details */
function keepForm({ tabId, requestId, method, requestBody }) {
  if (method !== "GET" && tabStates.has(tabId)) formBodies.set(requestId, requestBody);
  return {};
}

/**
 * Cancels the navigation for an expected file before it leaves, and sends it with the same headers and body.
 * @param {Outgoing} details
 */
function takeOver(details) {
  const state = tabStates.get(details.tabId);
  if (!state || !isExport(state, details)) return {};
  const header = (/** @type {string} */ name) => headerOf({ responseHeaders: details.requestHeaders }, name);
  const body = details.method === "GET" ? undefined : formBody(formBodies.get(details.requestId), header);
  if (body === null) return {};
  sendInstead(state, details, body);
  return { cancel: true };
}

/** @type {Platform["expectDownload"]} */
export async function expectDownload(tabId, isOn) {
  const { onBeforeRequest, onBeforeSendHeaders } = browser.webRequest;
  if (isOn) {
    expecting.add(tabId);
    /** @type {browser.webRequest.RequestFilter} */
    const filter = { urls: WEB_URLS, types: ["main_frame", "sub_frame"] };
    onBeforeRequest.addListener(keepForm, filter, ["blocking", "requestBody"]);
    onBeforeSendHeaders.addListener(takeOver, filter, ["blocking", "requestHeaders"]);
    // Adding a listener takes effect only after a turn through the browser.
    await browser.runtime.getPlatformInfo();
  } else if (expecting.delete(tabId) && !expecting.size) {
    onBeforeRequest.removeListener(keepForm);
    onBeforeSendHeaders.removeListener(takeOver);
    formBodies.clear();
  }
}

/** @param {Failure} error Of a second request: whether it shows that the first one's file is no better. */
function isAboutFile(error) {
  return error instanceof BrokenOff || error.code === "too_large";
}

/** @param {Failure} error */
function endsFirstRequest(error) {
  return isAboutFile(error) || error instanceof NotFetched;
}

function leftToBrowser() {
  return new Failure(
    "unsupported",
    "Firefox lets no extension read a download, and a second request for this one failed. The browser has saved it.",
    "Ask the person for the file, with browser_ask_user. To get such a file yourself, give browser_download the ref in place of clicking it.",
  );
}

/**
 * For a file that nobody expected. A GET is asked again, while the first response waits in case the address works
 * only once. Anything else is left to the browser.
 * @param {TabState} state
 * @param {browser.webRequest._OnHeadersReceivedDetails} details
 * @param {"saved" | "sniffed"} treatment
 * @returns {Promise<boolean>} Whether the download has been taken over.
 */
export async function catchDownload(state, details, treatment) {
  if (details.method !== "GET") return false;
  const download = downloadOf(details);
  let isHeld = true;
  const file = fetchCaught(state, details.url, download.name).then(
    (whole) => (isHeld && whole.isPage ? Promise.reject(leftToBrowser()) : whole),
    (error) => Promise.reject(isHeld && !endsFirstRequest(error) ? leftToBrowser() : error),
  );
  if (treatment === "sniffed" && !(await file.then(sniffsAsBinary, isAboutFile))) return false;
  noteDownload(state, { ...download, file });
  const isTaken = file.then(() => true, endsFirstRequest);
  if (!(await within(isTaken, SECOND_REQUEST_REFUSED_WITHIN_MS, true))) return false;
  isHeld = false;
  closeIfOnlyForDownload(state);
  return true;
}
