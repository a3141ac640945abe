/** Real input through the debugger. Events that belong together are sent together. */

import {
  BETWEEN_CLICKS_MS,
  DEBUGGER_READY_WITHIN_MS,
  DRAG_REST_MS,
  DRAG_STEP_MS,
} from "../../../shared/timings.js";
import { ignore } from "../../base/errors.js";
import { sleep, unlessAborted, within } from "../../base/waiting.js";
import { isAttached, isUndrawn, send, sessions } from "./session.js";

/** @import { TrustedInput } from "../../base/platform.js" */

/** @type {Record<string, number>} */
const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTONS = ["left", "middle", "right"];

/** @type {Map<number, object>} The data of a drag that the page has begun. */
export const dragsStarted = new Map();

/** @param {string[]} modifiers */
function bitsOf(modifiers) {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

/**
 * @param {number} tabId
 * @param {"keyDown" | "keyUp"} type
 * @param {Keystroke} stroke
 */
function sendKey(tabId, type, { key, code, keyCode, text, modifiers, macEdit }) {
  return send(tabId, "Input.dispatchKeyEvent", {
    type: type === "keyDown" && !text ? "rawKeyDown" : type,
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    modifiers: bitsOf(modifiers),
    text: type === "keyDown" ? text : "",
    // On macOS the system, not the page's process, turns keys into edits.
    commands: macEdit && type === "keyDown" ? [macEdit.command] : [],
  });
}

/** Runs in each frame. A later click begins with a press or a key, and is left alone. */
function dropNextClick() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  /** @param {Event} event */
  const drop = (event) => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    listening.abort();
  };
  addEventListener("click", drop, options);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => listening.abort(), options);
}

/** @param {number} tabId A release where the button was pressed would be a click. */
function suppressClick(tabId) {
  const injection = { target: { tabId, allFrames: true }, func: dropNextClick, injectImmediately: true };
  return within(chrome.scripting.executeScript(injection).catch(ignore), DEBUGGER_READY_WITHIN_MS, null);
}

/**
 * The browser's own drag and drop needs the system's mouse, so its start is caught and played on by hand.
 * @param {number} tabId
 * @param {Parameters<TrustedInput["drag"]>[0]} way
 * @param {AbortSignal} signal
 */
async function drag(tabId, { path, onward }, signal) {
  const held = { button: "left", buttons: 1 };
  /**
   * @param {string} type
   * @param {object} more
   */
  const mouse = (type, more) => send(tabId, "Input.dispatchMouseEvent", { type, ...more });
  let at = path[0];
  let entered = false;
  /** @param {string} type */
  const carry = (type) =>
    send(tabId, "Input.dispatchDragEvent", { type, ...at, data: dragsStarted.get(tabId) });
  /** @param {Point[]} points */
  const moveAlong = async (points) => {
    for (at of points) {
      signal.throwIfAborted();
      if (dragsStarted.has(tabId) && !entered) entered = Boolean(await carry("dragEnter"));
      await (entered ? carry("dragOver") : mouse("mouseMoved", { ...at, ...held }));
      await sleep(DRAG_STEP_MS);
    }
  };
  dragsStarted.delete(tabId);
  await send(tabId, "Input.setInterceptDrags", { enabled: true });
  let ending = "dragCancel";
  try {
    await Promise.all([mouse("mouseMoved", at), mouse("mousePressed", { ...at, ...held, clickCount: 1 })]);
    await moveAlong(path.slice(1));
    for (const leg of onward) await leg().then((end) => end && moveAlong([{ x: end.x, y: end.y - 2 }, end]));
    // Libraries sample the pointer on a timer, and take no notice while their last move is animated.
    for (let waits = 0; waits < 3; waits++) await sleep(DRAG_REST_MS).then(() => moveAlong([at]));
    ending = "drop";
  } finally {
    // A page takes any release for a drop, so a drag that is stopped is undone first.
    if (!entered && ending !== "drop") {
      await mouse("mouseMoved", { ...(at = path[0]), ...held });
      await Promise.all([suppressClick(tabId), sleep(DRAG_REST_MS)]);
    }
    await (entered ? carry(ending) : mouse("mouseReleased", { ...at, button: "left", clickCount: 1 }));
    dragsStarted.delete(tabId);
    send(tabId, "Input.setInterceptDrags", { enabled: false }).catch(ignore);
  }
}

/**
 * @param {number} tabId
 * @param {AbortSignal} signal
 * @returns {TrustedInput | null}
 */
export function inputFor(tabId, signal) {
  if (!isAttached(tabId) || isUndrawn(tabId)) return null;
  return {
    async click({ point, button, count, modifiers, holdMs }) {
      const common = { ...point, modifiers: bitsOf(modifiers) };
      /** @param {object} event */
      const mouse = (event) => send(tabId, "Input.dispatchMouseEvent", { ...common, ...event });
      const sent = [mouse({ type: "mouseMoved" })];
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        const press = { button: BUTTONS[button], clickCount };
        if (clickCount > 1) await Promise.all(sent).then(() => sleep(BETWEEN_CLICKS_MS));
        sent.push(mouse({ type: "mousePressed", ...press, buttons: [1, 4, 2][button] }));
        if (holdMs && clickCount === count)
          await Promise.all(sent).then(() => unlessAborted(sleep(holdMs), signal).catch(ignore));
        sent.push(mouse({ type: "mouseReleased", ...press }));
      }
      await Promise.all(sent);
    },
    hover: ({ point }) => send(tabId, "Input.dispatchMouseEvent", { type: "mouseMoved", ...point }),
    drag(way) {
      const dragging = drag(tabId, way, signal);
      Object.assign(sessions.get(tabId) ?? {}, { drag: dragging.catch(ignore) });
      return dragging;
    },
    async keys({ keystrokes }) {
      for (const { stroke, held } of keystrokes) {
        signal.throwIfAborted();
        await Promise.all([
          ...[...held, stroke].map((key) => sendKey(tabId, "keyDown", key)),
          sendKey(tabId, "keyUp", stroke),
          ...held
            .toReversed()
            .map((key) => sendKey(tabId, "keyUp", { ...key, modifiers: key.modifiers.slice(0, -1) })),
        ]);
      }
    },
    insert: ({ text }) => send(tabId, "Input.insertText", { text }),
  };
}
