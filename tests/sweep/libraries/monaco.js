import { show } from "../scene.js";

const CODE = 'def area(side):\n    return side * side\n\nprint(area(3), "(")';

function start(root, options) {
  const place = Object.assign(root.appendChild(document.createElement("div")), { style: "height: 200px" });
  const editor = window.monaco.editor.create(place, {
    value: "seeds = 1\nrows = 2",
    ariaLabel: "Source",
    ...options,
  });
  Object.defineProperty(window, "state", { get: () => editor.getValue() });
  const find = Object.assign(root.appendChild(document.createElement("button")), { textContent: "Search" });
  find.onclick = () => editor.getAction("actions.find").run();
}

const scene = (options) => ({ options, fills: [["textbox Source", CODE, CODE]] });

show({ context: scene({}), textarea: scene({ editContext: false }) }, ({ options }, root) => {
  const folder = "/node_modules/monaco-editor/min/vs";
  const loader = Object.assign(document.createElement("script"), { src: `${folder}/loader.js` });
  loader.onload = () => {
    window.require.config({ paths: { vs: folder } });
    window.require(["vs/editor/editor.main"], () => start(root, options));
  };
  document.head.append(loader);
});
