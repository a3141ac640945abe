import { Failure } from "../../shared/failure.js";
import { CONDITION_CHECK_EVERY_MS, DEFAULT_WAIT_MS } from "../../shared/timings.js";
import { describeTab } from "../access/tabs.js";
import { badParams } from "../base/errors.js";
import { existingTab } from "../base/tabs.js";
import { now } from "../base/waiting.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { framesOf } from "../page/frames.js";
import { findRecorded } from "../page/identity.js";
import { waitFor } from "../page/settle.js";
import { matchesOf, targetOf } from "../page/target.js";
import { textDocumentIn } from "../page/text-documents/load.js";
import { searchSections, wordsMatcher } from "../page/text-documents/search.js";
import { fromFrame } from "../page/text.js";
import { parseRef } from "../tab/generations.js";
import { compiled } from "./read.js";

/** @import { WaitArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */

// Some milliseconds, during which the whole extension stands still.
const STEPS_FOR_ONE_CHECK = 500_000;

/**
 * @param {Action} action
 * @param {string} text
 * @returns {Promise<boolean | null>} Null while the page cannot say.
 */
async function showsText(action, text) {
  const { navigation, documents } = action.state;
  const loaded = await textDocumentIn(action).catch(unlessFrameLost);
  if (loaded) return (await searchSections(loaded.views[0], wordsMatcher(text))).total > 0;
  const onTop = await callFrame(action, 0, "showsText", { text }).catch(unlessFrameLost);
  if (onTop) return true;
  const all = (await framesOf(action)).filter(({ frameId, forbidden }) => frameId !== 0 && !forbidden);
  const frames = all.filter(({ readable }) => readable);
  // A document that is still arriving may yet show the text.
  const isArriving = () =>
    !navigation.isParsed || all.some(({ frameId }) => documents.loadingSince(frameId) > 0);
  const wasArriving = isArriving();
  const inFrames = frames.map(({ frameId }) => fromFrame(callFrame(action, frameId, "showsText", { text })));
  return (await Promise.all(inFrames)).includes(true) || (wasArriving || isArriving() ? null : onTop);
}

/**
 * @param {Action} action
 * @param {string} text
 */
async function isThere(action, text) {
  const recorded = action.step.targets?.[text];
  if (recorded)
    return findRecorded(action, recorded, true).catch((error) =>
      error.transient ? null : Promise.reject(error),
    );
  if (!parseRef(text))
    return (await matchesOf(action, text, true).catch(unlessFrameLost))?.some((each) => !each.isOutOfView);
  const { frameId, ref } = await targetOf(action, text);
  return callFrame(action, frameId, "isRefShown", { ref });
}

/**
 * @param {Action} action
 * @param {WaitArgs} args
 */
export async function wait(action, args) {
  const { text, textGone, ref, timeoutMs = DEFAULT_WAIT_MS } = args;
  const url = args.url === undefined ? undefined : compiled(args.url);
  /** @type {[unknown, string, () => Promise<unknown>][]} */
  const all = [
    [
      url,
      "The URL did not match",
      async () =>
        url
          ?.limitedTo({ steps: STEPS_FOR_ONE_CHECK })
          .test(describeTab(action.grant, await existingTab(action.tabId)).url) &&
        action.state.navigation.isParsed,
    ],
    [text, "The text did not appear", () => showsText(action, text ?? "")],
    [
      textGone,
      "The text did not go, or a page or frame did not finish loading,",
      async () => (await showsText(action, textGone ?? "")) === false,
    ],
    [ref, "The element did not appear", () => isThere(action, ref ?? "")],
  ];
  const conditions = all.filter(([given]) => given);
  if (!conditions.length)
    throw badParams("Give text, textGone, ref or url to wait for.", 'For example, text: "Saved".');
  const end = Math.min(now() + timeoutMs, action.deadline);
  const mark = action.state.mark();
  // A page that arrived since the last reply is news too.
  if (action.state.navigation.isUnseen) mark.page = action.state.navigation.beforeArrival;
  const give = async () => {
    for (const [, failure, holds] of conditions) {
      while (!(await holds())) {
        if (now() >= end)
          throw new Failure(
            "timeout",
            `${failure} within ${timeoutMs} ms.`,
            "Take a browser_snapshot to see the page, or wait again.",
          );
        await waitFor(action, () => false, Math.min(end, now() + CONDITION_CHECK_EVERY_MS));
      }
    }
  };
  return act(action, args, { give, mark, passive: true, settled: true });
}
