/** Rich and code editors: text goes in as a paste, and is read back from the model or as it is drawn. */

import { SELECTION_HEARD_WITHIN_MS } from "../../shared/timings.js";
import { editorText } from "../aria/states.js";
import { codeEditorOf, editorModel } from "../dom/code-editors.js";
import { focusedElement, pageRoot } from "../dom/elements.js";
import { isWorking } from "../dom/probe.js";
import { nextFrame } from "../dom/timing.js";
import { fireWithData } from "../input/data-events.js";
import { asInput } from "../input/events.js";
import { isProxyInput, surfacesOf } from "../see/surfaces.js";
import { fieldOrSuccessor } from "./successor.js";

/**
 * Editors take a paste exactly, where typed text would be indented or completed, and Enter may send it.
 * @param {{text: string, asHtml?: boolean}} args
 * @returns {Promise<boolean>} Whether the editor took it.
 */
export async function pasteIntoEditor({ text, asHtml }) {
  await untilSelectionHeard();
  const editor = focusedElement() ?? pageRoot();
  // Editors that take over a whole frame wait for the browser to paste plain text, which it will not.
  const html = asHtml || editor === pageRoot() ? htmlFor(editor, text) : undefined;
  return asInput(() => !fireWithData(editor, { type: "paste", text, html }));
}

/** An editor hears of a new selection with the next frame, or after a timer of its own. */
export async function untilSelectionHeard() {
  const end = performance.now() + SELECTION_HEARD_WITHIN_MS;
  do await nextFrame();
  while (isWorking() && performance.now() < end);
}

/**
 * A paragraph for each line, with spaces as the browser would type them into this editor.
 * @param {HTMLElement} editor
 * @param {string} text
 */
function htmlFor(editor, text) {
  const keepsSpaces = /^(pre|pre-wrap|break-spaces)$/.test(getComputedStyle(editor).whiteSpace);
  const paragraph = document.createElement("p");
  if (keepsSpaces) paragraph.setAttribute("style", "white-space:pre-wrap");
  const lines = text.split(/\r?\n/).map((line) => {
    paragraph.textContent = keepsSpaces ? line : line.replace(/^ | (?= |$)/g, "\u00a0");
    return paragraph.outerHTML;
  });
  return lines.join("");
}

/**
 * Whether the editor has all of the text but for its blank lines or runs of spaces.
 * @param {HTMLElement} editor
 * @param {string} text
 */
export function hasOtherSpacing(editor, text) {
  if (!editor.isContentEditable || editorModel(editor)) return false;
  const held = editorText(editor);
  return (
    held !== text.replace(/\r\n?/g, "\n").replace(/\n+$/, "") && withoutSpace(held) === withoutSpace(text)
  );
}

/** @param {{ref: number, value: string}} args */
export async function lostSpacing({ ref, value }) {
  await nextFrame();
  const editor = fieldOrSuccessor(ref);
  return editor !== undefined && hasOtherSpacing(editor, value);
}

/** @param {string} text */
function withoutSpace(text) {
  return text.replace(/[\s\u200b\ufeff]/g, "");
}

/**
 * Whether an editor has the text. One with no model to ask may draw a long text only around the caret.
 * @param {HTMLElement} field
 * @param {string} wanted
 * @returns {"yes" | "no" | "unknown"}
 */
export function editorHolds(field, wanted) {
  const lineFeeds = (/** @type {string} */ text) => text.replace(/\r\n?/g, "\n");
  const model = editorModel(field);
  const isExact = model !== null && lineFeeds(model.text) === lineFeeds(wanted);
  if (model && codeEditorOf(field)) return isExact ? "yes" : "no";
  const drawn = withoutSpace(surfacesOf(field)[0].innerText);
  const whole = withoutSpace(wanted);
  if (drawn === whole || (isExact && whole.includes(drawn))) return "yes";
  const lastLine = withoutSpace(wanted.trimEnd().split("\n").at(-1) ?? "").slice(-40);
  const mayDrawPart = isProxyInput(field) || model !== null || codeEditorOf(field) !== null;
  return isExact || (mayDrawPart && drawn.includes(lastLine)) ? "unknown" : "no";
}
