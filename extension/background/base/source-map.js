/** Looks positions up in a source map: https://tc39.es/ecma426/ */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Lines and columns count from 0, as in the map.
 * @typedef {{source: string, line: number, column: number}} Original
 */

/**
 * Decodes the mappings only as far as the position, and keeps none: a large map has millions.
 * @param {string} mappings
 * @param {number} line
 * @param {number} column
 * @returns {number[] | null} The last segment of that line at or before the column.
 */
function segmentAt(mappings, line, column) {
  const fields = [0, 0, 0, 0, 0];
  let found = null;
  let [row, field, value, shift] = [0, 0, 0, 0];
  for (let at = 0; at <= mappings.length && row <= line; at++) {
    const character = mappings[at] ?? ";";
    if (character === "," || character === ";") {
      if (row === line && field && fields[0] <= column) found = field >= 4 ? [...fields] : null;
      if (character === ";") [row, fields[0]] = [row + 1, 0];
      field = 0;
      continue;
    }
    const digit = DIGITS.indexOf(character);
    if (digit < 0) return null;
    value += (digit & 31) * 2 ** shift;
    shift += 5;
    if (digit & 32) continue;
    fields[field++] += value % 2 ? -(value - 1) / 2 : value / 2;
    [value, shift] = [0, 0];
  }
  return found;
}

/**
 * @param {any} map Parsed JSON. A malformed one gives null or throws.
 * @param {number} line
 * @param {number} column
 * @returns {Original | null} `source` is relative to the map's address.
 */
export function originalPosition(map, line, column) {
  if (Array.isArray(map.sections)) {
    const section = map.sections.findLast(
      (/** @type {any} */ { offset }) =>
        offset.line < line || (offset.line === line && offset.column <= column),
    );
    if (!section) return null;
    const { offset } = section;
    return originalPosition(
      section.map,
      line - offset.line,
      line === offset.line ? column - offset.column : column,
    );
  }
  const segment = segmentAt(map.mappings, line, column);
  const source = segment && map.sources[segment[1]];
  if (!segment || typeof source !== "string" || segment[2] < 0 || segment[3] < 0) return null;
  const root = map.sourceRoot ? `${String(map.sourceRoot).replace(/\/$/, "")}/` : "";
  return { source: root + source, line: segment[2], column: segment[3] };
}
