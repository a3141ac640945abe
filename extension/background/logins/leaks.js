/** Finds an entered login in what is otherwise never masked: a script's result, and a file. */

import { Failure } from "../../shared/failure.js";
import { MASK } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { isWeb } from "../access/sites.js";
import { fromBase64 } from "../base/bytes.js";
import { allLogins } from "./store.js";

/** In base64. Searching more would hold up every other call. */
const LARGEST_SEARCHED = 4 * 2 ** 20;

function isAnyEntered() {
  return knownSecrets.all().some(({ source }) => source === "stored");
}

/** @param {string} text */
export function loginSpansIn(text) {
  return knownSecrets.spansIn(text).filter(({ source }) => source === "stored");
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
function masked(value) {
  if (typeof value === "string")
    return loginSpansIn(value).reduceRight(
      (text, { start, end }) => text.slice(0, start) + MASK + text.slice(end),
      value,
    );
  if (Array.isArray(value)) return value.map(masked);
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map((entry) => entry.map(masked)));
}

/** @param {unknown} value A script's result. This stops an accident, not a script that encodes what it reads. */
export function withoutLogins(value) {
  return isAnyEntered() ? masked(value) : value;
}

/**
 * Refuses a text file from a login's site that repeats the login. A mask would make it another file.
 * @param {string} url
 * @param {string} data In base64.
 */
export function requireNoLoginIn(url, data) {
  const mayKnow = !isWeb(url) || allLogins().some(({ site }) => site === new URL(url).origin);
  if (!mayKnow || data.length > LARGEST_SEARCHED || !isAnyEntered()) return;
  const bytes = fromBase64(data);
  if (!bytes.includes(0) && loginSpansIn(new TextDecoder().decode(bytes)).length)
    throw new Failure(
      "permission_denied",
      "That file holds one of the person's logins.",
      "Leave it to the person.",
    );
}
