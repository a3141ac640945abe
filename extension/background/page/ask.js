/** Talks to a frame's content scripts, and injects them when they are first needed. */

import { DialogOpen, Failure, ignore, PageGone } from "../errors.js";
import { notOwned } from "../ownership.js";
import { platform } from "../platform.js";
import { refusalOf, urlRefused } from "../policy.js";
import { placeOf } from "./refs.js";

/** @typedef {import("../dispatch.js").Call} Call */

// The build joins content/ into this one file.
const CONTENT_FILES = ["/content.js"];
const PROBE_FILES = ["/probe/work.js", "/probe/data-events.js", "/probe/browser-windows.js"];
const NO_LISTENER = /Receiving end does not exist/;

export class NotInjectable extends Failure {
  /** @param {string} cause */
  constructor(cause) {
    const hint =
      "It may be blank, an error page, a PDF or a page that the browser protects. Navigate, or try browser_download or browser_screenshot.";
    super("page_not_injectable", "The browser lets no extension into this page:", hint, {
      pageText: cause.slice(0, 200),
    });
  }
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
async function inject(tabId, frameId) {
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId }).catch(ignore);
  if (!frame && frameId !== 0) throw new PageGone();
  requireReadable(frame?.url ?? "", frameId);
  await injectUnchecked(tabId, frameId);
}

/** @type {Map<number, Promise<unknown>>} */
const earlyInjections = new Map();

/**
 * Injects while a tab's new page is still loading, when there is time to spare.
 * @param {number} tabId
 */
export function injectEarly(tabId) {
  const injection = injectUnchecked(tabId, 0).catch(ignore);
  earlyInjections.set(tabId, injection);
  injection.then(() => earlyInjections.get(tabId) === injection && earlyInjections.delete(tabId));
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
async function injectUnchecked(tabId, frameId) {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  await Promise.all([
    chrome.scripting.executeScript({ ...where, files: [...platform.contentFiles, ...CONTENT_FILES] }),
    chrome.scripting
      .executeScript({ ...where, files: [...PROBE_FILES, ...platform.probeFiles], world: "MAIN" })
      .catch(ignore),
  ]);
}

/**
 * @param {string} url
 * @param {number} frameId
 */
function requireReadable(url, frameId) {
  // Other frames (srcdoc, blob:, data:) are their parent's own content.
  const refusal = /^https?:/.test(url) || (frameId === 0 && url) ? refusalOf(url) : null;
  if (refusal) throw urlRefused(`This page may not be read or used. ${refusal}`);
}

/**
 * @param {import("../watch.js").Watch} watch
 * @param {number} frameId
 * @returns {() => boolean} Whether the frame has had another document since.
 */
function replacementTest(watch, frameId) {
  const { commits } = watch.frame(frameId);
  const pageCommits = watch.navigation.commits;
  return () => watch.navigation.commits !== pageCommits || watch.frame(frameId).commits !== commits;
}

/**
 * Rejects as soon as the tab can no longer answer: a dialog, another document, the tab gone, the call given up.
 * @template T
 * @param {Call} call
 * @param {Promise<T>} promise
 * @param {number | null} frameId Null to outlast navigations.
 * @returns {Promise<T>}
 */
export function whileAnswering({ watch, signal }, promise, frameId) {
  const isReplaced = frameId === null ? () => false : replacementTest(watch, frameId);
  return new Promise((resolve, reject) => {
    const check = () => {
      if (signal.aborted) reject(signal.reason);
      else if (watch.closed) reject(new TabGone());
      else if (watch.dialog) reject(new DialogOpen(watch.dialog));
      else if (isReplaced()) reject(new PageGone());
      else return;
      stop();
    };
    const stop = () => {
      watch.waiters.delete(check);
      signal.removeEventListener("abort", check);
    };
    watch.waiters.add(check);
    signal.addEventListener("abort", check);
    promise.then(resolve, reject).finally(stop);
    check();
  });
}

export class TabGone extends Failure {
  constructor() {
    super("tab_not_found", "The tab was closed or taken back during the call.", notOwned("").hint);
  }
}

/**
 * @param {Call} call
 * @param {number} frameId
 * @param {[string, object?][]} steps
 */
async function deliver(call, frameId, steps) {
  const { tabId } = call;
  const isReplaced = replacementTest(call.watch, frameId);
  await earlyInjections.get(tabId);
  const message = { steps, ...(await placeOf(tabId, frameId)) };
  const send = () => {
    call.signal.throwIfAborted();
    if (isReplaced()) throw new PageGone();
    return chrome.tabs.sendMessage(tabId, message, { frameId });
  };
  /** @param {unknown} error */
  const gone = (error) => {
    if (error instanceof Failure) throw error;
    if (!NO_LISTENER.test(String(error))) throw new PageGone();
  };
  const reply = await send().catch(gone);
  if (reply) return reply;
  const cause = await inject(tabId, frameId).catch((error) => {
    if (error instanceof Failure) throw error;
    return String(error.message);
  });
  const second = await send().catch(gone);
  if (second) return second;
  throw cause ? new NotInjectable(cause) : new PageGone();
}

/**
 * An action can find its tab on a forbidden page just before the guard does. It then ends on the page that
 * the tab returns to.
 * @param {Call} call
 * @param {unknown} error
 */
async function isBeingTurnedBack({ watch, acted }, error) {
  const isRefusal = error instanceof Failure && error.code === "url_not_allowed";
  return isRefusal && acted && watch.until(() => watch.returning, 1000);
}

/**
 * Runs operations of content/main.js in one frame, with one message.
 * @param {Call} call
 * @param {number} frameId
 * @param {...[string, object?]} steps
 * @returns {Promise<any[]>}
 */
export async function askAll(call, frameId, ...steps) {
  if (call.watch.dialog) throw new DialogOpen(call.watch.dialog);
  if (call.watch.closed) throw new TabGone();
  const answer = deliver(call, frameId, steps)
    .then((reply) => (requireReadable(reply.href ?? "", frameId), reply))
    .catch(async (error) => {
      throw frameId === 0 && (await isBeingTurnedBack(call, error)) ? new PageGone() : error;
    });
  const { values, error } = await whileAnswering(call, answer, frameId);
  if (error) throw new Failure(error.code, error.message, error.hint, error);
  return values;
}

/**
 * @param {Call} call
 * @param {number} frameId
 * @param {string} operation
 * @param {object} [args]
 */
export async function ask(call, frameId, operation, args) {
  return (await askAll(call, frameId, [operation, args]))[0];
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
 * @param {string} operation
 * @param {number} [frameId] Every frame if left out.
 */
export function tell(tabId, operation, frameId) {
  const message = { steps: [[operation]], gen: 0, slot: 0 };
  chrome.tabs.sendMessage(tabId, message, frameId === undefined ? {} : { frameId }).catch(ignore);
}
