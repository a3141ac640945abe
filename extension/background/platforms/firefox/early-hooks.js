/**
 * Has the hooks run before a page's first script. Scripts are registered by URL, not by tab, so they stay
 * registered only until the documents that need them have begun.
 */

import {
  HOOKED_PAGE_COMMITS_WITHIN_MS,
  HOOKS_REGISTERED_WITHIN_MS,
  HOOKS_RUN_WITHIN_MS,
} from "../../../shared/timings.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";

/** @import { TabState } from "../../tab/state.js" */

export const PROBE_FILE = "/probe/firefox/main.js";
export const RELAY_FILES = ["/content/firefox/relay.js"];

/**
 * @type {Map<string, {ids: string[], done: Promise<unknown>, users: number}>} Frames at one address share a
 *   registration, or each would run the scripts of all.
 */
const registrations = new Map();
let lastScriptId = 0;

/**
 * @param {string} address
 * @param {boolean} allFrames
 */
function register(address, allFrames) {
  const where = { matches: [address], allFrames, runAt: "document_start", persistAcrossSessions: false };
  const ids = [`hooks-${++lastScriptId}`, `relay-${lastScriptId}`];
  const done = browser.scripting.registerContentScripts(
    /** @type {any} */ ([
      { ...where, id: ids[1], js: RELAY_FILES },
      { ...where, id: ids[0], js: [PROBE_FILE], world: "MAIN" },
    ]),
  );
  return { ids, done, users: 0 };
}

/**
 * @param {TabState} state
 * @param {{url: string, frameId: number}} request
 */
export async function hookEarly(state, { url, frameId }) {
  const { protocol, hostname, pathname, search } = new URL(url);
  const address = `${protocol}//${hostname}${pathname}${search}`;
  const key = `${frameId !== 0} ${address}`;
  const registration = registrations.get(key) ?? register(address, frameId !== 0);
  registrations.set(key, registration);
  registration.users++;
  const { signal } = state.documents.in(frameId);
  await within(registration.done.catch(ignore), HOOKS_REGISTERED_WITHIN_MS, null);
  // The scripts can start a little after the commit, but always before the page is parsed.
  const isParsed = () => frameId === 0 && state.navigation.isParsed;
  state
    .until(() => signal.aborted, HOOKED_PAGE_COMMITS_WITHIN_MS)
    .then(() => state.until(isParsed, HOOKS_RUN_WITHIN_MS))
    .then(() => {
      if (--registration.users) return;
      registrations.delete(key);
      return browser.scripting.unregisterContentScripts({ ids: registration.ids });
    })
    .catch(ignore);
}
