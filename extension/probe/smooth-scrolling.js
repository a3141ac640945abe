/**
 * A scroll that input starts jumps to its end, so that the reply tells what it brings into view. Nothing says
 * beforehand when a smooth one will end, and in a hidden page it never begins.
 */

import { applyTo, dispatch, isHidden, NativeEvent, page, tableOf, wrap, wrapAccessor } from "./builtins.js";
import { followsInput, runCaused } from "./causes.js";
import { onProbeEvent } from "./channel.js";

const { getComputedStyle } = page;
const METHODS = tableOf("scroll scrollTo scrollBy");
/** @type {EventTarget | null} A hidden page would hear that this has scrolled only with its next frame. */
let untold = null;

/**
 * @param {any} scroller An element or the window.
 * @param {unknown} [behavior]
 */
function isSmooth(scroller, behavior = "auto") {
  if (behavior !== "auto") return behavior === "smooth";
  const element = scroller === page ? document.documentElement : scroller;
  return getComputedStyle(element).scrollBehavior === "smooth";
}

/**
 * @param {Function} method
 * @param {any} scroller
 * @param {ScrollToOptions} options
 */
function jump(method, scroller, options) {
  if (isHidden()) untold = scroller === page ? document : scroller;
  return applyTo(method, scroller, [{ __proto__: null, ...options, behavior: "instant" }]);
}

/** @type {Parameters<typeof wrap>[2]} */
function scrollAtOnce(original, self, args) {
  if (!args.length || !followsInput()) return applyTo(original, self, args);
  const options = args.length > 1 ? { left: args[0], top: args[1] } : args[0];
  const scroller = self ?? page;
  return isSmooth(scroller, options?.behavior)
    ? jump(original, scroller, options)
    : applyTo(original, self, args);
}

export function skipSmoothScrolling() {
  const elements = page.Element?.prototype;
  const scrollTo = elements?.scrollTo;
  for (const method in METHODS) {
    wrap(elements, method, scrollAtOnce);
    wrap(page, method, scrollAtOnce);
  }
  /** @type {(name: string, side: string) => void} */
  const wrapOffset = (name, side) =>
    wrapAccessor(elements, name, "set", (original, self, args) =>
      followsInput() && isSmooth(self)
        ? jump(scrollTo, self, { [side]: args[0] })
        : applyTo(original, self, args),
    );
  wrapOffset("scrollLeft", "left");
  wrapOffset("scrollTop", "top");
  wrap(elements, "scrollIntoView", (original, self, args) => {
    if (!followsInput()) return applyTo(original, self, args);
    const given = args.length ? args[0] : undefined;
    const options =
      typeof given === "object" ? given : { block: given === undefined || given ? "start" : "end" };
    return applyTo(original, self, [{ __proto__: null, ...options, behavior: "instant" }]);
  });
  onProbeEvent("pump", () => {
    const target = untold;
    untold = null;
    for (const type in target ? tableOf("scroll scrollend") : null)
      runCaused(() => dispatch(target, new NativeEvent(type, { bubbles: target === document })));
  });
}
