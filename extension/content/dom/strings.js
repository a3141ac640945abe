/** Makes page strings safe to set beside our own syntax, and measures them. */

import { pageText, shortPageText, withoutInvisible, withoutRefs } from "../../shared/page-text.js";

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * One line of text: runs of white space and control characters become one space.
 * @param {string} text
 */
export function collapseSpace(text) {
  // Single spaces are not matched, so most texts need no copy.
  return withoutInvisible(text).replace(/\s{2,}|[^\S ]/g, " ");
}

export const clip = shortPageText;
export const escapeRefs = withoutRefs;

/** @param {string} text A page's. */
export function quote(text) {
  return JSON.stringify(
    escapeRefs(pageText(text))
      .toWellFormed()
      .replace(/[\u0085\u2028\u2029]/g, "\n"),
  );
}

/** @param {string} text */
export function byteLength(text) {
  return /[\u0080-\uffff]/.test(text) ? utf8Encoder.encode(text).length : text.length;
}

/**
 * The longest start of well-formed `text` that fits, ending on a whole character.
 * @param {string} text
 * @param {number} bytes
 */
export function startWithin(text, bytes) {
  const buffer = new Uint8Array(bytes);
  const { written } = utf8Encoder.encodeInto(text.slice(0, bytes + 1), buffer);
  return utf8Decoder.decode(buffer.subarray(0, written));
}

/**
 * The first few of `items`, and how many are left.
 * @param {string[]} items
 * @param {number} most
 */
export function listSome(items, most) {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
