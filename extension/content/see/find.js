/** Searches what a snapshot would show, so hidden text and secrets cannot be probed for. */

import { pageText } from "../../shared/page-text.js";
import { Pattern } from "../../shared/pattern.js";
import { TEXT_CHECK_HOLDS_MS } from "../../shared/timings.js";
import { CONTROL_ROLES, roleOf, shownRole } from "../aria/roles.js";
import { optionLabels } from "../aria/states.js";
import { activity } from "../dom/activity.js";
import { isElement, nearestAncestors, pageRoot, parentOf } from "../dom/elements.js";
import { shortfall } from "../dom/loading.js";
import { flushMutations } from "../dom/mutations.js";
import { clip, collapseSpace, escapeRefs } from "../dom/strings.js";
import { catchUpOnFrames } from "../dom/timing.js";
import { lazyPart } from "./lazy-parts.js";
import { isItem, plainLine, searchableText, showLine } from "./lines.js";
import { showItem } from "./refs.js";
import { frameMark, openReading, shownLines } from "./streams.js";
import { linesOf } from "./walk.js";

/** @import { Line } from "./lines.js" */

const LONGEST_MATCH_LINE = 400;
const MOST_NOTES = 5;

/** @param {{text?: string, regex?: string, flags?: string}} query */
function matcherFor({ text, regex, flags }) {
  if (regex === undefined)
    return new RegExp(
      collapseSpace(text ?? "")
        .trim()
        .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
      "i",
    );
  return new Pattern(regex, flags);
}

/**
 * A long paragraph is cut down to the words around its match.
 * @param {Line} line
 * @param {RegExp | Pattern} matcher
 * @returns {Line}
 */
function excerptOf(line, matcher) {
  const plain = plainLine(line);
  if (plain.length <= LONGEST_MATCH_LINE || line.kind === "row") return line;
  const marked = plainLine(line, { marked: true });
  const at = marked.search(matcher);
  const start = Math.max(0, (at < 0 ? plain.search(matcher) : at) - 120);
  const isOutOfView = line.parts.some((part) => part.isOutOfView && !isItem(part) && matcher.test(part.text));
  const text = (start ? "…" : "") + clip(marked.slice(start).replace(/^[\udc00-\udfff]/, ""), 300);
  const items = line.parts.filter((part) => isItem(part) && matcher.test(searchableText(part)));
  return { ...line, parts: [{ text, node: null, isOutOfView }, ...items.slice(0, 20)] };
}

/**
 * The smallest element that holds the match, so that plain text can be clicked, hovered or read.
 * @param {Line} line
 * @param {RegExp | Pattern} matcher
 */
function holderOf(line, matcher) {
  const words = line.parts.find(
    (part) => !isItem(part) && part.node && matcher.test(collapseSpace(part.text)),
  );
  const node = words && !isItem(words) && line.kind !== "row" ? words.node : null;
  let holder = isElement(node) ? node : node && parentOf(node);
  while (holder?.localName === "slot") holder = parentOf(holder);
  return holder ?? line.block;
}

/**
 * @param {{line: Line, section: string}[]} matches
 * @param {RegExp | Pattern} matcher
 * @param {Line[]} unread Notes on what could not be searched.
 */
function* matchLines(matches, matcher, unread) {
  yield* shownLines(unread.slice(0, MOST_NOTES));
  let lastSection = "";
  for (const { line, section } of matches) {
    if (section && section !== lastSection) yield section;
    lastSection = section;
    const excerpt = excerptOf(line, matcher);
    const parts = excerpt.parts.map((part) =>
      isItem(part) && matcher.test(searchableText(part)) ? { ...part, withAddress: true } : part,
    );
    const text = showLine({ ...excerpt, parts, depth: 0 });
    const isNamed = line.parts.some((part) => isItem(part) && matcher.test(searchableText(part)));
    const element = holderOf(line, matcher);
    if (isNamed || line.kind === "container" || element === pageRoot()) {
      yield text;
    } else {
      const role = shownRole(element);
      yield `${showItem({ element, role, name: "", holdsLines: true })}: ${text}`;
    }
  }
}

/**
 * @param {Line} line
 * @param {RegExp | Pattern} matcher
 * @param {string | undefined} role
 */
function countMatches(line, matcher, role) {
  if (line.kind === "note") return 0;
  if (!role) return matcher.test(plainLine(line)) || optionMatches(line, matcher) ? 1 : 0;
  const items = line.parts.filter(
    (part) => isItem(part) && part.role === role && matcher.test(searchableText(part)),
  );
  if (items.length || CONTROL_ROLES.has(role) || line.kind === "container") return items.length;
  if (!matcher.test(plainLine(line))) return 0;
  const holders = [
    line.block,
    ...line.parts.flatMap((part) => (isItem(part) ? [] : nearestAncestors(part.node, 2))),
  ];
  return holders.some((holder) => (roleOf(holder) || "text") === role) ? 1 : 0;
}

/**
 * @param {Line} line
 * @param {RegExp | Pattern} matcher
 */
function optionMatches(line, matcher) {
  return line.parts.some(
    (part) =>
      isItem(part) &&
      part.role === "combobox" &&
      optionLabels(part.element).some((label) => matcher.test(pageText(label))),
  );
}

/**
 * @param {HTMLElement} element
 * @returns {Line}
 */
function lazyNote(element) {
  const parts = [
    { text: "the page may load more once browser_scroll reaches", node: null },
    { element, role: shownRole(element), name: "", holdsLines: true },
  ];
  return { kind: "note", partial: true, depth: 0, marker: "", parts, block: element };
}

/** @param {{text?: string, regex?: string, role?: string}} query */
export async function openFind(query) {
  await catchUpOnFrames();
  const matcher = matcherFor(query);
  const matches = [];
  const frameRefs = [];
  const unread = [];
  let total = 0;
  let section = "";
  for (const line of linesOf(pageRoot(), { exhaustive: true })) {
    const isHeading = line.marker.startsWith("#");
    const count = countMatches(line, matcher, query.role);
    if (count) matches.push({ line, section: isHeading ? "" : section });
    total += count;
    if (isHeading) section = line.marker + escapeRefs(clip(plainLine(line), 80));
    if (line.kind === "frame") frameRefs.push(frameMark(line).frameRef);
    if (line.partial) unread.push({ ...line, depth: 0 });
  }
  const lazy = lazyPart();
  if (lazy) unread.unshift(lazyNote(lazy));
  return {
    stream: openReading(matchLines(matches, matcher, unread)),
    total,
    frameRefs,
    partial: unread.length > 0 || shortfall() !== null,
  };
}

/** @type {{text: string, changes: number, at: number, found: boolean} | null} */
let lastTextCheck = null;

/**
 * Whether the page shows `text`; null if it may be in the part that has yet to come.
 * @param {{text: string}} args
 */
export async function showsText({ text }) {
  await catchUpOnFrames();
  return holdsText(text) || (shortfall() === "loading" ? null : false);
}

/**
 * A wait asks often, so an unchanged page is seldom walked again.
 * @param {string} text
 */
function holdsText(text) {
  flushMutations();
  const last = lastTextCheck;
  if (
    last?.text === text &&
    last.changes === activity.count &&
    performance.now() - last.at < TEXT_CHECK_HOLDS_MS
  )
    return last.found;
  const matcher = matcherFor({ text });
  let found = false;
  let recent = "";
  for (const line of linesOf(pageRoot(), { exhaustive: true })) {
    if (line.kind === "note") continue;
    const parts = line.parts.filter((part) => !part.isOutOfView);
    recent = `${recent.slice(-text.length)} ${plainLine({ ...line, parts })}`;
    if ((found = matcher.test(recent))) break;
  }
  lastTextCheck = { text, changes: activity.count, at: performance.now(), found };
  return found;
}
