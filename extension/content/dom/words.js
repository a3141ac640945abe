/** Finds given words in what a page draws, and reads the selection. Neither ever reaches into a secret. */

import { MASK, pageText, pageTextPart, withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { childrenOf } from "./children.js";
import { codeEditorOf, editorModel, fieldDrawnBy, isTerminal } from "./code-editors.js";
import { displayOf, focusedElement, isElement, isTextField, pageRoot } from "./elements.js";
import { knownShadowRoots } from "./mutations.js";
import { isSecret } from "./secret-fields.js";
import { isShown, NEVER_DRAWN } from "./visibility.js";

/**
 * @typedef {{range: Range, field?: undefined} | {field: HTMLElement, start: number, end: number}} Words
 * @typedef {{node: Text | HTMLElement | null, text: string}} Piece Null is a break.
 */

// More than the longest part in which a secret is sought.
const CONTEXT = 1000;
const MOST_MATCHES = 1000;
const BREAK = { node: null, text: "\n" };

/**
 * @param {HTMLElement} root
 * @param {boolean} [fromModels] Code editors give their whole text, in place of the lines that they draw.
 * @returns {Piece[]}
 */
function piecesIn(root, fromModels) {
  const pieces = [];
  /** @type {(Node | null)[]} */
  const ahead = [root];
  for (let node; (node = ahead.pop()) !== undefined;) {
    if (node === null) pieces.push(BREAK);
    else if (node instanceof Text) pieces.push({ node, text: node.data });
    if (!isElement(node) || NEVER_DRAWN.has(node.localName)) continue;
    const display = displayOf(node, getComputedStyle(node));
    if (display === "none") continue;
    const editor = fromModels ? editorAt(node) : null;
    if (editor === node && isShown(node))
      pieces.push(BREAK, { node, text: editorModel(node)?.text ?? "" }, BREAK);
    if (editor) continue;
    if (isTextField(node)) {
      if (isShown(node) && !isSecret(node)) pieces.push(BREAK, { node, text: node.value }, BREAK);
      continue;
    }
    const isApart = node.localName === "br" || !/^(inline|contents)/.test(display);
    if (isApart) ahead.push(null);
    for (const child of childrenOf(node).toReversed()) ahead.push(child);
    if (isApart) pieces.push(BREAK);
  }
  return pieces;
}

/**
 * The field of the code editor that the element is, or draws. A terminal's words are selected where they are drawn.
 * @param {HTMLElement} element
 */
function editorAt(element) {
  const field = codeEditorOf(element) && editorModel(element) ? element : fieldDrawnBy(element);
  return field && !isTerminal(field) ? field : null;
}

/**
 * @param {string} whole
 * @param {number} start
 * @param {number} end
 */
function maskedPart(whole, start, end) {
  const from = Math.max(0, start - CONTEXT);
  return pageTextPart(whole.slice(from, end + CONTEXT), start - from, end - from);
}

/**
 * The text with each character of a secret replaced, so that no match starts, ends or fails because of one.
 * @param {string} text
 */
function withSecretsBlank(text) {
  if (knownSecrets.isEmpty) return text;
  let [done, blanked] = [0, ""];
  for (const { start, end } of knownSecrets.spansIn(text)) {
    blanked += text.slice(done, start) + "\0".repeat(end - start);
    done = end;
  }
  return blanked + text.slice(done);
}

/**
 * Where the words stand. Whole words and the same letter case win over other matches.
 * @param {HTMLElement} root
 * @param {string} words
 * @param {{fromModels?: boolean}} [options] As for `piecesIn`.
 * @returns {Words[]}
 */
export function findWords(root, words, { fromModels } = {}) {
  const pieces = piecesIn(root, fromModels);
  const whole = withSecretsBlank(pieces.map(({ text }) => text).join(""));
  const source = words
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const alone = `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])`;
  for (const [pattern, flags] of [
    [alone, "gu"],
    [source, "gu"],
    [alone, "giu"],
    [source, "giu"],
  ]) {
    const found = [];
    let [at, offset] = [0, 0];
    /** @param {number} index Never less than before. */
    const placeOf = (index) => {
      while (offset + pieces[at].text.length <= index) offset += pieces[at++].text.length;
      return { node: pieces[at].node, offset: index - offset };
    };
    for (const { index, 0: text } of source ? whole.matchAll(new RegExp(pattern, flags)) : []) {
      const [first, last] = [placeOf(index), placeOf(index + text.length - 1)];
      // A secret with invisible characters in it has not been blanked.
      const touchesSecret =
        text.includes("\0") || maskedPart(whole, index, index + text.length) !== withoutInvisible(text);
      const place = touchesSecret ? null : wordsBetween(first, last);
      if (place && found.push(place) === MOST_MATCHES) break;
    }
    if (found.length) return found;
  }
  return [];
}

/**
 * @param {{node: Piece["node"], offset: number}} first
 * @param {{node: Piece["node"], offset: number}} last
 * @returns {Words | null}
 */
function wordsBetween(first, last) {
  if (isElement(first.node) && first.node === last.node)
    return { field: first.node, start: first.offset, end: last.offset + 1 };
  if (!(first.node instanceof Text && last.node instanceof Text)) return null;
  const range = new Range();
  range.setStart(first.node, first.offset);
  range.setEnd(last.node, last.offset + 1);
  const holder = first.node.parentElement;
  return range.getClientRects().length && (!holder || isShown(holder)) ? { range } : null;
}

/**
 * The boxes of the words' first occurrence in an element's text.
 * @param {HTMLElement} element
 * @param {string} words
 */
export function rectsOfWords(element, words) {
  const [first] = findWords(element, words);
  return first && !first.field ? [...first.range.getClientRects()].filter(({ width }) => width > 0) : [];
}

/**
 * The selection's real ends, which its own range hides when they lie in a shadow tree.
 * @param {Selection} selection
 * @returns {AbstractRange}
 */
function composedRange(selection) {
  // eslint-disable-next-line bbridge/browser-apis -- older browsers fall back to the plain range
  return selection.getComposedRanges?.({ shadowRoots: knownShadowRoots() })[0] ?? selection.getRangeAt(0);
}

/**
 * Whether the selection may hold a piece of a secret. A whole one is masked like any other text.
 * @param {Selection} selection
 */
function cutsSecret(selection) {
  if (knownSecrets.isEmpty) return false;
  const { collapsed, startContainer, startOffset, endContainer, endOffset } = composedRange(selection);
  if (collapsed) return true;
  const pieces = piecesIn(pageRoot());
  const whole = pieces.map(({ text }) => text).join("");
  /** @type {(container: Node, offset: number) => boolean} */
  const isInSecret = (container, offset) => {
    const end = new Range();
    end.setStart(container, offset);
    let at = 0;
    for (const { node, text } of pieces) {
      if (node === container) at += offset;
      if (
        node === container ||
        (node?.getRootNode() === container.getRootNode() && end.comparePoint(node, 0) > 0)
      )
        break;
      at += text.length;
    }
    const before = withoutInvisible(whole.slice(Math.max(0, at - CONTEXT), at));
    const around = before + withoutInvisible(whole.slice(at, at + CONTEXT));
    return knownSecrets
      .spansIn(around)
      .some(({ start, end }) => start < before.length && before.length < end);
  };
  return isInSecret(startContainer, startOffset) || isInSecret(endContainer, endOffset);
}

/** The selected text, as agents may have it. */
export function selectedText() {
  const field = focusedElement();
  const model = field && editorModel(field);
  if (model) return maskedPart(model.text, model.start, model.end);
  if (isTextField(field)) {
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    if (start !== end) return isSecret(field) ? MASK : maskedPart(field.value, start, end);
    if (field.selectionStart === null) return "";
  }
  const selection = getSelection();
  if (!selection?.rangeCount || !String(selection)) return "";
  return cutsSecret(selection) ? MASK : pageText(String(selection));
}
