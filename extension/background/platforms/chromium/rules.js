/** Turns grants into declarativeNetRequest rules. Each rule names its tabs, so one grant's never touch another's. */

import { isUnder, sitesOfRule, splitRule, withWww } from "../../../shared/sites.js";
import { hasAllowlist } from "../../access/grant.js";
import { inside, outside, sitePattern } from "./site-conditions.js";

/** @import { Grant } from "../../access/grant.js" */
/** @import { Platform } from "../../base/platform.js" */

/**
 * @typedef {chrome.declarativeNetRequest.RuleCondition} Condition
 * @typedef {[type: "block" | "allow", priority: number, Condition]} Rule
 * @typedef {Pick<Grant, "allowUrls" | "allowSites">} Allowlist
 *
 * @typedef {object} Group Tabs whose grants list the same addresses.
 * @property {Grant} grant
 * @property {number[]} tabIds Those that rules must guard.
 * @property {number[]} [formTabIds] Those of them that an agent is working in.
 * @property {string[]} hosts Those of all its tabs' frames.
 * @property {boolean} [hasSandboxedOpener] A document with no host may open a tab.
 * @property {boolean} listFits The browser takes its allowlist.
 */

const TOO_LARGE =
  "A pattern is too large for the browser's rules, so a forbidden page may load before the tab is turned back.";
const TOO_MANY =
  "There are too many ports or networks for the browser's rules, so a forbidden page may load before the tab is turned back.";
// Chromium takes 1,000 patterns in all, and one gateway's must leave room for the others'.
const MOST_PATTERNS = 100;

/** @param {string} site Whether the browser's own notion of a domain covers just the same. */
function isDomain(site) {
  return site.startsWith("*.") && !site.includes(":");
}

/** @param {Allowlist} list */
function patternsIn({ allowUrls, allowSites }) {
  return [...allowUrls, ...allowSites.filter((site) => !isDomain(site)).map(sitePattern)];
}

/** @param {Allowlist} list */
function domainsIn({ allowSites }) {
  return allowSites.filter(isDomain).map((site) => site.slice(2));
}

/** @param {Grant} grant Null if no site needs it. */
export function sitesNeedingNoAsking({ unlistedSites, siteRules, approvedSites }) {
  if (unlistedSites === "allow") return null;
  return [...new Set([...Object.keys(siteRules).flatMap(sitesOfRule), ...approvedSites.flatMap(withWww)])];
}

/**
 * The browser refuses all rules for one that it cannot take, the person's blocked sites among them.
 * @type {Platform["patternShortfall"]}
 */
export async function patternShortfall(list) {
  const patterns = patternsIn(list);
  if (patterns.length > MOST_PATTERNS) return TOO_LARGE;
  if (![...patterns, ...domainsIn(list)].every((text) => /^[ -~]+$/.test(text))) return TOO_LARGE;
  const support = await Promise.all(
    patterns.map((regex) => chrome.declarativeNetRequest.isRegexSupported({ regex, isCaseSensitive: true })),
  );
  return support.every(({ isSupported }) => isSupported) ? null : TOO_LARGE;
}

/**
 * @param {Grant} grant
 * @param {boolean} withPatterns
 * @param {() => void} [onOmission]
 */
function forbiddenBy(grant, withPatterns, onOmission) {
  const settled = sitesNeedingNoAsking(grant);
  return [
    ...inside(grant.blockedSites, onOmission),
    ...(grant.key?.sites.length ? outside(grant.key.sites, withPatterns, onOmission) : []),
    ...(settled ? outside(settled, withPatterns, onOmission) : []),
  ];
}

/**
 * Says so if the rules for these groups leave out ports or networks.
 * @param {Group[]} groups
 */
export function omissionIn(groups) {
  let isWhole = true;
  for (const { grant } of groups) forbiddenBy(grant, true, () => (isWhole = false));
  return isWhole ? null : TOO_MANY;
}

/**
 * @param {Group} group
 * @param {Condition} scope
 * @param {Allowlist} list
 * @returns {Rule[]}
 */
function rulesIn({ grant, listFits }, scope, list) {
  /** @type {Rule[]} */
  const rules = forbiddenBy(grant, listFits).map((condition) => ["block", 3, { ...scope, ...condition }]);
  if (!hasAllowlist(grant) || !listFits) return rules;
  rules.push(
    ["block", 1, { ...scope, urlFilter: "|http" }],
    ["block", 3, { ...scope, regexFilter: "^https?://[^/]*@" }],
  );
  for (const regexFilter of patternsIn(list))
    rules.push(["allow", 2, { ...scope, regexFilter, isUrlFilterCaseSensitive: true }]);
  if (domainsIn(list).length) rules.push(["allow", 2, { ...scope, requestDomains: domainsIn(list) }]);
  return rules;
}

/**
 * Stops forms on their way from elsewhere to sites on which agents may not act freely.
 * @param {Grant} grant
 * @param {Condition} scope
 * @returns {Rule[]}
 */
function formRules({ siteRules }, scope) {
  /** @param {string} kind */
  const hostsWith = (kind) =>
    Object.keys(siteRules).flatMap((name) => (siteRules[name] === kind ? [splitRule(name).host] : []));
  return [hostsWith("read"), hostsWith("ask")].flatMap((hosts) => {
    const free = hostsWith("allow").filter((own) => hosts.some((host) => own.endsWith(`.${host}`)));
    /** @type {Condition} */
    const condition = { requestMethods: ["post"], requestDomains: hosts, excludedInitiatorDomains: hosts };
    if (free.length) condition.excludedRequestDomains = free;
    return hosts.length ? [/** @type {Rule} */ (["block", 3, { ...scope, ...condition }])] : [];
  });
}

/**
 * A new tab from a site that several groups are on may be any one's, so only what they all list is let through.
 * @param {Group} group
 * @param {Group[]} groups
 * @returns {Allowlist}
 */
function listForNewTabs({ grant, hosts, hasSandboxedOpener }, groups) {
  const rivals = groups.filter(
    (other) =>
      hasAllowlist(other.grant) &&
      (hasSandboxedOpener ||
        other.hosts.some((theirs) => hosts.some((own) => isUnder(own, theirs) || isUnder(theirs, own)))),
  );
  /** @param {keyof Allowlist} name */
  const common = (name) =>
    grant[name].filter((entry) => rivals.every((other) => other.grant[name].includes(entry)));
  return { allowUrls: common("allowUrls"), allowSites: common("allowSites") };
}

/**
 * @param {Group[]} groups
 * @param {number[]} openTabIds
 * @returns {Rule[]}
 */
export function rulesFor(groups, openTabIds) {
  return groups.flatMap((group) => {
    const { grant, tabIds, formTabIds = [], hosts } = group;
    // A new tab's first request leaves before its id can be added, so new tabs are caught by where they come from.
    const newTabs = {
      ...(!group.hasSandboxedOpener && { initiatorDomains: hosts }),
      excludedTabIds: [-1, ...openTabIds],
    };
    return [
      ...(tabIds.length ? rulesIn(group, { tabIds }, grant) : []),
      ...(hosts.length ? rulesIn(group, newTabs, listForNewTabs(group, groups)) : []),
      ...(formTabIds.length ? formRules(grant, { tabIds: formTabIds }) : []),
      ...(hosts.length ? formRules(grant, newTabs) : []),
    ];
  });
}
