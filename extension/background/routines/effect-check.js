/** Holds a step that has run to the effect that was recorded for it. */

import { Failure } from "../../shared/failure.js";
import { matchesMessage, matchesUrl, originAndPath } from "../../shared/routines/effects.js";
import { withValues } from "../../shared/routines/parameters.js";
import { CONDITION_CHECK_EVERY_MS, EFFECT_WITHIN_MS, LONGEST_LOADING_MS } from "../../shared/timings.js";
import { describeTab } from "../access/tabs.js";
import { existingTab } from "../base/tabs.js";
import { now, sleep } from "../base/waiting.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { askFrames } from "../page/identity.js";
import { COMMITTING_TOOLS, hasSucceeded, messagesIn, sentBy } from "./observe.js";

/** @import { Values } from "../../shared/routines/parameters.js" */
/** @import { Effect } from "../../shared/routines/types.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @typedef {object} Ran
 * @property {Action} action The step's own.
 * @property {Record<string, any>} result
 * @property {Values} values
 * @property {<T>(use: (reader: Action) => Promise<T>) => Promise<T>} inspect Looks at the step's tab.
 */

/** The step was carried out, but what followed is not what was recorded. */
export class OtherEffect extends Failure {
  /**
   * @param {string} message
   * @param {string} [pageText]
   */
  constructor(message, pageText) {
    const hint = "Look at the page. If the site has changed for good, save the routine anew.";
    super("page_action_failed", message, hint, { pageText });
  }
}

/**
 * @param {Action} action
 * @param {() => Promise<unknown> | unknown} holds
 * @param {number} [ms]
 */
async function eventually({ caller }, holds, ms = EFFECT_WITHIN_MS) {
  for (const end = Math.min(now() + ms, caller.deadline); !(await holds());) {
    if (now() >= end) return false;
    await sleep(CONDITION_CHECK_EVERY_MS);
    caller.signal.throwIfAborted();
  }
  return true;
}

/** @param {{status?: number, error?: string}} request */
const hasEnded = ({ status, error }) => status !== undefined || error;

/**
 * A field may save by itself. It may also look its text up, which can answer 404 or be cancelled by the page.
 * @param {Action} action
 */
async function checkOwnSave(action) {
  const save = sentBy(action).findLast(({ url }) => action.caused.urls.includes(url));
  if (!save) return;
  await eventually(action, () => hasEnded(save), LONGEST_LOADING_MS);
  if (hasSucceeded(save) || save.status === 404 || (!save.status && save.error?.includes("ABORT"))) return;
  const answer = save.status ? `the site answered with HTTP ${save.status}` : "got no answer";
  throw new OtherEffect(`The page sent the value, and ${answer}.`);
}

/**
 * @param {Ran} ran
 * @param {Effect} effect
 */
async function checkRequests({ action, result }, { sends }) {
  if (sends) {
    await eventually(action, () => sentBy(action).length);
    await eventually(action, () => sentBy(action).every(hasEnded), LONGEST_LOADING_MS);
    const sent = sentBy(action);
    const refused = sent.find(({ status = 0 }) => status >= 400);
    if (refused) throw new OtherEffect(`The site answered the step's request with HTTP ${refused.status}.`);
    if (!sent.some(hasSucceeded))
      throw new OtherEffect(
        sent.length
          ? "The step's request got no answer."
          : "The page sent nothing, as it did when the step was recorded.",
        result.text || undefined,
      );
  }
  if (/^browser_(fill|type)$/.test(action.step.tool)) await checkOwnSave(action);
  const { navigation } = action.state;
  const status =
    result.httpStatus ?? (action.mark && navigation.committedSince(action.mark) ? navigation.pageStatus : 0);
  if (status >= 400) throw new OtherEffect(`The page that the step led to has the status HTTP ${status}.`);
}

/**
 * @param {Ran} ran
 * @param {string} pattern
 */
async function checkUrl({ action, result, values }, pattern) {
  const before = originAndPath(action.tab.url ?? "");
  /** @param {string} url A wildcard also matches the page that the step should have left. */
  const isRight = (url) =>
    action.tool.navigates
      ? matchesUrl(url, pattern, values) || originAndPath(url) === originAndPath(action.step.args.url ?? "")
      : matchesUrl(url, pattern, values) && (originAndPath(url) !== before || !pattern.includes("*"));
  let { url = "" } = result;
  const hasArrived = async () =>
    isRight(url) || isRight((url = describeTab(action.grant, await existingTab(action.tabId)).url));
  if (!(await eventually(action, hasArrived)))
    throw new OtherEffect(
      "The tab is not on the page that the step led to when it was recorded:",
      `${url}\nRecorded: ${pattern}`,
    );
}

/**
 * @param {Ran} ran
 * @param {string} pattern
 */
async function checkMessage({ action, result, values, inspect }, pattern) {
  const isIt = (/** @type {string} */ line) => matchesMessage(line, pattern, values);
  const { plain, live, count } = messagesIn(result.text ?? "");
  if ([...live, ...plain].some(isIt)) return;
  const [words] = withValues(pattern, values)
    .split("*")
    .sort((a, b) => b.length - a.length);
  const isShown = () =>
    inspect(async (reader) => {
      const ask = (/** @type {number} */ frameId) => callFrame(reader, frameId, "linesWith", { words });
      const answers = await askFrames(reader, ask).catch(unlessFrameLost);
      return answers?.some(({ answer }) => answer.some(isIt));
    });
  // The last item's message may still be there. It counts only if the page has said nothing else.
  const isLeftOver =
    result.url === undefined && (live.length || (count === 1 && plain.length)) && (await isShown());
  if (!isLeftOver && (await eventually(action, isShown))) return;
  const shown = `Recorded: ${withValues(pattern, values)}\nNow: ${[...live, ...plain].slice(0, 3).join(" | ") || "nothing"}`;
  throw new OtherEffect("The message that followed the step when it was recorded did not appear:", shown);
}

/**
 * Throws `OtherEffect` unless the effect has recurred.
 * @param {Ran} ran
 * @param {Effect} effect
 */
export async function checkEffect(ran, effect) {
  const { action, result, values, inspect } = ran;
  const { dialog } = result;
  if (!action.state || action.step.tool === "browser_tab_close") return;
  if (result.navBlocked)
    throw new Failure(
      "url_not_allowed",
      "The step led to a URL that is not allowed.",
      "browser_status shows what is allowed.",
    );
  const isSameDialog =
    effect.message === undefined ||
    matchesMessage(dialog?.message.slice(0, 120) ?? "", effect.message, values);
  if (dialog && (dialog.type !== effect.dialog || !isSameDialog))
    throw new OtherEffect(
      "A dialog opened that was not recorded:",
      `${dialog.type} ${JSON.stringify(dialog.message)}`,
    );
  if (effect.dialog && !dialog) throw new OtherEffect("The recorded dialog did not open.");
  if (dialog) return;
  await checkRequests(ran, effect);
  if (result.closed) return;
  if (effect.url) await checkUrl(ran, effect.url);
  if (effect.download && !result.download) throw new OtherEffect("The recorded download did not begin.");
  if (effect.opensTab && !result.openedTabs) throw new OtherEffect("The recorded tab did not open.");
  const hasNoEffect = action.hadEffect === false && !result.busy && result.url === undefined;
  if ((effect.changes || effect.message) && hasNoEffect && !effect.sends)
    throw new OtherEffect("Nothing followed the step, unlike when it was recorded.");
  if (effect.message) await checkMessage(ran, effect.message);
  const mayBeRefused =
    effect.sends && !effect.url && !effect.message && COMMITTING_TOOLS.test(action.step.tool);
  if (
    mayBeRefused &&
    (await inspect((reader) => callFrame(reader, 0, "showsInvalidField").catch(unlessFrameLost)))
  )
    throw new OtherEffect("The form was sent, but the page marks a field as invalid.");
}
