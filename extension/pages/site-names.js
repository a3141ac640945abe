/** Sites and what they cover, in words. */

import { readableHost } from "../shared/punycode.js";
import {
  ipv4Text,
  isIpAddress,
  isNetwork,
  networkRange,
  splitRule,
  splitSite,
  withWww,
} from "../shared/sites.js";
import { InputError } from "../shared/typed.js";
import { byId, setText } from "./dom.js";
import { say } from "./words.js";

/** @param {string} site Both forms of a name in another script are given, since it can imitate a known one. */
export function siteLabel(site) {
  const readable = readableHost(site);
  return readable === site ? site : `${readable} (${site})`;
}

/** @param {string} origin */
export function originLabel(origin) {
  const { protocol, hostname, port } = new URL(origin);
  const readable = `${protocol}//${readableHost(hostname)}${port && `:${port}`}`;
  return readable === origin ? origin : `${readable} (${origin})`;
}

/** @param {string} site An entry of a list that grants. */
export function describeSite(site) {
  const { host, hasSubdomains } = splitSite(site);
  if (isIpAddress(host)) return site;
  return hasSubdomains
    ? say("coversSubdomains", siteLabel(site.slice(2)))
    : say("coversHost", siteLabel(site));
}

/** @param {string} site One that the person has approved. */
export function describeApproval(site) {
  return withWww(site).length > 1 ? say("coversWww", siteLabel(site)) : describeSite(site);
}

/** @param {string} name */
export function describeRule(name) {
  const { site, isExact } = splitRule(name);
  if (!isNetwork(site))
    return isExact ? describeApproval(site) : describeSite(isIpAddress(site) ? site : `*.${site}`);
  const { first, size } = networkRange(site);
  return say("coversNetwork", ipv4Text(first), ipv4Text(first + size - 1));
}

/**
 * Shows what a grant will cover while it is being typed.
 * @param {string} id
 * @param {() => string[]} describe Throws an InputError for what is not understood yet.
 */
export function showCoverage(id, describe) {
  try {
    const sites = describe();
    const text = sites.length ? say("covers", sites.join(say("listSeparator"))) : "";
    if (text === byId(id).textContent) return;
    setText(id, text);
    // The notice at the foot of the page may lie over it.
    if (byId(id).closest("form")?.contains(document.activeElement))
      byId(id).scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    setText(id, "");
  }
}
