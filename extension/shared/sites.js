/**
 * The two kinds of site list, and which addresses their entries cover.
 *
 * A list that grants (keys, --allow-site, approvals) holds `host`, or `*.host` with its subdomains. Either may end
 * in `:port`. The person's rules hold `host`, which covers its subdomains; `=host` for an exact rule; and, among the
 * blocked sites only, IPv4 networks such as `192.168.1.0/24`.
 */

const EXACT = "=";

/** @param {string} host */
export function isIpAddress(host) {
  return /^[\d.]+$|^\[/.test(host);
}

/** @param {string} site */
export function isNetwork(site) {
  return site.includes("/");
}

/**
 * @param {string} host
 * @returns {number} NaN unless it is an IPv4 address, plain or mapped into IPv6.
 */
export function ipv4Number(host) {
  const mapped = /^\[::ffff:([\da-f]+):([\da-f]+)\]$/.exec(host);
  if (mapped) return parseInt(mapped[1], 16) * 65536 + parseInt(mapped[2], 16);
  if (!/^\d+(?:\.\d+){3}$/.test(host)) return NaN;
  return host.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
}

/** @param {number} number */
export function ipv4Text(number) {
  return [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join(".");
}

/** @param {string} network */
export function networkRange(network) {
  const [address, bits] = network.split("/");
  return { first: ipv4Number(address), size: 2 ** (32 - Number(bits)) };
}

/**
 * Whether a host is a site, one of its subdomains, or inside a network.
 * @param {string} host
 * @param {string} site
 */
export function isUnder(host, site) {
  if (!isNetwork(site)) return host === site || host.endsWith(`.${site}`);
  const { first, size } = networkRange(site);
  const offset = ipv4Number(host) - first;
  return offset >= 0 && offset < size;
}

/** @param {string} site An entry of a list that grants. `port` is "" for every port. */
export function splitSite(site) {
  const [, wildcard, host, port = ""] = /^(\*\.)?(.*?)(?::(\d+))?$/s.exec(site) ?? [];
  return { host, port, hasSubdomains: Boolean(wildcard) };
}

/**
 * @param {string[]} sites A list that grants.
 * @param {string} address
 */
export function grantsUrl(sites, address) {
  const url = parseUrl(address);
  if (!url) return false;
  const ownHost = url.hostname.replace(/\.$/, "");
  const ownPort = url.port || (url.protocol === "https:" ? "443" : "80");
  return sites
    .map(splitSite)
    .some(
      ({ host, port, hasSubdomains }) =>
        (hasSubdomains ? isUnder(ownHost, host) : ownHost === host) && (!port || port === ownPort),
    );
}

/**
 * What an approval of a site grants. Many sites redirect to their `www.` host, which would ask a second time.
 * @param {string} site
 */
export function withWww(site) {
  const { host, hasSubdomains } = splitSite(site);
  return hasSubdomains || isIpAddress(host) || host.startsWith("www.") ? [site] : [site, `www.${site}`];
}

/**
 * The name of a rule that covers what an approval of the site does, and no subdomain.
 * @param {string} site
 */
export function exactRule(site) {
  return EXACT + site;
}

/** @param {string} name A rule's. */
export function splitRule(name) {
  const isExact = name.startsWith(EXACT);
  const site = isExact ? name.slice(EXACT.length) : name;
  return { site, host: splitSite(site).host, isExact };
}

/**
 * What a rule covers, as a list that grants.
 * @param {string} name
 */
export function sitesOfRule(name) {
  const { site, isExact } = splitRule(name);
  return isExact ? withWww(site) : [`*.${site}`];
}

/**
 * The name of the rule that fits an address most closely. For one host, an exact rule comes first.
 * @param {Record<string, unknown>} siteRules
 * @param {string} url
 * @returns {string | undefined}
 */
export function closestRule(siteRules, url) {
  const host = parseUrl(url)?.hostname.replace(/\.$/, "") ?? "";
  return Object.keys(siteRules)
    .filter((name) => isUnder(host, splitRule(name).host) && grantsUrl(sitesOfRule(name), url))
    .sort(
      (one, other) => splitRule(other).host.length - splitRule(one).host.length || other.length - one.length,
    )
    .at(0);
}

/** @param {string} address */
function parseUrl(address) {
  try {
    return new URL(address);
  } catch {
    return null;
  }
}
