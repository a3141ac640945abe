/** Sends this frame's part of a recording to the background. */

import { RECORDER_PORT } from "../../shared/routines/recorded-steps.js";
import { PAGE_REDIAL_MS } from "../../shared/timings.js";

/** @import { InputStep, PageEvent, RecorderOrder } from "../../shared/routines/recording.js" */

/**
 * @typedef {PageEvent & {kind: "step", step: InputStep}} StepEvent
 * @typedef {PageEvent extends infer Each ? Each extends PageEvent ? Omit<Each, "id" | "at"> : never : never} News
 */

const MOST_RESENT = 20;

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {((order: RecorderOrder) => void) | null} Set while the frame is recorded. */
let onOrder = null;
/** @type {Map<string, PageEvent>} A background that stops may lose these, so they are sent again. */
const latest = new Map();

/** @param {NonNullable<typeof onOrder>} listener */
export function connect(listener) {
  onOrder = listener;
  dial();
}

export function disconnect() {
  port?.disconnect();
  port = onOrder = null;
  latest.clear();
}

function dial() {
  if (port || !onOrder) return;
  // The extension has been reloaded or removed.
  if (!chrome.runtime?.id) return onOrder({ sign: null });
  port = chrome.runtime.connect({ name: RECORDER_PORT });
  port.onMessage.addListener((order) => onOrder?.(order));
  port.onDisconnect.addListener(() => {
    void chrome.runtime?.lastError;
    port = null;
    setTimeout(dial, PAGE_REDIAL_MS);
  });
  for (const event of latest.values()) port.postMessage(event);
}

/** @param {PageEvent} event A new one, or an earlier one that has changed. */
export function send(event) {
  if (!onOrder) return;
  latest.delete(event.id);
  latest.set(event.id, event);
  if (latest.size > MOST_RESENT) latest.delete([...latest.keys()][0]);
  if (port) port.postMessage(event);
  else dial();
}

/**
 * @template {News} T
 * @param {T} news
 */
export function stamped(news) {
  return { ...news, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), at: Date.now() };
}

/** @param {StepEvent} event */
export function retract(event) {
  send({ ...event, step: null });
}
