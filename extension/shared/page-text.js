/**
 * The one way in for a page's strings: `pageText`, before anything matches, counts or cuts them. An agent's
 * own words never pass it, as their mask would confirm a guess.
 */

import { credentialsIn } from "./address-credentials.js";
import { knownSecrets } from "./secrets.js";

export const MASK = "••••";

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]+/gu;
const MAY_BE_UNSEEN = /[^\t\n\r -~]/;
const BLANK = /[^\P{Cc}\t\n\r]|[\u200a\u2800]/gu;
const JOINERS = /^[\p{Join_Control}\p{Variation_Selector}\u180e]{1,2}$/u;
const FLAG_TAGS = /^[\u{e0061}-\u{e007a}]{5}\u{e007f}$/u;
// Our own syntax is ASCII, and these three alphabets can pass for it.
const JOINED = "(?![\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{sc=Inherited}])[\\p{L}\\p{M}]";
const AFTER_JOINED = new RegExp(`(?:${JOINED}|\\p{Extended_Pictographic}|\\p{Emoji_Modifier})$`, "u");
const BEFORE_JOINED = new RegExp(`^(?:${JOINED}|\\u20e3)`, "u");

/**
 * Drops what a reader cannot see, except where it shapes a word or an emoji.
 * @param {string} text
 */
export function withoutInvisible(text) {
  if (!MAY_BE_UNSEEN.test(text)) return text;
  return text.replace(BLANK, " ").replace(INVISIBLE, (run, at) => {
    const before = text.slice(Math.max(0, at - 2), at);
    if (FLAG_TAGS.test(run)) return before === "🏴" ? run : "";
    const after = text.slice(at + run.length, at + run.length + 2);
    return JOINERS.test(run) && (AFTER_JOINED.test(before) || BEFORE_JOINED.test(after)) ? run : "";
  });
}

/**
 * What a text may not show, in order: known secrets, and credentials in addresses.
 * @param {string} text
 */
export function maskedSpans(text) {
  const [secrets, credentials] = [knownSecrets.spansIn(text), credentialsIn(text)];
  if (!credentials.length) return secrets;
  /** @type {{start: number, end: number}[]} */
  const merged = [];
  for (const { start, end } of [...secrets, ...credentials].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/**
 * Masks secrets in pieces that read as one text. A mask stands in the piece where its secret starts.
 * @param {string[]} pieces
 * @param {string} [mask]
 */
export function maskAcross(pieces, mask = MASK) {
  const whole = pieces.join("");
  const spans = maskedSpans(whole);
  if (!spans.length) return pieces;
  let [next, done, end] = [0, 0, 0];
  return pieces.map((piece) => {
    let text = "";
    for (end += piece.length; spans[next]?.start < end; done = spans[next++].end)
      text += whole.slice(done, spans[next].start) + mask;
    text += whole.slice(done, end);
    done = Math.max(done, end);
    return text;
  });
}

/**
 * A page's string as agents may have it: nothing invisible, no secret, and no credential in an address.
 * @param {string} raw
 * @param {string} [mask]
 */
export function pageText(raw, mask) {
  return maskAcross([withoutInvisible(raw)], mask)[0];
}

/**
 * A stretch of a page's string, such as a selection. A secret that it cuts is masked too.
 * @param {string} whole
 * @param {number} start
 * @param {number} end
 */
export function pageTextPart(whole, start, end) {
  const pieces = [whole.slice(0, start), whole.slice(start, end), whole.slice(end)].map(withoutInvisible);
  const from = pieces[0].length;
  const startsInside = maskedSpans(pieces.join("")).some((span) => span.start < from && from < span.end);
  return (startsInside && pieces[1] ? MASK : "") + maskAcross(pieces)[1];
}

/**
 * Keeps a page from writing something that reads as a ref.
 * @param {string} text
 */
export function withoutRefs(text) {
  const seen = withoutInvisible(text);
  return seen.includes("@") ? seen.replace(/@(?=s\d+:e\d)/gi, "＠") : seen;
}

/**
 * A page's string, cut to a length.
 * @param {string} raw
 * @param {number} length
 */
export function shortPageText(raw, length) {
  const text = pageText(raw);
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "") + "…";
}
