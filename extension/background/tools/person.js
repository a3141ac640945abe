/** Tools that stand in for the person, or call on them. */

import { badParams, Failure } from "../errors.js";
import { act } from "../page/action.js";
import { platform } from "../platform.js";
import { hostOf } from "../policy.js";
import { askPerson, questions, untilAnswered } from "../questions.js";
import { bringForward, chooseTab, existingTab } from "../tabs.js";

/**
 * @param {import("../dispatch.js").Call} call
 * @param {{accept: boolean, text?: string, observe?: boolean}} args
 */
export function answerDialog(call, args) {
  const { watch, tabId } = call;
  const { dialog } = watch;
  if (!dialog)
    throw new Failure(
      "page_action_failed",
      "No dialog is open in this tab.",
      "A page's own pop-up is answered with browser_click.",
    );
  const give = async () => {
    call.acted = true;
    call.armed.add(0);
    await platform.answerDialog(tabId, { accept: args.accept, text: args.text ?? dialog.defaultText });
    await watch.until(() => watch.dialog !== dialog, 2000);
    // Leaving goes on only now.
    if (dialog.type === "beforeunload" && args.accept)
      await watch.until(() => watch.navigation.starts > mark.starts, 1000);
  };
  const mark = { ...(watch.interrupted ?? watch.mark()), serial: watch.serial };
  watch.interrupted = null;
  return act(call, args, { give, mark });
}

/**
 * @param {import("../dispatch.js").Caller} caller
 * @param {{message?: string, id?: string, tabId?: number}} args
 */
export async function askUser(caller, args) {
  const { agent } = caller;
  let question = args.id === undefined ? undefined : questions.get(args.id);
  if (args.id !== undefined && question?.agent !== agent)
    throw badParams("You have no question with that id.", "Ask anew with message.");
  if (!question) {
    if (!args.message?.trim())
      throw badParams(
        "Give message, or the id of a question to keep waiting for.",
        "Say what the person should do.",
      );
    const tabId = await chooseTab(agent, args, { orActive: false });
    if (tabId !== null) {
      caller.site = hostOf((await existingTab(tabId)).url);
      // Dialogs, downloads and file choosers are the person's for now.
      await Promise.all([bringForward(tabId), platform.disengage(tabId)]);
    }
    question = await askPerson({ agent, message: args.message.slice(0, 2000), site: caller.site, tabId });
  }
  await untilAnswered(question, Math.min(40_000, caller.deadline - Date.now()));
  return { tabId: question.tabId ?? undefined, status: question.status, id: question.id };
}
