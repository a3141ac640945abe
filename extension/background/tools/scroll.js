import { badParams } from "../base/errors.js";
import { act } from "../page/act.js";
import { callFrame, callFrameAll, unlessFrameLost } from "../page/call-frame.js";
import { frameBehind } from "../page/frames.js";
import { withTarget } from "../page/target.js";

/** @import { ScrollArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @param {Action} action
 * @param {ScrollArgs} args
 */
export function scroll(action, args) {
  const { x, y, direction, amount = 600 } = args;
  if ((x === undefined) !== (y === undefined) || (x !== undefined && args.ref !== undefined))
    throw badParams("Give ref, or both x and y, or neither.", "With neither, the page scrolls.");
  let scrolled = 0;
  /**
   * The wheel goes to the frame under it first, and then to the page around that.
   * @param {{frameId: number, ref?: number, point?: Point}} place
   * @returns {Promise<boolean>} Whether anything there scrolls.
   */
  const turn = async ({ frameId, ref, point }) => {
    await action.permit(frameId);
    const wheel = { ref, point, direction, amount };
    const [, , first] = await callFrameAll(
      action,
      frameId,
      ["viewportHolds", frameId ? {} : { point }],
      ["armInput", {}],
      ["scrollPage", wheel],
    );
    const { frame } = first;
    const below = frame && (await frameBehind(action, frameId, frame.frameRef));
    if (frame && below && (await turn({ frameId: below, point: point && frame.point }))) return true;
    scrolled = frameId;
    return (frame ? await callFrame(action, frameId, "scrollPage", { ...wheel, pastFrame: true }) : first)
      .scrolls;
  };
  const point = x === undefined || y === undefined ? undefined : { x, y };
  return act(action, args, {
    give: () => (args.ref === undefined ? turn({ frameId: 0, point }) : withTarget(action, args.ref, turn)),
    check: () => callFrame(action, scrolled, "scrollPosition").catch(unlessFrameLost),
  });
}
