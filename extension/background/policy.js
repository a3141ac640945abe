/** What agents may do: the gateway's policy, narrowed by the person's own limits. */

import { Failure } from "./errors.js";

/**
 * @typedef {import("../shared/view.js").Tier} Tier
 * @typedef {{permission: Tier, allowUrls: string[], allowSites: string[], allowForeignTabs: boolean}} Offer
 */

/** @type {Tier[]} */
const TIERS = ["read-only", "navigate-allowlist", "full"];

export const policy = {
  /** @type {Offer | null} Null while the link is down. */
  offer: null,
  /** @type {RegExp[]} */
  patterns: [],
  /** @type {{ceiling: Tier, ownTabsOnly: boolean, blockedSites: string[]}} */
  limits: { ceiling: "read-only", ownTabsOnly: true, blockedSites: [] },
};

/** @param {Partial<Offer> | null} offer */
export function setOffer(offer) {
  policy.offer = offer && {
    permission: TIERS.find((tier) => tier === offer.permission) ?? "read-only",
    allowUrls: offer.allowUrls ?? [],
    allowSites: offer.allowSites ?? [],
    allowForeignTabs: offer.allowForeignTabs === true,
  };
  policy.patterns = (policy.offer?.allowUrls ?? []).flatMap((source) => {
    try {
      return [new RegExp(source)];
    } catch {
      return [];
    }
  });
}

/** @returns {Tier | null} */
export function tierInForce() {
  const { offer, limits } = policy;
  return (
    offer && TIERS[Math.max(0, Math.min(TIERS.indexOf(offer.permission), TIERS.indexOf(limits.ceiling)))]
  );
}

/** @param {Tier} needed */
export function hasTier(needed) {
  return TIERS.indexOf(tierInForce() ?? "read-only") >= TIERS.indexOf(needed);
}

/**
 * @param {Tier} needed
 * @param {string} what
 */
export function requireTier(needed, what) {
  if (hasTier(needed)) return;
  const hint =
    TIERS.indexOf(policy.limits.ceiling) < TIERS.indexOf(needed)
      ? "The person has set a lower ceiling; only they can raise it, on the extension's options page."
      : `The gateway must be started with --permission ${needed}.`;
  throw new Failure(
    "permission_denied",
    `${what} needs the tier ${needed}; this browser allows ${tierInForce()}.`,
    hint,
  );
}

export function allowsForeignTabs() {
  return policy.offer?.allowForeignTabs === true && !policy.limits.ownTabsOnly;
}

export function hasAllowlist() {
  return policy.offer !== null && policy.offer.allowUrls.length + policy.offer.allowSites.length > 0;
}

export function restrictsUrls() {
  return hasAllowlist() || (policy.offer !== null && policy.limits.blockedSites.length > 0);
}

/** @param {string | undefined} url */
export function hostOf(url) {
  try {
    return new URL(url ?? "").hostname.replace(/\.$/, "");
  } catch {
    return "";
  }
}

/**
 * @param {string} host
 * @param {string} site
 */
function isUnder(host, site) {
  return host === site || host.endsWith(`.${site}`);
}

/**
 * Whether the person has closed a URL's site to agents.
 * @param {string | undefined} url
 */
export function isBlocked(url) {
  return policy.limits.blockedSites.some((site) => isUnder(hostOf(url), site));
}

/**
 * Why agents may not be at a URL, or null if they may.
 * @param {string} url As the browser has normalised it.
 */
export function refusalOf(url) {
  if (/^about:blank([?#]|$)/.test(url)) return null;
  if (!/^https?:\/\//.test(url)) return "Agents reach only http:, https: and about:blank.";
  const host = hostOf(url);
  if (isBlocked(url)) return "The person has closed that site to agents.";
  if (!hasAllowlist()) return null;
  // In http://a.test@b.test/ the host is b.test, and a fragment is never sent: neither may satisfy a pattern.
  const bare = url.replace(/^(https?:\/\/)[^/?#]*@/, "$1");
  const isListed =
    policy.patterns.some((pattern) => pattern.test(bare) && pattern.test(bare.split("#")[0])) ||
    policy.patterns.some((pattern) => pattern.source.endsWith("$") && pattern.test(bare.split("#")[0])) ||
    policy.offer?.allowSites.some((site) =>
      site.startsWith("*.") ? isUnder(host, site.slice(2)) : host === site,
    );
  return isListed ? null : "That URL is outside the allowlist.";
}

/** @param {string} url */
export function isAllowed(url) {
  return refusalOf(url) === null;
}

/** @param {string} reason */
export function urlRefused(reason) {
  return new Failure("url_not_allowed", reason, "browser_status shows what is allowed.");
}

/**
 * An agent's URL as the browser will read it.
 * @param {string} typed
 */
export function allowedUrl(typed) {
  const text = typed.trim();
  const isBareHost = /^(localhost|\[[\da-f:]+\]|[\w-]+(\.[\w-]+)+)(:\d+)?([/?#]|$)/i.test(text);
  const isLocal = /^(localhost|\[|[\d.]+([:/]|$))|^[^/]+:\d+/.test(text);
  let url;
  try {
    url = new URL(isBareHost ? `${isLocal ? "http" : "https"}://${text}` : text);
  } catch {
    throw new Failure(
      "bad_params",
      "That is not a URL.",
      "Give a whole one, such as https://example.com/page.",
    );
  }
  const refusal =
    refusalOf(url.href) ??
    (url.username || url.password ? "A URL may not hold a user name or password." : null);
  if (refusal) throw urlRefused(refusal);
  return url.href;
}
