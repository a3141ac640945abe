/** Gives input: real where the browser allows it, synthetic where not, and never twice. */

import { Failure } from "../../shared/failure.js";
import { restrictsUrls } from "../access/grant.js";
import { platform } from "../base/platform.js";
import { callFrame, exchange, unlessFrameLost, whileResponsive } from "./call-frame.js";
import { frameReceiving, framesOf } from "./frames.js";
import { networkOf, settleArgs } from "./reports.js";
import { placeInTab } from "./target.js";

/** @import { Action } from "../action/action.js" */
/** @import { Answer } from "./call-frame.js" */
/** @import { Target } from "./target.js" */

const SYNTHETIC = /** @type {const} */ ({
  click: "syntheticClick",
  hover: "syntheticHover",
  drag: "syntheticDrag",
  keys: "syntheticKeys",
  insert: "syntheticInsert",
});

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {{ref?: number, pointer?: boolean}} [args]
 */
export function arm(action, frameId, args = {}) {
  return callFrame(action, frameId, "armInput", args);
}

/**
 * Whether the tab may have a frame that is closed to this call.
 * @param {Action} action
 */
export async function mayHaveClosedFrames(action) {
  return restrictsUrls(action.grant) && (await framesOf(action)).length > 1;
}

/**
 * The browser gives input to whichever frame is under the pointer or has the focus, whatever a tool aimed at.
 * @param {Action} action
 * @param {{point?: Point, path?: Point[]}} args
 */
export async function requireOpenFrames(action, { point, path }) {
  if (!(await mayHaveClosedFrames(action))) return;
  for (const each of path ?? [point]) await frameReceiving(action, each, { isOwnPoint: true });
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {keyof typeof SYNTHETIC} kind
 * @param {any} args With points in the tab's viewport.
 * @param {object} [local] The same points in the frame's.
 */
export async function giveInput(action, frameId, kind, args, local) {
  await requireOpenFrames(action, args);
  await action.give(frameId, async () => {
    if (await giveTrusted(action, frameId, kind, args)) return;
    await callFrame(action, frameId, SYNTHETIC[kind], { ...args, ...local }).catch(unlessFrameLost);
  });
}

/**
 * Calls an operation that is itself an input, such as one that sets a value.
 * @type {typeof callFrame}
 */
export function giveInPage(action, frameId, operation, ...args) {
  action.synthetic = true;
  return action.give(frameId, () => callFrame(action, frameId, operation, ...args));
}

/**
 * How many events of each type that frames report an input can make.
 * @param {keyof typeof SYNTHETIC} kind
 * @param {{count?: number, isExpected?: boolean, keystrokes?: unknown[]}} args
 */
function pressesIn(kind, { count = Number(kind === "drag"), isExpected, keystrokes = [] }) {
  const keydown = keystrokes.length;
  return { pointerdown: isExpected ? 0 : count, keydown, contextmenu: count + keydown };
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {keyof typeof SYNTHETIC} kind
 * @param {any} args
 * @returns {Promise<boolean>} False if the input has to be synthetic.
 */
async function giveTrusted(action, frameId, kind, args) {
  const trusted = platform.input(action.tabId, action.signal);
  if (trusted) {
    try {
      const giving = action.state.presses.whileGiving(pressesIn(kind, args), () => trusted[kind](args));
      await whileResponsive(action, giving, null);
      return true;
    } catch (error) {
      if (error instanceof Failure) throw error;
    }
    // The debugger was thrown out, as another extension's frame makes it. Only what did not arrive is given again.
    const arrived = await callFrame(action, frameId, "inputArrived").catch(unlessFrameLost);
    if (!arrived || (kind === "keys" ? arrived.keys : kind === "insert" ? arrived.text : arrived.pointer))
      return true;
  }
  action.synthetic = true;
  return false;
}

/**
 * Clicks an element with one request. The page waits for the element, arms and answers with a point. After the
 * click it sends a second reply by itself. This fails, as worth another try, if the page moved something else
 * under the pointer; that click is swallowed before the page hears of it.
 * @param {Action} action
 * @param {Target} target
 * @param {{button?: number, count?: number, modifiers?: string[], holdMs?: number, isLast?: boolean}} [how]
 *   `isLast`: no input follows, so the page settles before its second reply.
 */
export async function clickOn(
  action,
  target,
  { button = 0, count = 1, modifiers = [], holdMs = 0, isLast } = {},
) {
  const settling = isLast ? action.settling : undefined;
  const clicks = platform.input(action.tabId, action.signal) ? count : undefined;
  /** @type {(frameId: number) => Parameters<typeof exchange>[3]} */
  const reporting = (frameId) => ({
    followUp: [["reportClick", { settling: settling && settleArgs(action, frameId, settling) }]],
    network: settling && (() => networkOf(action, settling.mark, frameId)),
  });
  const { values, ...first } = await exchange(
    action,
    target.frameId,
    [
      ["aim", { ref: target.ref, words: target.words, enabled: true }],
      ["armInput", { ref: target.ref, pointer: true, clicks }],
    ],
    reporting(target.frameId),
  );
  const { frameId, point, local, ancestors } = await placeInTab(action, target, values[0]);
  let { later } = first;
  if (frameId !== target.frameId) {
    // The target is a frame, or is filled by one.
    action.armed.delete(target.frameId);
    ({ later } = await exchange(action, frameId, [["armInput", { clicks }]], reporting(frameId)));
  }
  await Promise.all(ancestors.map((each) => arm(action, each, { pointer: true })));
  const document = action.state.documents.in(frameId);
  const click = { point, button, count, modifiers, holdMs };
  await requireOpenFrames(action, click);
  await action.give(frameId, async () => {
    const isGiven = await giveTrusted(action, frameId, "click", { ...click, isExpected: true });
    // This also ends the page's wait for a real click that never reached it.
    document.post({
      steps: [["finishClick", { synthetic: isGiven ? undefined : { ...click, point: local } }]],
    });
  });
  /** @type {Answer<"reportClick">} */
  const { verdict, report, isSynthetic } = (await later?.catch(unlessFrameLost))?.[0] ?? {
    verdict: null,
    report: null,
  };
  if (isSynthetic) action.synthetic = true;
  if (settling && report) settling.early = { frameId, report };
  if (verdict === null || verdict === "hit") return;
  const verdictIn = (/** @type {number} */ each) =>
    callFrame(action, each, "pointerVerdict").catch(unlessFrameLost);
  const wasSwallowed =
    verdict === "missed" || (await Promise.all(ancestors.map(verdictIn))).includes("missed");
  if (!wasSwallowed) {
    throw new Failure(
      "page_action_failed",
      "The click was sent, but was not seen to arrive. Its outcome is unknown.",
      "Look at the page before you repeat it.",
    );
  }
  action.retract();
  throw new Failure(
    "page_action_failed",
    "Nothing was clicked: something else came under the pointer.",
    "Take a browser_snapshot to see what.",
    { transient: true },
  );
}

/**
 * The result's `selection`, from the frame that was given input first.
 * @param {Action} action
 * @param {boolean} [always] Also if the agent has had the same one.
 */
export function newSelection(action, always) {
  const [frameId = 0] = action.armed.keys();
  return callFrame(action, frameId, "newSelection", { always }).catch(unlessFrameLost);
}
