/** Tells what an agent's input caused from what the page does by itself, by following the one through callbacks. */

import { BURST_MS, PACE_MS, RESPONSE_MS } from "../shared/timings.js";
import {
  addListener,
  applyTo,
  builtin,
  newNotes,
  newTable,
  now,
  page,
  pathOf,
  phaseOf,
  tableOf,
  wrap,
} from "./builtins.js";
import { onProbeEvent, sendProbeEvent } from "./channel.js";

// Every event that the pointer, the keys or the focus can fire at a window or through it.
const INPUT_EVENTS =
  tableOf(`pointerover pointerenter pointermove pointerdown pointerup pointercancel pointerout
  pointerleave gotpointercapture lostpointercapture mouseover mouseenter mousemove mousedown mouseup mouseout mouseleave
  click auxclick dblclick contextmenu wheel dragstart drag dragenter dragover dragleave drop dragend keydown keypress
  keyup beforeinput textInput input change search compositionstart compositionupdate compositionend copy cut paste
  focus focusin blur focusout selectstart submit reset invalid cancel command beforetoggle`);
// These come later, in tasks of their own. The page can also fire them without any input.
const ECHO_EVENTS =
  tableOf(`scroll scrollend select selectionchange toggle close hashchange popstate transitionstart
  transitionend transitioncancel animationstart animationend animationcancel play playing pause seeked volumechange
  fullscreenchange`);
const LOADED_ELEMENTS = tableOf("script link iframe");
const PASSIVE = { __proto__: null, capture: true, passive: true };
// Enough for the promises that a framework puts between an answer and its use.
const MICROTASK_TURNS = 40;
// A change of layout also moves elements under the pointer, and no move follows then.
const CROSSING_MS = 20;
const MOST_RELATIVES = 8;
const SHADOW_ROOT = 11;
const nodeTypeOf = builtin(document, "nodeType");

/**
 * `round` numbers the actions; work that one of them started is nothing to the next. `isBystander`: the input
 * goes to another frame.
 */
export const action = {
  isOn: false,
  isBystander: false,
  round: 0,
  hasWork: false,
  outlastedAt: -Infinity,
  postedAt: -Infinity,
};
let lastCauseAt = 0;
let causing = 0;
/** When code that follows from the input last ran. */
let lastRunAt = -Infinity;
/** Such code has just thrown, and the browser is about to report that. */
let hasThrown = false;
/** When the pointer crossed into an element, until the move that caused that is dispatched. */
let crossedAt = -Infinity;
/** @type {Event | null} */
let cause = null;
/** When each origin last sent this window a message with no action going on. */
const lastOwnMessage = newTable();
/** @type {ReturnType<typeof newNotes<boolean>>} */
const heardRoots = newNotes();

/**
 * Whether a message that follows from the input is being heard: another frame's, or one that a framework has
 * posted to itself to put off rendering.
 */
function isHearingMessage() {
  const { event } = page;
  if (event?.type !== "message") return false;
  if (event.source) return !(now() - lastOwnMessage[event.origin] < PACE_MS);
  return event.origin === "" && event.timeStamp - action.postedAt < PACE_MS;
}

/** @param {any} frame */
function isHearingInput(frame) {
  try {
    if (INPUT_EVENTS[frame.event?.type]) return true;
  } catch {
    // Another site's.
  }
  return false;
}

/** A frame of the same site can call this one's functions from its own handlers. */
function isCalledByRelative() {
  const { top } = page;
  let isCalled = isHearingInput(top);
  for (let at = 0; at < top.length && at < MOST_RELATIVES; at++) isCalled ||= isHearingInput(top[at]);
  return isCalled;
}

/** Whether the code that is running follows from the input, however long ago that was. */
export function followsInput() {
  return (
    action.isOn &&
    (causing > 0 ||
      (cause !== null && phaseOf(cause) > 0) ||
      now() - crossedAt < CROSSING_MS ||
      isHearingMessage())
  );
}

/**
 * The same for recent input, so that a poll which it began is not followed for ever. Callers ask just before they
 * start work, so a true result also records that the action has work.
 */
export function isCaused() {
  if (!action.isOn) return false;
  const follows = followsInput();
  if (follows && now() - lastCauseAt > RESPONSE_MS) {
    action.outlastedAt = now();
    return false;
  }
  if (!follows && !(action.isBystander && isCalledByRelative())) return false;
  return (action.hasWork = true);
}

/**
 * What the callback starts is caused too, and so is what its promises start.
 * @param {() => void} [callback]
 */
export function runCaused(callback) {
  causing++;
  try {
    callback?.();
  } catch (error) {
    hasThrown = true;
    throw error;
  } finally {
    lastRunAt = now();
    (async () => {
      for (let turn = 0; turn < MICROTASK_TURNS; turn++) await null;
      causing--;
    })();
  }
}

/**
 * Whether code that follows from the input has run within this time.
 * @param {number} ms
 */
export function hasJustRun(ms) {
  return action.isOn && now() - lastRunAt < ms;
}

/** An answer to the input has come, so what follows from it is as fresh as the input was. */
export function renewCause() {
  lastCauseAt = now();
}

/** @param {Event} event Whatever its listeners start is caused. */
export function causeBy(event) {
  if (!action.isOn) return;
  lastRunAt = now();
  if (!(cause && phaseOf(cause))) cause = event;
}

/** @param {Event} event Many that follow it, such as `change`, do not come out of a shadow tree. */
function listenInShadowTrees(event) {
  const path = pathOf(event);
  // The last is the window, which is no node.
  for (let at = 1; at < path.length - 1; at++) {
    if (nodeTypeOf(path[at]) !== SHADOW_ROOT || heardRoots.get(path[at])) continue;
    heardRoots.set(path[at], true);
    listenForCauses(path[at]);
  }
}

/** @param {Event} event */
function hearInput(event) {
  if (!action.isOn) return;
  causeBy(event);
  listenInShadowTrees(event);
  if (!event.isTrusted) return;
  renewCause();
  // Enter and leave events do not come out of a shadow root. They fire between these two.
  if (event.type === "pointerover") crossedAt = now();
  if (event.type === "mousemove") crossedAt = -Infinity;
}

/** @param {Event} event */
function hearError(event) {
  if (!action.isOn || event.target !== page) return;
  // The browser reports a rejection in a later task, where nothing tells what caused it.
  const isCertain = event.type === "error";
  if (isCertain ? followsInput() || hasThrown : now() - lastRunAt < BURST_MS)
    sendProbeEvent("caused-error", { isCertain });
  hasThrown = false;
}

/** @param {any} event Pages fetch a library or a style sheet on first use, and go on when it has loaded or failed. */
function hearLoad(event) {
  if (LOADED_ELEMENTS[event.target?.localName]) causeBy(event);
}

/** @param {MessageEvent} event */
function hearMessage(event) {
  if (!action.isOn) lastOwnMessage[event.origin] = now();
}

/** @param {{isBystander: boolean}} role */
function arm(role) {
  if (!action.isOn) {
    action.round++;
    action.hasWork = hasThrown = false;
    action.outlastedAt = -Infinity;
  }
  action.isBystander = role.isBystander && (action.isBystander || !action.isOn);
  action.isOn = true;
  renewCause();
  // `document.open` drops a window's listeners.
  listen();
}

/** @param {EventTarget} root */
function listenForCauses(root) {
  for (const type in INPUT_EVENTS) addListener(root, type, hearInput, PASSIVE);
  for (const type in ECHO_EVENTS) addListener(root, type, causeBy, PASSIVE);
}

function listen() {
  listenForCauses(window);
  // An element's `load` does not reach the window.
  addListener(document, "load", hearLoad, PASSIVE);
  addListener(document, "error", hearLoad, PASSIVE);
  addListener(window, "error", hearError, PASSIVE);
  addListener(window, "unhandledrejection", hearError, PASSIVE);
  addListener(window, "message", hearMessage, PASSIVE);
}

export function followCauses() {
  listen();
  wrap(page.MessagePort?.prototype, "postMessage", (original, self, args) => {
    if (isCaused()) action.postedAt = now();
    return applyTo(original, self, args);
  });
  onProbeEvent("arm", () => arm({ isBystander: false }));
  onProbeEvent("observe", () => arm({ isBystander: true }));
  onProbeEvent("disarm", () => void (action.isOn = false));
  onProbeEvent("input", ({ on }) => {
    if (on || causing > 0) causing += on ? 1 : -1;
    renewCause();
    lastRunAt = now();
  });
}
