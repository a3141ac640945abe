/** Pages load and redraw what comes into view or changes size. Right after input, that follows from it. */

import { SCROLL_OBSERVED_WITHIN_MS } from "../shared/timings.js";
import { applyTo, tableOf, wrapClass } from "./builtins.js";
import { hasJustRun, runCaused } from "./causes.js";

/** Call it after anything else that wraps the classes, so that all calls of a page's callback pass here. */
export function followObservers() {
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
