/** From a ref or a locator to an element that is ready. */

import { Failure } from "../../shared/failure.js";
import { parseLocator } from "../../shared/locator.js";
import { BURST_MS, CONDITION_CHECK_EVERY_MS, READY_WITHIN_MS } from "../../shared/timings.js";
import { now, sleep } from "../base/waiting.js";
import { frameInSlot, parseRef, slotOf } from "../tab/generations.js";
import { callFrame, unlessFrameLost } from "./call-frame.js";
import { frameReceiving, framesOf, requireAsked, toTopFrame } from "./frames.js";
import { describeSoon, findRecorded } from "./identity.js";
import { fromFrame } from "./text.js";

/** @import { Action } from "../action/action.js" */
/** @import { Answer } from "./call-frame.js" */

/**
 * @typedef {{frameId: number, ref: number, words?: string}} Target `words` of a text locator are what to aim at.
 */

/**
 * Gives an attempt the time that a target may take to become ready. The page waits for an element that it has found.
 * The attempt is repeated for what no one document can wait for, such as a locator that may match in any frame.
 * @template T
 * @param {Action} action
 * @param {(tries: number) => Promise<T>} attempt
 * @param {number} [longestWait] In the page, for one attempt.
 */
export async function retrying(action, attempt, longestWait = READY_WITHIN_MS) {
  const [end, outer] = [now() + READY_WITHIN_MS, action.readyBy];
  for (let tries = 0; ; tries++) {
    // An attempt that was held up tells of how things stood when it began.
    const isLast = now() > end;
    action.readyBy = Math.min(end, now() + longestWait);
    try {
      return await attempt(tries);
    } catch (error) {
      if (!(error instanceof Failure && error.transient) || isLast) throw error;
    } finally {
      action.readyBy = outer;
    }
    await sleep(CONDITION_CHECK_EVERY_MS);
    action.signal.throwIfAborted();
  }
}

/**
 * Everything that a locator matches, in all frames.
 * @param {Action} action
 * @param {string} text
 * @param {boolean} afresh
 */
export async function matchesOf(action, text, afresh) {
  const locator = { ...parseLocator(text), afresh };
  const inFrames = async () => {
    const frames = (await framesOf(action)).filter((frame) => frame.readable && frame.frameId !== 0);
    return Promise.all(
      frames.map(async ({ frameId }) => {
        const located = await fromFrame(callFrame(action, frameId, "locate", locator));
        return located ? [{ frameId, ...located }] : [];
      }),
    );
  };
  const [top, others] = await Promise.all([callFrame(action, 0, "locate", locator), inFrames()]);
  const found = [{ frameId: 0, ...top }, ...others.flat()].filter((each) => each.count);
  return found.some((each) => each.exact) ? found.filter((each) => each.exact) : found;
}

/**
 * One attempt.
 * @param {Action} action
 * @param {string} text
 * @param {number} [tries]
 * @returns {Promise<Target>}
 */
export async function targetOf(action, text, tries = 0) {
  const recorded = action.step.targets?.[text];
  const target = await (recorded
    ? findRecorded(action, recorded, tries > 0)
    : onlyMatchOf(action, text, tries));
  await requireAsked(action, target.frameId, target.ref);
  await action.permit(target.frameId);
  describeSoon(action, text, target.frameId, target.ref);
  return target;
}

/**
 * @param {Action} action
 * @param {string} text
 * @param {number} tries
 * @returns {Promise<Target>}
 */
async function onlyMatchOf(action, text, tries) {
  const ref = parseRef(text);
  if (ref) return { frameId: frameInSlot(action.tabId, ref.gen, slotOf(ref.number)), ref: ref.number };
  const found = (await matchesOf(action, text, tries > 0).catch(unlessPageChanging)) ?? [];
  const count = found.reduce((sum, each) => sum + each.count, 0);
  const { role, name } = parseLocator(text);
  const words = role === "text" ? name : undefined;
  if (count === 1) return { frameId: found[0].frameId, ref: /** @type {number} */ (found[0].ref), words };
  if (count > 1) {
    const pageText = found
      .flatMap((each) => each.candidates)
      .slice(0, 10)
      .join("\n");
    throw new Failure(
      "page_action_failed",
      `The locator matches ${count} elements:`,
      "Use the ref of the one that you mean.",
      { pageText },
    );
  }
  const others =
    (await callFrame(action, 0, "othersWithRole", parseLocator(text)).catch(unlessFrameLost)) ?? [];
  const message = `No visible element matches the locator.${others.length ? " Some with that role:" : ""}`;
  throw new Failure(
    "page_action_failed",
    message,
    "Use browser_find or browser_snapshot to see what is there.",
    {
      pageText: others.join("\n") || undefined,
      transient: true,
    },
  );
}

/** @param {unknown} error */
function unlessPageChanging(error) {
  if (error instanceof Failure && error.code === "stale_ref") return null;
  throw error;
}

/**
 * Finds the target and does something with it, again and again until both work.
 * @template T
 * @param {Action} action
 * @param {string} text
 * @param {(target: Target) => Promise<T>} use
 */
export function withTarget(action, text, use) {
  /** @param {number} tries */
  const attempt = async (tries) => {
    // Until input has been given, a locator may be found again in the frame's next document.
    for (const [frameId, { signal }] of action.armed)
      if (signal.aborted && !action.acted) action.armed.delete(frameId);
    const target = await targetOf(action, text, tries);
    try {
      return await use(target);
    } catch (error) {
      // A locator can be found again after the page has redrawn its element.
      if (error instanceof Failure && error.code === "stale_ref" && !parseRef(text) && !action.acted)
        error.transient = true;
      throw error;
    }
  };
  // A locator may come to mean another element while the page waits for this one.
  return retrying(action, attempt, parseRef(text) ? undefined : BURST_MS);
}

/**
 * A point at which the pointer hits the target, in the tab and in the frame that hears it. That is another frame,
 * with no `ref`, if the target is a frame or is filled by one.
 * @param {Action} action
 * @param {Target} target
 * @param {{enabled?: boolean}} needs
 * @returns {Promise<{frameId: number, ref?: number, point: Point, local: Point, ancestors: number[]}>}
 */
export async function aimAt(action, { frameId, ref, words }, needs) {
  return placeInTab(
    action,
    { frameId, ref },
    await callFrame(action, frameId, "aim", { ref, words, ...needs }),
  );
}

/**
 * The rest of `aimAt`, once the target's frame has answered.
 * @param {Action} action
 * @param {Target} target
 * @param {Answer<"aim">} aimed
 * @returns {ReturnType<typeof aimAt>}
 */
export async function placeInTab(action, { frameId, ref }, { width, name, isOverFrame, ...aimed }) {
  const local = /** @type {Point} */ (aimed.point);
  action.target ||= name;
  const { points, ancestors } = await toTopFrame(
    action,
    frameId,
    { points: [local], width },
    { reach: true },
  );
  const [point] = points;
  const below = isOverFrame ? await frameReceiving(action, point) : null;
  return below?.point && below.frameId !== frameId
    ? { frameId: below.frameId, point, local: below.point, ancestors: [] }
    : { frameId, ref, point, local, ancestors };
}
