import { holdings, updateHolding } from "../access/ownership.js";
import { platform } from "../base/platform.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { arm } from "../page/input.js";

/** @import { ViewportArgs } from "../../shared/tools.js" */
/** @import { Viewport } from "../base/platform.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @param {Action} action
 * @param {ViewportArgs} args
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
      return platform.attach(tabId, action.tab);
    });
  };
  const check = async () => {
    const measured = await callFrame(action, 0, "measureWidth").catch(unlessFrameLost);
    if (wanted?.width && measured) {
      // A phone zooms out to show what is too wide, which widens the window but not the layout.
      if (measured.width !== wanted.width && measured.layoutWidth !== wanted.width)
        action.notes.add(
          "The page has another width than was asked for: its viewport tag or the tab's zoom scales it.",
        );
      if (measured.tooWide)
        action.notes.add(`The page is wider than its viewport, because of ${measured.tooWide}.`);
    }
    return { viewport: { ...wanted, ...(measured && { width: measured.width, height: measured.height }) } };
  };
  return act(action, { observe: false }, { give, check });
}
