/** What an agent may do: a gateway's offer, narrowed by the person's own limits. */

import { Failure } from "../../shared/failure.js";
import { TIERS } from "../../shared/protocol.js";

/** @import { Tier } from "../../shared/protocol.js" */

/**
 * @typedef {{permission: Tier, allowUrls: string[], allowSites: string[], allowForeignTabs: boolean}} Offer
 * @typedef {{id: string, name: string, tier: Tier, sites: string[]}} KeyLimits No sites means any.
 * @typedef {{ceiling: Tier, ownTabsOnly: boolean, blockedSites: string[]}
 *   & Partial<Pick<Grant, "siteRules" | "unlistedSites">>} Limits
 */

/**
 * Plain data that is never changed, so it can be stored with a tab.
 * @typedef {object} Grant
 * @property {string} pairing The id of the pairing that it came through.
 * @property {string | null} agent Null for all of that pairing's agents.
 * @property {string} [session] The MCP session that the call came in, where the revision has sessions.
 * @property {boolean} isConnected
 * @property {Tier} tier The lower of the offer's and the ceiling.
 * @property {Tier} ceiling
 * @property {boolean} foreignTabs The person's own tabs may be used.
 * @property {string[]} allowUrls Regular expressions.
 * @property {string[]} allowSites
 * @property {string[]} blockedSites
 * @property {KeyLimits} [key] The key that it came through. Its sites hold as well as the lists above.
 * @property {Record<string, "allow" | "read" | "ask">} siteRules The person's, each for a site with its subdomains.
 * @property {"allow" | "ask"} unlistedSites
 * @property {string[]} approvedSites Unlisted sites that need no asking. `grantIn` fills them in.
 */

/**
 * @param {Partial<Offer>} policy As a gateway sent it.
 * @returns {Offer}
 */
export function readOffer(policy) {
  return {
    permission: TIERS.find((tier) => tier === policy.permission) ?? "read-only",
    allowUrls: [policy.allowUrls ?? []].flat().map(String),
    allowSites: [policy.allowSites ?? []].flat().map(String),
    allowForeignTabs: policy.allowForeignTabs === true,
  };
}

/**
 * @param {string} pairing
 * @param {Offer | null} offer Null while the link is down.
 * @param {Limits} limits
 * @returns {Grant}
 */
export function makeGrant(pairing, offer, limits) {
  const { ceiling, ownTabsOnly, blockedSites, siteRules = {}, unlistedSites = "allow" } = limits;
  const { permission, allowUrls, allowSites, allowForeignTabs } = offer ?? readOffer({});
  return {
    pairing,
    agent: null,
    isConnected: offer !== null,
    tier: lowerOf(permission, ceiling),
    ceiling,
    foreignTabs: allowForeignTabs && !ownTabsOnly,
    allowUrls,
    allowSites,
    blockedSites,
    siteRules,
    unlistedSites,
    approvedSites: [],
  };
}

/** @param {Tier[]} tiers */
function lowerOf(...tiers) {
  return TIERS[Math.max(0, Math.min(...tiers.map((tier) => TIERS.indexOf(tier))))];
}

/**
 * A key only ever narrows a grant, and never opens the person's own tabs.
 * @param {Grant} grant
 * @param {KeyLimits | undefined} key
 * @returns {Grant}
 */
export function withKey(grant, key) {
  return key ? { ...grant, key, tier: lowerOf(grant.tier, key.tier), foreignTabs: false } : grant;
}

/**
 * Tells a pairing's agents apart. A key is not the agent that takes its name.
 * @param {Pick<Grant, "agent" | "key">} grant
 */
export function agentId({ agent, key }) {
  return key ? `\n${key.id}` : agent;
}

/** @param {Grant} grant One agent's sessions share its tabs, but each has its own current tab and downloads. */
export function conversationOf(grant) {
  return JSON.stringify([grant.pairing, agentId(grant), grant.session]);
}

/** @param {Grant} grant Whom the person's answers hold for. */
export function askerOf(grant) {
  return JSON.stringify([grant.pairing, agentId(grant)]);
}

/**
 * A tab's grant, after its pairing's has changed. While the link is down the last offer's lists stay.
 * @param {Grant} old
 * @param {Grant} fresh
 * @returns {Grant}
 */
export function renewed(old, fresh) {
  const { allowUrls, allowSites } = fresh.isConnected ? fresh : old;
  return withKey({ ...fresh, agent: old.agent, allowUrls, allowSites }, old.key);
}

/**
 * @param {Grant} grant
 * @param {Tier} needed
 */
export function hasTier({ tier }, needed) {
  return TIERS.indexOf(tier) >= TIERS.indexOf(needed);
}

/**
 * @param {Grant} grant
 * @param {Tier} needed
 * @param {string} what
 */
export function requireTier(grant, needed, what) {
  if (hasTier(grant, needed)) return;
  const hint =
    TIERS.indexOf(grant.ceiling) < TIERS.indexOf(needed)
      ? "The person has set a lower ceiling; only they can raise it, on the extension's options page."
      : `${grant.key ? "The key must be made" : "The gateway must be started"} with --permission ${needed}.`;
  throw new Failure(
    "permission_denied",
    `${what} needs the tier ${needed}; this browser allows ${grant.tier}.`,
    hint,
  );
}

/** @param {Grant} grant */
export function hasAllowlist({ allowUrls, allowSites }) {
  return allowUrls.length + allowSites.length > 0;
}

/** @param {Grant} grant */
export function restrictsUrls(grant) {
  const hasRules =
    grant.unlistedSites === "ask" || Object.values(grant.siteRules).some((rule) => rule !== "allow");
  return hasAllowlist(grant) || grant.blockedSites.length > 0 || hasRules || Boolean(grant.key?.sites.length);
}
