/** Finds a value in a text however it is written there: in other case or spacing, encoded, or in groups. */

/**
 * A spelling is undone in both the text and the value, which are then compared as they stand.
 * @typedef {{marks: RegExp, undo?: (mark: string) => string}} Spelling With no `undo`, marks are dropped.
 */

const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));
const utf8Decoder = new TextDecoder();

/** @param {string} mark */
function decode(mark) {
  const [, decimal, hex] = /^(?:&#(\d+)|(?:&#x|\\u)([\da-f]+))/i.exec(mark) ?? [];
  if (decimal || hex) return String.fromCodePoint(Number(decimal ?? `0x${hex}`)).replace("+", " ");
  if (mark.startsWith("&")) return ENTITIES.get(mark.slice(1, -1)) ?? mark;
  if (!mark.startsWith("%")) return mark === "+" ? " " : mark.slice(1);
  const bytes = Uint8Array.from(mark.split("%").slice(1), (byte) => parseInt(byte.slice(-2), 16));
  return utf8Decoder.decode(bytes).replace("+", " ");
}

/** @type {Spelling} With any spacing, over several lines, or over the cells of a row. */
export const SPACED = { marks: /[\s|]+/g };
/** @type {Spelling} In an address, once or twice over, in HTML or in JSON. */
export const ENCODED = {
  marks:
    /%(?:25)?(?:[c-f][\da-f](?:%(?:25)?[89ab][\da-f]){1,3}|[\da-f]{2})|&(?:[a-z]{2,4}|#\d{2,6}|#x[\da-f]{2,5});|\\(?:["'/\\]|u[\da-f]{4})|\+/gi,
  undo: decode,
};
/** @type {Spelling} As a card's number or a code is. */
export const GROUPED = { marks: /(?<=\d)(?:[\s.+|·–-]|%20){1,40}(?=\d)/g };

/**
 * @param {string} text
 * @param {Spelling} spelling
 */
export function plainly(text, { marks, undo }) {
  // This one letter would grow, and move all that follows it.
  return (undo ? text.replace(marks, undo) : text.replace(marks, "")).replaceAll("İ", "i").toLowerCase();
}

/**
 * For each position in the plain form, the position in the text.
 * @param {string} text
 * @param {Spelling} spelling
 */
export function positionsIn(text, { marks, undo }) {
  const positions = new Uint32Array(text.length + 1);
  let [plain, at] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(marks)) {
    while (at < index) positions[plain++] = at++;
    positions.fill(at, plain, (plain += undo?.(mark).length ?? 0));
    at += mark.length;
  }
  while (at <= text.length) positions[plain++] = at++;
  return positions;
}
