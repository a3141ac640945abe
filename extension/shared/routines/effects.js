/** Generalises what followed a step, and tells whether it has followed again. */

import { escapeRegex, withPlaceholders, withValues } from "./parameters.js";

/** @import { Values } from "./parameters.js" */

// Counts, ids, dates and addresses differ from item to item.
const VARYING_WORD = /\{\{.*?\}\}|[^\s{}]*[\d@][^\s{}]*/g;

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {string} url */
export function originAndPath(url) {
  return url.replace(/[?#].*/s, "").replace(/\/$/, "");
}

/**
 * A segment with a digit, or with a word of an example, is an id or a slug.
 * @param {string} url
 * @param {Values} examples
 */
export function urlPattern(url, examples) {
  const [scheme, , host, ...segments] = originAndPath(url).split("/");
  const given = Object.values(examples);
  const words = new Set(given.flatMap(wordsOf));
  const varies = (/** @type {string} */ segment) =>
    /[\d%]/.test(segment) || wordsOf(segment).some((word) => words.has(word));
  const origin = withPlaceholders(`${scheme}//${host}`, examples, "url");
  return [origin, ...segments.map((segment) => (varies(segment) ? "*" : segment))].join("/");
}

/**
 * @param {string} url
 * @param {string} pattern
 * @param {Values} values
 */
export function matchesUrl(url, pattern, values) {
  const [parts, wanted] = [url, withValues(pattern, values, "url")].map((each) =>
    originAndPath(each).split("/"),
  );
  return parts.length === wanted.length && wanted.every((each, at) => each === "*" || each === parts[at]);
}

/**
 * @param {string} message
 * @param {Values} examples
 */
export function messagePattern(message, examples) {
  return withPlaceholders(message, examples).replace(VARYING_WORD, (word) =>
    word.startsWith("{{") ? word : "*",
  );
}

/**
 * @param {string} line
 * @param {string} pattern
 * @param {Values} values
 */
export function matchesMessage(line, pattern, values) {
  const tidy = (/** @type {string} */ text) => text.replace(/\s+/g, " ").toLowerCase();
  const pieces = pattern.split(/\*+/).map((piece) => escapeRegex(tidy(withValues(piece, values))));
  // One expression for the whole line could backtrack through every word's wildcards.
  const [wanted, words] = [pieces.join("\\S*"), tidy(line)].map((each) => each.trim().split(" "));
  return (
    line.length <= 300 &&
    words.length === wanted.length &&
    wanted.every((word, at) => new RegExp(`^${word}$`).test(words[at]))
  );
}
