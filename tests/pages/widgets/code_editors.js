// Mounts the code editor or terminal named in the query string. `window.mounted` resolves to its own model.
import { basicSetup, EditorView as CodeMirror6 } from "codemirror";
import CodeMirror5 from "codemirror5";

function load(path) {
  const script = Object.assign(document.createElement("script"), { src: `/node_modules/${path}` });
  return new Promise((resolve) => (document.head.appendChild(script).onload = resolve));
}

async function monaco(place, options) {
  await load("monaco-editor/min/vs/loader.js");
  window.require.config({ paths: { vs: "/node_modules/monaco-editor/min/vs" } });
  await new Promise((resolve) => window.require(["vs/editor/editor.main"], resolve));
  const editor = window.monaco.editor.create(place, { ariaLabel: "Source", ...options });
  // An application that bundles Monaco has no such global.
  delete window.monaco;
  return {
    get: () => editor.getValue(),
    set: (text) => editor.setValue(text),
    selected: () => editor.getModel().getValueInRange(editor.getSelection()),
    freeze: () => editor.updateOptions({ readOnly: true }),
  };
}

async function xterm(place, { onCanvas }) {
  await load("@xterm/xterm/lib/xterm.js");
  const terminal = new window.Terminal({ rows: 10, cols: 60, scrollback: 5000, convertEol: true });
  terminal.open(place);
  // What a canvas renderer leaves in the page, without the need for WebGL.
  if (onCanvas) place.querySelector(".xterm-rows").replaceWith(document.createElement("canvas"));
  terminal.onData((keys) => setTimeout(() => terminal.write(keys === "\r" ? "\nran\n" : keys)));
  return {
    set: (text) => new Promise((resolve) => (terminal.reset(), terminal.write(text, resolve))),
    selected: () => terminal.getSelection(),
  };
}

const editors = {
  monaco: (place) => monaco(place, {}),
  "monaco-textarea": (place) => monaco(place, { editContext: false }),
  async ace(place) {
    await load("ace-builds/src-min-noconflict/ace.js");
    const editor = window.ace.edit(place, {
      textInputAriaLabel: "Source",
      enableKeyboardAccessibility: false,
    });
    return {
      get: () => editor.getValue(),
      set: (text) => void editor.setValue(text, -1),
      selected: () => editor.getSelectedText(),
      freeze: () => editor.setReadOnly(true),
    };
  },
  codemirror5(place) {
    const editor = CodeMirror5(place, { lineNumbers: true, screenReaderLabel: "Source" });
    return {
      get: () => editor.getValue(),
      set: (text) => editor.setValue(text),
      selected: () => editor.getSelection(),
      freeze: () => editor.setOption("readOnly", true),
    };
  },
  codemirror6(parent) {
    let isFrozen = false;
    const view = new CodeMirror6({
      parent,
      extensions: [basicSetup, CodeMirror6.contentAttributes.of({ "aria-label": "Source" })],
      dispatch: (change) => (isFrozen && change.docChanged) || view.update([change]),
    });
    return {
      get: () => view.state.doc.toString(),
      set: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
      selected: () => view.state.sliceDoc(view.state.selection.main.from, view.state.selection.main.to),
      freeze: () => (isFrozen = true),
    };
  },
  xterm: (place) => xterm(place, {}),
  "xterm-canvas": (place) => xterm(place, { onCanvas: true }),
};

window.mounted = Promise.resolve(editors[location.search.slice(1)](document.querySelector("#editor"))).then(
  (model) => void (window.model = model),
);
