/** Pages load and redraw what comes into view or changes size. Right after input, that follows from it. */

import { SCROLL_OBSERVED_WITHIN_MS } from "../shared/timings.js";
import {
  applyTo,
  builtin,
  dispatch,
  NativeEvent,
  newNotes,
  newTable,
  page,
  tableOf,
  wrap,
  wrapClass,
} from "./builtins.js";
import { hasJustRun, runCaused } from "./causes.js";
import { onProbeEvent, probeEventType } from "./channel.js";

const MOST_OBSERVED = 300;

/**
 * @type {Record<string, {observer: unknown, target: WeakRef<Element>}>} The latest that intersection observers were
 *   given. Pages often drop a view without telling its observers, so neither is held: an observer is its number.
 */
const observed = newTable();
/** @type {ReturnType<typeof newNotes<number>>} */
const numbers = newNotes();
let count = 0;

/** Lets content/see/lazy-parts.js ask which elements the page is waiting to see. */
function serveObserved() {
  const NativeWeakRef = page.WeakRef;
  if (!NativeWeakRef?.prototype?.deref) return;
  const deref = builtin(new NativeWeakRef(document), "deref");
  const prototype = page.IntersectionObserver?.prototype;
  wrap(prototype, "observe", (original, observer, args) => {
    const result = applyTo(original, observer, args);
    const number = numbers.get(observer) ?? numbers.set(observer, count);
    observed[count++ % MOST_OBSERVED] = { observer: number, target: new NativeWeakRef(args[0]) };
    return result;
  });
  for (const method in tableOf("unobserve disconnect"))
    wrap(prototype, method, (original, observer, args) => {
      const number = numbers.get(observer);
      for (const at in observed)
        if (
          observed[at].observer === number &&
          (method === "disconnect" || deref(observed[at].target) === args[0])
        )
          delete observed[at];
      return applyTo(original, observer, args);
    });
  onProbeEvent("tell-observed", () => {
    const init = { __proto__: null, composed: true };
    for (const at in observed) {
      const target = deref(observed[at].target);
      if (target) dispatch(target, new NativeEvent(probeEventType("observed"), init));
    }
  });
}

/** Call it after anything else that wraps the classes, so that all calls of a page's callback pass here. */
export function followObservers() {
  serveObserved();
  for (const name in tableOf("IntersectionObserver ResizeObserver"))
    wrapClass(name, (make, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return make(args);
      /** @type {(entries: unknown[], observer: unknown) => void} */
      const hear = (entries, observer) => {
        const call = () => applyTo(callback, observer, [entries, observer]);
        // This includes any scroll event during an action.
        if (hasJustRun(SCROLL_OBSERVED_WITHIN_MS)) runCaused(call);
        else call();
      };
      return make([hear, args[1]]);
    });
}
