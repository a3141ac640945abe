// Mounts the editor named in the query string, pre-filled. `window.model()` reads the editor's own state.
import { basicSetup, EditorView as CodeMirror6 } from "codemirror";
import CodeMirror5 from "codemirror5";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView as ProseMirror } from "prosemirror-view";
import Quill from "quill";
import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createEditor, Node as SlateNode } from "slate";
import { Editable, Slate, withReact } from "slate-react";

const OLD_TEXT = "old first line\nold second line";
const LABEL = { "aria-label": "Body" };

const editors = {
  codemirror5(place) {
    const editor = CodeMirror5(place, { value: OLD_TEXT, lineNumbers: true, screenReaderLabel: "Body" });
    return () => editor.getValue();
  },
  codemirror6(parent) {
    const extensions = [basicSetup, CodeMirror6.contentAttributes.of(LABEL)];
    const editor = new CodeMirror6({ parent, doc: OLD_TEXT, extensions });
    return () => editor.state.doc.toString();
  },
  quill(place) {
    const editor = new Quill(place, { theme: "snow" });
    editor.setText(OLD_TEXT);
    editor.root.setAttribute("aria-label", "Body");
    return () => editor.getText().replace(/\n$/, "");
  },
  prosemirror(place) {
    const paragraphs = OLD_TEXT.split("\n").map((line) => schema.node("paragraph", null, schema.text(line)));
    const doc = schema.node("doc", null, paragraphs);
    const state = EditorState.create({ doc, plugins: [keymap(baseKeymap)] });
    const editor = new ProseMirror(place, { state, attributes: LABEL });
    return () => editor.state.doc.textBetween(0, editor.state.doc.content.size, "\n", "\n");
  },
  slate(place) {
    const editor = withReact(createEditor());
    const initialValue = OLD_TEXT.split("\n").map((text) => ({ children: [{ text }] }));
    const field = createElement(Slate, { editor, initialValue }, createElement(Editable, LABEL));
    flushSync(() => createRoot(place).render(field));
    return () => editor.children.map(SlateNode.string).join("\n");
  },
  react(place) {
    let rendered;
    function Field() {
      const [value, setValue] = useState(OLD_TEXT);
      rendered = value;
      const onChange = (event) => setValue(event.target.value);
      return createElement("textarea", { ...LABEL, value, onChange });
    }
    flushSync(() => createRoot(place).render(createElement(Field)));
    return () => rendered;
  },
};

window.model = editors[location.search.slice(1)](document.querySelector("#editor"));
