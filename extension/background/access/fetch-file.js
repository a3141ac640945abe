/** Fetches a file with the person's cookies, checking each redirect against the grant. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { REDIRECT_HEARD_WITHIN_MS, REQUEST_END_HEARD_WITHIN_MS } from "../../shared/timings.js";
import { Base64Writer } from "../base/bytes.js";
import { headerOf, WEB_URLS, withoutFragment } from "../base/http.js";
import { now, within } from "../base/waiting.js";
import {
  BrokenOff,
  essenceOf,
  fileName,
  NotFetched,
  requireWhole,
  tooLarge,
  withEndChecked,
} from "../tab/attachments.js";
import { awaitingDownload } from "../tab/downloads.js";
import { afterRedirect, replaceHeaders } from "./page-request.js";
import { allowedUrl } from "./sites.js";

/** @import { WholeFile } from "../tab/attachments.js" */
/** @import { TabState } from "../tab/state.js" */
/** @import { Grant } from "./grant.js" */
/** @import { PageRequest } from "./page-request.js" */

/** @type {WeakMap<Response, number>} */
const askedAt = new WeakMap();

/**
 * Firefox takes the end of the connection for the end of a compressed body. Its timing tells how much came.
 * @param {Response} response Read to its end.
 */
async function isCutWhileCompressed(response) {
  const announced = Number(response.headers.get("content-length"));
  if (!announced || !response.headers.has("content-encoding")) return false;
  /** @type {PerformanceObserver | undefined} */
  let observer;
  /** @type {Promise<number>} */
  const received = new Promise((resolve) => {
    observer = new PerformanceObserver((list) => {
      const own = list
        .getEntriesByType("resource")
        .find(
          ({ name, startTime }) =>
            withoutFragment(name) === response.url && startTime >= (askedAt.get(response) ?? 0),
        );
      if (own) resolve(/** @type {PerformanceResourceTiming} */ (own).encodedBodySize);
    });
    observer.observe({ type: "resource", buffered: true });
  });
  const size = await within(received, REQUEST_END_HEARD_WITHIN_MS, 0);
  observer?.disconnect();
  return size > 0 && size < announced;
}

/**
 * One request. A redirect is not followed; its target is read off the wire.
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {boolean} withCookies
 * @param {PageRequest} [request]
 */
async function fetchOnce(url, signal, withCookies, request) {
  let status = 0;
  /** @type {(location: string) => void} */
  let found = () => {};
  /** @type {Promise<string>} */
  const location = new Promise((resolve) => (found = resolve));
  /** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
  const listener = (details) => {
    if (withoutFragment(details.url) !== withoutFragment(url)) return undefined;
    status = details.statusCode;
    found(headerOf(details, "location"));
    return undefined;
  };
  const filter = { urls: WEB_URLS, tabId: -1 };
  chrome.webRequest.onHeadersReceived.addListener(listener, filter, ["responseHeaders"]);
  const stopReplacing = request && replaceHeaders(url, request);
  try {
    // Adding a listener takes effect only after a turn through the browser.
    await chrome.runtime.getPlatformInfo();
    const began = now();
    const response = await fetch(url, {
      method: request?.method,
      body: request?.body,
      credentials: withCookies ? "include" : "omit",
      redirect: "manual",
      cache: "no-store",
      signal,
    });
    askedAt.set(response, began);
    // The browser keeps only so many timings.
    performance.onresourcetimingbufferfull ??= () => performance.clearResourceTimings();
    const target =
      response.type === "opaqueredirect" ? await within(location, REDIRECT_HEARD_WITHIN_MS, "") : null;
    request?.onStatus(response.status || status);
    return { response, location: target, status };
  } catch {
    signal.throwIfAborted();
    throw new Failure("navigation_failed", "The file's server could not be reached.", "Check the URL.");
  } finally {
    chrome.webRequest.onHeadersReceived.removeListener(listener);
    stopReplacing?.();
  }
}

/**
 * @param {{grant: Grant, signal: AbortSignal, visit?: (url: string) => Promise<string>, cookiesFor?: string}} caller
 *   With `visit`, the person is asked about a new site. With `cookiesFor`, only that origin is sent their cookies.
 * @param {string} start
 * @param {PageRequest} [first]
 * @returns {Promise<Response>} Of any status, at the end of the redirects.
 */
export async function fetchResponse(caller, start, first) {
  const visit = async (/** @type {string} */ url) => caller.visit?.(url) ?? allowedUrl(caller.grant, url);
  for (let url = await visit(start), request = first, hops = 0; hops <= 20; hops++) {
    const withCookies = caller.cookiesFor === undefined || caller.cookiesFor === new URL(url).origin;
    const { response, location, status } = await fetchOnce(url, caller.signal, withCookies, request);
    if (!location) return response;
    const next = new URL(location, url);
    request = request && afterRedirect(request, status, new URL(url), next);
    await first?.checkRedirect({ url: next.href, method: request?.method ?? "GET" });
    url = await visit(next.href);
  }
  throw new Failure("navigation_failed", "The server redirects without end.", "Check the URL.");
}

/**
 * @param {Parameters<typeof fetchResponse>[0]} caller
 * @param {string} url
 * @param {string} [suggestedName]
 * @param {PageRequest} [request]
 * @returns {Promise<WholeFile>}
 */
export async function fetchFile(caller, url, suggestedName, request) {
  const response = await fetchResponse(caller, url, request);
  if (!response.ok || response.status === 204 || response.status === 205) {
    await response.body?.cancel();
    throw new Failure(
      "navigation_failed",
      `The server answered ${response.status || "with a redirect to nowhere"}, and sent no file.`,
      "Check the URL, and that the person is logged in.",
    );
  }
  const mimeType = essenceOf(response.headers.get("content-type") ?? "");
  const disposition = response.headers.get("content-disposition") ?? "";
  const data = await readBody(response, () => {
    caller.signal.throwIfAborted();
    allowedUrl(caller.grant, response.url);
  });
  const isPage = /html/.test(mimeType) && !/^\s*attachment/i.test(disposition);
  const name = fileName(disposition, response.url, suggestedName);
  const file = { url: response.url, name, mimeType, data, isPage };
  return withEndChecked(file, (header) => response.headers.get(header) ?? "");
}

/**
 * Fetches a download that the browser was kept from, at once: a site's next export may take the same address.
 * @param {TabState} state
 * @param {string} url
 * @param {string} [suggestedName]
 * @param {PageRequest} [request]
 * @returns {Promise<WholeFile>} Rejects with `NotFetched` if it leads to a site that is not allowed now.
 */
export async function fetchCaught(state, url, suggestedName, request) {
  const [{ action, timeline } = state] = awaitingDownload(state).slice(-1);
  if (!action) throw new NotFetched(url);
  const stopping = new AbortController();
  const stopListening = timeline.listen(() => timeline.isClosed && stopping.abort());
  let reached = url;
  const caller = {
    get grant() {
      return action.grant;
    },
    signal: stopping.signal,
    visit: async (/** @type {string} */ next) => allowedUrl(action.grant, (reached = next)),
  };
  try {
    return await fetchFile(caller, url, suggestedName, request);
  } catch (error) {
    if (!(error instanceof Failure)) throw new BrokenOff();
    throw !request && error.code === "url_not_allowed" ? new NotFetched(reached) : error;
  } finally {
    stopListening();
  }
}

/**
 * @param {Response} response
 * @param {() => void} [vet] Throws to stop, at the start and after each chunk.
 * @returns {Promise<string>} Base64.
 */
export async function readBody(response, vet) {
  const reader = response.body?.getReader();
  const content = new Base64Writer();
  try {
    vet?.();
    if (Number(response.headers.get("content-length")) > LIMITS.FILE_BYTES) throw tooLarge();
    let size = 0;
    for (let read; reader && !(read = await reader.read()).done;) {
      if ((size += read.value.length) > LIMITS.FILE_BYTES) throw tooLarge();
      content.write(read.value);
      vet?.();
    }
    requireWhole(response.status, (name) => response.headers.get(name) ?? "", size);
    if (await isCutWhileCompressed(response)) throw new BrokenOff();
  } catch (error) {
    reader?.cancel().catch(() => {});
    if (error instanceof Failure) throw error;
    throw new BrokenOff();
  }
  return content.end();
}
