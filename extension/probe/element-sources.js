/** Tells where an element was written, from what development builds of React, Vue and Svelte note on it. */

import { addListener, page, pathOf } from "./builtins.js";
import { onProbeEvent, probeEventType, sendProbeEvent } from "./channel.js";

const MOST_OWNERS = 30;

/** @param {unknown} position A file, perhaps with `:line:column`. */
function tell(position) {
  if (position) sendProbeEvent("source", `${position}`);
}

/** @param {any} element */
function tellReact(element) {
  const key = page.Object.keys(element).find((/** @type {string} */ name) =>
    name.startsWith("__reactFiber$"),
  );
  let fiber = key && element[key];
  for (let count = 0; fiber && count < MOST_OWNERS; count++, fiber = fiber._debugOwner ?? fiber.owner) {
    // Up to React 18, the compiler gives the position.
    const source = fiber._debugSource;
    if (source) tell(`${source.fileName}:${source.lineNumber}:${source.columnNumber ?? 1}`);
    // React 19 keeps a stack, whose first frame is its own function that makes the element.
    tell((fiber._debugStack ?? fiber.debugStack)?.stack.match(/[\w-]+:\/\/\S+:\d+:\d+/g)?.[1]);
  }
  return key !== undefined;
}

/** @param {any} element Vue knows only the file. */
function tellVue(element) {
  // Content for a slot was written in another component than the one that shows it.
  const first = element.__vnode?.ctx ?? element.__vueParentComponent;
  let component = first;
  for (let count = 0; component && count < MOST_OWNERS; count++, component = component.parent)
    tell(component.type.__file);
  return first !== undefined;
}

/** @param {any} element */
function tellSvelte({ __svelte_meta: meta }) {
  if (!meta) return false;
  // Svelte 4, which also gives `char`, counts lines from 0.
  tell(`${meta.loc.file}:${meta.loc.line + ("char" in meta.loc ? 1 : 0)}:${meta.loc.column + 1}`);
  for (let count = 0, block = meta.parent; block && count < MOST_OWNERS; count++, block = block.parent)
    tell(`${block.file}:${block.line}:${block.column + 1}`);
  return true;
}

/** @param {Event} marker Its target is the element. One that no framework made has the source of the nearest that one did. */
function answer(marker) {
  const path = pathOf(marker);
  try {
    for (let at = 0; at < path.length && path[at] !== document; at++)
      if (tellSvelte(path[at]) || tellReact(path[at]) || tellVue(path[at])) return;
  } catch {
    // A version of the framework that is built otherwise. The pick then has no source.
  }
}

export function serveElementSources() {
  onProbeEvent("source-order", () => void addListener(window, probeEventType("source-target"), answer, true));
}
