import { useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

import { show } from "./scene.js";

function Scene({ view, initial, told = (value) => value }) {
  const [value, set] = useState(initial);
  window.state = told(value);
  return view(value, set);
}

/** Each `view` is a function of the state and its setter. */
export function showReact(scenes, wrap = (content) => content) {
  show(scenes, (scene, root) => flushSync(() => createRoot(root).render(wrap(<Scene {...scene} />))));
}
