import { Failure } from "../../shared/failure.js";
import { hostOf } from "../access/sites.js";
import { badParams } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { frameReceiving, toTopFrame } from "../page/frames.js";
import { arm, giveInput, newSelection, requireOpenFrames } from "../page/input.js";
import { aimAt, retrying, targetOf, withTarget } from "../page/target.js";

/** @import { DragArgs } from "../../shared/tools.js" */
/** @import { Leg, Side } from "../../content/act/drop-place.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Target } from "../page/target.js" */

/**
 * @typedef {{frameId: number, ref?: number, point: Point, local: Point}} Place `point` is in the tab, `local` in
 *   the frame.
 */

const STEPS = 8;
// Drags begin only past a threshold.
const FIRST_STEP = 8;

/**
 * Straight lines through the corners.
 * @param {Point[]} corners
 */
function pathThrough(corners) {
  const steps = Math.max(1, Math.round(STEPS / (corners.length - 1)));
  const lines = corners.slice(1).flatMap((to, at) => {
    const from = corners[at];
    const first = at ? 0 : Math.min(1, FIRST_STEP / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    const shares = Array.from({ length: steps }, (_, step) => first + ((1 - first) * (step + 1)) / steps);
    return [...(at ? [] : [first]), ...shares].map((share) => ({
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
    }));
  });
  return [corners[0], ...lines];
}

/** @param {DragArgs} args */
export function vetDrag({ to, side, toX, toY, dx, dy, path = [] }) {
  const ends = [to !== undefined, toX !== undefined || toY !== undefined].filter(Boolean).length;
  if ((toX === undefined) !== (toY === undefined) || ends > 1 || !(ends || dx || dy || path.length))
    throw badParams(
      "Give one end: to, or toX and toY, or dx and dy, or a path.",
      "For example, dx: 100 drags to the right.",
    );
  if (side && to === undefined) throw badParams("side goes with to.", "Give to, the row to drop next to.");
}

/**
 * @param {Action} action
 * @param {Place} from
 * @param {Target} goal
 * @param {Side | undefined} side
 */
async function wayToGoal(action, from, goal, side) {
  const { frameId, ref } = goal;
  const { point, width } = await callFrame(action, frameId, "dropPoint", { ...goal, side, scroll: false });
  const onTop = async (/** @type {Point} */ local) =>
    (await toTopFrame(action, frameId, { points: [local], width })).points[0];
  // A goal that is out of view is scrolled to with the button held, as a person would.
  const nudged = { x: from.point.x, y: from.point.y + (from.local.y > 40 ? -12 : 12) };
  const whys = /** @type {Leg["why"][]} */ ([...(point ? [] : ["scroll"]), ...(side ? ["correct"] : [])]);
  const legs = whys.map((why) => ({ ref, side, why }));
  const onward = legs.map((leg) => async () => {
    const next = await callFrame(action, frameId, "nextDragPoint", leg);
    if (!next) return next;
    const corner = await onTop(next);
    await requireOpenFrames(action, { point: corner });
    return corner;
  });
  return { frameId, end: point ? await onTop(point) : nudged, legs, onward };
}

/**
 * @param {Action} action
 * @param {Place} from
 * @param {DragArgs} args
 */
async function wayToPoint(action, from, { toX, toY, dx, dy, path = [] }) {
  const shifted =
    dx || dy ? { x: from.point.x + (dx ?? 0), y: from.point.y + (dy ?? 0) } : path[path.length - 1];
  const end = toX === undefined || toY === undefined ? shifted : { x: toX, y: toY };
  return { frameId: (await frameReceiving(action, end)).frameId, end, legs: [], onward: [] };
}

/**
 * @param {Action} action
 * @param {DragArgs} args
 */
export function drag(action, args) {
  const { x = 0, y = 0, side, path = [] } = args;
  /** @type {{frameId: number, ref?: number} | null} The frame that sees both ends of the drag, and what is dragged. */
  let witness = null;
  /** @param {Target | null} source */
  const dragFrom = async (source) => {
    const goal = args.to === undefined ? null : await targetOf(action, args.to);
    // Points of the viewport would mean something else after a scroll.
    if (source && goal) await aimAt(action, source, { enabled: true }).then(() => aimAt(action, goal, {}));
    /** @type {Place} */
    const from = source
      ? await aimAt(action, source, { enabled: true })
      : await frameReceiving(action, { x, y }).then(({ frameId, point = { x, y } }) => ({
          frameId,
          point: { x, y },
          local: point,
        }));
    const way = await (goal ? wayToGoal(action, from, goal, side) : wayToPoint(action, from, args));
    for (const point of path) await callFrame(action, 0, "viewportHolds", { point });
    if (way.frameId !== from.frameId && !platform.input(action.tabId, action.signal)) {
      const hint = "Ask the person to do it, with browser_ask_user.";
      throw new Failure("unsupported", "Synthetic input cannot drag from one frame to another.", hint);
    }
    witness = way.frameId === from.frameId ? { frameId: from.frameId, ref: from.ref } : null;
    await Promise.all([
      callFrame(action, from.frameId, "clearSelection"),
      arm(action, from.frameId, { ref: from.ref }),
    ]);
    const points = pathThrough([from.point, ...path.filter((point) => point !== way.end), way.end]);
    const local = points.map((point) => ({
      x: point.x - from.point.x + from.local.x,
      y: point.y - from.point.y + from.local.y,
    }));
    // The drop is input to the frame that takes it.
    if (!witness) await action.entry.beforeInput(hostOf(await action.permit(way.frameId)) || action.site);
    await giveInput(
      action,
      from.frameId,
      "drag",
      { path: points, onward: way.onward },
      { path: local, onward: way.legs },
    );
  };
  const check = async () => {
    if (!witness) return {};
    const { frameId, ref } = witness;
    await callFrame(action, frameId, "verifyDrop").catch(unlessFrameLost);
    if (
      side &&
      ref &&
      (await callFrame(action, frameId, "isOnOtherSide", { ref, side }).catch(unlessFrameLost))
    )
      action.notes.add(`It does not stand ${side} the goal. Look at the list's order.`);
    return newSelection(action);
  };
  const give = () =>
    args.ref === undefined ? retrying(action, () => dragFrom(null)) : withTarget(action, args.ref, dragFrom);
  return act(action, args, { give, check });
}
