import { Failure } from "../../shared/failure.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { clickOn } from "../page/input.js";
import { settle } from "../page/settle.js";
import { withTarget } from "../page/target.js";

/** @import { WireFile } from "../../shared/probe-events.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

/**
 * @param {Action} action
 * @param {{ref: string, files: WireFile[], observe?: boolean}} args
 */
export function upload(action, args) {
  const { files } = args;
  /** @param {Mark} mark */
  const give = (mark) =>
    withTarget(action, args.ref, async (target) => {
      const { frameId, ref } = target;
      action.synthetic = true;
      for (const way of await callFrame(action, frameId, "uploadWays", { ref })) {
        if (way === "chooser") await clickOn(action, target).then(() => settle(action, mark));
        const operation = way === "drop" ? "dropFiles" : "setFiles";
        const deliver = () =>
          callFrame(action, frameId, operation, { ref, files, chooser: way === "chooser" });
        if (await action.give(frameId, deliver)) return;
      }
      throw new Failure(
        "page_action_failed",
        "The element took no dropped files, and clicking it asked for none.",
        "Give the ref of the file input, its button or the drop zone.",
      );
    });
  return act(action, args, { give });
}
