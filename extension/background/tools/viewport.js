import { holdings, updateHolding } from "../access/ownership.js";
import { platform } from "../base/platform.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { arm } from "../page/input.js";

/** @import { Viewport } from "../base/platform.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @param {Action} action
 * @param {Viewport} args
 */
export function viewport(action, { width, height, mobile, colorScheme, media }) {
  const { tabId } = action;
  const given = Object.entries({ width, height, mobile, colorScheme, media }).filter(
    ([, value]) => value !== undefined,
  );
  /** @type {Viewport | undefined} */
  const wanted = given.length
    ? { ...holdings.get(tabId)?.viewport, ...Object.fromEntries(given) }
    : undefined;
  if (wanted) platform.requireEmulation(tabId);
  const give = async () => {
    await arm(action, 0).catch(unlessFrameLost);
    await action.give(null, () => {
      updateHolding(tabId, { viewport: wanted });
      return platform.engage(tabId, action.tab);
    });
  };
  const check = async () => {
    const measured = (await callFrame(action, 0, "measurePage", {}).catch(unlessFrameLost))?.viewport;
    if (wanted?.width && measured && measured.width !== wanted.width)
      action.notes.add(
        "The page has another width than was asked for: its viewport tag or the tab's zoom scales it.",
      );
    return { viewport: { ...wanted, ...(measured && { width: measured.width, height: measured.height }) } };
  };
  return act(action, { observe: false }, { give, check });
}
