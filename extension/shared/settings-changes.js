/** Works out changes to the settings that must not widen more than the person meant. */

import { TIERS } from "./protocol.js";
import { closestRule, exactRule, isUnder } from "./sites.js";
import { grantedSite, wholeSite } from "./typed-sites.js";

/** @import { PairingSettings, Settings, SiteRule } from "./settings.js" */

/**
 * The limits that the form for a new pairing starts with. A lower ceiling that is stored for that very pairing stays.
 * @param {PairingSettings} pairing
 * @returns {Pick<PairingSettings, "ceiling" | "ownTabsOnly" | "unlistedSites">}
 */
export function presetLimits({ ceiling }) {
  return { ceiling: ceiling === TIERS[0] ? ceiling : TIERS[1], ownTabsOnly: true, unlistedSites: "ask" };
}

/**
 * The name of the rule for a typed site. A rule that restricts takes in the host without `www.`, unless that would
 * open something up.
 * @param {Settings} settings
 * @param {import("./typed-sites.js").TypedSite} entry
 * @param {SiteRule} rule
 */
export function ruleNameFor({ pairings, blockedSites, siteRules }, entry, rule) {
  const whole = wholeSite(entry.host);
  if (rule === "never") return whole;
  const granted = grantedSite(entry);
  if (rule === "allow") return entry.hasSubdomains && !entry.port ? entry.host : exactRule(granted);
  const present = closestRule(siteRules, `https://${whole}/`);
  const wouldOpen =
    blockedSites.some((site) => isUnder(whole, site)) ||
    (present
      ? siteRules[present] === "read" && rule === "ask"
      : pairings.some(({ unlistedSites }) => unlistedSites === "ask"));
  return wouldOpen ? entry.host : whole;
}

/**
 * Takes one change back, and keeps those that were made since.
 * @param {Settings} now
 * @param {{before: Settings, after: Settings}} change
 * @returns {Settings}
 */
export function undone(now, { before, after }) {
  const [sitesNow, sitesBefore, sitesAfter] = [now, before, after].map(({ blockedSites }) =>
    Object.fromEntries(blockedSites.map((site) => [site, true])),
  );
  /** @type {(settings: Settings, id: string) => PairingSettings | undefined} */
  const find = ({ pairings }, id) => pairings.find((each) => each.id === id);
  const pairings = now.pairings.flatMap((pairing) => {
    const [old, changed] = [find(before, pairing.id), find(after, pairing.id)];
    if (!changed) return [pairing];
    return old ? [withOldFields(pairing, old, changed)] : [];
  });
  for (const [at, old] of before.pairings.entries())
    if (!find(after, old.id) && !find(now, old.id)) pairings.splice(at, 0, old);
  return {
    ...now,
    pairings: pairings.length ? pairings : before.pairings,
    blockedSites: Object.keys(withOldFields(sitesNow, sitesBefore, sitesAfter)),
    siteRules: withOldFields(now.siteRules, before.siteRules, after.siteRules),
  };
}

/**
 * @template {Record<string, unknown>} T
 * @param {T} now
 * @param {T} before
 * @param {T} after
 */
function withOldFields(now, before, after) {
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  const fields = { ...now, ...Object.fromEntries(changed.map((name) => [name, before[name]])) };
  return /** @type {T} */ (
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
  );
}
