/** browser_fill: works out what the widget needs, gives it, reads it back, and undoes a fill that failed. */

import { Failure } from "../../shared/failure.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { COMMAND_KEY } from "../base/keys.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { sentByFill } from "../page/sent-forms.js";
import { settle } from "../page/settle.js";
import { withTarget } from "../page/target.js";
import { enter, enterParts, isRefusal, prepare, VALUE_KINDS } from "./enter-value.js";
import { pressChord } from "./keyboard.js";

/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Check, Field } from "./enter-value.js" */

const MOST_UNDOS = 5;

/**
 * Gives the fields of a failed fill their earlier values.
 * @param {Action} action
 * @param {Field[]} entered
 * @returns {Promise<string>} A sentence on how that went, if anything had to be done.
 */
async function restore(action, entered) {
  const mark = action.state.mark();
  const isChanged = async (/** @type {Field} */ { frameId, ref, earlier }) =>
    (await callFrame(action, frameId, "holdsEarlierValue", { ref, earlier })) === false;
  const anyChanged = async () => (await Promise.all(entered.map(isChanged))).includes(true);
  try {
    if (!(await anyChanged())) return "";
    for (const field of entered) {
      // Only an editor's own undo brings its formatting back.
      let undos = field.kind === "editor" ? MOST_UNDOS : 0;
      while (undos-- && (await isChanged(field)))
        await pressChord(action, field.frameId, `${COMMAND_KEY}+z`).then(() => settle(action, mark));
      if (field.dropsFormatting || !(await isChanged(field))) continue;
      await enter(action, await prepare(action, field, field.earlier), mark);
    }
    await settle(action, mark);
    if (!(await anyChanged())) return " The field's earlier value was put back.";
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  return " The field's earlier value could not be put back.";
}

/**
 * @param {Action} action
 * @param {{ref: string, value: string, observe?: boolean}} args
 */
export async function fill(action, args) {
  /** @type {Check} */
  let check;
  /** @type {Field[]} */
  const entered = [];
  /** @type {AbortSignal | undefined} Aborted when the field's document is replaced. */
  let page;
  /** @param {Mark} mark */
  const give = async (mark) => {
    const field = await withTarget(action, args.ref, (target) => prepare(action, target, args.value, false));
    if (VALUE_KINDS.includes(field.kind)) entered.push(field);
    page = action.state.documents.in(field.frameId).signal;
    check = await (field.kind === "parts"
      ? enterParts(action, field, mark, entered)
      : enter(action, field, mark));
  };
  let isReadBack = false;
  const readBack = async () => {
    isReadBack = true;
    return page?.aborted ? FIELD_LEFT : check();
  };
  try {
    const result = await act(action, args, { give, check: readBack, entersText: true });
    const { kind, name = "", hasSent } = entered.at(-1) ?? {};
    if (hasSent || (page?.aborted && (kind === "text" || kind === "direct")))
      sentByFill.set(action.state, name);
    if (isReadBack) return result;
    const doubt = unverified("the action was cut short");
    return { ...result, ...doubt, note: result.note ?? doubt.note };
  } catch (error) {
    if (!isRefusal(error) || !entered.length || page?.aborted) throw error;
    const giveBack = async () => (error.hint += await restore(action, entered));
    await act(action, { observe: false }, { give: giveBack, settled: true });
    throw error;
  }
}
