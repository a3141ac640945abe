/** The main content as Markdown, from the same walk as a snapshot. */

import { pageText } from "../../shared/page-text.js";
import { CHECKABLE_ROLES, checkMark } from "../aria/check-marks.js";
import { nameOf } from "../aria/names.js";
import { NAMED_BY_CONTENT, PAGE_FURNITURE } from "../aria/roles.js";
import { checkedState, shownValue } from "../aria/states.js";
import { codeEditorAround, editorModel, fieldDrawnBy } from "../dom/code-editors.js";
import { OUT_OF_VIEW } from "../dom/clipping.js";
import { isElement, pageRoot } from "../dom/elements.js";
import { writeMarked } from "../dom/marks.js";
import { collapseSpace, escapeRefs } from "../dom/strings.js";
import { catchUpOnFrames } from "../dom/timing.js";
import { isItem, withViewMarks } from "./lines.js";
import { elementOf } from "./refs.js";
import { pictureIn } from "./shapes.js";
import { mainLandmark, shownMatches } from "./snapshot.js";
import { frameMark, openReading, shownLines } from "./streams.js";
import { tableAround } from "./tables/markup.js";
import { linesOf } from "./walk.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Line, Words } from "./lines.js" */
/** @import { Entry } from "./streams.js" */

const DEEPEST_LIST = 12;
const AS_PROSE = { keepsText: true, emphasised: true };

/** @param {string | null} href */
function markdownUrl(href) {
  if (!href) return "";
  let url;
  try {
    url = new URL(href, document.baseURI);
  } catch {
    return "";
  }
  if (!/^(https?|mailto|tel):$/.test(url.protocol)) return "";
  if (url.hash && url.href.split("#")[0] === location.href.split("#")[0]) return "";
  return escapeRefs(pageText(url.href).replaceAll("(", "%28").replaceAll(")", "%29"));
}

/** @param {Item} item */
function markdownItem({ element, role, name, holdsLines }) {
  if (holdsLines) return "";
  const words = escapeRefs(name);
  const url = role === "link" ? markdownUrl(element.getAttribute("href")) : "";
  if (url && words) return `[${words.replace(/[[\]]/g, "\\$&")}](${url})`;
  if (url && element.querySelector("img")) return `[${pictureIn(element)}](${url})`;
  if (CHECKABLE_ROLES.has(role) || (role === "button" && checkedState(element)))
    return `${checkMark(element)} ${words}`;
  const value = NAMED_BY_CONTENT.has(role) ? "" : escapeRefs(collapseSpace(shownValue(element, role) ?? ""));
  return [words, value].filter(Boolean).join(": ");
}

/** @param {Line} line */
function markdownInline(line) {
  const pieces = withViewMarks(line.parts).map((part) => {
    let text = isItem(part) ? markdownItem(part) : part.text;
    if (!isItem(part) && isElement(part.node) && !part.source)
      text = `![${nameOf(part.node, "img")}](${markdownUrl(part.node.getAttribute("src"))})`;
    if (isItem(part) && part.isOutOfView && text) text += ` [${OUT_OF_VIEW}]`;
    if (line.kind === "row" && (isItem(part) || part.node)) text = text.replaceAll("|", "\\|");
    return { text, marks: part.marks };
  });
  const text = writeMarked(pieces);
  return escapeRefs(line.kind === "code" ? text.trimEnd() : collapseSpace(text).trim());
}

/**
 * Longer than any run of backticks in the code.
 * @param {string} code
 */
function fenceFor(code) {
  const runs = code.match(/`{3,}/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
}

/**
 * @param {Iterable<Line>} lines
 * @returns {Generator<Entry>}
 */
function* markdownOf(lines) {
  /** @type {Element | string | null} Lines of one list, table or code block stand together. */
  let group = null;
  let fence = "";
  let started = false;
  for (const line of lines) {
    if (line.kind === "container" || (line.kind === "note" && !line.partial)) continue;
    const isBlock = line.kind === "frame" || line.kind === "editor";
    const text = isBlock ? "" : markdownInline(line);
    if (!text && !isBlock) continue;
    const listed = Math.min(line.place?.lists ?? 0, DEEPEST_LIST);
    const pre = line.kind === "code" ? line.block.closest("pre") : null;
    const table = line.kind === "row" ? (tableAround(line.block) ?? "table") : null;
    const current = pre ?? table ?? (listed ? "list" : line.block);
    const isNew = current !== group;
    if (isNew && fence) yield fence;
    if (isNew && started) yield "";
    if (isNew) fence = pre ? fenceFor(pre.textContent ?? "") : "";
    if (isNew && fence) yield fence;
    group = current;
    started = true;
    if (line.kind === "frame") {
      yield { ...frameMark(line), depth: 0 };
    } else if (line.kind === "editor") {
      const code = escapeRefs(/** @type {Words} */ (line.parts[0]).text);
      yield* [fenceFor(code), ...code.split("\n"), fenceFor(code)];
    } else if (line.partial) {
      yield* shownLines([{ ...line, depth: 0 }]);
    } else if (table) {
      yield `${text} |`;
      if (isNew)
        yield `${"|---".repeat(line.parts.filter((part) => !isItem(part) && part.text === " | ").length)}|`;
    } else if (pre) {
      yield text.replace(/^(\s*)~ /, "$1\\~ ");
    } else {
      const margin = "   ".repeat(Math.max(0, line.marker ? listed - 1 : listed));
      yield (line.place?.quoted ? "> " : "") + margin + line.marker + text.replace(/^~ /, "\\~ ");
    }
  }
  if (fence) yield fence;
}

/** @param {{ref?: number}} args */
export async function openMarkdown({ ref }) {
  await catchUpOnFrames();
  if (ref !== undefined) return openReading(markdownOf(linesOf(readingRoot(ref), AS_PROSE)));
  const articles = shownMatches("article");
  const root = mainLandmark() ?? (articles.length === 1 ? articles[0] : pageRoot());
  const skip = (/** @type {HTMLElement} */ _element, /** @type {string} */ role) =>
    root === pageRoot() ? PAGE_FURNITURE.has(role) : role === "navigation";
  return openReading(markdownOf(linesOf(root, { ...AS_PROSE, skip })));
}

/**
 * Whether the element is a code editor or a terminal, a part of one, or no more than a box around one.
 * @param {{ref: number}} args
 */
export function isCodeEditor({ ref }) {
  const [first, second] = linesOf(readingRoot(ref), AS_PROSE);
  return first?.kind === "editor" && second === undefined;
}

/** @param {number} ref */
function readingRoot(ref) {
  const element = elementOf(ref);
  const editor = codeEditorAround(element);
  const isOwnPart = editor?.root === element || fieldDrawnBy(element, { orInside: true });
  return editor && isOwnPart && editorModel(editor.field) ? editor.field : element;
}
