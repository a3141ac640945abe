/** What all synthetic input shares. */

import { announceMovedFocus } from "../dom/focus-events.js";
import { sendProbeEvent } from "../dom/probe.js";

/** @typedef {{button?: number, buttons?: number, modifiers?: string[], detail?: number}} PointerState */

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 */
export function setValue(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  fireChange(input);
}

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 */
export function chooseOptions(select, chosen) {
  for (const option of select.options) option.selected = chosen.includes(option);
  select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  fireChange(select);
}

/** @param {HTMLElement} field */
export function fireChange(field) {
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {string[]} modifiers */
export function modifierFlags(modifiers) {
  return {
    altKey: modifiers.includes("Alt"),
    ctrlKey: modifiers.includes("Control"),
    metaKey: modifiers.includes("Meta"),
    shiftKey: modifiers.includes("Shift"),
  };
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {Point} point
 * @param {PointerState & {relatedTarget?: Element | null}} state
 * @returns {boolean} False if the page prevented the default.
 */
export function firePointer(target, type, point, { modifiers = [], ...state }) {
  const travels = !/enter|leave/.test(type);
  const init = {
    bubbles: travels,
    cancelable: travels,
    composed: travels,
    view: window,
    clientX: point.x,
    clientY: point.y,
    screenX: screenX + point.x,
    screenY: screenY + point.y,
    ...modifierFlags(modifiers),
    ...state,
  };
  if (type.startsWith("mouse") || type === "dblclick")
    return target.dispatchEvent(new MouseEvent(type, init));
  const button = /move|over|out|enter|leave/.test(type) ? -1 : init.button;
  const pressure = init.buttons ? 0.5 : 0;
  // Firefox gives the mouse pointer id 0 and Chromium 1; capturing any other id throws.
  const pointerId = chrome.dom ? 1 : 0;
  return target.dispatchEvent(
    new PointerEvent(type, { ...init, button, pressure, pointerId, pointerType: "mouse", isPrimary: true }),
  );
}

/**
 * Runs synthetic input so that the probe counts what its microtasks start as well.
 * @template T
 * @param {() => T} give
 */
export async function asInput(give) {
  sendProbeEvent("input", { on: true });
  try {
    return give();
  } finally {
    announceMovedFocus();
    for (let turns = 0; turns < 10; turns++) await null;
    sendProbeEvent("input", { on: false });
  }
}
