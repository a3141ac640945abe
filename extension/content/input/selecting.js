/** What the browser selects for a synthetic press of the pointer, and for a move with it held. */

import { ancestorsOf, displayOf, isTextField } from "../dom/elements.js";
import { knownShadowRoots } from "../dom/mutations.js";
import { caretToEnd } from "./caret.js";

const UNSELECTABLE = "button, select, input, canvas, img, video, [draggable=true]";

/** @param {Point} point */
function caretAt({ x, y }) {
  return document.caretPositionFromPoint(x, y, { shadowRoots: knownShadowRoots() });
}

/**
 * @param {string} text
 * @param {number} offset A caret, which may stand just after the word that was hit.
 * @returns {[start: number, end: number]}
 */
function wordAround(text, offset) {
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  const [after, before] = [segments.containing(offset), segments.containing(offset - 1)];
  const word = after?.isWordLike || !before?.isWordLike ? (after ?? before) : before;
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Point} point
 * @param {{clicks: number, extend: boolean, wasFocused: boolean}} how
 */
function selectInField(field, point, { clicks, extend, wasFocused }) {
  const caret = caretAt(point);
  const { value, selectionStart: anchor } = field;
  if (caret?.offsetNode !== field || anchor === null || field.type === "password") {
    if (clicks > 1) field.select();
    else if (!wasFocused) caretToEnd(field);
    return;
  }
  const { offset } = caret;
  const lineEnd = value.indexOf("\n", offset);
  const [start, end] =
    clicks === 1
      ? [offset, extend ? anchor : offset].sort((a, b) => a - b)
      : clicks === 2
        ? wordAround(value, offset)
        : [value.slice(0, offset).lastIndexOf("\n") + 1, lineEnd < 0 ? value.length : lineEnd];
  field.setSelectionRange(start, end);
}

/**
 * @param {HTMLElement} target
 * @param {Point} point
 * @param {{clicks: number, extend: boolean, wasFocused: boolean}} how
 * @returns {boolean} Whether a move would now select.
 */
export function selectOnPress(target, point, how) {
  if (isTextField(target)) return (selectInField(target, point, how), true);
  const around = ancestorsOf(target);
  const setting = around.map((each) => getComputedStyle(each).userSelect).find((value) => value !== "auto");
  if (!target.isContentEditable && (setting === "none" || target.closest(UNSELECTABLE))) return false;
  const [caret, selection] = [caretAt(point), getSelection()];
  if (!caret || !selection || isTextField(caret.offsetNode)) return false;
  if (!target.dispatchEvent(new Event("selectstart", { bubbles: true, cancelable: true }))) return false;
  const { offsetNode: node, offset } = caret;
  if (how.clicks === 3) {
    selection.selectAllChildren(
      around.find((each) => !displayOf(each, getComputedStyle(each)).startsWith("inline")) ?? target,
    );
  } else if (how.clicks === 2 && node instanceof Text) {
    const [start, end] = wordAround(node.data, offset);
    selection.setBaseAndExtent(node, start, node, end);
  } else if (how.extend && selection.rangeCount) {
    selection.extend(node, offset);
  } else {
    selection.collapse(node, offset);
  }
  return true;
}

/**
 * @param {HTMLElement} pressed
 * @param {Point} from
 * @param {Point} to
 */
export function selectOnMove(pressed, from, to) {
  const caret = caretAt(to);
  if (!isTextField(pressed)) {
    if (caret && !isTextField(caret.offsetNode) && getSelection()?.rangeCount)
      getSelection()?.extend(caret.offsetNode, caret.offset);
    return;
  }
  const anchor = caretAt(from);
  if (anchor?.offsetNode !== pressed || caret?.offsetNode !== pressed || pressed.selectionStart === null)
    return;
  pressed.setSelectionRange(Math.min(anchor.offset, caret.offset), Math.max(anchor.offset, caret.offset));
}
