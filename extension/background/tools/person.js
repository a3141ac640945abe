/** Tools that stand in for the person, or call on them. */

import { Failure } from "../../shared/failure.js";
import {
  DIALOG_CLOSES_WITHIN_MS,
  LEAVING_RESUMES_WITHIN_MS,
  LONGEST_QUESTION_WAIT_MS,
} from "../../shared/timings.js";
import { holdings, mayUse } from "../access/ownership.js";
import { openPointings, pointingWithId } from "../access/pointings.js";
import { askPerson, questionOf, REPLACED } from "../access/questions.js";
import { endAbandonedShares } from "../access/sharing.js";
import { hostOf } from "../access/sites.js";
import { chooseTab, usableTab } from "../access/tabs.js";
import { badParams } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { bringForward } from "../base/tabs.js";
import { now } from "../base/waiting.js";
import { act } from "../page/act.js";
import { askToPoint } from "./pointing.js";

/** @import { AskUserArgs, AskUserResult, DialogArgs } from "../../shared/tools.js" */
/** @import { Action, Caller } from "../action/action.js" */

const SHARE_ENDED =
  "The tab is no longer shared: it was left on another site, or taken back. Ask the person to share it again.";

/**
 * @param {Action} action
 * @param {DialogArgs} args
 */
export async function answerDialog(action, args) {
  const { state, tabId } = action;
  const dialog = state.dialogs.open;
  // To dismiss a dialog is what the browser itself does in a tab behind, and nothing else would free the tab.
  const touched =
    args.accept && dialog?.type !== "alert" && state.dialogs.address ? { address: state.dialogs.address } : 0;
  if (dialog?.type === "beforeunload" && holdings.get(tabId)?.kind !== "opened")
    throw new Failure(
      "permission_denied",
      "This tab is the person's and may hold their unsaved work, so only they say whether to leave it.",
      "Ask them with browser_ask_user, or open a tab of your own.",
    );
  if (!dialog) {
    await action.permit(touched);
    await platform.answerDialog(tabId, { accept: args.accept, text: args.text });
    throw new Failure(
      "page_action_failed",
      "No dialog is open in this tab.",
      "A page's own pop-up is answered with browser_click.",
    );
  }
  const give = async () => {
    await action.give(touched || null, () => {
      // An approval takes time, in which the person can answer this dialog and the page raise another.
      if (state.dialogs.open === dialog)
        return platform.answerDialog(tabId, { accept: args.accept, text: args.text ?? dialog.defaultText });
      action.retract();
      throw new Failure(
        "page_action_failed",
        "The dialog had closed before it could be answered.",
        "Take a browser_snapshot to see what the page shows now.",
      );
    });
    await state.until(() => state.dialogs.open !== dialog, DIALOG_CLOSES_WITHIN_MS);
    // Leaving goes on only now.
    if (dialog.type === "beforeunload" && args.accept)
      await state.until(() => state.navigation.startedSince(mark), LEAVING_RESUMES_WITHIN_MS);
  };
  const mark = { ...(state.dialogs.takeInterrupted() ?? state.mark()), serial: state.timeline.serial };
  return act(action, args, { give, mark });
}

/**
 * @param {Caller} caller
 * @param {AskUserArgs} args
 */
export async function askUser(caller, args) {
  const { signal } = caller;
  const knowsId = args.id !== undefined;
  const pointing = pointingWithId(args.id ?? "");
  if (pointing?.isFor(caller.grant)) return askToPoint(caller, args, pointing);
  if (args.pick && !knowsId) return askToPoint(caller, args);
  let question = args.id === undefined ? undefined : questionOf(caller.grant, args.id);
  if (knowsId && !question) throw badParams("You have no question with that id.", "Ask anew with message.");
  if (!question) {
    if (!args.message?.trim())
      throw badParams(
        "Give message, or the id of a question to keep waiting for.",
        "Say what the person should do.",
      );
    const tabId = await chooseTab(caller.grant, args, { orActive: false });
    if (tabId !== null) {
      caller.site = hostOf((await caller.whenApproved(() => usableTab(caller.grant, tabId, "show"))).address);
      // Dialogs, downloads and file choosers are the person's for now.
      await Promise.all([bringForward(tabId), platform.detach(tabId)]);
    }
    signal.throwIfAborted();
    for (const each of openPointings())
      if (each.isFrom(caller.grant) && !each.view.picks.length) each.end("withdrawn", REPLACED);
    const message = args.message.slice(0, 2000);
    question = askPerson(caller.grant, { message, site: caller.site, tabId });
  }
  const ms = Math.min(LONGEST_QUESTION_WAIT_MS, caller.deadline - now());
  await question.wait({ signal, ms, outlastsLink: knowsId });
  const { tabId, status, view, reason } = question;
  endAbandonedShares();
  const isLost = tabId !== null && status !== "waiting" && !mayUse(caller.grant, tabId);
  const note = reason ? `The person did not answer. ${reason}` : isLost ? SHARE_ENDED : undefined;
  return {
    tabId: tabId ?? undefined,
    status: /** @type {AskUserResult["status"]} */ (status),
    id: view.id,
    note,
  };
}
