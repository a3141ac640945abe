import { requireTier } from "../access/grant.js";
import { badParams } from "../base/errors.js";
import { modifiersNamed } from "../base/keys.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { frameReceiving } from "../page/frames.js";
import { arm, clickOn, giveInput, newSelection } from "../page/input.js";
import { aimAt, withTarget } from "../page/target.js";

/** @import { ClickArgs, HoverArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Target } from "../page/target.js" */

const BUTTONS = ["left", "middle", "right"];

/** @param {ClickArgs} args */
export function vetClick({ modifiers = [] }) {
  modifiersNamed(modifiers);
}

/**
 * @param {Action} action
 * @param {ClickArgs} args
 */
export function click(action, args) {
  const { ref, x, y, count = 1, holdMs = 0 } = args;
  const how = {
    button: Math.max(0, BUTTONS.indexOf(args.button ?? "left")),
    count,
    holdMs,
    modifiers: modifiersNamed(args.modifiers ?? []),
  };
  const check = count > 1 || how.modifiers.includes("Shift") ? () => newSelection(action, true) : undefined;
  /** @param {Target} target */
  const vetPaste = async ({ frameId, ref: number }) => {
    // On Linux, a middle click in a field pastes the person's last selection.
    if (how.button === 1 && !(await callFrame(action, frameId, "linkOf", { ref: number })))
      requireTier(action.grant, "full", "A middle click on anything but a link");
  };
  if (ref !== undefined) {
    const give = () =>
      withTarget(action, ref, async (target) => {
        await vetPaste(target);
        await clickOn(action, target, { ...how, isLast: true });
      });
    return act(action, args, { give, check });
  }
  if (x === undefined || y === undefined)
    throw badParams("Give ref, or both x and y.", 'For example, ref: button "Save".');
  if (how.button === 1) requireTier(action.grant, "full", "A middle click by position");
  const give = async () => {
    const { frameId, point } = await frameReceiving(action, { x, y });
    await arm(action, frameId);
    await giveInput(action, frameId, "click", { point: { x, y }, ...how }, { point });
  };
  return act(action, args, { give, check });
}

/**
 * @param {Action} action
 * @param {HoverArgs} args
 */
export function hover(action, args) {
  const { ref, x = 0, y = 0 } = args;
  const give = async () => {
    if (ref === undefined) {
      const { frameId, point } = await frameReceiving(action, { x, y });
      await arm(action, frameId);
      return giveInput(action, frameId, "hover", { point: { x, y } }, { point });
    }
    return withTarget(action, ref, async (target) => {
      const { frameId, point, local, ...aimed } = await aimAt(action, target, {});
      await arm(action, frameId, { ref: aimed.ref });
      await giveInput(action, frameId, "hover", { point }, { point: local });
    });
  };
  return act(action, args, { give });
}
