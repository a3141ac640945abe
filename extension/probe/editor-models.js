/**
 * Reads and selects in the models of code editors and terminals, whose pages hold only the lines in view.
 * It gives no input: the focus, the selection and the clipboard stay as they are unless it is told to select.
 */

import { addListener, applyTo, defineProperty, dispatch, newNotes, page, pathOf } from "./builtins.js";
import { NativeMouseEvent, onProbeEvent, probeEventType, sendProbeEvent } from "./channel.js";

/** @import { EditorOrder, EditorState } from "../shared/probe-events.js" */

/**
 * @typedef {object} Adapter
 * @property {(root: any) => any} find The library's object for the editor's element.
 * @property {(editor: any) => EditorState} read
 * @property {(editor: any, start: number, end: number) => void} [select] Also scrolls there.
 */

/**
 * Monaco and xterm.js leave no link from their elements to their objects. So a property that their handlers of
 * `mousemove` use is replaced for the length of one such event.
 * @param {Element} element
 * @param {any} owner
 * @param {string} name
 * @param {PropertyDescriptor} trap
 */
function trapDuringMouseMove(element, owner, name, trap) {
  const original = page.Object.getOwnPropertyDescriptor(owner, name);
  const { x, y, height } = element.getBoundingClientRect();
  defineProperty(owner, name, { ...trap, configurable: true });
  try {
    // xterm.js ignores a move to the cell that the pointer was in.
    dispatch(element, new NativeMouseEvent("mousemove", { clientX: x + 1, clientY: y + 1, view: window }));
    dispatch(
      element,
      new NativeMouseEvent("mousemove", { clientX: x + 1, clientY: y + height, view: window }),
    );
  } finally {
    if (original) defineProperty(owner, name, original);
    else delete owner[name];
    dispatch(element, new NativeMouseEvent("mouseleave", { view: window }));
  }
}

/** @type {Record<EditorOrder["library"], Adapter>} */
const ADAPTERS = {
  monaco: {
    find(root) {
      let found;
      trapDuringMouseMove(root, page.Object.prototype, "viewModel", {
        set(value) {
          if (value?.model?.getValue) found ??= value;
          defineProperty(this, "viewModel", { value, writable: true, enumerable: true, configurable: true });
        },
      });
      return found;
    },
    read(view) {
      const selection = view.getSelection();
      return {
        text: view.model.getValue(),
        start: view.model.getOffsetAt(selection.getStartPosition()),
        end: view.model.getOffsetAt(selection.getEndPosition()),
      };
    },
    select(view, start, end) {
      const Selection = view.getSelection().constructor;
      const { model } = view;
      view.setSelections("api", [
        Selection.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
      ]);
      (view.revealAllCursors ?? view.revealPrimaryCursor).call(view, "api", true);
    },
  },
  codemirror6: {
    find(root) {
      const content = root.querySelector(".cm-content");
      return content.cmTile?.root.view ?? content.cmView?.view;
    },
    read: ({ state }) => ({
      text: state.doc.toString(),
      start: state.selection.main.from,
      end: state.selection.main.to,
    }),
    select: (view, anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
  },
  codemirror5: {
    find: (root) => root.CodeMirror,
    read: (editor) => ({
      text: editor.getValue(),
      start: editor.indexFromPos(editor.getCursor("from")),
      end: editor.indexFromPos(editor.getCursor("to")),
    }),
    select: (editor, start, end) => editor.setSelection(editor.posFromIndex(start), editor.posFromIndex(end)),
  },
  ace: {
    find: (root) => root.env?.editor,
    read(editor) {
      const { start, end } = editor.getSelectionRange();
      const { doc } = editor.session;
      return { text: editor.getValue(), start: doc.positionToIndex(start), end: doc.positionToIndex(end) };
    },
    select(editor, start, end) {
      const { doc } = editor.session;
      editor.selection.setRange({ start: doc.indexToPosition(start), end: doc.indexToPosition(end) });
      editor.renderer.scrollCursorIntoView();
    },
  },
  xterm: {
    find(root) {
      let found;
      const { prototype } = page.Array;
      const { entries } = prototype;
      // It goes through its list of link providers, the first of which holds the buffers.
      trapDuringMouseMove(root.querySelector(".xterm-screen"), prototype, "entries", {
        /** @this {any[]} */
        value() {
          found ??= this[0]?._bufferService;
          return applyTo(entries, this, []);
        },
      });
      return found;
    },
    read({ buffer: { lines } }) {
      let text = "";
      for (let at = 0; at < lines.length; at++) {
        const goesOn = at + 1 < lines.length && lines.get(at + 1).isWrapped;
        text += lines.get(at).translateToString(true) + (goesOn ? "" : "\n");
      }
      return { text: text.replace(/\n+$/, ""), start: 0, end: 0 };
    },
  },
};

/** @type {ReturnType<typeof newNotes<any>>} */
const editors = newNotes();
/** @type {EditorOrder} */
let order;

/** @param {Event} marker */
function answer(marker) {
  const root = pathOf(marker)[0];
  const { find, read, select } = ADAPTERS[order.library];
  try {
    const editor = editors.get(root) ?? editors.set(root, find(root));
    if (order.select) select?.(editor, order.select.start, order.select.end);
    sendProbeEvent("editor-state", read(editor));
  } catch {
    // A version of the library that is built otherwise. With no answer, its text is marked as partial.
  }
}

export function serveEditorModels() {
  onProbeEvent("editor-order", (detail) => {
    order = detail;
    addListener(window, probeEventType("editor-target"), answer, true);
  });
}
