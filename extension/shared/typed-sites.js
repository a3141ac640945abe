/** Reads lists of sites as people type or paste them. */

import { ipv4Number, ipv4Text, isIpAddress, isNetwork } from "./sites.js";
import { InputError, parseUrl, tidy } from "./typed.js";

const LIST_MARK = /^\s*(?:[-*•·]|\d+[.)])\s+/gm;
const MARKDOWN_LINK = /\[[^\]\n]*\]\(([^)\s]+)\)/g;
const PUNCTUATION_AROUND = /^(?:["'`<(“‘「]|\[(?![\da-f]*:))+|["'`>)”’」.。!?]+$/gi;
// Also with the slips that are made in it: "https:/", "https//", "http;//", "https:".
const SCHEME = /^(?:(?:https?|wss?|\*)(?:[:;]?[/\\]+|:))/i;
// Not a netmask, and no leading zeros, which the URL parser reads as octal.
const FULL_IP = /^(?:(?!255\.)(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})|\[[^\]]+\])(?:[:/?#]|$)/;
const IP_RANGE = /^\d+(?:\.\d+){3}-[\d.]+$/;

/**
 * @typedef {object} TypedSite One entry, with all that it says.
 * @property {string} host Or a network.
 * @property {string} port "" if none was typed.
 * @property {boolean} hasSubdomains It was typed as `*.host`.
 */

/**
 * The sites to block in a list of hosts, URLs or networks, each once. In doubt, an entry covers more.
 * @param {string} typed
 */
export function readSites(typed) {
  return sitesToBlock(readEntries(typed));
}

/**
 * A list that grants, which is never wider than what was typed.
 * @param {string} typed
 */
export function readGrantedSites(typed) {
  return [...new Set(readEntries(typed).map(grantedSite))];
}

/** @param {TypedSite} entry */
export function grantedSite({ host, port, hasSubdomains }) {
  if (isNetwork(host)) throw new InputError("errorSiteNetwork", host);
  return `${hasSubdomains ? "*." : ""}${host}${port && `:${port}`}`;
}

/** @param {string} typed */
export function readEntries(typed) {
  const { entries, refused } = sortEntries(typed);
  if (!refused.length) return entries;
  throw new InputError(/^[\p{L}\p{N} -]+$/u.test(refused[0]) ? "errorSiteWord" : "errorSite", refused[0]);
}

/**
 * The sites to block that a list names, and the entries that name none.
 * @param {string} typed
 */
export function sortSites(typed) {
  const { entries, refused } = sortEntries(typed);
  return { sites: sitesToBlock(entries), refused };
}

/** @param {TypedSite[]} entries */
function sitesToBlock(entries) {
  return [...new Set(entries.map(({ host }) => wholeSite(host)))];
}

/** @param {string} typed */
function sortEntries(typed) {
  const text = tidy(typed).replace(LIST_MARK, "").replace(MARKDOWN_LINK, " $1 ");
  /** @type {TypedSite[]} */
  const entries = [];
  const refused = [];
  for (const line of text.split(/[\r\n]+/)) {
    const words = line.split(/\s+/).filter(Boolean);
    const found = words.map(entriesIn);
    for (const entry of found.flat()) if (entry) entries.push(entry);
    const wrong = words.filter((_, at) => found[at].includes(null));
    if (wrong.length) refused.push(wrong.join(" "));
  }
  return { entries, refused };
}

/**
 * A host as `readSites` reads it back.
 * @param {string} host
 */
export function writeSite(host) {
  return readEntry(host)?.host === host ? host : `http://${host}`;
}

/**
 * Whoever names www.bank.example means bank.example, which serves the same accounts.
 * @param {string} host
 */
export function wholeSite(host) {
  return host.replace(/^(?:www\d*\.)+(?=[^.]+\.)/, "");
}

/** @param {string} word Entries with no space between them. One that names no host gives null. */
function entriesIn(word) {
  const entries = [];
  let isInPath = false;
  for (const entry of word.split(/[,、]|;(?!\/\/)/)) {
    const bare = entry.replace(/^([^[]*|\[(?![\da-f]*:).*)\]$/i, "$1").replace(PUNCTUATION_AROUND, "");
    if (!bare) continue;
    const site = readEntry(bare);
    // A URL's path may hold commas of its own.
    if (site || !isInPath) entries.push(site);
    if (site) isInPath = !isNetwork(site.host) && /[/?#]./.test(bare.replace(SCHEME, ""));
  }
  return entries;
}

/**
 * @param {string} entry
 * @returns {TypedSite | null}
 */
function readEntry(entry) {
  const written = entry.replace(SCHEME, "");
  const network = networkIn(written, written !== entry);
  if (network !== undefined)
    return network === null ? null : { host: network, port: "", hasSubdomains: false };
  const rest = written.replace(/^\*?\./, "");
  const url = /^[^/]*:\//.test(rest) ? null : parseUrl(`http://${rest}`);
  if (!url || url.port === "0") return null;
  const host = url.hostname.replace(/\.$/, "");
  if (IP_RANGE.test(host)) return null;
  // The URL parser drops port 80.
  const port = url.port || (/^[^/?#]*:0*80(?:[/?#]|$)/.test(rest) ? "80" : "");
  // It also reads "12.5" as an IP address. A lone word is more often a slip than a host, and would close nothing.
  const isMeant = isIpAddress(host)
    ? FULL_IP.test(rest.replace(/^[^/]*@/, ""))
    : host.includes(".") || host === "localhost" || rest !== entry || port !== "";
  return isMeant ? { host, port, hasSubdomains: rest !== written && !isIpAddress(host) } : null;
}

/**
 * Reads `192.168.1.0/24`, `192.168.1.0/255.255.255.0`, `192.168.1.*` and `10.x.x.x`.
 * @param {string} text
 * @param {boolean} isUrl After a scheme, `/24` is a path unless the address is the first of such a network.
 * @returns {string | null | undefined} Null for a network that is not understood, undefined for anything else.
 */
function networkIn(text, isUrl) {
  if (!isUrl && /^\[[^\]]*\]\/\d+$/.test(text)) return null;
  const starred = /^(\d+(?:\.\d+){0,2})(?:\.[*x]){1,3}(?:\/\*?)?$/i.exec(text)?.[1].split(".");
  const [, address, mask] = starred
    ? ["", [...starred, 0, 0, 0].slice(0, 4).join("."), String(8 * starred.length)]
    : (/^(\d+(?:\.\d+){3})\/([\d.]+)\/?$/.exec(text) ?? []);
  if (!address || !mask) return undefined;
  const bits = mask.includes(".") ? 32 - Math.log2(2 ** 32 - ipv4Number(mask)) : Number(mask);
  const number = ipv4Number(address);
  const first = number - (number % 2 ** (32 - bits));
  const isValid = ipv4Text(number) === address && Number.isInteger(bits) && bits >= 0 && bits <= 32;
  if (isUrl && !starred && (!isValid || first !== number)) return undefined;
  if (!isValid) return null;
  return bits === 32 ? address : `${ipv4Text(first)}/${bits}`;
}
