/**
 * Ties frame elements to the browser's frame ids. Firefox tells them. In Chromium each child says where it is in
 * its parent, in ways that send the page no message.
 */

import { FRAME_SIGNAL_CHECK_EVERY_MS, FRAME_SIGNAL_WITHIN_MS } from "../../shared/timings.js";
import { queryDeep } from "./mutations.js";
import { pause } from "./timing.js";

export const FRAME_SELECTOR = "iframe, frame, object, embed";
const EMPTY_WASM = [0, 97, 115, 109, 1, 0, 0, 0];

/** @typedef {HTMLIFrameElement & {frameId?: number}} Holder The page's world does not see what this one adds. */

/** @type {Window[]} */
let listed = [];
/** @type {MessageEvent[]} */
let signals = [];

/** @param {Window} parent */
function framesIn(parent) {
  return Array.from({ length: parent.length }, (_, index) => parent[index]);
}

/** @param {Map<unknown, number>} idsByWindow */
function markHolders(idsByWindow) {
  for (const holder of /** @type {Holder[]} */ (queryDeep(FRAME_SELECTOR, { afresh: true })))
    holder.frameId = idsByWindow.get(holder.contentWindow) ?? holder.frameId;
}

/** @param {MessageEvent} event */
function hearSignal(event) {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  signals.push(event);
}

/** @returns {boolean} Whether the children have to be asked. */
export function listFrames() {
  if ("getFrameId" in chrome.runtime) return false;
  listed = framesIn(window);
  return true;
}

/**
 * @param {{frameId: number}} args
 * @returns {number | null} Its index, which is -1 in a shadow root; null if it has marked its own element.
 */
export function placeInParent({ frameId }) {
  if (!frameElement) return framesIn(parent).indexOf(window);
  /** @type {Holder} */ (frameElement).frameId = frameId;
  return null;
}

/**
 * @param {{children: {index: number, frameId: number}[], expectsSignals: boolean}} args
 * @returns {boolean} False if frames came or went meanwhile, so that the indexes mean nothing.
 */
export function learnFrames({ children, expectsSignals }) {
  const now = framesIn(window);
  if (now.length !== listed.length || now.some((frame, index) => frame !== listed[index])) return false;
  if (children.length) markHolders(new Map(children.map(({ index, frameId }) => [now[index], frameId])));
  signals = [];
  if (expectsSignals) addEventListener("messageerror", hearSignal, true);
  return true;
}

/**
 * For another site's frame in a shadow root. A module cannot cross to another origin, so the parent gets no
 * message, only word that one from this window failed.
 */
export function signalParent() {
  parent.postMessage(new WebAssembly.Module(Uint8Array.from(EMPTY_WASM)), "*");
  return origin;
}

/** @param {{frameId: number, from: string | null, isLast: boolean}} args `from`: the origin that has signalled. */
export async function learnSignal({ frameId, from, isLast }) {
  const mostTries = FRAME_SIGNAL_WITHIN_MS / FRAME_SIGNAL_CHECK_EVERY_MS;
  for (let tries = 0; from && tries < mostTries && !signals.length; tries++)
    await pause(FRAME_SIGNAL_CHECK_EVERY_MS);
  const heard = signals.splice(0);
  if (heard.length === 1 && heard[0].origin === from) markHolders(new Map([[heard[0].source, frameId]]));
  if (isLast) removeEventListener("messageerror", hearSignal, true);
}

/**
 * @param {Element} element
 * @returns {number | null}
 */
export function frameIdOf(element) {
  if (!("getFrameId" in chrome.runtime)) return /** @type {Holder} */ (element).frameId ?? null;
  // eslint-disable-next-line bbridge/browser-apis -- Chromium has returned above.
  const id = browser.runtime.getFrameId(element);
  return id < 0 ? null : id;
}
