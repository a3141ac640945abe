/** Typed calls into a frame's content scripts, which are injected when they are first needed. */

import { Failure } from "../../shared/failure.js";
import { GUARD_NOTICES_WITHIN_MS } from "../../shared/timings.js";
import { HOW_TO_GET_A_TAB } from "../access/decide.js";
import { DialogOpen, ignore, PageGone, PageLost } from "../base/errors.js";
import { placeOf } from "../tab/generations.js";
import { checkForCrash } from "../tab/navigation-events.js";
import { secretsSerial } from "../tab/secrets.js";
import { requireReadable } from "./documents.js";
import { noteChildren } from "./frame-list.js";
import { earlyInjectionInto, inject, NotInjectable } from "./inject.js";
import { loadFailure, wasCutOff } from "./load-failure.js";

/** @import { Action } from "../action/action.js" */

/**
 * @typedef {typeof import("../../content/operations.js").OPERATIONS} Operations
 * @typedef {keyof Operations} Operation
 * @typedef {{[K in Operation]: [K, ...Parameters<Operations[K]>]}[Operation]} Step An operation and its argument.
 */

/**
 * What an operation answers, once it has crossed a message.
 * @template {Operation} K
 * @typedef {Awaited<ReturnType<Operations[K]>> extends infer R ? (R extends void ? null : R) : never} Answer
 */

const NO_LISTENER = /Receiving end does not exist/;

/**
 * Rejects as soon as the tab can no longer answer: a dialog, another document, the tab gone, the call given up.
 * @template T
 * @param {Action} action
 * @param {Promise<T>} promise
 * @param {number | null} frameId Null to outlast navigations.
 * @returns {Promise<T>}
 */
export function whileAnswering({ state, signal }, promise, frameId) {
  const document = frameId === null ? null : state.documents.in(frameId);
  return new Promise((resolve, reject) => {
    const check = () => {
      if (signal.aborted) reject(signal.reason);
      else if (state.navigation.loss) reject(new PageLost(state.navigation.loss));
      else if (state.timeline.isClosed) reject(new TabGone());
      else if (state.dialogs.open) reject(new DialogOpen(state.dialogs.open));
      else if (document?.signal.aborted) reject(new PageGone());
      else return;
      stop();
    };
    const stop = () => {
      stopListening();
      signal.removeEventListener("abort", check);
    };
    const stopListening = state.timeline.listen(check);
    signal.addEventListener("abort", check);
    promise.then(resolve, reject).finally(stop);
    check();
  });
}

export class TabGone extends Failure {
  constructor() {
    super("tab_not_found", "The tab was closed or taken back during the call.", HOW_TO_GET_A_TAB);
  }
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {Step[]} steps
 */
async function deliver(action, frameId, steps) {
  const { tabId } = action;
  const document = action.state.documents.in(frameId);
  await earlyInjectionInto(tabId);
  const isCutOff = await wasCutOff(action.state, frameId);
  const place = await placeOf(tabId, frameId);
  const message = { steps, ...place, secrets: secretsSerial(), isCutOff };
  const send = () => {
    action.signal.throwIfAborted();
    document.signal.throwIfAborted();
    return chrome.tabs.sendMessage(tabId, message, { frameId });
  };
  /** @param {unknown} error */
  const gone = async (error) => {
    if (error instanceof Failure) throw error;
    if (NO_LISTENER.test(String(error))) return;
    await checkForCrash(action.state);
    throw new PageGone();
  };
  const reply = await send().catch(gone);
  if (reply) return reply;
  const cause = await inject(action, frameId).catch((error) => {
    if (error instanceof Failure) throw error;
    return String(error.message);
  });
  const second = await send().catch(gone);
  if (second) return second;
  await checkForCrash(action.state);
  throw cause ? new NotInjectable(cause, frameId === 0 ? loadFailure(action.state) : null) : new PageGone();
}

/**
 * An action can find its tab on a forbidden page just before the guard does. It then ends on the page that
 * the tab returns to.
 * @param {Action} action
 * @param {unknown} error
 */
async function isBeingTurnedBack({ state, acted }, error) {
  const isRefusal = error instanceof Failure && error.code === "url_not_allowed";
  return isRefusal && acted && state.until(() => state.turnBacks.isRunning, GUARD_NOTICES_WITHIN_MS);
}

/**
 * Runs operations of content/operations.js in one frame, with one message.
 * @template {Step[]} Q
 * @param {Action} action
 * @param {number} frameId
 * @param {Q} steps
 * @returns {Promise<{[At in keyof Q]: Answer<Q[At][0]>}>}
 */
export async function callFrameAll(action, frameId, ...steps) {
  if (action.state.dialogs.open) throw new DialogOpen(action.state.dialogs.open);
  if (action.state.timeline.isClosed) throw new TabGone();
  const answer = deliver(action, frameId, steps)
    .then(async (reply) => {
      noteChildren(action.state, frameId, reply.children);
      await requireReadable(action, frameId, reply);
      action.state.meanwhile.push(...(reply.meanwhile ?? []));
      for (const note of reply.notes ?? []) action.notes.add(note);
      return reply;
    })
    .catch(async (error) => {
      throw frameId === 0 && (await isBeingTurnedBack(action, error)) ? new PageGone() : error;
    });
  const { values, error } = await whileAnswering(action, answer, frameId);
  if (error) throw new Failure(error.code, error.message, error.hint, error);
  return values;
}

/**
 * @template {Operation} K
 * @param {Action} action
 * @param {number} frameId
 * @param {K} operation
 * @param {Parameters<Operations[K]>} args
 * @returns {Promise<Answer<K>>}
 */
export async function callFrame(action, frameId, operation, ...args) {
  const [answer] = await callFrameAll(action, frameId, /** @type {any} */ ([operation, ...args]));
  return /** @type {Answer<K>} */ (answer);
}

/**
 * For a `catch`: passes over a frame that has gone or cannot be entered.
 * @param {unknown} error
 */
export function unlessFrameLost(error) {
  if (error instanceof PageGone || error instanceof NotInjectable) return null;
  throw error;
}

/**
 * Runs an operation wherever the content scripts already are, and waits for nothing.
 * @param {number} tabId
 * @param {Operation} operation
 * @param {number} [frameId] Every frame if left out.
 */
export function broadcast(tabId, operation, frameId) {
  const message = { steps: [[operation]], gen: 0, slot: 0 };
  chrome.tabs.sendMessage(tabId, message, frameId === undefined ? {} : { frameId }).catch(ignore);
}
