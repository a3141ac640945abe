/** The person's input while they point, until the background takes it. Only trusted events count. */

import { POINTING_REDRAWS_EVERY_MS } from "../../shared/timings.js";
import { currentInput } from "../input/action.js";

/** @import { PointingInput, Step } from "../../shared/pointing.js" */

/** @type {Record<string, Step | undefined>} */
const STEPS = { ArrowUp: "parent", ArrowDown: "child", ArrowLeft: "previous", ArrowRight: "next" };
const PRESSES = "pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu".split(" ");
const KEYS = ["keydown", "keyup"];
// A hand that rests on the mouse must not undo a choice made with the keys.
const JITTER_PIXELS = 4;
const PIXELS_PER_LINE = 20;

export class InputQueue {
  pointer = { x: -1, y: -1 };
  /** @type {PointingInput[]} */
  #inputs = [];
  #wake = () => {};
  #inPage;
  #isKeyChoice = false;
  #isEscapeDown = false;

  /** @param {(point: Point) => Point} inPage From the overlay's frame to the page's viewport. */
  constructor(inPage) {
    this.#inPage = inPage;
  }

  /** Gives nothing after a while, so that the outlines follow what moves. */
  async next() {
    if (!this.#inputs.length)
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(resolve, POINTING_REDRAWS_EVERY_MS);
      });
    return this.#inputs.shift();
  }

  /**
   * @param {Window} frame The overlay's.
   * @param {AbortSignal} signal
   */
  listenIn(frame, signal) {
    this.#on(frame, KEYS, signal, (event) => this.#hearKey(event));
    this.#on(frame, ["pointermove", "wheel", "click"], signal, (event) => this.#hearPointer(event));
    this.#on(frame, ["contextmenu"], signal, (event) => event.preventDefault());
  }

  /**
   * For the moment in which the page has taken the focus, or put something above the overlay.
   * @param {AbortSignal} signal
   */
  guardPage(signal) {
    this.#on(window, KEYS, signal, (event) => this.#hearKey(event));
    this.#on(window, PRESSES, signal, (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    this.#on(window, ["scroll", "resize"], signal, () => this.#wake());
  }

  /**
   * @param {Window} target
   * @param {string[]} types
   * @param {AbortSignal} signal
   * @param {(event: any) => void} hear
   */
  #on(target, types, signal, hear) {
    // An agent's input is trusted too.
    const listener = (/** @type {Event} */ event) => event.isTrusted && !currentInput() && hear(event);
    for (const type of types)
      target.addEventListener(type, listener, { capture: true, passive: false, signal });
  }

  /** @param {PointingInput} input */
  #add(input) {
    const last = this.#inputs.at(-1);
    if (input.type === "move" && last?.type === "move") {
      last.point = input.point;
      last.scroll = { x: last.scroll.x + input.scroll.x, y: last.scroll.y + input.scroll.y };
    } else this.#inputs.push(input);
    this.#wake();
  }

  /** @param {WheelEvent} event Or a plain mouse event. */
  #hearPointer(event) {
    const { type, clientX, clientY, deltaX = 0, deltaY = 0, deltaMode, ctrlKey } = event;
    if (type === "wheel" && ctrlKey) return;
    if (type === "wheel") event.preventDefault();
    const point = this.#inPage({ x: clientX, y: clientY });
    const isStill = Math.hypot(point.x - this.pointer.x, point.y - this.pointer.y) < JITTER_PIXELS;
    if (!(this.#isKeyChoice && isStill) || type === "wheel") {
      const unit = deltaMode ? PIXELS_PER_LINE : 1;
      [this.pointer, this.#isKeyChoice] = [point, false];
      this.#add({ type: "move", point, scroll: { x: deltaX * unit, y: deltaY * unit } });
    }
    if (type === "click") this.#add({ type: "pick" });
  }

  /** @param {KeyboardEvent} event */
  #hearKey(event) {
    const { type, key, shiftKey, repeat } = event;
    event.stopImmediatePropagation();
    if (event.ctrlKey || event.metaKey || event.altKey || /^(F\d+|Page\w+|Home|End)$/.test(key)) return;
    event.preventDefault();
    // The overlay stays until the key is up again, or the page would get that half.
    if (key === "Escape" && type === "keyup" && this.#isEscapeDown) this.#add({ type: "cancel" });
    if (type !== "keydown") return;
    this.#isEscapeDown = key === "Escape";
    if ((key === "Enter" || key === " ") && !repeat) this.#add({ type: "pick" });
    const step = key === "Tab" ? (shiftKey ? "previous control" : "next control") : STEPS[key];
    if (!step) return;
    this.#isKeyChoice = true;
    this.#add({ type: "step", step });
  }
}
