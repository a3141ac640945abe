/** Tells what an agent's input caused from what the page does by itself, by following the one through callbacks. */

import { PACE_MS, RESPONSE_MS } from "../shared/timings.js";
import { addListener, applyTo, newTable, now, page, phaseOf, wrap } from "./builtins.js";
import { onProbeEvent } from "./channel.js";

const INPUT_EVENTS = [
  "pointerdown",
  "pointerup",
  "pointerover",
  "mousedown",
  "mouseup",
  "mouseover",
  "click",
  "dblclick",
  "contextmenu",
  "keydown",
  "keyup",
  "input",
  "change",
  "paste",
  "drop",
  "submit",
  "focusin",
];
const PASSIVE = { __proto__: null, capture: true, passive: true };
// Enough for the promises that a framework puts between an answer and its use.
const MICROTASK_TURNS = 40;
const MOST_RELATIVES = 8;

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
/** @type {Event | null} */
let cause = null;
/** When each origin last sent this window a message with no action going on. */
const lastOwnMessage = newTable();

/**
 * Whether a message that follows from the input is being heard: another frame's, or one that a framework has
 * posted to itself to put off rendering.
 */
function isHearingMessage() {
  const { event } = page;
  if (event?.type !== "message") return false;
  if (event.source) return !(now() - lastOwnMessage[event.origin] < PACE_MS);
  return event.origin === "" && event.timeStamp - action.postedAt < 100;
}

/** @param {any} frame */
function isHearingInput(frame) {
  try {
    const type = frame.event?.type;
    for (let at = 0; type && at < INPUT_EVENTS.length; at++) if (INPUT_EVENTS[at] === type) return true;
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
  return action.isOn && (causing > 0 || (cause !== null && phaseOf(cause) > 0) || isHearingMessage());
}

/** The same for recent input, so that a poll which it began is not followed for ever. A yes is taken for work begun. */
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
  } finally {
    (async () => {
      for (let turn = 0; turn < MICROTASK_TURNS; turn++) await null;
      causing--;
    })();
  }
}

/** An answer to the input has come, so what follows from it is as fresh as the input was. */
export function renewCause() {
  lastCauseAt = now();
}

/** @param {Event} event Whatever its listeners start is caused. */
export function causeBy(event) {
  if (action.isOn && !(cause && phaseOf(cause))) cause = event;
}

/** @param {Event} event */
function hearInput(event) {
  causeBy(event);
  if (action.isOn && event.isTrusted) renewCause();
}

/** @param {MessageEvent} event */
function hearMessage(event) {
  if (!action.isOn) lastOwnMessage[event.origin] = now();
}

/** @param {{isBystander: boolean}} role */
function arm(role) {
  if (!action.isOn) {
    action.round++;
    action.hasWork = false;
    action.outlastedAt = -Infinity;
  }
  action.isBystander = role.isBystander && (action.isBystander || !action.isOn);
  action.isOn = true;
  renewCause();
  // `document.open` drops a window's listeners.
  listen();
}

function listen() {
  for (let at = 0; at < INPUT_EVENTS.length; at++) addListener(window, INPUT_EVENTS[at], hearInput, PASSIVE);
  addListener(window, "scroll", causeBy, PASSIVE);
  addListener(window, "selectionchange", causeBy, PASSIVE);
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
  });
}
