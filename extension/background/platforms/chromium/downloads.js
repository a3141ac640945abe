/** Takes the body of a response that the debugger holds, and that the browser would save. */

import { Failure } from "../../../shared/failure.js";
import { LIMITS } from "../../../shared/protocol.js";
import { FILE_UNAWAITED_MS } from "../../../shared/timings.js";
import { isAllowedIn } from "../../access/ownership.js";
import { ignore } from "../../base/errors.js";
import { headerOf, withoutFragment } from "../../base/http.js";
import { now, within } from "../../base/waiting.js";
import {
  BrokenOff,
  downloadOf,
  requireWhole,
  sniffsAsBinary,
  tooLarge,
  treatmentOf,
  withEndChecked,
} from "../../tab/attachments.js";
import {
  awaitingDownload,
  closeIfOnlyForDownload,
  noteDownload,
  requireCleanEnd,
} from "../../tab/downloads.js";
import { postponeDetach, send } from "./session.js";

/** @import { Reply, WholeFile } from "../../tab/attachments.js" */
/** @import { TabState } from "../../tab/state.js" */

/** @typedef {Reply & {requestId: string}} Held */

/**
 * The browser gathers the whole body first, and tells nothing of its growth. So time is the only limit on one that
 * has no length. `Fetch.takeResponseBodyAsStream` would tell, but hides how the response ends.
 * @param {number} tabId
 * @param {Held} held
 * @param {() => number} end When to give up. It can move on.
 * @returns {Promise<string | null>} Base64, or null if it took too long.
 */
async function bodyOf(tabId, held, end) {
  if (Number(headerOf(held, "content-length")) > LIMITS.FILE_BYTES) throw tooLarge();
  const reading = send(tabId, "Fetch.getResponseBody", { requestId: held.requestId }).then(
    ({ body }) => String(body),
    () => Promise.reject(new BrokenOff()),
  );
  let data;
  do data = await within(reading, end() - now(), null);
  while (data === null && now() < end());
  return data;
}

/**
 * Passes the response on as one with no content. That leaves the page as it is, and `webRequest` then reports how
 * the real one ended. As a download, the request lives long enough for that; the browser lists it as a failed one.
 * @param {TabState} state
 * @param {Held} held
 */
async function requireEndedWell(state, { requestId, url, statusCode }) {
  const request = state.requests.entries.findLast(
    (each) =>
      each.type.endsWith("_frame") && each.ms === undefined && url.startsWith(withoutFragment(each.url)),
  );
  const responseHeaders = [{ name: "Content-Disposition", value: "attachment; filename=bbridge" }];
  await send(state.tabId, "Fetch.continueResponse", { requestId, responseCode: 204, responseHeaders });
  await requireCleanEnd(state, request).finally(() => request && (request.status = statusCode));
}

/**
 * @param {TabState} state
 * @param {Held} held
 * @param {Promise<string | null>} body
 * @returns {Promise<WholeFile>}
 */
async function fileOf(state, held, body) {
  const header = (/** @type {string} */ name) => headerOf(held, name);
  const download = downloadOf(held);
  const abort = () =>
    send(state.tabId, "Fetch.failRequest", { requestId: held.requestId, errorReason: "Aborted" }).catch(
      ignore,
    );
  try {
    const data = await body;
    if (data !== null) {
      const size = (data.length / 4) * 3 - (data.slice(-2).split("=").length - 1);
      if (size > LIMITS.FILE_BYTES) throw tooLarge();
      requireWhole(held.statusCode, header, size);
      if (!header("content-length") || header("content-encoding")) await requireEndedWell(state, held);
      return withEndChecked({ ...download, data }, header);
    }
  } finally {
    await abort();
  }
  throw new Failure(
    "timeout",
    `The file was still arriving when no call had waited for it for ${FILE_UNAWAITED_MS / 1000} s, so there is none.`,
    "Start it again with browser_download, and call that with its url for as long as it answers timeout.",
  );
}

/**
 * @param {TabState} state
 * @param {any} paused
 * @returns {Promise<boolean>} Whether it was a download. If not, the response is still held.
 */
export async function catchDownload(state, paused) {
  const { requestId, request, responseStatusCode: statusCode, responseHeaders } = paused;
  const held = { ...request, requestId, statusCode, responseHeaders };
  const treatment = treatmentOf(held);
  if (treatment === "shown" || !awaitingDownload(state).length || !isAllowedIn(state.tabId, request.url))
    return false;
  let awaitedUntil = now();
  /** @param {number} deadline */
  const onAwaited = (deadline) => {
    awaitedUntil = Math.max(awaitedUntil, deadline);
    // The response is held only as long as the debugger stays.
    state.noteCall();
    postponeDetach(state.tabId);
  };
  const body = bodyOf(state.tabId, held, () => awaitedUntil + FILE_UNAWAITED_MS);
  const data = treatment === "sniffed" ? await body.catch(ignore) : null;
  if (typeof data === "string" && !sniffsAsBinary({ data })) return false;
  const file = fileOf(state, held, body);
  noteDownload(state, { ...downloadOf(held), file, onAwaited });
  file.catch(ignore).then(() => closeIfOnlyForDownload(state));
  return true;
}
