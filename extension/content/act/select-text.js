/** Selects given words with the events of a drag across them, and tells what is selected. */

import { activity } from "../dom/activity.js";
import { elementAt } from "../dom/boxes.js";
import { codeEditorOf, editorModel, isTerminal, selectInModel } from "../dom/code-editors.js";
import {
  ancestorsOf,
  focusedElement,
  isEditingHost,
  isElement,
  isTextField,
  pageRoot,
} from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { flushMutations } from "../dom/mutations.js";
import { clip } from "../dom/strings.js";
import { nextFrame } from "../dom/timing.js";
import { findWords, selectedText } from "../dom/words.js";
import { asInput } from "../input/events.js";
import { moveFocus } from "../input/focus.js";
import { armInput } from "../input/arm.js";
import { movePointer, pressPointer, releasePointer } from "../input/pointer.js";
import { unchangedElementOf } from "../see/refs.js";
import { isProxyInput, surfacesOf } from "../see/surfaces.js";
import { showWords } from "./aim-words.js";
import { coveredBy } from "./aim.js";
import { requireUncovered } from "./uncovered.js";
import { untilSelectionHeard } from "./editor.js";

const LONGEST_SELECTION = 2000;

/** @param {{text: string, ref?: number}} args */
function occurrences({ text, ref }) {
  const root = ref === undefined ? pageRoot() : surfacesOf(unchangedElementOf(ref))[0];
  // An editor's hidden field repeats a part of its text.
  return findWords(root, text, { fromModels: true }).filter(
    ({ field }) => !field || !isProxyInput(field) || (editorModel(field) && !isTerminal(field)),
  );
}

/** @param {{text: string, ref?: number}} args */
export function countWords(args) {
  return occurrences(args).length;
}

let released = { selection: "", changes: 0 };

/** What was selected when the button was released, if the page has changed since. It may have made a label of it. */
export function usedSelection() {
  flushMutations();
  return activity.count === released.changes ? "" : released.selection;
}

/** @param {Range} range */
async function dragAcross(range) {
  const holder = /** @type {HTMLElement} */ (
    range.startContainer.parentElement ?? ancestorsOf(range.startContainer).find(isElement)
  );
  const ends = () => {
    const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
    const [first, last] = [rects[0], rects[rects.length - 1]];
    return [
      { x: first.left + 1, y: first.top + first.height / 2 },
      { x: last.right - 1, y: last.top + last.height / 2 },
    ];
  };
  await showWords(holder, () => ends()[0]);
  const [from, to] = ends();
  const host = ancestorsOf(holder).find(isEditingHost);
  const hit = elementAt(from);
  if (
    !ancestorsOf(holder).some((each, level) => level < 4 && each !== pageRoot() && each.contains(hit)) &&
    hit !== holder
  )
    await requireUncovered(host ?? holder).catch(() => Promise.reject(coveredBy(hit, holder)));
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const held = { button: 0, buttons: 1, detail: 1 };
  armInput({});
  await asInput(() => movePointer(from));
  const down = await asInput(() => pressPointer(from, held));
  await asInput(() => movePointer(to, held));
  // A code editor follows the pointer by itself, and keeps the focus in a field of its own.
  const followsPointer = down.prevented && !host;
  const select = () => {
    if (followsPointer || !startContainer.isConnected || !endContainer.isConnected) return;
    if (host && !focusedElement()?.isContentEditable) moveFocus(host);
    getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  };
  await asInput(select);
  await nextFrame();
  flushMutations();
  released = { selection: selectedText(), changes: activity.count };
  await asInput(() => releasePointer(to, held, down.wantsMouse));
  await untilSelectionHeard();
  // An editor may take so short a drag for a click.
  if (host && getSelection()?.isCollapsed) await asInput(select).then(untilSelectionHeard);
}

/** @param {{text: string, ref?: number, at: number}} args `at` counts from 0. */
export async function selectWords(args) {
  const words = occurrences(args)[args.at];
  if (!words) throw actionFailed("The words have left the page.", "Look again with browser_find.");
  released.selection = "";
  if (!words.field) return dragAcross(words.range);
  const { field, start, end } = words;
  await requireUncovered(field);
  const input = isTextField(field) && !codeEditorOf(field) ? field : null;
  if (input?.selectionStart === null)
    throw actionFailed(
      "No part of such a field's value can be selected.",
      "Give its whole value with browser_fill.",
    );
  armInput({});
  await asInput(() => moveFocus(field));
  // Many fields select all of their text just after they get the focus.
  await untilSelectionHeard();
  await asInput(() => (input ? input.setSelectionRange(start, end) : selectInModel(field, start, end)));
}

let lastTold = "";

/**
 * @param {{always?: boolean}} args
 * @returns {{selection?: string}} The selected text, if the agent has not had it yet.
 */
export function newSelection({ always }) {
  const text = selectedText();
  const isNew = text.trim() !== "" && (always || text !== lastTold);
  lastTold = text;
  return isNew ? { selection: clip(text, LONGEST_SELECTION) } : {};
}

/** A drag that starts on selected text would carry that text, and the page would hear no more of the pointer. */
export function clearSelection() {
  if (!focusedElement()?.matches("input, textarea") && !focusedElement()?.isContentEditable)
    getSelection()?.removeAllRanges();
}
