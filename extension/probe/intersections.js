/** Pages load more when something comes into view. After an agent's scroll, that follows from its input. */

import { SCROLL_OBSERVED_WITHIN_MS } from "../shared/timings.js";
import { addListener, applyTo, now, wrapClass } from "./builtins.js";
import { action, runCaused } from "./causes.js";

/** Call it after anything else that wraps the class, so that all calls of a page's callback pass here. */
export function followObserversOfScrolling() {
  let scrolledAt = -Infinity;
  const hearScroll = () => {
    if (action.isOn) scrolledAt = now();
  };
  addListener(window, "scroll", hearScroll, { __proto__: null, capture: true, passive: true });
  wrapClass("IntersectionObserver", (make, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return make(args);
    /** @type {IntersectionObserverCallback} */
    const hear = (entries, observer) => {
      const call = () => applyTo(callback, observer, [entries, observer]);
      if (action.isOn && now() - scrolledAt < SCROLL_OBSERVED_WITHIN_MS) runCaused(call);
      else call();
    };
    return make([hear, args[1]]);
  });
}
