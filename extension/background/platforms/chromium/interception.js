/** Looks at a tab's navigations while the debugger holds them. Aborting one there leaves the page as it is. */

import { Failure } from "../../../shared/failure.js";
import { LIMITS } from "../../../shared/protocol.js";
import { NAVIGATION_HEARD_WITHIN_MS } from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import { fetchCaught } from "../../access/fetch-file.js";
import { isApprovedMeanwhile, isOffLimits, releaseIfPersonSteers } from "../../access/guard.js";
import { isAllowedIn } from "../../access/ownership.js";
import { Base64Writer, fromBase64 } from "../../base/bytes.js";
import { ignore } from "../../base/errors.js";
import { headerOf } from "../../base/http.js";
import {
  BrokenOff,
  downloadOf,
  lacksEnding,
  requireWhole,
  sniffsAsBinary,
  tooLarge,
  treatmentOf,
} from "../../tab/attachments.js";
import { awaitingDownload, noteDownload } from "../../tab/downloads.js";
import { tabStates } from "../../tab/registry.js";
import { detach, send } from "./session.js";

/** @import { WholeFile } from "../../tab/attachments.js" */
/** @import { TabState } from "../../tab/state.js" */

/**
 * @param {TabState} state
 * @param {any} paused
 * @returns {Promise<string>} Base64.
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
  return content.end();
}

/**
 * The debugger's stream ends in the same way when the server hangs up, so only an announced length shows that a
 * body is whole. With none, a GET is asked again with `fetch`, which does tell.
 * @param {TabState} state
 * @param {any} paused
 * @param {WholeFile} taken
 * @returns {Promise<WholeFile>}
 */
async function confirmed(state, paused, taken) {
  if (headerOf(paused, "content-length") && !headerOf(paused, "content-encoding")) return taken;
  const again =
    paused.request.method === "GET" &&
    (await fetchCaught(state, taken.url, taken.name).catch((error) => {
      // A link that works only once is refused now.
      if (error instanceof BrokenOff || error.code === "too_large") throw error;
    }));
  if (again && again.mimeType === taken.mimeType && !again.isPage) return again;
  if (lacksEnding(taken)) throw new BrokenOff();
  return { ...taken, mayBeCut: true };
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
    (data) => ({ ...download, data }),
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
  noteDownload(state, { ...download, file: file.then((taken) => taken && confirmed(state, paused, taken)) });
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
  if (mayWarn && frameId === (await mainFrameOf(tabId))) return detach(tabId);
  if (statusCode === undefined) {
    if ((await isForbidden(tabId, request.url, frameId)) && !(await isApprovedMeanwhile(tabId, request))) {
      recordBlocked(tabId, request.url, request);
      return abort();
    }
  } else if (state) {
    return (await catchDownload(state, paused)) && abort();
  }
  return send(tabId, "Fetch.continueRequest", { requestId });
}
