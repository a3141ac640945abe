import { badParams, Failure } from "../errors.js";
import { modifiersNamed } from "../keys.js";
import { act } from "../page/action.js";
import { ask, askAll, unlessFrameLost } from "../page/ask.js";
import { frameReceiving, toTopFrame } from "../page/frames.js";
import { arm, clickOn, giveInput } from "../page/input.js";
import { aimAt, targetOf, withTarget } from "../page/target.js";
import { platform } from "../platform.js";
import { requireTier } from "../policy.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {{ref?: string, x?: number, y?: number, button?: string, count?: number, modifiers?: string[], observe?: boolean}} ClickArgs
 */

const BUTTONS = ["left", "middle", "right"];
const DRAG_STEPS = 8;

/** @param {ClickArgs} args */
export function vetClick({ modifiers = [] }) {
  modifiersNamed(modifiers);
}

/**
 * @param {Call} call
 * @param {ClickArgs} args
 */
export function click(call, args) {
  const { ref, x, y, count = 1 } = args;
  const how = {
    button: Math.max(0, BUTTONS.indexOf(args.button ?? "left")),
    count,
    modifiers: modifiersNamed(args.modifiers ?? []),
  };
  /** @param {import("../page/target.js").Target} target */
  const vetPaste = async ({ frameId, ref: number }) => {
    // On Linux, a middle click in a field pastes the person's last selection.
    if (how.button === 1 && !(await ask(call, frameId, "linkOf", { ref: number })))
      requireTier("full", "A middle click on anything but a link");
  };
  if (ref !== undefined) {
    const give = () =>
      withTarget(call, ref, async (target) => {
        await vetPaste(target);
        await clickOn(call, target, how);
      });
    return act(call, args, { give });
  }
  if (x === undefined || y === undefined)
    throw badParams("Give ref, or both x and y.", 'For example, ref: button "Save".');
  if (how.button === 1) requireTier("full", "A middle click by position");
  const give = async () => {
    const { frameId, point } = await frameReceiving(call, { x, y });
    await arm(call, frameId);
    await giveInput(call, frameId, "click", { point: { x, y }, ...how }, { point });
  };
  return act(call, args, { give });
}

/**
 * @param {Call} call
 * @param {{ref: string, observe?: boolean}} args
 */
export function hover(call, args) {
  const give = () =>
    withTarget(call, args.ref, async (target) => {
      const { point, local } = await aimAt(call, target, {});
      await arm(call, target.frameId, { ref: target.ref });
      await giveInput(call, target.frameId, "hover", { point }, { point: local });
    });
  return act(call, args, { give });
}

/**
 * A straight way that starts with a small step, as drags begin only past a threshold.
 * @param {Point} from
 * @param {Point} to
 */
function pathBetween(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const first = Math.min(1, 8 / length);
  const shares = [
    0,
    first,
    ...Array.from({ length: DRAG_STEPS }, (_, step) => first + ((1 - first) * (step + 1)) / DRAG_STEPS),
  ];
  return shares.map((share) => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
  }));
}

/**
 * @param {Call} call
 * @param {{ref: string, to?: string, dx?: number, dy?: number, observe?: boolean}} args
 */
export function drag(call, args) {
  const { to, dx = 0, dy = 0 } = args;
  if (to === undefined && !dx && !dy)
    throw badParams("Give to, or dx and dy.", "For example, dx: 100 drags to the right.");
  const give = () =>
    withTarget(call, args.ref, async (source) => {
      const goal = to === undefined ? null : await targetOf(call, to);
      await aimAt(call, source, { enabled: true });
      if (goal) await aimAt(call, goal, {});
      const from = await aimAt(call, source, { enabled: true });
      let end = { x: from.point.x + dx, y: from.point.y + dy };
      let localEnd = { x: from.local.x + dx, y: from.local.y + dy };
      if (goal) {
        const { point, width } = await ask(call, goal.frameId, "aim", { ref: goal.ref, scroll: false });
        if (!point)
          throw new Failure(
            "page_action_failed",
            "Both ends of the drag do not fit in the window at once.",
            "Drag in shorter steps, and scroll between them.",
          );
        localEnd = point;
        [end] = (await toTopFrame(call, goal.frameId, { points: [point], width })).points;
      }
      const landing = await frameReceiving(call, end);
      if (landing.frameId !== source.frameId && !platform.input(call.tabId)) {
        throw new Failure(
          "unsupported",
          "Synthetic input cannot drag from one frame to another.",
          "Ask the person to do it, with browser_ask_user.",
        );
      }
      await arm(call, source.frameId, { ref: source.ref });
      await giveInput(
        call,
        source.frameId,
        "drag",
        { path: pathBetween(from.point, end) },
        { path: pathBetween(from.local, localEnd) },
      );
    });
  return act(call, args, { give });
}

/**
 * @param {Call} call
 * @param {{ref?: string, direction?: string, amount?: number, observe?: boolean}} args
 */
export function scroll(call, args) {
  const { direction, amount = 600 } = args;
  let scrolled = 0;
  /** @param {{frameId: number, ref?: number}} target */
  const move = ({ frameId, ref }) => {
    call.armed.add((scrolled = frameId));
    return askAll(call, frameId, ["beginGesture"], ["scrollPage", { ref, direction, amount }]);
  };
  return act(call, args, {
    give: () => (args.ref === undefined ? move({ frameId: 0 }) : withTarget(call, args.ref, move)),
    check: async () => (await ask(call, scrolled, "scrollPosition").catch(unlessFrameLost)) ?? {},
  });
}
