/** The lines of a code editor or a terminal, taken from its model. */

import { pageText } from "../../shared/page-text.js";
import { NESTED_CONTROLS } from "../aria/roles.js";
import { LONGEST_VALUE } from "../aria/states.js";
import { isTerminal } from "../dom/code-editors.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Line, Place } from "./lines.js" */
/** @import { Steps, Walk } from "./walk.js" */

const MOST_LINES_IN_SNAPSHOT = 100;

/**
 * @param {Walk} walk
 * @param {Item} item
 * @param {string} text
 * @param {Place} place
 * @returns {Steps}
 */
export function* describeCodeEditor(walk, item, text, place) {
  const { out, options } = walk;
  const field = item.element;
  if (options.keepsText && !place.oneLine) {
    out.put({ ...out.alone("editor", { text: pageText(text), node: field }, place), block: field });
  } else if (text.length <= LONGEST_VALUE || place.oneLine) {
    out.add(item, place);
  } else {
    out.put(out.alone("container", { ...item, holdsLines: true }, place));
    if (!options.interactive)
      for (const line of linesIn(item, pageText(text), place.depth + 1, options.exhaustive)) out.put(line);
  }
  if (field.querySelector(NESTED_CONTROLS)) yield walk.children(field, { ...place, muted: true });
}

/**
 * A snapshot has the start of a long file, and the end of a terminal's output.
 * @param {Item} item
 * @param {string} text
 * @param {number} depth
 * @param {boolean} [all]
 * @returns {Line[]}
 */
function linesIn(item, text, depth, all) {
  const field = item.element;
  const base = { depth, marker: "", block: field };
  /** @type {Map<string, number>} */
  const repeats = new Map();
  /** @type {Line[]} */
  const lines = text.split(/\r?\n/).map((line) => {
    // A line is known by its text, so that adding one does not make all later ones count as changed.
    repeats.set(line, (repeats.get(line) ?? 0) + 1);
    return {
      ...base,
      kind: "code",
      parts: [{ text: line, node: field, source: `line ${repeats.get(line)} ${line}` }],
    };
  });
  if (all || lines.length <= MOST_LINES_IN_SNAPSHOT) return lines;
  const showsEnd = isTerminal(field);
  const words = `only the ${showsEnd ? "last" : "first"} ${MOST_LINES_IN_SNAPSHOT} lines are shown; browser_read has all of`;
  const parts = [
    { text: words, node: null },
    { ...item, holdsLines: true },
  ];
  return [
    { ...base, kind: "note", partial: true, parts },
    ...(showsEnd ? lines.slice(-MOST_LINES_IN_SNAPSHOT) : lines.slice(0, MOST_LINES_IN_SNAPSHOT)),
  ];
}
