/** Who may do what with which tab. Nothing here has state or does IO. */

import { Failure } from "../../shared/failure.js";
import { agentId } from "./grant.js";
import { isBlocked, isForKey, isWeb, refusalOf, siteOf, UNKNOWN, urlRefused } from "./sites.js";

/** @import { Grant } from "./grant.js" */
/** @import { Holding } from "./ownership.js" */

/**
 * @typedef {"list" | "handle" | "show" | "page"} Use `list`: know of the tab. `handle`: close, select or
 *   navigate it. `show`: ask the person about it. `page`: read or work in what it shows.
 * @typedef {Pick<Holding, "kind" | "grant" | "site" | "isAway" | "lastAllowed"> | undefined} Held Undefined for a tab of the
 *   person's own.
 */

export const HOW_TO_GET_A_TAB =
  "Open a tab with browser_navigate or browser_tab_open, or ask the person to share one from the bbridge popup.";

/** @param {string} message */
export function notOwned(message) {
  return new Failure("tab_not_owned", message, HOW_TO_GET_A_TAB);
}

export function takenBack() {
  return Object.assign(notOwned("The person took the tab back during the call."), { decision: "takeBack" });
}

/**
 * @param {Grant} grant
 * @param {Held} held
 * @param {string} address
 */
function owns(grant, held, address) {
  if (held?.grant.pairing !== grant.pairing) return false;
  if (held.kind === "opened") return agentId(held.grant) === agentId(grant);
  const isOnItsSite = !held.isAway && (!isWeb(address) || siteOf(address) === held.site);
  return held.kind === "shared" && isOnItsSite && isForKey(grant, held.lastAllowed);
}

/**
 * Why a grant does not cover this use of a tab, or null if it does.
 * @param {Grant} grant
 * @param {Held} held
 * @param {string} address What the tab shows, or for a blank page its maker.
 * @param {Use} use
 * @returns {Failure | null}
 */
export function decide(grant, held, address, use) {
  const isOwn = owns(grant, held, address);
  const isKeys = held?.kind === "opened" && held.grant.key !== undefined;
  const isAnothers = held !== undefined && (held.grant.pairing !== grant.pairing || isKeys);
  if (!isOwn && (!grant.foreignTabs || isAnothers)) return notOwned("That tab is not yours.");
  const refusal = use === "list" ? null : refusalOf(grant, address);
  if (!refusal) return null;
  // Not even to close or leave: these are the person's blocked sites, and their controls over agents.
  const isUntouchable =
    isBlocked(grant, address) || address === UNKNOWN || address.startsWith(chrome.runtime.getURL(""));
  if (isUntouchable && !isOwn) return urlRefused(`This tab may not be used. ${refusal}`, address);
  if (use === "handle") return null;
  if (isWeb(address) || address === UNKNOWN)
    return urlRefused(`This tab's page may not be read or used. ${refusal}`, address);
  if (use === "show") return null;
  return new Failure(
    "page_not_injectable",
    `This tab shows one of the browser's own pages. ${refusal}`,
    "Navigate it to a website.",
  );
}
