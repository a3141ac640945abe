/** How text is set, written with Markdown's signs. */

import { cssValue } from "./natives.js";

export const STRUCK = "~~";
const INSERTED = "++";
/** What a name may hold that its markup does not. */
export const MARK_SIGNS = /~~|\+\+|\^/g;
const EMPHASIS = new Map(
  Object.entries({ b: "**", strong: "**", i: "*", em: "*", code: "`", kbd: "`", samp: "`" }),
);

/** Style sheets are not asked, since they also make a code editor's keywords bold. */
export const EMPHASISED = `${[...EMPHASIS.keys()].join()}, u, [style*=font-weight], [style*=font-style]`;

/** @typedef {{text: string, marks?: readonly string[]}} Marked The outermost mark comes first. */

/**
 * The sign for text that is struck out or inserted, which changes what it says.
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
export function editMark(tag, style) {
  if (tag === "del" || cssValue(style, "text-decoration-line").includes("line-through")) return STRUCK;
  return tag === "ins" ? INSERTED : "";
}

/**
 * The sign for bold, italic, underlined or code.
 * @param {HTMLElement} element
 */
export function emphasisMark(element) {
  const byTag = element.localName === "u" ? INSERTED : EMPHASIS.get(element.localName);
  if (byTag || !element.hasAttribute("style")) return byTag ?? "";
  if (/^(bold|[6-9]00)/.test(element.style?.fontWeight)) return "**";
  return element.style?.fontStyle === "italic" ? "*" : "";
}

/**
 * Nothing is marked inside code, where the signs would be read as its text.
 * @param {readonly string[]} marks
 * @param {string} mark
 */
export function withMark(marks, mark) {
  return !mark || marks.includes(mark) || marks.includes("`") ? marks : [...marks, mark];
}

/**
 * Joins pieces of text, with signs that nest and that touch the words which they mark.
 * @param {Marked[]} pieces
 */
export function writeMarked(pieces) {
  let written = "";
  let space = "";
  /** @type {readonly string[]} */
  let open = [];
  for (const { text, marks = [] } of pieces) {
    if (!marks.length && !open.length) {
      written += text;
      continue;
    }
    const words = text.trim();
    if (!words) {
      space += text;
      continue;
    }
    let kept = 0;
    while (kept < open.length && open[kept] === marks[kept]) kept++;
    const start = text.length - text.trimStart().length;
    const closing = open.slice(kept).reverse().join("");
    written += closing + space + text.slice(0, start) + marks.slice(kept).join("") + words;
    space = text.slice(start + words.length);
    open = marks;
    if (!open.length) [written, space] = [written + space, ""];
  }
  return written + open.toReversed().join("") + space;
}
