/** Which addresses a grant covers. */

import { Failure } from "../../shared/failure.js";
import { closestRule, grantsUrl, isUnder, withWww } from "../../shared/sites.js";
import { hasAllowlist } from "./grant.js";
import { matchesUrlPattern } from "./url-patterns.js";

/** @import { Grant } from "./grant.js" */

export { isUnder };

/** Stands for the address of a document whose maker is not known. */
export const UNKNOWN = "unknown:";

/** @param {string | undefined} url */
export function hostOf(url) {
  try {
    return new URL(url ?? "").hostname.replace(/\.$/, "");
  } catch {
    return "";
  }
}

/** @param {string} url What a share or an approval is for. */
export function siteOf(url) {
  return hostOf(url).replace(/^www\.(?!www\.)(?=[^.]+\.)/, "");
}

/** @param {string} url */
export function isWeb(url) {
  return /^https?:\/\//.test(url);
}

/** @param {string} url */
export function isBlank(url) {
  return /^about:blank([?#]|$)/.test(url);
}

/**
 * Whether the grant's key, if it has one, covers a URL's site.
 * @param {Grant} grant
 * @param {string} url
 */
export function isForKey({ key }, url) {
  return !key?.sites.length || grantsUrl(key.sites, url);
}

/**
 * Whether the person has closed a URL's site to agents.
 * @param {Grant} grant
 * @param {string | undefined} url
 */
export function isBlocked(grant, url) {
  const host = hostOf(url);
  return grant.blockedSites.some((site) => isUnder(host, site));
}

/**
 * The person's rule for a site that is not blocked. The entry that names it most closely counts.
 * @param {Grant} grant
 * @param {string} url
 */
export function ruleFor({ siteRules, unlistedSites, approvedSites }, url) {
  if (!isWeb(url)) return "allow";
  const closest = closestRule(siteRules, url);
  if (closest !== undefined) return siteRules[closest];
  return unlistedSites === "allow" || grantsUrl(approvedSites.flatMap(withWww), url) ? "allow" : "unasked";
}

/**
 * Whether only the person's approval keeps agents from a URL.
 * @param {Grant} grant
 * @param {string} url
 */
export function isUnasked(grant, url) {
  return ruleFor(grant, url) === "unasked" && firmRefusalOf(grant, url) === null;
}

/**
 * Why agents may not be at a URL, or null if they may.
 * @param {Grant} grant
 * @param {string} url As the browser has normalised it.
 */
export function refusalOf(grant, url) {
  return (
    firmRefusalOf(grant, url) ??
    (ruleFor(grant, url) === "unasked" ? "The person has not approved that site." : null)
  );
}

/**
 * @param {Grant} grant
 * @param {string} url
 */
function firmRefusalOf(grant, url) {
  if (isBlank(url)) return null;
  if (url === UNKNOWN) return "The browser does not say which site made it.";
  if (!isWeb(url)) return "Agents reach only http:, https: and about:blank.";
  if (isBlocked(grant, url)) return "The person has closed that site to agents.";
  if (!isForKey(grant, url)) return "That site is not among the key's.";
  if (!hasAllowlist(grant)) return null;
  const isListed = grantsUrl(grant.allowSites, url) || matchesUrlPattern(grant.allowUrls, url);
  return isListed ? null : "That URL is outside the allowlist.";
}

/**
 * @param {Grant} grant
 * @param {string} url
 */
export function isAllowed(grant, url) {
  return refusalOf(grant, url) === null;
}

/**
 * @param {string} reason
 * @param {string} [url] Its site is named to the person, never to the agent.
 */
export function urlRefused(reason, url = "") {
  const failure = new Failure("url_not_allowed", reason, "browser_status shows what is allowed.");
  return Object.assign(failure, { address: url, site: isWeb(url) ? hostOf(url) : "" });
}

/**
 * An agent's URL as the browser will read it.
 * @param {Grant} grant
 * @param {string} typed
 */
export function allowedUrl(grant, typed) {
  const text = typed.trim();
  if (/(=|%3D|\/\/)(•|%E2%80%A2){2}/i.test(text)) {
    const hint = "Click the link by its ref, or use history: reload. The browser knows the whole address.";
    throw new Failure("bad_params", "A credential in that URL is masked, so it leads nowhere.", hint);
  }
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
  if (url.username || url.password) throw urlRefused("A URL may not hold a user name or password.");
  const refusal = refusalOf(grant, url.href);
  if (refusal) throw urlRefused(refusal, url.href);
  return url.href;
}
