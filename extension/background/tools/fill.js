/** browser_fill: works out what the widget needs, gives it, reads it back, and undoes a fill that failed. */

import { Failure } from "../../shared/failure.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { DialogOpen } from "../base/errors.js";
import { COMMAND_KEY } from "../base/keys.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { clickOn } from "../page/input.js";
import { settle } from "../page/settle.js";
import { retrying, withTarget } from "../page/target.js";
import { giveValue } from "./give-value.js";
import { pressChord } from "./keyboard.js";
import { pick, pickSuggestion } from "./pick.js";

/** @import { Action } from "../action/action.js" */
/** @import { Target } from "../page/target.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Picked } from "./pick.js" */

/**
 * @typedef {object} Field
 * @property {number} frameId
 * @property {number} ref
 * @property {string} kind
 * @property {string} value
 * @property {string} earlier What it held before.
 * @property {boolean} dropsFormatting
 * @property {boolean} searches Its text looks for an option.
 * @property {boolean} isListAsText The value is a list, and the field shows no sign of taking one.
 * @property {string[]} several The entries of a value that is a list.
 * @property {{ref: number, value: string}[]} parts The fields that the value is dealt out to.
 * @property {Picked["option"]} [option] The option that was clicked.
 *
 * @typedef {() => Promise<object | null>} Check Reads the value back once the page is at rest.
 */

const RESTORED_KINDS = ["text", "direct", "select", "editor", "segment", "stepper"];
const MOST_UNDOS = 5;
const LIST_AS_TEXT = {
  verified: false,
  note: "The list went in as plain text, not as entries: the field shows no sign of taking tags. If it does, empty it and use browser_type with a line break after each entry.",
};

/**
 * @param {Action} action
 * @param {Target} target
 * @param {string} value
 * @returns {Promise<Field>}
 */
async function prepare(action, { frameId, ref }, value) {
  const plan = await callFrame(action, frameId, "prepareFill", { ref, value }).catch(async (error) => {
    // Taking the focus can itself raise a dialog.
    if (error instanceof DialogOpen) await action.give(frameId, async () => {});
    throw error;
  });
  action.target ||= plan.name;
  if (plan.dropsFormatting)
    action.notes.add(
      "The old text had formatting or links, which the fill dropped. To keep them, undo with ControlOrMeta+z, then use browser_select_text and browser_type.",
    );
  if (plan.kind === "toggle" && plan.needsClick) await clickOn(action, { frameId, ref: plan.ref });
  return { frameId, ...plan };
}

/**
 * Gives a picker or a tag input one value after another.
 * @param {Action} action
 * @param {Field} field
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enterSeveral(action, field, mark) {
  const { frameId, ref } = field;
  const choices = field.several.map((value) => ({ ref, value, optionRef: 0 }));
  const isChosen = (/** @type {typeof choices[0]} */ choice) =>
    callFrame(action, frameId, "hasChoice", choice);
  for (const choice of choices) {
    if (await isChosen(choice)) continue;
    const one = await retrying(action, () => prepare(action, field, choice.value));
    const check = await enter(action, one, mark);
    delete action.filled;
    await settle(action, mark);
    if (one.option) Object.assign(choice, { value: one.option.name, optionRef: one.option.ref });
    else if (!(await isChosen(choice)))
      await pressChord(action, frameId, "Enter").then(() => settle(action, mark));
    if (await isChosen(choice)) continue;
    await check();
    if (!one.option)
      throw notTaken("An entry of the list did not become a choice, so the rest were left out.");
  }
  action.notes.add("Any choices that the field had before are still there.");
  return async () => {
    const stays = await Promise.all(choices.map((choice) => isChosen(choice).catch(unlessFrameLost)));
    if (stays.every(Boolean)) return {};
    if (stays.includes(true))
      throw notTaken("The field does not hold all of the list; it may take one choice only.");
    return stays.includes(false)
      ? unverified("the field does not show which options are chosen")
      : FIELD_LEFT;
  };
}

/**
 * Deals a value out to the segments or boxes of one widget.
 * @param {Action} action
 * @param {Field} widget
 * @param {Mark} mark
 * @param {Field[]} entered Is given each part.
 * @returns {Promise<Check>}
 */
async function enterParts(action, { frameId, parts }, mark, entered) {
  /** @type {Check[]} */
  const checks = [];
  for (const { ref, value } of parts) {
    const part = await retrying(action, () => prepare(action, { frameId, ref }, value));
    entered.push(part);
    checks.push(await enter(action, part, mark));
    delete action.filled;
  }
  return async () => Object.assign({}, ...(await Promise.all(checks.map((check) => check()))));
}

/** @param {string} message */
function notTaken(message) {
  return new Failure("page_action_failed", message, "Take a browser_snapshot to see what it holds.");
}

/**
 * Opens a cell's editor, fills it and confirms it.
 * @param {Action} action
 * @param {Field} cell
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enterInCell(action, cell, mark) {
  const { frameId, value } = cell;
  const editor = () => settle(action, mark).then(() => callFrame(action, frameId, "cellEditor"));
  await callFrame(action, frameId, "aim", cell);
  await callFrame(action, frameId, "beginCellEdit", cell);
  await retrying(action, () => clickOn(action, cell, { count: 2 }));
  const ref = (await editor()) ?? (await pressChord(action, frameId, "F2").then(editor));
  if (ref === null) throw notTaken("The cell opened no editor on a double click or F2. It may be read-only.");
  await enter(action, await retrying(action, () => prepare(action, { frameId, ref }, value)), mark);
  delete action.filled;
  if ((await editor()) !== null) await pressChord(action, frameId, "Enter");
  return async () =>
    (await callFrame(action, frameId, "verifyCell", { value }).catch(unlessFrameLost)) ?? FIELD_LEFT;
}

/**
 * @param {Action} action
 * @param {Field} field
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enter(action, field, mark) {
  const { frameId, ref, kind, value } = field;
  if (kind === "several") return enterSeveral(action, field, mark);
  if (kind === "cell") return enterInCell(action, field, mark);
  await giveValue(action, field);
  if (kind === "direct" || (kind === "text" && !field.searches))
    action.filled = { frameId, ref, value, holds: false };
  /** @type {Picked} */
  const { option, note } =
    kind === "picker"
      ? await pick(action, field)
      : field.searches
        ? await pickSuggestion(action, field, mark)
        : {};
  field.option = option;
  return async () => {
    const doubt = field.isListAsText ? LIST_AS_TEXT : {};
    if (action.filled?.holds) return doubt;
    const reading = option
      ? callFrame(action, frameId, "verifyPick", { ref, option })
      : callFrame(action, frameId, "verifyFill", { ref, kind, value });
    return { note, ...((await reading.catch(unlessFrameLost)) ?? FIELD_LEFT), ...doubt };
  };
}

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
    const field = await withTarget(action, args.ref, (target) => prepare(action, target, args.value));
    if (RESTORED_KINDS.includes(field.kind)) entered.push(field);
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
    if (isReadBack) return result;
    const doubt = unverified("the action was cut short");
    return { ...result, ...doubt, note: result.note ?? doubt.note };
  } catch (error) {
    const isRefusal = error instanceof Failure && error.code === "page_action_failed";
    if (!isRefusal || !entered.length || page?.aborted) throw error;
    const giveBack = async () => (error.hint += await restore(action, entered));
    await act(action, { observe: false }, { give: giveBack, settled: true });
    throw error;
  }
}
