/** Gives input: real where the browser allows it, synthetic where not, and never twice. */

import { Failure } from "../../shared/failure.js";
import { restrictsUrls } from "../access/grant.js";
import { platform } from "../base/platform.js";
import { callFrame, unlessFrameLost, whileAnswering } from "./call-frame.js";
import { frameReceiving, framesOf } from "./frames.js";
import { aimAt } from "./target.js";

/** @import { Action } from "../action/action.js" */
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
  action.armed.add(frameId);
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
  await action.give(frameId, () => deliverInput(action, frameId, kind, args, local));
}

/** @type {typeof giveInput} */
async function deliverInput(action, frameId, kind, args, local) {
  const trusted = platform.input(action.tabId, action.signal);
  if (trusted) {
    try {
      await whileAnswering(action, trusted[kind](args), null);
      return;
    } catch (error) {
      if (error instanceof Failure) throw error;
    }
    // The debugger was thrown out, as another extension's frame makes it. Only what did not arrive is given again.
    const arrived = await callFrame(action, frameId, "inputArrived").catch(unlessFrameLost);
    if (!arrived || (kind === "keys" ? arrived.keys : kind === "insert" ? arrived.text : arrived.pointer))
      return;
  }
  action.synthetic = true;
  await callFrame(action, frameId, SYNTHETIC[kind], { ...args, ...local }).catch(unlessFrameLost);
}

/**
 * Clicks an element. Fails, as worth another try, if the page moved something else under the pointer;
 * that click is swallowed before the page hears of it.
 * @param {Action} action
 * @param {Target} target
 * @param {{button?: number, count?: number, modifiers?: string[], holdMs?: number}} [how]
 */
export async function clickOn(action, target, { button = 0, count = 1, modifiers = [], holdMs = 0 } = {}) {
  const { frameId, ref, point, local, ancestors } = await aimAt(action, target, { enabled: true });
  await Promise.all([
    arm(action, frameId, { ref, pointer: ref !== undefined }),
    ...ancestors.map((each) => arm(action, each, { pointer: true })),
  ]);
  const { signal } = action.state.documents.in(frameId);
  await giveInput(action, frameId, "click", { point, button, count, modifiers, holdMs }, { point: local });
  const verdictIn = (/** @type {number} */ each) =>
    callFrame(action, each, "pointerVerdict").catch(unlessFrameLost);
  const verdict = signal.aborted ? null : await verdictIn(frameId);
  if (verdict === null || verdict === "hit") return;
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
  const [frameId = 0] = action.armed;
  return callFrame(action, frameId, "newSelection", { always }).catch(unlessFrameLost);
}
