/** Finds a routine's target by its recorded identity, and notes the identity of what any other step acts on. */

import { Failure } from "../../shared/failure.js";
import { STEP_ARGUMENTS } from "../../shared/protocol.js";
import { callFrame } from "./call-frame.js";
import { framesOf } from "./frames.js";
import { fromFrame } from "./text.js";

/** @import { Target } from "../../shared/routines/types.js" */
/** @import { Action } from "../action/action.js" */

const MOST_CANDIDATES = 5;
const MEND = "If one of the candidates is the element meant, call browser_run with run and its ref.";

export class TargetMissing extends Failure {
  /** @param {Target} target */
  constructor(target) {
    super("page_action_failed", "No element has the recorded identity.", MEND, { transient: true });
    this.target = target;
  }
}

/**
 * @template T
 * @param {Action} action
 * @param {(frameId: number) => Promise<T>} ask
 * @param {Target} [target] Only the frames that it can be in are asked.
 */
export async function askFrames(action, ask, target) {
  const frames = target && !target.frame ? [] : await framesOf(action);
  const inner = frames.filter(({ frameId, readable }) => frameId && readable).map(({ frameId }) => frameId);
  const answers = [...(target?.frame ? [] : [0]), ...inner].map(async (frameId) => {
    const answer = await (frameId ? fromFrame(ask(frameId)) : ask(frameId));
    return answer === null ? [] : [{ frameId, answer }];
  });
  return (await Promise.all(answers)).flat();
}

/**
 * One attempt to find the one element with that identity.
 * @param {Action} action
 * @param {Target} target
 * @param {boolean} afresh
 */
export async function findRecorded(action, target, afresh) {
  const ask = (/** @type {number} */ frameId) =>
    callFrame(action, frameId, "findIdentity", { target, afresh });
  const answers = await askFrames(action, ask, target).catch((error) => {
    if (error instanceof Failure && error.code === "stale_ref") return [];
    throw error;
  });
  const found = answers.filter(({ answer }) => answer.count);
  const count = found.reduce((sum, { answer }) => sum + answer.count, 0);
  if (!count) throw new TargetMissing(target);
  if (count > 1) {
    const pageText = found.flatMap(({ answer }) => answer.shown).join("\n");
    const message = `${count} elements have the recorded identity:`;
    throw new Failure("page_action_failed", message, MEND, { pageText, transient: true });
  }
  const [{ frameId, answer }] = found;
  const words = target.role === "text" && target.name ? target.name : undefined;
  return { frameId, ref: /** @type {number} */ (answer.ref), words, hasFocus: answer.hasFocus };
}

/**
 * @param {Action} action
 * @param {Target} target
 */
export async function candidatesFor(action, target) {
  const answers = await askFrames(action, (frameId) =>
    callFrame(action, frameId, "likelyCandidates", { target }),
  );
  const ranked = answers.flatMap(({ answer }) => answer).sort((a, b) => b.score - a.score);
  return ranked.slice(0, MOST_CANDIDATES).map(({ line }) => line);
}

/**
 * Has the frame describe the element at the start of its next request, which saves a message.
 * @param {Action} action
 * @param {string} key The ref or locator, or "focus".
 * @param {number} frameId
 * @param {number} [ref] With none, the element that has the focus.
 */
export function describeSoon(action, key, frameId, ref) {
  const { tool, targets } = action.step;
  // A run describes only the element that mends a step.
  const isWanted = targets ? ref !== undefined && !targets[key] : Object.hasOwn(STEP_ARGUMENTS, tool);
  if (isWanted && !action.acted) action.undescribed.set(key, { frameId, ref });
}
