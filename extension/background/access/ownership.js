/** Which tabs agents have. Kept in session storage, so it outlives the link and the background itself. */

import { loadSettings } from "../../shared/settings.js";
import { storeAccess } from "../base/decisions.js";
import { stateChanged } from "../base/state-changes.js";
import { sitesApprovedFor } from "./approved-sites.js";
import { decide } from "./decide.js";
import { renewed } from "./grant.js";
import { isAllowed, siteOf } from "./sites.js";

/** @import { Viewport } from "../base/platform.js" */
/** @import { Grant } from "./grant.js" */

/**
 * @typedef {object} Holding
 * @property {"opened" | "shared" | "borrowed"} kind Borrowed: a foreign tab that an agent has acted on.
 * @property {Grant} grant The rules for the tab. It names an agent only if one opened the tab.
 * @property {string | null} [actor] The agent that last acted in a tab that it did not open.
 * @property {number} since
 * @property {string} lastAllowed The last page that it was allowed to be on.
 * @property {string[]} trail For a shared tab, the pages since it was shared.
 * @property {string} site For a shared tab, the site that the share is for.
 * @property {boolean} [isAway] A shared tab is on another site, where the person is signing in.
 * @property {string} [typedUrl] The tab's latest page request, if no page made it.
 * @property {boolean} [isWatched] The person has had the tab in front, or used it, since an agent's last call there.
 * @property {string[]} [told] The conversations that have been told of the share.
 * @property {Viewport} [viewport] How an agent has had the tab laid out.
 * @property {number[]} [formerIds] Chromium gives a tab a new id when it discards it.
 */

/** @type {Map<number, Holding>} */
const held = new Map();
/** @type {ReadonlyMap<number, Readonly<Holding>>} */
export const holdings = held;
/** @type {Map<number, Grant>} Foreign tabs that an agent has only read. They stay free to go anywhere. */
const readers = new Map();
/** @type {Set<(tabId: number, holding: Holding) => void>} */
const releaseListeners = new Set();
/** @type {Set<(pairing: string) => void>} */
const pairingListeners = new Set();
/** @type {[tabId: number, formerId: number][] | null} New ids that were told before the holdings were loaded. */
let earlyRenumbering = [];
let lastMoment = 0;

/** The time, but never the same twice, so that shares and losses keep their order. */
export function nextMoment() {
  return (lastMoment = Math.max(Date.now(), lastMoment + 1));
}

function save() {
  stateChanged();
  // The person's lists can be long, and a copy for each tab would overflow the storage.
  const short = [...held].map(([tabId, each]) => [
    tabId,
    { ...each, grant: { ...each.grant, blockedSites: [], siteRules: {} } },
  ]);
  storeAccess("holdings", short);
}

export async function loadHoldings() {
  const [stored, { blockedSites, siteRules }] = await Promise.all([
    chrome.storage.session.get("holdings"),
    loadSettings(),
  ]);
  for (const [tabId, holding] of /** @type {[number, Holding][]} */ (stored.holdings ?? []))
    held.set(tabId, { ...holding, grant: { ...holding.grant, blockedSites, siteRules } });
  const open = new Set((await chrome.tabs.query({})).map((tab) => tab.id));
  const early = earlyRenumbering ?? [];
  earlyRenumbering = null;
  for (const [tabId, formerId] of early) renumber(tabId, formerId);
  for (const tabId of [...held.keys()]) if (!open.has(tabId)) release(tabId);
}

/**
 * @param {number} tabId
 * @param {Holding["kind"]} kind
 * @param {Grant} grant
 * @param {string} url
 */
export function hold(tabId, kind, grant, url) {
  const rules = { ...grant, agent: kind === "opened" ? grant.agent : null, session: undefined };
  const place = { lastAllowed: url, trail: [url], site: siteOf(url) };
  held.set(tabId, { kind, grant: rules, actor: grant.agent, since: nextMoment(), ...place });
  save();
}

/**
 * A tab that many agents can use follows the rules of the last one that acted in it.
 * @param {number} tabId
 * @param {Grant} grant
 * @returns {boolean} Whether that changed its rules.
 */
export function actUnder(tabId, grant) {
  const holding = held.get(tabId);
  const rules = { ...grant, agent: null, session: undefined };
  if (
    !holding ||
    holding.kind === "opened" ||
    JSON.stringify([holding.grant, holding.actor]) === JSON.stringify([rules, grant.agent])
  )
    return false;
  Object.assign(holding, { grant: rules, actor: grant.agent });
  save();
  return true;
}

/**
 * @param {number} tabId
 * @param {Partial<Omit<Holding, "kind" | "grant" | "actor" | "since" | "formerIds">>} changes
 */
export function updateHolding(tabId, changes) {
  Object.assign(held.get(tabId) ?? {}, changes);
  save();
}

/**
 * @param {number} tabId
 * @param {Grant} grant
 */
export function noteReader(tabId, grant) {
  readers.set(tabId, grant);
}

/** @param {number} tabId */
export function forgetReader(tabId) {
  readers.delete(tabId);
}

/**
 * A grant with the sites that the person has approved for its agent. To share a tab approves its site in that tab.
 * @param {Grant} grant
 * @param {number} [tabId]
 * @returns {Grant}
 */
export function grantIn(grant, tabId = -1) {
  if (grant.unlistedSites === "allow") return grant;
  const holding = held.get(tabId);
  const shared =
    holding?.kind === "shared" && holding.grant.pairing === grant.pairing ? [siteOf(holding.trail[0])] : [];
  return { ...grant, approvedSites: [...sitesApprovedFor(grant), ...shared] };
}

/**
 * The grant that a tab's events are judged by when no call is at hand.
 * @param {number} tabId
 */
export function grantOn(tabId) {
  const holding = held.get(tabId);
  const grant = holding ? { ...holding.grant, agent: holding.actor ?? null } : readers.get(tabId);
  return grant && grantIn(grant, tabId);
}

/**
 * Whether agents may see what a URL does in a tab. With no grant on the tab, they may not.
 * @param {number} tabId
 * @param {string} url
 */
export function isAllowedIn(tabId, url) {
  const grant = grantOn(tabId);
  return grant !== undefined && isAllowed(grant, url);
}

/** @param {Grant} grant Takes the place of the earlier ones of its pairing. */
export function regrant(grant) {
  /** @param {Grant} old */
  const present = (old) => (old.pairing === grant.pairing ? renewed(old, grant) : old);
  for (const holding of held.values()) holding.grant = present(holding.grant);
  for (const [tabId, old] of readers) readers.set(tabId, present(old));
  save();
}

/**
 * @param {number} tabId
 * @param {number} formerId
 */
export function renumber(tabId, formerId) {
  if (earlyRenumbering) return void earlyRenumbering.push([tabId, formerId]);
  const holding = held.get(formerId);
  if (!holding) return;
  held.delete(formerId);
  held.set(tabId, { ...holding, formerIds: [...(holding.formerIds ?? []).slice(-50), formerId] });
  save();
}

/** @param {number} tabId An id that an agent was given, perhaps before the tab was discarded. */
export function presentId(tabId) {
  for (const [id, { formerIds }] of held) if (formerIds?.includes(tabId)) return id;
  return tabId;
}

/** @param {number} tabId */
export function release(tabId) {
  const holding = held.get(tabId);
  if (!holding) return;
  held.delete(tabId);
  for (const listener of releaseListeners) listener(tabId, holding);
  save();
}

/** @param {string} pairing */
export function releaseAllOf(pairing) {
  for (const [tabId, { grant }] of [...held]) if (grant.pairing === pairing) release(tabId);
  for (const listener of pairingListeners) listener(pairing);
}

/** @param {(pairing: string) => void} listener Hears that a pairing has ended, or is now another gateway's. */
export function onReleaseOfPairing(listener) {
  pairingListeners.add(listener);
}

/**
 * A key that has ended leaves its tabs to the person, and its rules leave the shared ones.
 * @param {Grant} pairings The grant for all of a pairing's agents.
 * @param {(keyId: string) => boolean} stands
 * @returns {boolean} Whether any tab was touched.
 */
export function forgetEndedKeys(pairings, stands) {
  const ended = [...held].filter(
    ([, { grant }]) => grant.pairing === pairings.pairing && grant.key && !stands(grant.key.id),
  );
  for (const [tabId, holding] of ended) {
    if (holding.kind === "opened") release(tabId);
    else holding.grant = renewed({ ...holding.grant, key: undefined }, pairings);
  }
  if (ended.length) save();
  return ended.length > 0;
}

/** @param {(tabId: number, holding: Holding) => void} listener */
export function onRelease(listener) {
  releaseListeners.add(listener);
}

/**
 * @param {Grant} grant
 * @param {number} tabId
 */
export function mayUse(grant, tabId) {
  return decide(grant, held.get(tabId), "", "list") === null;
}
