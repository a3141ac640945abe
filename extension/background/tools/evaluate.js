import { Failure } from "../../shared/failure.js";
import { LONGEST_SCRIPT_MS, STARTUP_MS } from "../../shared/timings.js";
import { badParams, DialogOpen, PageGone, PageLost } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { pageString } from "../base/text.js";
import { now } from "../base/waiting.js";
import { withoutLogins } from "../logins/leaks.js";
import { noteScript } from "../logins/scripts.js";
import { whileResponsive } from "../page/call-frame.js";
import { ScriptInterrupted } from "../page/evaluation.js";
import { NotInjectable } from "../page/inject.js";
import { loadFailure } from "../page/load-failure.js";
import { scriptSource } from "../page/script-source.js";
import { checkForCrash } from "../tab/navigation-events.js";

/** @import { EvaluateArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */

const LARGEST_VALUE = 1_000_000;

/**
 * @param {Action} action
 * @param {EvaluateArgs} args
 */
export async function evaluate(action, { fn, args = [], world = "MAIN" }) {
  if (world !== "MAIN") throw badParams("Scripts run only in the MAIN world.", "Leave world out.");
  const expression = scriptSource(fn, args, LARGEST_VALUE);
  const { state } = action;
  const mark = state.mark();
  const earlierFailure = state.navigation.error ? loadFailure(state) : null;
  let reply;
  try {
    const run = async () => {
      await noteScript(action.tabId);
      return platform.evaluate(
        action.tabId,
        expression,
        Math.min(LONGEST_SCRIPT_MS, action.deadline - now()),
      );
    };
    reply = JSON.parse(await action.give(0, () => whileResponsive(action, run(), 0)));
  } catch (error) {
    if (error instanceof DialogOpen) return { dialog: state.dialogs.open ?? undefined };
    if (error instanceof NotInjectable) await checkForCrash(state);
    if (state.navigation.loss) throw new PageLost(state.navigation.loss);
    // Firefox reports a failed load before its error page has taken the old page's place.
    if (earlierFailure && (error instanceof PageGone || error instanceof ScriptInterrupted))
      throw new NotInjectable(error.message, earlierFailure);
    // So that the agent's next look is at the page that the script went to.
    if (state.navigation.startedSince(mark)) await state.until(() => !state.isLoadingSince(mark), STARTUP_MS);
    throw error instanceof PageGone ? new ScriptInterrupted() : error;
  } finally {
    action.settle();
  }
  if ("value" in reply) return { value: withoutLogins(reply.value) };
  if (reply.size)
    throw new Failure(
      "too_large",
      `The value is ${Number(reply.size)} characters as JSON; the limit is ${LARGEST_VALUE}.`,
      "Return less at a time.",
    );
  const pageText = pageString(String(reply.thrown ?? reply.unserialisable), 1000);
  if (reply.unserialisable)
    throw new Failure(
      "page_action_failed",
      "The value cannot be serialised as JSON:",
      "Return plain data, such as an element's textContent.",
      { pageText },
    );
  throw new Failure(
    "page_action_failed",
    "The script threw:",
    "fn is a function's source, such as () => document.title.",
    { pageText },
  );
}
