/** The navigations that the guard has stopped, for each pairing's `navBlocked`. */

import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { pageString } from "../base/text.js";
import { track } from "../tab/registry.js";
import { recordArrival, recordStopped } from "./journal.js";
import { grantOn, holdings } from "./ownership.js";
import { isAllowed, isUnasked } from "./sites.js";

/** @import { Blocked } from "../tab/state.js" */

const MOST_KEPT = 20;
const FORM_STOPPED =
  "A form was not sent, because the person limits what agents may do on the site that it is for.";
const LOADED =
  "A page of a site that is not allowed loaded before it could be stopped, so that site may have had the request. The page was not read.";

/** @type {Record<string, Blocked[] | undefined>} */
let byPairing = {};

/** @type {WeakMap<Blocked, {url: string, method: string, isNewTab: boolean}>} A record's own URL is cut and masked. */
const requests = new WeakMap();

/** @param {Blocked} record */
export function requestBehind(record) {
  return requests.get(record);
}

export async function loadBlocked() {
  byPairing = /** @type {typeof byPairing} */ (
    (await chrome.storage.session.get("navBlocked")).navBlocked ?? {}
  );
}

/** @param {string} pairing */
export function blockedFor(pairing) {
  return byPairing[pairing] ?? [];
}

/**
 * @param {string} pairing
 * @param {Blocked[]} records
 */
function store(pairing, records) {
  byPairing[pairing] = records.slice(-MOST_KEPT);
  chrome.storage.session.set({ navBlocked: byPairing });
  stateChanged();
}

/** @param {string} pairing One gateway's addresses are not for the next to see. */
export function forgetBlocked(pairing) {
  store(pairing, []);
}

/**
 * @param {number} tabId
 * @param {string} url
 * @param {{method?: string, isForNewTab?: boolean, hasLoaded?: boolean}} [request] `isForNewTab`: the page asked for
 *   a tab that was never opened. `hasLoaded`: it was not stopped in time, and its page has arrived.
 */
export function recordBlocked(tabId, url, { method = "GET", isForNewTab = false, hasLoaded = false } = {}) {
  const pairing = grantOn(tabId)?.pairing;
  // Where the person goes while they sign in is not for agents to know.
  if (pairing === undefined || holdings.get(tabId)?.isAway) return;
  const state = track(tabId);
  const own = holdings.get(tabId)?.lastAllowed ?? "";
  // A pop-up that was stopped before its first page is its opener's doing.
  const opener = own === "about:blank" ? state.opener : null;
  const record = {
    tabId,
    url: pageString(url, 500),
    from: pageString(opener ? (holdings.get(opener.tabId)?.lastAllowed ?? "") : own, 500),
    code: "url_not_allowed",
    at: new Date().toISOString(),
    ...(hasLoaded && { loaded: true }),
  };
  const last = blockedFor(pairing).at(-1);
  // One navigation can be reported by more than one event.
  if (!isForNewTab && state.navigation.block() && last?.tabId === tabId && last.url === record.url) return;
  store(pairing, [...blockedFor(pairing), { ...record, key: grantOn(tabId)?.key?.id }]);
  const grant = grantOn(tabId);
  const { action } = opener ?? state;
  if (hasLoaded) recordArrival(grant, url);
  // An action that leads to a new site asks about it, and the journal has the answer.
  else if (!grant || !isUnasked(grant, url) || !action?.isRunning) recordStopped(grant, url);
  if (hasLoaded) action?.notes.add(LOADED);
  else if (grant && isAllowed(grant, url)) action?.notes.add(FORM_STOPPED);
  // Nothing is left to do for a form that its site has had.
  if (!hasLoaded || method === "GET")
    requests.set(record, { url, method, isNewTab: isForNewTab || opener !== null });
  state.blocked.add(record);
  if (!opener) return;
  opener.blocked.add(record);
  chrome.tabs.remove(tabId).catch(ignore);
}
