/** Typed calls into a frame's content scripts, which are injected when they are first needed. */

import { Failure } from "../../shared/failure.js";
import { GUARD_NOTICES_WITHIN_MS } from "../../shared/timings.js";
import { HOW_TO_GET_A_TAB } from "../access/decide.js";
import { DialogOpen, ignore, PageGone, PageLost } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { now } from "../base/waiting.js";
import { placeOf } from "../tab/generations.js";
import { checkForCrash } from "../tab/navigation-events.js";
import { secretsSerial } from "../tab/secrets.js";
import { requireReadable } from "./documents.js";
import { noteChildren } from "./frame-list.js";
import { inject, NotInjectable } from "./inject.js";
import { loadFailure, wasCutOff } from "./load-failure.js";

/** @import { Network } from "../../shared/port-messages.js" */
/** @import { Outcome } from "../tab/document.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @typedef {typeof import("../../content/operations.js").OPERATIONS} Operations
 * @typedef {keyof Operations} Operation
 * @typedef {{[K in Operation]: [K, ...Args<K>]}[Operation]} Step An operation and its argument.
 */

/**
 * @template {Operation} K
 * @typedef {Parameters<Operations[K]> extends [] ? [] : [Parameters<Operations[K]>[0]]} Args
 */

/**
 * What an operation answers, once it has crossed a message.
 * @template {Operation} K
 * @typedef {Awaited<ReturnType<Operations[K]>> extends infer R ? (R extends void ? null : R) : never} Answer
 */

/**
 * @typedef {object} Extras
 * @property {Step[]} [followUp] Steps that the page runs after its reply, and answers by itself.
 * @property {() => Network} [network] The page is told each change of it until it has answered.
 */

const MOST_REPLACEMENTS = 3;

/**
 * Rejects as soon as the tab can no longer answer: a dialog, another document, the tab gone, the call given up.
 * @template T
 * @param {Action} action
 * @param {Promise<T>} promise
 * @param {number | null} frameId Null to outlast navigations.
 * @returns {Promise<T>}
 */
export function whileResponsive({ state, signal }, promise, frameId) {
  const document = frameId === null ? null : state.documents.in(frameId);
  return new Promise((resolve, reject) => {
    const check = () => {
      if (signal.aborted) reject(signal.reason);
      else if (state.navigation.loss) reject(new PageLost(state.navigation.loss));
      else if (state.timeline.isClosed) reject(new TabGone());
      else if (state.dialogs.open) reject(new DialogOpen(state.dialogs.open));
      else if (document?.signal.aborted) reject(new PageGone());
      else if (document && state.navigation.isHeldForSignIn)
        reject(new NotInjectable("", loadFailure(state)));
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
 * Sends a request on the document's port, and injects the core script if nothing listens there.
 * @param {Action} action
 * @param {number} frameId
 * @param {Step[]} steps
 * @param {Extras & {signal: AbortSignal}} extras The signal ends the exchange.
 */
async function deliver(action, frameId, steps, { followUp, network, signal }) {
  const { tabId, state } = action;
  const document = state.documents.in(frameId);
  await document.earlyInjection;
  const isCutOff = await wasCutOff(state, frameId);
  const request = { steps, ...(await placeOf(tabId, frameId)), secrets: secretsSerial(), isCutOff };
  const send = async () => {
    signal.throwIfAborted();
    action.signal.throwIfAborted();
    let told = network?.();
    const waitMs = Math.max(0, action.readyBy - now());
    const { id, reply, laterReply } = document.request(
      { ...request, waitMs, network: told },
      { signal, followUp },
    );
    if (network) {
      const stop = state.timeline.listen(() => {
        const present = network();
        if (JSON.stringify(present) !== JSON.stringify(told))
          document.post({ id, network: (told = present) });
      });
      signal.addEventListener("abort", stop);
    }
    return { reply: await reply, laterReply };
  };
  const first = await send();
  if (first.reply !== "no script") return first;
  const cause = await inject(action, frameId).catch((error) => {
    if (error instanceof Failure) throw error;
    return String(error.message);
  });
  const second = await send();
  if (second.reply !== "no script" || !cause) return second;
  await checkForCrash(state);
  throw new NotInjectable(cause, frameId === 0 ? loadFailure(state) : null);
}

/**
 * An action can find its tab on a forbidden page just before the guard does. It then ends on the page that
 * the tab returns to.
 * @param {Action} action
 * @param {unknown} error
 */
async function isBeingReverted({ state, acted }, error) {
  const isRefusal = error instanceof Failure && error.code === "url_not_allowed";
  return isRefusal && acted && state.until(() => state.reverts.isRunning, GUARD_NOTICES_WITHIN_MS);
}

/**
 * The values in a reply, if the action may read the document that sent it.
 * @param {Action} action
 * @param {number} frameId
 * @param {Outcome} reply
 */
async function valuesOf(action, frameId, reply) {
  const { state } = action;
  if (typeof reply === "string") {
    await checkForCrash(state);
    throw new PageGone();
  }
  if (reply.isArmed && action.isRunning) action.armed.set(frameId, state.documents.in(frameId));
  noteChildren(state, frameId, reply.children);
  await requireReadable(action, frameId, reply);
  if (reply.isArmed && reply.origin === "null") await platform.guardSandboxedOpener?.(state);
  state.meanwhile.push(...reply.meanwhile);
  for (const note of reply.notes) action.notes.add(note);
  const { values = [], error } = reply;
  if (error) throw new Failure(error.code, error.message, error.hint, error);
  return values;
}

/**
 * One request to a frame, with its reply and the promise of the follow-up's.
 * @template {Step[]} Q
 * @param {Action} action
 * @param {number} frameId
 * @param {[...Q]} steps
 * @param {Extras} [extras]
 * @returns {Promise<{values: {[At in keyof Q]: Answer<Q[At][0]>}, later?: Promise<any[]>}>}
 */
export async function exchange(action, frameId, steps, extras) {
  if (action.state.dialogs.open) throw new DialogOpen(action.state.dialogs.open);
  if (action.state.timeline.isClosed) throw new TabGone();
  const ending = new AbortController();
  /** @param {Promise<Outcome>} replying */
  const receive = (replying) => {
    const values = replying
      .then((reply) => valuesOf(action, frameId, reply))
      .catch(async (error) => {
        throw frameId === 0 && (await isBeingReverted(action, error)) ? new PageGone() : error;
      });
    return whileResponsive(action, values, frameId);
  };
  // An action's target is described before the request's own steps can change the page.
  const waiting = [...action.undescribed].filter(
    ([key, place]) => place.frameId === frameId && action.undescribed.delete(key),
  );
  const describing = waiting.map(([, { ref }]) => /** @type {Step} */ (["describeIdentity", { ref }]));
  let later;
  try {
    const delivery = deliver(action, frameId, [...describing, ...steps], {
      ...extras,
      signal: ending.signal,
    });
    const values = /** @type {any} */ (await receive(delivery.then(({ reply }) => reply)));
    for (const [key] of waiting) action.descriptions.set(key, values.shift() ?? undefined);
    const { laterReply } = await delivery;
    later = laterReply && receive(laterReply);
    return { values, later };
  } finally {
    if (later) later.catch(ignore).then(() => ending.abort());
    else ending.abort();
  }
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
  return /** @type {any} */ ((await exchange(action, frameId, steps)).values);
}

/**
 * @template {Operation} K
 * @param {Action} action
 * @param {number} frameId
 * @param {K} operation
 * @param {Args<K>} args
 * @returns {Promise<Answer<K>>}
 */
export async function callFrame(action, frameId, operation, ...args) {
  const [answer] = await callFrameAll(action, frameId, /** @type {any} */ ([operation, ...args]));
  return /** @type {Answer<K>} */ (answer);
}

/**
 * Reading is safe to repeat, so a document that is replaced meanwhile gives way to the next.
 * @template T
 * @param {() => Promise<T>} read
 * @param {() => Promise<unknown>} untilNextDocument
 */
export async function readLatest(read, untilNextDocument) {
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof PageGone) || tries > MOST_REPLACEMENTS) throw error;
    }
    await untilNextDocument();
  }
}

/**
 * For a `catch`: passes over a frame that has gone or cannot be entered.
 * @param {unknown} error
 */
export function unlessFrameLost(error) {
  if (error instanceof PageGone || error instanceof NotInjectable) return null;
  throw error;
}
