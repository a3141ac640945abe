/** Code editors and terminals. They draw only the lines in view, so their text comes from their models. */

import { onProbeEvent, probeEventType, sendProbeEvent } from "./probe.js";
import { askOnce } from "./reading.js";

/** @import { EditorOrder, EditorState } from "../../shared/probe-events.js" */

/**
 * @typedef {object} CodeEditor
 * @property {EditorOrder["library"]} library
 * @property {HTMLElement} root
 * @property {HTMLElement} field The element that takes the keys, and that stands for the editor.
 */

/** @type {{library: EditorOrder["library"], root: string, field: string, drawing: string}[]} */
const LIBRARIES = [
  {
    library: "monaco",
    root: ".monaco-editor",
    field: ".native-edit-context, textarea.inputarea",
    drawing: ".view-lines, .margin-view-overlays, .minimap, .sticky-widget, .ime-text-area",
  },
  { library: "codemirror6", root: ".cm-editor", field: ".cm-content", drawing: ".cm-gutters" },
  {
    library: "codemirror5",
    root: ".CodeMirror",
    field: "textarea, .CodeMirror-code[contenteditable]",
    drawing: ".CodeMirror-code, .CodeMirror-measure",
  },
  {
    library: "ace",
    root: ".ace_editor:not(.ace_autocomplete)",
    field: ".ace_text-input",
    drawing: ".ace_text-layer, .ace_gutter, .ace_scrollbar",
  },
  {
    library: "xterm",
    root: ".xterm",
    field: ".xterm-helper-textarea",
    drawing: ".xterm-rows, .xterm-screen > canvas, .xterm-accessibility, .xterm-viewport",
  },
];
const ANY_ROOT = LIBRARIES.map(({ root }) => root).join(", ");
const ANY_DRAWING = LIBRARIES.map(({ drawing }) => drawing).join(", ");

/**
 * @param {Element} element
 * @returns {CodeEditor | null}
 */
export function codeEditorAround(element) {
  const root = element.closest(ANY_ROOT);
  const known = root && LIBRARIES.find((each) => root.matches(each.root));
  const field = known && root.querySelector(known.field);
  return field ? /** @type {CodeEditor} */ ({ library: known.library, root, field }) : null;
}

/**
 * The editor whose field the element is.
 * @param {Element} element
 */
export function codeEditorOf(element) {
  const editor = codeEditorAround(element);
  return editor?.field === element ? editor : null;
}

/** @param {Element} field */
export function isTerminal(field) {
  return codeEditorOf(field)?.library === "xterm";
}

/**
 * @param {HTMLElement} field
 * @param {EditorOrder["select"]} [select]
 * @returns {EditorState | null}
 */
function callModel(field, select) {
  const editor = codeEditorOf(field);
  if (!editor) {
    const context = field.editContext;
    return context ? { text: context.text, start: context.selectionStart, end: context.selectionEnd } : null;
  }
  /** @type {EditorState[]} */
  const answers = [];
  const listening = new AbortController();
  onProbeEvent("editor-state", (state) => answers.push(state), { signal: listening.signal });
  sendProbeEvent("editor-order", { library: editor.library, select });
  editor.root.dispatchEvent(new Event(probeEventType("editor-target"), { composed: true }));
  listening.abort();
  return typeof answers[0]?.text === "string" ? answers[0] : null;
}

/**
 * The whole text and the selection of a code editor, a terminal or an element with an `EditContext`, unmasked.
 * Null for any other field, and for an editor whose model is out of reach.
 * @param {HTMLElement} field
 */
export function editorModel(field) {
  return askOnce(callModel, field);
}

/**
 * @param {HTMLElement} field
 * @param {number} start
 * @param {number} end
 */
export function selectInModel(field, start, end) {
  callModel(field, { start, end });
}

/**
 * If the element only draws what an editor's model holds, that editor's field.
 * @param {Element} element
 * @param {{orInside?: boolean}} [options]
 */
export function fieldDrawnBy(element, { orInside } = {}) {
  const isDrawing = orInside ? element.closest(ANY_DRAWING) : element.matches(ANY_DRAWING);
  const field = isDrawing ? codeEditorAround(element)?.field : undefined;
  return field && field !== element && editorModel(field) ? field : null;
}
