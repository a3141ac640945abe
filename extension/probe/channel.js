/** The probe's end of the line to the content scripts, which content/dom/probe.js describes. */

import { PROBE_ARRIVES, PROBE_OFFER } from "../shared/probe-channel.js";
import {
  addListener,
  builtin,
  createElement,
  dispatch,
  eventClass,
  NativeEvent,
  newTable,
  preventDefault,
  removeListener,
  stopEvent,
} from "./builtins.js";

/** @import { NodeEventName, ProbeEventDetails } from "../shared/probe-events.js" */

const NativeCustomEvent = eventClass("CustomEvent");
export const NativeMouseEvent = eventClass("MouseEvent");
const detailOf = builtin(new NativeCustomEvent(""), "detail");
const relatedTargetOf = builtin(new NativeMouseEvent(""), "relatedTarget");
const textOf = builtin(createElement(document, "i"), "textContent");

/** @type {Node | null} */
let line = null;
let prefix = "";
const listeners = newTable();
let count = 0;

/** @param {NodeEventName} name */
export function probeEventType(name) {
  return prefix + name;
}

/**
 * @template {keyof ProbeEventDetails} Name
 * @param {Name} name
 * @param {ProbeEventDetails[Name] extends void ? [] : [ProbeEventDetails[Name]]} detail
 * @returns {boolean} Whether a listener answered yes.
 */
export function sendProbeEvent(name, ...detail) {
  const init = { __proto__: null, cancelable: true, detail: detail.length ? detail[0] : null };
  return line !== null && !dispatch(line, new NativeCustomEvent(name, init));
}

/**
 * Only while the probe is being installed.
 * @template {keyof ProbeEventDetails} Name
 * @param {Name} name
 * @param {(detail: ProbeEventDetails[Name]) => unknown} listener A true result reaches the sender.
 */
export function onProbeEvent(name, listener) {
  const hear = (/** @type {Event} */ event) => listener(detailOf(event)) && preventDefault(event);
  listeners[count++] = { name, hear };
}

/** @param {Event} offer */
function accept(offer) {
  const offered = relatedTargetOf(offer);
  prefix = textOf(offered);
  line = offered;
  stopEvent(offer);
  preventDefault(offer);
  removeListener(window, PROBE_OFFER, accept, true);
  for (let at = 0; at < count; at++) addListener(line, listeners[at].name, listeners[at].hear);
}

export function connect() {
  addListener(window, PROBE_OFFER, accept, true);
  dispatch(window, new NativeEvent(PROBE_ARRIVES));
}
