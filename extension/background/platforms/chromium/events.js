/** What the debugger reports and answers: dialogs, the console and bodies. */

import { describeValue } from "../../../shared/describe-value.js";
import { CONSOLE_REPLAY_AGE_MS } from "../../../shared/timings.js";
import { isGuarded, updateGuard } from "../../access/guard.js";
import { dialogSource } from "../../access/origins.js";
import { setPaused } from "../../access/pause.js";
import { fromBase64 } from "../../base/bytes.js";
import { ignore } from "../../base/errors.js";
import { describeDialog } from "../../tab/dialogs.js";
import { noteLoss, noteTabAtRest } from "../../tab/navigation-events.js";
import { tabStates, track } from "../../tab/registry.js";
import { dragsStarted } from "./input.js";
import { decidePausedRequest } from "./interception.js";
import { askBeforeLeaving } from "./leaving.js";
import { hearFrame, send, sessions } from "./session.js";
import { dropWaitingForm, returnToDroppedForms } from "./waiting-forms.js";

/** @import { Platform } from "../../base/platform.js" */
/** @import { TabState } from "../../tab/state.js" */

/** @type {WeakMap<TabState, {id: string, method: string, url: string, at: number}[]>} */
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

const MOST_DESCRIBED_AT_ONCE = 200;
let describing = 0;

/**
 * A preview has one level, so the page is asked for more at once, before the objects change.
 * @param {number} tabId
 * @param {string} session
 * @param {any[]} values
 */
function describeInDepth(tabId, session, values) {
  const hasDepth = (/** @type {any} */ { preview, subtype }) =>
    preview &&
    !/error|node|proxy/.test(subtype) &&
    (preview.overflow ||
      preview.entries ||
      preview.properties.some((/** @type {any} */ each) => /object|accessor/.test(each.type)));
  if (!values.some(hasDepth) || describing >= MOST_DESCRIBED_AT_ONCE) return undefined;
  describing++;
  const described = values.map(async (value) => {
    const { objectId } = value;
    const call = {
      objectId,
      functionDeclaration: String(describeValue),
      arguments: [{ objectId }],
      silent: true,
    };
    const reply =
      hasDepth(value) && (await send(tabId, "Runtime.callFunctionOn", call, session).catch(ignore));
    return reply?.result?.type === "string" ? reply.result.value : textOf(value);
  });
  return Promise.all(described).finally(() => describing--);
}

/** @type {WeakMap<TabState, Map<string, string>>} The origin of each script context and each frame. */
const contexts = new WeakMap();

/** @type {WeakMap<TabState, Map<string, {at: number, text: string}>>} The last message from each origin. */
const lastLogged = new WeakMap();

/**
 * @param {TabState} state
 * @param {{level: string, parts: string[], frame: any, at: number, context: string, isUncaught?: boolean}} message
 * @param {() => Promise<string[]> | undefined} [fullerParts]
 */
function log(state, { level, parts, frame, at, context, isUncaught }, fullerParts) {
  const origin = contexts.get(state)?.get(context) ?? "";
  const isForeign = /-extension:/.test(origin);
  const latest = lastLogged.get(state) ?? new Map();
  const last = latest.get(origin) ?? { at: 0, text: "" };
  const text = parts.join(" ").slice(0, 1000);
  // Each new session replays what the page has logged so far.
  const isReplay =
    at < last.at - 0.001 || (at === last.at && text === last.text && Date.now() - at > CONSOLE_REPLAY_AGE_MS);
  if (isForeign || isReplay) return;
  lastLogged.set(state, latest.set(origin, { at, text }));
  const source = frame?.url ? `${frame.url}:${frame.lineNumber + 1}:${frame.columnNumber + 1}` : "";
  state.console.log({ level, parts, source, at, maker: origin, isUncaught }, fullerParts?.());
}

/**
 * @param {TabState} state
 * @param {{url: string, frameId?: string}} dialog
 */
function sourceOf(state, { url, frameId }) {
  return dialogSource(state.tabId, { url, origin: contexts.get(state)?.get(`frame ${frameId}`) });
}

/** @type {Record<string, ((state: TabState, params: any, session: string) => void) | undefined>} */
const HANDLERS = {
  "Page.javascriptDialogOpening": (state, { type, message, defaultPrompt, ...source }) =>
    state.dialogs.set(describeDialog({ type, message, defaultText: defaultPrompt }, sourceOf(state, source))),
  "Page.javascriptDialogClosed": (state) => state.dialogs.set(null),
  "Page.windowOpen": (state, { url }) => state.presses.noteTabRequest(url),
  "Inspector.targetCrashed": (state, _params, session) => session || noteLoss(state, "crashed"),
  "Target.attachedToTarget": (state, { sessionId }) => hearFrame(state.tabId, sessionId),
  "Runtime.executionContextsCleared": (state, _params, session) => session || contexts.delete(state),
  "Runtime.executionContextCreated": (state, { context }, session) => {
    const origins = contexts.get(state) ?? new Map();
    if (context.auxData?.isDefault) origins.set(`frame ${context.auxData.frameId}`, context.origin);
    contexts.set(state, origins.set(`${session} ${context.id}`, context.origin));
  },
  "Runtime.consoleAPICalled": (state, { type, args, stackTrace, timestamp, executionContextId }, session) => {
    const level =
      { debug: "debug", info: "info", warning: "warn", error: "error", assert: "error" }[
        /** @type {string} */ (type)
      ] ?? "log";
    log(
      state,
      {
        level,
        parts: args.map(textOf),
        frame: stackTrace?.callFrames[0],
        at: timestamp,
        context: `${session} ${executionContextId}`,
      },
      () => describeInDepth(state.tabId, session, args),
    );
  },
  "Runtime.exceptionThrown": (state, { timestamp, exceptionDetails: details }, session) => {
    const parts = [details.text, details.exception ? textOf(details.exception) : ""];
    log(state, {
      level: "error",
      parts,
      frame: details,
      isUncaught: true,
      at: timestamp,
      context: `${session} ${details.executionContextId}`,
    });
  },
  "Network.requestWillBeSent": (state, { requestId, request, wallTime }) => {
    const known = debuggerRequests.get(state) ?? [];
    if (
      known.push({
        id: requestId,
        method: request.method,
        url: request.url.slice(0, 2000),
        at: wallTime * 1000,
      }) > 500
    )
      known.shift();
    debuggerRequests.set(state, known);
  },
  "Input.dragIntercepted": (state, { data }) => dragsStarted.set(state.tabId, data),
};

/** @param {Promise<unknown>} ready Events can wake the background before its state is loaded. */
export function hearDebugger(ready) {
  chrome.debugger.onEvent.addListener(async ({ tabId = -1, sessionId = "" }, method, params) => {
    await ready;
    // A session outlasts a stop of the background, and a dialog holds the tab up until someone knows of it.
    const state = method === "Page.javascriptDialogOpening" ? track(tabId) : tabStates.get(tabId);
    if (method === "Fetch.requestPaused") decidePausedRequest(tabId, params).catch(ignore);
    else if (state) HANDLERS[method]?.(state, params, sessionId);
  });
  chrome.tabs.onUpdated.addListener(async (tabId, { status }) => {
    await ready;
    const state = tabStates.get(tabId);
    if (state && status === "complete") noteTabAtRest(state);
  });
  returnToDroppedForms(ready);
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const session = sessions.get(tabId);
    if (session) session.attached = false;
    if (session?.asksBeforeLeaving) askBeforeLeaving(tabId, false);
    if (isGuarded(tabId)) updateGuard();
    dropWaitingForm(tabId, reason === "canceled_by_user");
    if (reason === "canceled_by_user") setPaused(true);
  });
}

/** @type {Platform["responseBody"]} */
export async function responseBody(tabId, { method, url, began }) {
  const [nearest] = (debuggerRequests.get(track(tabId)) ?? [])
    .filter((each) => each.method === method && each.url === url.split("#")[0])
    .sort((a, b) => Math.abs(a.at - began) - Math.abs(b.at - began));
  const reply =
    nearest && (await send(tabId, "Network.getResponseBody", { requestId: nearest.id }).catch(ignore));
  if (!reply) return null;
  // Chromium has decoded what it takes for text.
  return reply.base64Encoded ? fromBase64(reply.body) : reply.body;
}
