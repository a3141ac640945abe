/** Looks at a tab's navigations while the debugger holds them. Aborting one there leaves the page as it is. */

import { Failure } from "../../../shared/failure.js";
import { LIMITS } from "../../../shared/protocol.js";
import { NAVIGATION_HEARD_WITHIN_MS } from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import { isOffLimits, releaseIfPersonSteers } from "../../access/guard.js";
import { isAllowedIn } from "../../access/ownership.js";
import { Base64Writer, fromBase64 } from "../../base/bytes.js";
import { ignore } from "../../base/errors.js";
import { headerOf } from "../../base/http.js";
import {
  brokeOff,
  downloadOf,
  requireWhole,
  sniffsAsBinary,
  tooLarge,
  treatmentOf,
} from "../../tab/attachments.js";
import { awaitingDownload, endedWell, noteDownload } from "../../tab/downloads.js";
import { tabStates } from "../../tab/registry.js";
import { disengage, send } from "./session.js";

/** @import { WholeFile } from "../../tab/attachments.js" */
/** @import { TabState } from "../../tab/state.js" */

/**
 * @param {TabState} state
 * @param {any} paused
 * @returns {Promise<string | null>} Base64, or null if it is not known to be whole.
 */
async function bodyOf(state, paused) {
  const { tabId } = state;
  const header = (/** @type {string} */ name) => headerOf(paused, name);
  if (Number(header("content-length")) > LIMITS.FILE_BYTES) throw tooLarge();
  const { stream } = await send(tabId, "Fetch.takeResponseBodyAsStream", { requestId: paused.requestId });
  const content = new Base64Writer();
  let size = 0;
  for (let read; !read?.eof;) {
    read = await send(tabId, "IO.read", { handle: stream, size: 1 << 20 });
    const chunk = read.base64Encoded ? fromBase64(read.data) : new TextEncoder().encode(read.data);
    if ((size += chunk.length) > LIMITS.FILE_BYTES) throw tooLarge();
    content.write(chunk);
  }
  requireWhole(paused.responseStatusCode, header, size);
  // The stream ends in the same way when the server hangs up.
  const isWhole =
    (header("content-length") && !header("content-encoding")) || (await endedWell(state, paused.request.url));
  if (isWhole === false) throw brokeOff();
  return isWhole ? content.end() : null;
}

/**
 * Takes the body of a response that the browser would save, or might.
 * @param {TabState} state
 * @param {any} paused
 * @returns {Promise<boolean>} Whether it was a download. If not, the browser has been given the response.
 */
async function catchDownload(state, paused) {
  const { requestId, request, responseStatusCode: statusCode, responseHeaders } = paused;
  const response = { ...request, statusCode, responseHeaders };
  const treatment = treatmentOf(response);
  if (treatment === "shown" || !awaitingDownload(state).length || !isAllowedIn(state.tabId, request.url)) {
    await send(state.tabId, "Fetch.continueRequest", { requestId });
    return false;
  }
  const download = downloadOf(response);
  /** @type {Promise<WholeFile | null>} */
  const file = bodyOf(state, paused).then(
    (data) => (data === null ? null : { ...download, data }),
    (error) => (error instanceof Failure ? Promise.reject(error) : null),
  );
  const sniffed = treatment === "sniffed" && (await file.catch(ignore));
  if (sniffed && !sniffsAsBinary(sniffed)) {
    const body = sniffed.data;
    await send(state.tabId, "Fetch.fulfillRequest", {
      requestId,
      responseCode: statusCode,
      responseHeaders,
      body,
    });
    return false;
  }
  noteDownload(state, { ...download, file });
  await file.catch(ignore);
  return true;
}

/** @param {number} tabId */
async function mainFrameOf(tabId) {
  return (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId)?.id;
}

/**
 * @param {number} tabId
 * @param {string} url
 * @param {string} frameId The debugger's.
 */
async function isForbidden(tabId, url, frameId) {
  if (!isOffLimits(tabId, url) || frameId !== (await mainFrameOf(tabId))) return false;
  const state = tabStates.get(tabId);
  const logged = () => {
    const last = state?.requests.lastPage();
    return last?.url.split("#")[0] === url.slice(0, 2000) && last.ms === undefined ? last : undefined;
  };
  await state?.until(logged, NAVIGATION_HEARD_WITHIN_MS);
  // The debugger does not say who is behind a request. With no word from elsewhere, it is the page.
  return !releaseIfPersonSteers(tabId, logged()?.from ?? "null");
}

/**
 * @param {number} tabId
 * @param {any} paused
 */
export async function decidePausedRequest(tabId, paused) {
  const { requestId, request, frameId, responseStatusCode: statusCode } = paused;
  const state = tabStates.get(tabId);
  const abort = () => send(tabId, "Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(ignore);
  // A certificate warning may follow. No command gets past one, so a session would hold the tab's next request for ever.
  const mayWarn = paused.responseErrorReason === "Failed" && request.url.startsWith("https:");
  if (mayWarn && frameId === (await mainFrameOf(tabId))) return disengage(tabId);
  if (statusCode === undefined) {
    if (await isForbidden(tabId, request.url, frameId)) {
      recordBlocked(tabId, request.url, request);
      return abort();
    }
  } else if (state) {
    return (await catchDownload(state, paused)) && abort();
  }
  return send(tabId, "Fetch.continueRequest", { requestId });
}
