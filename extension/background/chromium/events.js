/** What the debugger reports and answers: dialogs, the console, scripts and bodies. */

import { fromBase64 } from "../bytes.js";
import { Failure, ignore } from "../errors.js";
import { isGuarded, updateGuard } from "../guard.js";
import { evaluateInPage, scriptInterrupted, scriptTimedOut } from "../page/evaluation.js";
import { setPaused } from "../pause.js";
import { isAllowed } from "../policy.js";
import { within } from "../waiting.js";
import { watches } from "../watch.js";
import { dragsStarted } from "./input.js";
import { decidePausedRequest } from "./interception.js";
import { hearFrame, isAttached, send, sessions } from "./session.js";

/** @typedef {import("../watch.js").Watch} Watch */

const LONGEST_LOOP_MS = 10_000;

/** @type {WeakMap<Watch, {id: string, method: string, url: string, at: number}[]>} */
const debuggerRequests = new WeakMap();

/**
 * A logged value as DevTools would show it in one line.
 * @param {any} object
 * @returns {string}
 */
function textOf({ type, subtype, value, description, preview, unserializableValue }) {
  if (!preview || subtype === "error" || subtype === "node")
    return String(value ?? unserializableValue ?? description ?? subtype ?? type);
  const entries = preview.properties.map((/** @type {any} */ each) => {
    const shown = each.type === "string" ? JSON.stringify(each.value) : each.value;
    return subtype === "array" ? shown : `${JSON.stringify(each.name)}:${shown}`;
  });
  const inner = [...entries, ...(preview.overflow ? ["…"] : [])].join(",");
  return subtype === "array" ? `[${inner}]` : `{${inner}}`;
}

/** @type {WeakMap<Watch, Map<string, string>>} Each script context's origin. */
const contexts = new WeakMap();

/** @type {WeakMap<Watch, Map<string, {at: number, text: string}>>} The last message from each origin. */
const lastLogged = new WeakMap();

/**
 * @param {Watch} watch
 * @param {{level: string, parts: string[], frame: any, at: number, context: string}} message
 */
function log(watch, { level, parts, frame, at, context }) {
  const origin = contexts.get(watch)?.get(context) ?? "";
  const isForeign = /^https?:/.test(origin)
    ? !isAllowed(`${origin}/`) && !isAllowed(frame?.url ?? "")
    : /-extension:/.test(origin);
  const latest = lastLogged.get(watch) ?? new Map();
  const last = latest.get(origin) ?? { at: 0, text: "" };
  const text = parts.join(" ").slice(0, 1000);
  // Each new session replays what the page has logged so far.
  const isReplay = at < last.at - 0.001 || (at === last.at && text === last.text && Date.now() - at > 1000);
  if (isForeign || isReplay) return;
  lastLogged.set(watch, latest.set(origin, { at, text }));
  watch.log({ level, parts, source: frame?.url ? `${frame.url}:${frame.lineNumber + 1}` : "", at });
}

/** @type {Record<string, ((watch: Watch, params: any, session: string) => void) | undefined>} */
const HANDLERS = {
  "Page.javascriptDialogOpening": (watch, { type, message, defaultPrompt, url }) =>
    watch.setDialog({
      type,
      message: /^https?:/.test(url) && !isAllowed(url) ? "" : message,
      defaultText: defaultPrompt,
    }),
  "Page.javascriptDialogClosed": (watch) => watch.setDialog(null),
  "Target.attachedToTarget": (watch, { sessionId }) => hearFrame(watch.tabId, sessionId),
  "Runtime.executionContextsCleared": (watch, _params, session) => session || contexts.delete(watch),
  "Runtime.executionContextCreated": (watch, { context }, session) =>
    contexts.set(watch, (contexts.get(watch) ?? new Map()).set(`${session} ${context.id}`, context.origin)),
  "Runtime.consoleAPICalled": (watch, { type, args, stackTrace, timestamp, executionContextId }, session) => {
    const level =
      { debug: "debug", info: "info", warning: "warn", error: "error", assert: "error" }[
        /** @type {string} */ (type)
      ] ?? "log";
    log(watch, {
      level,
      parts: args.map(textOf),
      frame: stackTrace?.callFrames[0],
      at: timestamp,
      context: `${session} ${executionContextId}`,
    });
  },
  "Runtime.exceptionThrown": (watch, { timestamp, exceptionDetails: details }, session) => {
    const parts = [details.text, details.exception ? textOf(details.exception) : ""];
    log(watch, {
      level: "error",
      parts,
      frame: details,
      at: timestamp,
      context: `${session} ${details.executionContextId}`,
    });
  },
  "Network.requestWillBeSent": (watch, { requestId, request, wallTime }) => {
    const known = debuggerRequests.get(watch) ?? [];
    if (
      known.push({
        id: requestId,
        method: request.method,
        url: request.url.slice(0, 2000),
        at: wallTime * 1000,
      }) > 500
    )
      known.shift();
    debuggerRequests.set(watch, known);
  },
  "Input.dragIntercepted": (watch, { data }) => dragsStarted.set(watch.tabId, data),
};

export function hearDebugger() {
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId = "" }, method, params) => {
    const watch = watches.get(tabId);
    if (method === "Fetch.requestPaused") decidePausedRequest(tabId, params).catch(ignore);
    else if (watch) HANDLERS[method]?.(watch, params, sessionId);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const session = sessions.get(tabId);
    if (session) session.attached = false;
    if (isGuarded(tabId)) updateGuard();
    watches.get(tabId)?.setDialog(null);
    if (reason === "canceled_by_user") setPaused(true);
  });
}

/** @type {import("../platform.js").Platform["answerDialog"]} */
export async function answerDialog(tabId, { accept, text }) {
  await send(tabId, "Page.handleJavaScriptDialog", { accept, promptText: text }).catch(ignore);
}

/** @type {import("../platform.js").Platform["responseBody"]} */
export async function responseBody(watch, { method, url, began }) {
  const [nearest] = (debuggerRequests.get(watch) ?? [])
    .filter((each) => each.method === method && each.url === url.split("#")[0])
    .sort((a, b) => Math.abs(a.at - began) - Math.abs(b.at - began));
  const reply =
    nearest && (await send(watch.tabId, "Network.getResponseBody", { requestId: nearest.id }).catch(ignore));
  if (!reply) return null;
  return reply.base64Encoded ? fromBase64(reply.body) : new TextEncoder().encode(reply.body);
}

/** @type {import("../platform.js").Platform["evaluate"]} */
export async function evaluate(tabId, expression, ms) {
  if (!isAttached(tabId)) {
    const reply = await evaluateInPage(tabId, expression, ms);
    if (reply !== null) return reply;
    throw new Failure(
      "unsupported",
      "The page forbids scripts from text, and the debugger cannot attach to it.",
      "Another extension's frame is the usual cause; reload the page.",
    );
  }
  const running = send(tabId, "Runtime.evaluate", {
    expression,
    awaitPromise: true,
    returnByValue: true,
    timeout: LONGEST_LOOP_MS,
  });
  const reply = await within(running, ms, null).catch((error) => {
    throw /terminated|Internal error/.test(error.message) ? scriptTimedOut() : scriptInterrupted();
  });
  if (!reply) {
    // A loop that began after an await is past the reach of `timeout`.
    const answers = await within(send(tabId, "Runtime.evaluate", { expression: "0" }), 500, null);
    if (!answers && !watches.get(tabId)?.dialog) send(tabId, "Runtime.terminateExecution").catch(ignore);
    throw scriptTimedOut();
  }
  const { exceptionDetails, result } = reply;
  return exceptionDetails
    ? JSON.stringify({ thrown: exceptionDetails.exception?.description ?? exceptionDetails.text })
    : result.value;
}
