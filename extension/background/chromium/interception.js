/** Looks at a tab's navigations while the debugger holds them. Aborting one there leaves the page as it is. */

import { fromBase64, joinBytes, toBase64 } from "../bytes.js";
import { attachmentOf, awaitingDownload, LARGEST_DOWNLOAD, noteDownload, tooLarge } from "../downloads.js";
import { Failure, ignore } from "../errors.js";
import { isGuarded, recordBlocked } from "../guard.js";
import { holdings } from "../ownership.js";
import { isAllowed } from "../policy.js";
import { headerOf } from "../requests.js";
import { watches } from "../watch.js";
import { send } from "./session.js";

/**
 * @param {number} tabId
 * @param {any} paused
 */
async function bodyOf(tabId, paused) {
  if (Number(headerOf(paused, "content-length")) > LARGEST_DOWNLOAD) throw tooLarge();
  const { stream } = await send(tabId, "Fetch.takeResponseBodyAsStream", { requestId: paused.requestId });
  const chunks = [];
  for (let size = 0, read; !read?.eof;) {
    read = await send(tabId, "IO.read", { handle: stream, size: 1 << 20 });
    const chunk = read.base64Encoded ? fromBase64(read.data) : new TextEncoder().encode(read.data);
    if ((size += chunk.length) > LARGEST_DOWNLOAD) throw tooLarge();
    chunks.push(chunk);
  }
  return toBase64(joinBytes(chunks));
}

/** @param {number} tabId */
async function mainFrameOf(tabId) {
  return (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId)?.id;
}

/**
 * @param {number} tabId
 * @param {any} paused
 */
export async function decidePausedRequest(tabId, paused) {
  const { requestId, request, frameId, responseStatusCode: statusCode, responseHeaders } = paused;
  const watch = watches.get(tabId);
  const abort = () => send(tabId, "Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(ignore);
  if (statusCode === undefined) {
    const isAgents = watch !== undefined && watch.recentActor() !== null;
    // Who steers one of the person's own tabs is for the browser's rules to tell.
    const isOurs = isAgents || holdings.get(tabId)?.kind === "opened";
    if (isOurs && isGuarded(tabId) && !isAllowed(request.url) && frameId === (await mainFrameOf(tabId))) {
      recordBlocked(tabId, request.url);
      return abort();
    }
  } else if (watch && awaitingDownload(watch).length) {
    const download = attachmentOf({ ...request, statusCode, responseHeaders });
    if (download && isAllowed(download.url)) {
      const data = bodyOf(tabId, paused).catch((error) =>
        error instanceof Failure ? Promise.reject(error) : null,
      );
      noteDownload(watch, { ...download, data });
      return data.then(abort, abort);
    }
  }
  return send(tabId, "Fetch.continueRequest", { requestId });
}
