import { Failure } from "../../shared/failure.js";
import { badParams } from "../base/errors.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { framesOf } from "../page/frames.js";
import { newSelection } from "../page/input.js";
import { retrying, withTarget } from "../page/target.js";
import { fromFrame } from "../page/text.js";

/** @import { SelectTextArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */

/** @param {string} text */
function letters(text) {
  return text.replace(/[\s\p{Cf}]/gu, "").toLowerCase();
}

/**
 * @param {Action} action
 * @param {SelectTextArgs} args
 */
export function selectText(action, args) {
  const { text, occurrence } = args;
  if (!text.trim()) throw badParams("text is empty.", "Give the words to select.");
  let selectedIn = 0;
  /** @param {{frameId: number, ref?: number}[]} places */
  const selectAmong = async (places) => {
    const counts = await Promise.all(
      places.map(async ({ frameId, ref }, at) => {
        const counting = callFrame(action, frameId, "countWords", { text, ref });
        return (await (at ? fromFrame(counting) : counting)) ?? 0;
      }),
    );
    const total = counts.reduce((sum, count) => sum + count, 0);
    if (!total)
      throw new Failure(
        "page_action_failed",
        "Those words are not shown there.",
        "Copy them from a snapshot, without its marks.",
        { transient: true },
      );
    if (occurrence === undefined ? total > 1 : occurrence > total)
      throw new Failure(
        "page_action_failed",
        `Those words are there ${total === 1 ? "once" : `${total} times`}; nothing was selected.`,
        `Give occurrence, from 1 to ${total}, or more words.`,
      );
    let at = (occurrence ?? 1) - 1;
    const { frameId, ref } = places[counts.findIndex((count) => at < count || ((at -= count), false))];
    action.synthetic = true;
    selectedIn = frameId;
    await action.give(frameId, () => callFrame(action, frameId, "selectWords", { text, ref, at }));
  };
  const inAllFrames = async () => {
    const frames = (await framesOf(action)).filter(({ frameId, readable }) => frameId && readable);
    return selectAmong([{ frameId: 0 }, ...frames]);
  };
  const give = () =>
    args.ref === undefined
      ? retrying(action, inAllFrames)
      : withTarget(action, args.ref, (target) => selectAmong([target]));
  const check = async () => {
    const { selection = "" } = (await newSelection(action, true)) ?? {};
    const isCut = selection.endsWith("…") && letters(text).startsWith(letters(selection.slice(0, -1)));
    if (letters(selection) === letters(text) || isCut) return { selection };
    if (letters(await callFrame(action, selectedIn, "usedSelection")) === letters(text))
      return {
        note: "The words were selected, and the page acted on them at once. They are no longer selected.",
      };
    throw new Failure(
      "page_action_failed",
      `The words were dragged across, but the page ${selection ? "selected this instead:" : "shows no selection now."}`,
      "It may have acted on them at once, or forbid selecting. Look at it before you type.",
      { pageText: selection || undefined },
    );
  };
  return act(action, args, { give, check });
}
