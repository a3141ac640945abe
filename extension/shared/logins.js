/** A login as the extension's pages see it, and how its fields are read from what people type or paste. */

import { InputError, parseUrl, readName, tidy } from "./typed.js";

/**
 * @typedef {object} LoginView All of a login but its password and its authenticator key.
 * @property {string} id
 * @property {string} name
 * @property {string} site One exact origin.
 * @property {string} user
 * @property {boolean} hasCode
 * @property {string[]} openTo Who may use it, as `pairingSubject` and `keySubject` name them.
 * @property {boolean} asks The person is asked at each sign-in.
 * @property {boolean} allowsScripts Agents that may run scripts can use it too.
 *
 * @typedef {object} LoginsView
 * @property {"empty" | "locked" | "unlocked"} state
 * @property {"damaged" | "newer"} [problem] Some of what is stored cannot be read, so nothing is written over it.
 * @property {LoginView[]} all
 *
 * @typedef {object} LoginDraft A login to add, or with `id` to change.
 * @property {string} [id]
 * @property {string} name
 * @property {string} site
 * @property {string} user
 * @property {string} [password] A change without one keeps the old.
 * @property {CodeKey | null} [codeKey] Likewise. Null removes it.
 * @property {string[]} openTo
 * @property {boolean} [asks]
 * @property {boolean} [allowsScripts]
 *
 * @typedef {{secret: string, hash: string, digits: number, period: number}} CodeKey `secret` is in base32, and
 *   `period` in seconds.
 *
 * @typedef {{command: "saveLogin", draft: LoginDraft, passphrase?: string}
 *   | {command: "removeLogin", id: string}
 *   | {command: "restoreLogin", earlier: any}
 *   | {command: "unlockLogins" | "changePassphrase", passphrase: string}
 *   | {command: "lockLogins" | "setAsideLogins"}
 *   | {command: "answerLogin", id: string, answer: "once" | "no"}} LoginCommand `earlier` is what a change or a
 *   removal answered.
 */

export const CODE_SUFFIX = /\s*:\s*code\s*$/i;

const SHORTEST_KEY = 16;
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

/**
 * All agents of a pairing. One that is pointed at another gateway inherits no login.
 * @param {{id: string, gateway: string, browserId: string}} pairing
 */
export function pairingSubject({ id, gateway, browserId }) {
  return `pairing ${id} ${gateway} ${browserId}`;
}

/** @param {{id: string}} key A later key of the same name inherits no login. */
export function keySubject({ id }) {
  return `key ${id}`;
}

/**
 * @param {string} one
 * @param {string} other
 */
export function isSameName(one, other) {
  const [a, b] = [one, other].map((name) => name.normalize().trim().replace(/\s+/g, " ").toLowerCase());
  return a === b;
}

/**
 * @param {string} typed
 * @param {{name: string}[]} others
 */
export function readLoginName(typed, others) {
  const name = readName(typed.normalize()).replace(/\s+/g, " ").trim();
  if (!name) throw new InputError("errorLoginName");
  if (CODE_SUFFIX.test(name)) throw new InputError("errorLoginNameCode");
  if (others.some((other) => isSameName(other.name, name))) throw new InputError("errorLoginTaken", name);
  return name;
}

/**
 * The origin of a host or an address. With no scheme it is `https:`, except on this computer.
 * @param {string} typed
 */
export function readLoginSite(typed) {
  const text = tidy(typed.replace(/^\s*\[[^\]]*\]\((\S+)\)/, "$1"))
    .replace(/^\(|[).,;。]+$/g, "")
    .replace(/^(https?)(?:[:;]?[/\\]+|:(?!\d))/i, "$1://");
  const [, scheme, rest] = /^(?:([a-z][a-z\d+.-]*):\/\/)?(.*)$/is.exec(text) ?? [];
  const [authority] = rest.split(/[/?#]/);
  if (authority.includes("*")) throw new InputError("errorLoginSiteExact");
  // Without a scheme, "ada@example.com" is an email address in the wrong field.
  const isAddress = scheme ? /^https?$/i.test(scheme) : /^[^@]*[.:][^@]*$|^localhost$/i.test(authority);
  const url = isAddress && !/\s/.test(authority) && parseUrl(`${scheme ?? "https"}://${rest}`);
  if (!url) throw new InputError("errorLoginSite");
  const isLocal = !scheme && LOOPBACK.test(url.hostname) && !authority.endsWith(":443");
  return isLocal ? new URL(`http://${rest}`).origin : url.origin;
}

/** @param {string} site Whether a password would cross the network unencrypted. */
export function isUnencrypted(site) {
  const { protocol, hostname } = new URL(site);
  return protocol === "http:" && !LOOPBACK.test(hostname);
}

/** @param {string} typed */
function readBase32(typed) {
  const secret = typed.replace(/[\s-]|=+\s*$/g, "").toUpperCase();
  if (/^\d{6,8}$/.test(secret)) throw new InputError("errorCodeKeyIsCode");
  if (!/^[A-Z2-7]+$/.test(secret) || secret.length < SHORTEST_KEY) throw new InputError("errorCodeKey");
  return secret;
}

/**
 * An authenticator key: base32 in any case and grouping, or an `otpauth://` address.
 * @param {string} typed
 * @returns {CodeKey | undefined} Undefined if nothing was typed.
 */
export function readCodeKey(typed) {
  const text = tidy(typed);
  if (!text) return undefined;
  if (!/^otpauth/i.test(text)) return { secret: readBase32(text), hash: "SHA-1", digits: 6, period: 30 };
  const query = /^otpauth:\/\/totp\b[^?]*\?(.*)$/is.exec(text)?.[1].replaceAll("&amp;", "&");
  const fields = new URLSearchParams(query?.toLowerCase());
  const size = /^sha-?(1|256|512)$/.exec(fields.get("algorithm") || "sha1")?.[1];
  const [digits, period] = [Number(fields.get("digits") || 6), Number(fields.get("period") || 30)];
  const isKnown = size && [6, 7, 8].includes(digits) && Number.isInteger(period) && period > 0;
  if (!query || !isKnown || fields.has("encoder")) throw new InputError("errorCodeKeyKind");
  return { secret: readBase32(fields.get("secret") ?? ""), hash: `SHA-${size}`, digits, period };
}
