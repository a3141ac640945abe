/** Enters a value in each kind of widget, and says how it is to be read back. */

import { Failure } from "../../shared/failure.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { DialogOpen } from "../base/errors.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { clickOn } from "../page/input.js";
import { settle } from "../page/settle.js";
import { retrying } from "../page/target.js";
import { giveValue } from "./give-value.js";
import { pressChord } from "./keyboard.js";
import { ONLY_TEXT, pick, pickSuggestion, takeBack } from "./pick.js";

/** @import { Action } from "../action/action.js" */
/** @import { Target } from "../page/target.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Picked } from "./pick.js" */

/**
 * @typedef {object} Field
 * @property {number} frameId
 * @property {number} ref
 * @property {string} kind
 * @property {string} name
 * @property {string} value
 * @property {string} earlier What it held before.
 * @property {boolean} dropsFormatting
 * @property {boolean} searches Its text looks for an option.
 * @property {boolean} isEmptySearch The value is empty, as its search was already.
 * @property {boolean} onlyFilters It is a combobox whose list is always open, and whose options are not clicked.
 * @property {boolean} isMixed It is a checkbox that is partly checked.
 * @property {boolean} takesDigits It is a spin button.
 * @property {boolean} [isEntry] The value is one entry of a list.
 * @property {boolean} [isRepeat] The first click took back an option that was chosen already.
 * @property {boolean} [hasSent] The page sent its form when it changed.
 * @property {boolean} isListAsText The value is a list, and the field shows no sign of taking one.
 * @property {string[]} several The entries of a value that is a list.
 * @property {{ref: number, value: string}[]} parts The fields that the value is dealt out to.
 * @property {Picked["option"]} [option] The option that was clicked.
 *
 * @typedef {() => Promise<object | null>} Check Reads the value back once the page is at rest.
 */

/** The kinds that hold their value themselves. They are left before they are read back, and can be given it again. */
export const VALUE_KINDS = ["text", "direct", "editor", "select", "segment", "stepper"];
const READ_AS_TEXT = ["text", "direct", "editor"];
const LIST_AS_TEXT = {
  verified: false,
  note: "The list went in as plain text, not as entries: the field shows no sign of taking tags. If it does, empty it and use browser_type with a line break after each entry.",
};
const EMPTY_SEARCH = unverified("the combobox's search was empty already, and it may still hold a choice");
const UNCONFIRMED = {
  verified: false,
  note: "The list marks the choice, but the field does not show it. A button in the open list may have to confirm it.",
};

/**
 * @param {Action} action
 * @param {Target} target
 * @param {string} value
 * @param {boolean} [hasBegun] False until the target has been checked against what the agent saw.
 * @returns {Promise<Field>}
 */
export async function prepare(action, { frameId, ref }, value, hasBegun = true) {
  const plan = await callFrame(action, frameId, "prepareFill", { ref, value, hasBegun }).catch(
    async (error) => {
      // Taking the focus can itself raise a dialog.
      if (error instanceof DialogOpen) await action.give(frameId, async () => {});
      throw error;
    },
  );
  action.target ||= plan.name;
  if (plan.dropsFormatting)
    action.notes.add(
      "The old text had formatting or links, which the fill dropped. To keep them, undo with ControlOrMeta+z, then use browser_select_text and browser_type.",
    );
  if (plan.kind === "toggle" && plan.needsClick) await clickOn(action, { frameId, ref: plan.ref });
  return { frameId, ...plan };
}

/**
 * Whether the page has stopped a fill. After any other failure, such as a pause, no more input may be given.
 * @param {unknown} error
 * @returns {error is Failure}
 */
export function isRefusal(error) {
  return error instanceof Failure && ["page_action_failed", "stale_ref"].includes(error.code);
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
  /** @type {typeof choices} */
  const added = [];
  /** @param {typeof choices[0]} choice */
  const add = async (choice) => {
    const one = await retrying(action, () => prepare(action, field, choice.value));
    one.isEntry = true;
    const check = await enter(action, one, mark);
    delete action.filled;
    await settle(action, mark);
    if (one.option) Object.assign(choice, { value: one.option.name, optionRef: one.option.ref });
    else if (!(await isChosen(choice))) {
      // A combobox that has no use for Enter leaves it to its form.
      if (one.searches) await callFrame(action, frameId, "holdSubmit", one);
      await pressChord(action, frameId, "Enter").then(() => settle(action, mark));
    }
    if (!(await isChosen(choice))) {
      await check();
      if (!one.option)
        throw notTaken("An entry of the list did not become a choice, so the rest were left out.");
    }
    // Only the open list may have shown that it was chosen before.
    if (!one.option?.ref || !(one.option.isChosen || one.isRepeat)) added.push(choice);
  };
  try {
    for (const choice of choices) {
      if (await isChosen(choice)) continue;
      await add(choice);
    }
  } catch (error) {
    if (isRefusal(error) && added.length) error.hint += await takeBack(action, field, added);
    throw error;
  }
  action.notes.add("Any choices that the field had before are still there.");
  return async () => {
    const stays = await Promise.all(choices.map((choice) => isChosen(choice).catch(unlessFrameLost)));
    const last = { ref, option: choices.length ? { name: choices[choices.length - 1].value } : undefined };
    if (stays.every(Boolean)) return unlessUnconfirmed(action, frameId, last);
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
export async function enterParts(action, { frameId, parts }, mark, entered) {
  /** @type {Check[]} */
  const checks = [];
  for (const { ref, value } of parts) {
    const part = await retrying(action, () => prepare(action, { frameId, ref }, value));
    entered.push(part);
    checks.push(await enter(action, part, mark));
    // A date's last segment is left, since the page may only then fit the day to the month.
    if (part.kind !== "segment" || checks.length < parts.length) delete action.filled;
  }
  return async () => Object.assign({}, ...(await Promise.all(checks.map((check) => check()))));
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {{ref: number, option?: {name: string}}} choice
 */
async function unlessUnconfirmed(action, frameId, choice) {
  return (await callFrame(action, frameId, "awaitsConfirming", choice).catch(unlessFrameLost))
    ? UNCONFIRMED
    : {};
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
export async function enter(action, field, mark) {
  const { frameId, ref, kind, value } = field;
  if (kind === "several") return enterSeveral(action, field, mark);
  if (kind === "cell") return enterInCell(action, field, mark);
  // One click need not lead from there to the state that is wanted.
  if (field.isMixed) await settle(action, mark).then(() => prepare(action, field, value));
  await giveValue(action, field);
  const filled = { frameId, ref, value, holds: false };
  if (VALUE_KINDS.includes(kind) && !field.searches) action.filled = filled;
  /** @type {Picked} */
  const { option, note } =
    kind === "picker"
      ? await pick(action, field)
      : field.searches
        ? await pickSuggestion(action, field, mark)
        : field.onlyFilters
          ? ONLY_TEXT
          : {};
  field.option = option;
  if (option?.isMarked && !option.isChosen && !field.isRepeat) {
    await settle(action, mark);
    const clicked = { ref, earlier: field.earlier, option };
    field.isRepeat = Boolean(
      await callFrame(action, frameId, "wasTakenBack", clicked).catch(unlessFrameLost),
    );
    if (field.isRepeat)
      return enter(action, { ...(await prepare(action, field, value)), isRepeat: true }, mark);
  }
  return async () => {
    if (option) {
      const picked = await callFrame(action, frameId, "verifyPick", { ref, option }).catch(unlessFrameLost);
      return picked
        ? { ...picked, ...(await unlessUnconfirmed(action, frameId, { ref, option })) }
        : FIELD_LEFT;
    }
    const doubt = field.isListAsText ? LIST_AS_TEXT : field.isEmptySearch ? EMPTY_SEARCH : {};
    if (action.filled === filled && filled.holds && READ_AS_TEXT.includes(kind)) return { note, ...doubt };
    const reading = await callFrame(action, frameId, "verifyFill", { ref, kind, value }).catch(
      unlessFrameLost,
    );
    const { hasSent, ...result } = reading ?? { ...FIELD_LEFT, hasSent: false };
    field.hasSent = hasSent;
    return { note, ...result, ...doubt };
  };
}
