/** Synthetic pointer input: the events that a mouse sends, and the defaults that they would have. */

import { BETWEEN_CLICKS_MS, DRAG_REST_MS } from "../../shared/timings.js";
import { elementAt } from "../dom/boxes.js";
import { ancestorsOf, encloses, focusedElement, isElement, isTextField } from "../dom/elements.js";
import { probeEventType, sendProbeEvent } from "../dom/probe.js";
import { nextFrame, pause } from "../dom/timing.js";
import { reaches } from "../see/surfaces.js";
import { asInput, firePointer } from "./events.js";
import { isFocusable, moveFocus } from "./focus.js";
import { currentInput } from "./action.js";
import { imitateHover } from "./hover-style.js";
import { selectOnPress } from "./selecting.js";

/** @import { PointerState } from "./events.js" */

/** @type {HTMLElement | null} */
let hovered = null;
/** @type {HTMLElement | null} The element that has captured the pressed pointer. */
let captureTarget = null;

/** @param {Event} event From the probe: on the element that captures, or on the document to let go. */
function noteCapture(event) {
  const [element] = event.composedPath();
  captureTarget = isElement(element) ? element : null;
}

/** @param {Point} point */
function pointerTarget(point) {
  return (captureTarget?.isConnected ? captureTarget : elementAt(point)) ?? document.documentElement;
}

/**
 * @param {Point} point
 * @param {PointerState} [state]
 */
export function movePointer(point, state = {}) {
  const target = pointerTarget(point);
  const previous = hovered?.isConnected ? hovered : null;
  for (const kind of target === previous ? [] : ["pointer", "mouse"]) {
    if (previous) firePointer(previous, `${kind}out`, point, { ...state, relatedTarget: target });
    for (const left of ancestorsOf(previous).filter((each) => !encloses(each, target))) {
      firePointer(left, `${kind}leave`, point, { ...state, relatedTarget: target });
    }
    firePointer(target, `${kind}over`, point, { ...state, relatedTarget: previous });
    for (const entered of ancestorsOf(target)
      .filter((each) => !encloses(each, previous))
      .reverse()) {
      firePointer(entered, `${kind}enter`, point, { ...state, relatedTarget: previous });
    }
  }
  if (target !== previous) imitateHover(target);
  hovered = target;
  firePointer(target, "pointermove", point, state);
  firePointer(target, "mousemove", point, state);
  return target;
}

/**
 * @param {Point} point
 * @param {PointerState} state
 */
export function pressPointer(point, state) {
  const target = elementAt(point) ?? document.documentElement;
  document.addEventListener(probeEventType("capture"), noteCapture, true);
  sendProbeEvent("pointer", { isPressed: true });
  const wantsMouse = firePointer(target, "pointerdown", point, state);
  if (wantsMouse && !firePointer(target, "mousedown", point, state))
    return { target, wantsMouse, prevented: true, selects: false };
  const focusable = ancestorsOf(target).find(isFocusable) ?? null;
  const wasFocused = focusedElement() === focusable;
  moveFocus(focusable);
  const how = { clicks: state.detail ?? 1, extend: state.modifiers?.includes("Shift") === true, wasFocused };
  // Another button leaves the selection for its menu.
  const selects = !state.button && selectOnPress(isTextField(focusable) ? focusable : target, point, how);
  return { target, wantsMouse, prevented: false, selects };
}

/**
 * @param {Point} point
 * @param {PointerState} state
 * @param {boolean} wantsMouse
 */
export function releasePointer(point, state, wantsMouse) {
  const target = pointerTarget(point);
  firePointer(target, "pointerup", point, { ...state, buttons: 0 });
  if (wantsMouse) firePointer(target, "mouseup", point, { ...state, buttons: 0 });
  if (captureTarget) firePointer(captureTarget, "lostpointercapture", point, { ...state, buttons: 0 });
  endCapture();
  return target;
}

export function endCapture() {
  captureTarget = null;
  sendProbeEvent("pointer", { isPressed: false });
}

/** @param {number} ms */
async function hold(ms) {
  const [input, end] = [currentInput(), performance.now() + ms];
  while (!input?.signal.aborted && performance.now() < end)
    await pause(Math.min(DRAG_REST_MS, end - performance.now()));
}

/** @param {{point: Point, button: number, count: number, modifiers: string[], holdMs: number}} args */
export async function syntheticClick({ point, button, count, modifiers, holdMs }) {
  await asInput(() => movePointer(point, { modifiers }));
  const input = currentInput();
  const aimed = input?.target;
  const isHit =
    !isElement(/** @type {Node} */ (aimed)) ||
    reaches(/** @type {HTMLElement} */ (aimed), elementAt(point)) !== "no";
  if (input) input.verdict = isHit ? "hit" : "missed";
  for (let detail = 1; isHit && detail <= count; detail++) {
    const state = { button, buttons: [1, 4, 2][button], modifiers, detail };
    if (detail > 1) await hold(BETWEEN_CLICKS_MS).then(nextFrame);
    const down = await asInput(() => pressPointer(point, state));
    if (button === 2) await asInput(() => firePointer(down.target, "contextmenu", point, state));
    if (detail === count) await hold(holdMs);
    const up = await asInput(() => releasePointer(point, state, down.wantsMouse));
    const target = ancestorsOf(down.target).find((each) => encloses(each, up)) ?? up;
    if (target.closest(":is(button, input, select, textarea):disabled")) continue;
    await asInput(() => firePointer(target, button ? "auxclick" : "click", point, { ...state, buttons: 0 }));
    if (detail === 2 && !button)
      await asInput(() => firePointer(target, "dblclick", point, { ...state, buttons: 0 }));
  }
}

/** @param {{point: Point}} args */
export async function syntheticHover({ point }) {
  await asInput(() => movePointer(point));
}
