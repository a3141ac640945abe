/** Lists of sites as conditions of declarativeNetRequest, whose domains have no ports and take in subdomains. */

import { ipv4Text, isNetwork, isUnder, networkRange, splitSite } from "../../../shared/sites.js";

/** @typedef {chrome.declarativeNetRequest.RuleCondition} Condition */

const MOST_LABELS = 6;
// Chromium refuses all rules once there are too many. What is left out is still caught by the other guards.
const MOST_PORT_PATTERNS = 60;
const MOST_NETWORK_PREFIXES = 500;
const ANY_HOST = "(?:[^/:\\[]*|\\[[^/]*\\])";
const SCHEME_OF_PORT = new Map([
  ["80", "http"],
  ["443", "https"],
]);

/** @param {string} site An entry of a list that grants. */
export function sitePattern(site) {
  const { host, port, hasSubdomains } = splitSite(site);
  const name = `${hasSubdomains ? "(?:[^/:]*\\.)?" : ""}${host.replace(/[^\w-]/g, "\\$&")}\\.?`;
  const scheme = SCHEME_OF_PORT.get(port);
  return scheme ? `^${scheme}://${name}/` : `^https?://${name}${port ? `:${port}` : "(:\\d+)?"}/`;
}

/**
 * Matches the person's blocked sites and networks.
 * @param {string[]} blockedSites
 * @param {() => void} [onOmission] Called if some do not fit.
 * @returns {Condition[]}
 */
export function inside(blockedSites, onOmission = () => {}) {
  const requestDomains = blockedSites.filter((site) => !isNetwork(site));
  const prefixes = [];
  for (const { first, size } of blockedSites.filter(isNetwork).map(networkRange)) {
    const freeOctets = Math.min(3, Math.floor(Math.log2(size) / 8));
    for (let start = first; start < first + size; start += 256 ** freeOctets) {
      const octets = ipv4Text(start).split(".", 4 - freeOctets);
      if (freeOctets) prefixes.push(`||${octets.join(".")}.`);
      else requestDomains.push(octets.join("."));
    }
  }
  if (prefixes.length > MOST_NETWORK_PREFIXES) onOmission();
  return [
    ...(requestDomains.length ? [{ requestDomains }] : []),
    ...prefixes.slice(0, MOST_NETWORK_PREFIXES).map((urlFilter) => ({ urlFilter })),
  ];
}

/**
 * Patterns for every port but these. The browser's patterns cannot look ahead and must be short, so there is one
 * for each digit at which a port can depart from all of them.
 * @param {string[]} ports
 */
function otherPortPatterns(ports) {
  const endings = ports.map((port) => `${port}/`);
  const starts = new Set(endings.flatMap((ending) => [...ending].map((_, at) => ending.slice(0, at))));
  const written = [...starts].map((start) => {
    const next = endings.filter((ending) => ending.startsWith(start)).map((ending) => ending[start.length]);
    return `^https?://${ANY_HOST}:${start}[^${[...new Set(next)].join("")}]`;
  });
  const implied = [...SCHEME_OF_PORT].filter(([port]) => !ports.includes(port));
  return [...written, ...implied.map(([, scheme]) => `^${scheme}://${ANY_HOST}/`)];
}

/**
 * Matches what a list that grants leaves out, so that it can hold beside another list.
 * @param {string[]} sites
 * @param {boolean} withPatterns
 * @param {() => void} [onOmission] Called if some ports do not fit.
 * @returns {Condition[]}
 */
export function outside(sites, withPatterns, onOmission = () => {}) {
  const entries = sites.map(splitSite);
  const hosts = [...new Set(entries.map(({ host }) => host))];
  /** @type {Condition[]} */
  const conditions = [{ urlFilter: "|http", excludedRequestDomains: hosts }];
  if (!withPatterns) return conditions;
  /** @type {(requestDomains: string[], regexFilter: string) => Condition} Listed subdomains have their own. */
  const condition = (requestDomains, regexFilter) => {
    const listed = hosts.filter((other) => requestDomains.some((host) => other.endsWith(`.${host}`)));
    return { requestDomains, regexFilter, ...(listed.length && { excludedRequestDomains: listed }) };
  };
  /** @param {string} own */
  const covering = (own) =>
    entries.filter(({ host, hasSubdomains }) => (hasSubdomains ? isUnder(own, host) : own === host));

  const exact = hosts.filter((host) => !covering(host).some(({ hasSubdomains }) => hasSubdomains));
  // The subdomains of an exact host are told by having more labels.
  for (let labels = 1; labels <= MOST_LABELS; labels++) {
    const group = exact.filter((host) => host.split(".").length === labels);
    if (group.length) conditions.push(condition(group, `^https?://(?:[^./]*\\.){${labels}}[^./:]`));
  }
  const byPort = hosts.flatMap((host) => {
    const ports = covering(host).map(({ port }) => port);
    return ports.includes("") ? [] : otherPortPatterns(ports).map((pattern) => condition([host], pattern));
  });
  if (byPort.length > MOST_PORT_PATTERNS) onOmission();
  return [...conditions, ...byPort.slice(0, MOST_PORT_PATTERNS)];
}
