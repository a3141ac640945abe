/** Firefox has no debugger, so an engaged tab's requests are the way in to its pages, bodies and downloads. */

import { joinBytes } from "../bytes.js";
import { attachmentOf, awaitingDownload, noteDownload } from "../downloads.js";
import { ignore } from "../errors.js";
import { hasTier, isAllowed } from "../policy.js";
import { AWAITED_TYPES } from "../requests.js";
import { releaseDialog } from "./dialogs.js";

/** @typedef {import("../watch.js").Watch} Watch */

export const HOOK_FILES = ["/probe/firefox/page-hooks.js", "/probe/firefox/in-view.js"];
export const RELAY_FILES = ["/content/firefox/relay.js"];
const LARGEST_BODY = 1_000_001;
const MOST_BODY_BYTES = 10_000_000;

/** @type {Map<number, {stop: () => void, bodies: Map<string, Uint8Array>}>} */
export const sessions = new Map();
let lastScriptId = 0;

/**
 * Has the hooks run before the page's first script. Scripts are registered by URL, not by tab, so
 * they stay registered only until this one document has begun.
 * @param {Watch} watch
 * @param {{url: string, frameId: number}} request
 */
async function hookEarly(watch, { url, frameId }) {
  const { protocol, hostname, pathname, search } = new URL(url);
  const where = {
    matches: [`${protocol}//${hostname}${pathname}${search}`],
    allFrames: frameId !== 0,
    runAt: "document_start",
    persistAcrossSessions: false,
  };
  const ids = [`hooks-${++lastScriptId}`, `relay-${lastScriptId}`];
  const { commits } = watch.frame(frameId);
  await browser.scripting.registerContentScripts(
    /** @type {any} */ ([
      { ...where, id: ids[1], js: RELAY_FILES },
      { ...where, id: ids[0], js: ["/probe/work.js", ...HOOK_FILES], world: "MAIN" },
    ]),
  );
  // The scripts can start a little after the commit, but always before the page is parsed.
  const isParsed = () => frameId === 0 && /parsed|loaded/.test(watch.navigation.phase);
  watch
    .until(() => watch.frame(frameId).commits > commits, 3000)
    .then(() => watch.until(isParsed, 200))
    .then(() => browser.scripting.unregisterContentScripts({ ids }))
    .catch(ignore);
}

/**
 * @param {Map<string, Uint8Array>} bodies
 * @param {string} requestId
 */
function keepBody(bodies, requestId) {
  const filter = browser.webRequest.filterResponseData(requestId);
  /** @type {Uint8Array[]} */
  const chunks = [];
  let size = 0;
  const finish = () => {
    filter.disconnect();
    bodies.set(requestId, joinBytes(chunks));
    let total = [...bodies.values()].reduce((sum, body) => sum + body.length, 0);
    for (const [id, body] of bodies)
      if (total > MOST_BODY_BYTES || bodies.size > 500) total -= bodies.delete(id) ? body.length : 0;
  };
  filter.ondata = ({ data }) => {
    chunks.push(new Uint8Array(data.slice(0)));
    filter.write(data);
    if ((size += data.byteLength) > LARGEST_BODY) finish();
  };
  filter.onstop = finish;
}

/** @param {Watch} watch */
export async function engage(watch) {
  const { tabId } = watch;
  if (sessions.has(tabId)) return;
  const bodies = new Map();
  /** @param {browser.webRequest._OnHeadersReceivedDetails} details */
  const hearResponse = async (details) => {
    const isDocument = details.type !== "xmlhttprequest";
    const download = isDocument && awaitingDownload(watch).length ? attachmentOf(details) : null;
    // A GET can be asked again for its bytes; anything else is left to the browser.
    if (download?.method === "GET") {
      noteDownload(watch, download);
      // The browser too closes a tab that was opened only for a download.
      if (watch.openerId !== null && !watch.navigation.commits) chrome.tabs.remove(tabId).catch(ignore);
      return { cancel: true };
    }
    const isRedirect = details.statusCode >= 300 && details.statusCode < 400 && details.statusCode !== 304;
    if (download || isRedirect || !isAllowed(details.url)) return {};
    if (hasTier("full") && !isDocument) keepBody(bodies, details.requestId);
    if (isDocument) await hookEarly(watch, details).catch(ignore);
    return {};
  };
  // Firefox saves up word of requests for 250 ms while it is busy, unless a listener can block them.
  const hurry = () => ({});
  const { onBeforeRequest, onHeadersReceived } = browser.webRequest;
  const filter = { urls: ["http://*/*", "https://*/*"], tabId };
  onBeforeRequest.addListener(hurry, { ...filter, types: [...AWAITED_TYPES] }, ["blocking"]);
  onHeadersReceived.addListener(
    hearResponse,
    { ...filter, types: ["main_frame", "sub_frame", "xmlhttprequest"] },
    ["blocking", "responseHeaders"],
  );
  const stop = () => {
    onBeforeRequest.removeListener(hurry);
    onHeadersReceived.removeListener(hearResponse);
  };
  sessions.set(tabId, { bodies, stop });
}

/** @param {number} tabId */
export async function disengage(tabId) {
  sessions.get(tabId)?.stop();
  sessions.delete(tabId);
  releaseDialog(tabId);
}

/** @type {import("../platform.js").Platform["responseBody"]} */
export async function responseBody({ tabId }, { browserId }) {
  return sessions.get(tabId)?.bodies.get(browserId) ?? null;
}
