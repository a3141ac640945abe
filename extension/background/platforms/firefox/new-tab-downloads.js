/**
 * Firefox attaches a stream filter only to a response that replaces the page. A tab that was opened for a file has no
 * page to lose, so there the response is relabelled as text and read on its way in.
 */

import { LIMITS } from "../../../shared/protocol.js";
import { REQUEST_END_HEARD_WITHIN_MS } from "../../../shared/timings.js";
import { isAllowedIn } from "../../access/ownership.js";
import { Base64Writer } from "../../base/bytes.js";
import { ignore } from "../../base/errors.js";
import { headerOf, WEB_URLS } from "../../base/http.js";
import {
  BrokenOff,
  downloadOf,
  notReadable,
  requireWhole,
  tooLarge,
  treatmentOf,
  withEndChecked,
} from "../../tab/attachments.js";
import { awaitingDownload, isUnusedPopup, noteDownload } from "../../tab/downloads.js";
import { isExpecting } from "./downloads.js";

/** @import { TabState } from "../../tab/state.js" */

/** @typedef {browser.webRequest._OnHeadersReceivedDetails} Incoming */

const AS_TEXT = [
  // It is shown as plain text. Under `text/plain` itself, Firefox would still save a body that looks binary.
  { name: "Content-Type", value: "text/css" },
  { name: "X-Content-Type-Options", value: "nosniff" },
  // Otherwise the person would later get the relabelled response from the cache.
  { name: "Cache-Control", value: "no-store" },
];
const REPLACED = /^(content-type|content-disposition|x-content-type-options|cache-control|refresh)$/i;

/**
 * @param {browser.webRequest.StreamFilter} filter
 * @returns {Promise<{data: string, size: number}>}
 */
function bodyOf(filter) {
  const content = new Base64Writer();
  let size = 0;
  return new Promise((resolve, reject) => {
    filter.ondata = ({ data }) =>
      (size += data.byteLength) > LIMITS.FILE_BYTES
        ? reject(tooLarge())
        : content.write(new Uint8Array(data));
    filter.onstop = () => resolve({ data: content.end(), size });
    filter.onerror = () => reject(notReadable());
  });
}

/**
 * The filter does not tell how a response ended.
 * @param {TabState} state
 * @param {string} requestId
 * @returns {Promise<void>}
 */
function untilCleanEnd({ tabId, timeline }, requestId) {
  const { onCompleted, onErrorOccurred } = browser.webRequest;
  return new Promise((resolve, reject) => {
    /** @param {{requestId: string, error?: string}} details */
    const hear = ({ requestId: ended, error }) => {
      if (ended !== requestId) return;
      for (const event of [onCompleted, onErrorOccurred]) event.removeListener(hear);
      if (error) reject(new BrokenOff());
      else resolve();
    };
    for (const event of [onCompleted, onErrorOccurred]) event.addListener(hear, { urls: WEB_URLS, tabId });
    timeline.listen(() => timeline.isClosed && hear({ requestId, error: "closed" }));
  });
}

/**
 * Firefox takes the end of the connection for the end of a compressed body. The loaded tab's timing tells how much came.
 * @param {TabState} state
 * @returns {Promise<number>} 0 if it does not.
 */
async function compressedSizeIn(state) {
  const { tabId, navigation } = state;
  await state.until(
    () => navigation.hasCommitted && navigation.phase === "loaded",
    REQUEST_END_HEARD_WITHIN_MS,
  );
  const func = () =>
    /** @type {PerformanceResourceTiming} */ (performance.getEntriesByType("navigation")[0]).encodedBodySize;
  const [ran] = await chrome.scripting
    .executeScript({ target: { tabId }, func, injectImmediately: true })
    .catch(() => []);
  return ran?.result ?? 0;
}

/**
 * For `browser_download`, a file that the tab would show counts too, such as a PDF.
 * @param {TabState} state
 * @param {Incoming} details
 */
export function isNewTabsFile(state, details) {
  const { tabId, type, url, statusCode } = details;
  if (type !== "main_frame" || !isUnusedPopup(state) || !awaitingDownload(state).length) return false;
  const isAskedFor =
    isExpecting(state.opener?.tabId) &&
    statusCode === 200 &&
    !/html/i.test(headerOf(details, "content-type"));
  return (isAskedFor || treatmentOf(details) === "saved") && isAllowedIn(tabId, url);
}

/**
 * @param {TabState} state
 * @param {Incoming} details
 * @returns {Promise<browser.webRequest.BlockingResponse>}
 */
export async function readInNewTab(state, details) {
  const { requestId, statusCode, responseHeaders = [] } = details;
  const header = (/** @type {string} */ name) => headerOf(details, name);
  const download = downloadOf(details);
  const filter = browser.webRequest.filterResponseData(requestId);
  const read = async () => {
    const length = Number(header("content-length"));
    if (length > LIMITS.FILE_BYTES) throw tooLarge();
    const [{ data, size }] = await Promise.all([bodyOf(filter), untilCleanEnd(state, requestId)]);
    requireWhole(statusCode, header, size);
    if (!length || !header("content-encoding")) return withEndChecked({ ...download, data }, header);
    filter.close();
    const received = await compressedSizeIn(state);
    if (received && received < length) throw new BrokenOff();
    return { ...download, data, mayBeCut: !received };
  };
  const file = read();
  state.isOnlyForDownload = true;
  noteDownload(state, { ...download, file });
  // A tab that the person has taken back meanwhile stays.
  const end = () => (state.timeline.isClosed ? filter.close() : chrome.tabs.remove(state.tabId));
  file.then(end, end).catch(ignore);
  // Adding a listener takes effect only after a turn through the browser.
  await browser.runtime.getPlatformInfo();
  return { responseHeaders: [...responseHeaders.filter(({ name }) => !REPLACED.test(name)), ...AS_TEXT] };
}
