/** Fills a list that is no `select`: opens it, searches it if it can be searched, and clicks the option. */

import { Failure } from "../../shared/failure.js";
import { callFrame } from "../page/call-frame.js";
import { clickOn, giveInput } from "../page/input.js";
import { settle } from "../page/settle.js";
import { retrying } from "../page/target.js";
import { pressChord, typeText } from "./keyboard.js";

/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Field } from "./enter-value.js" */

/**
 * @typedef {{ref: number, name: string, exact: boolean, isLink: boolean, isMarked: boolean, isChosen: boolean}} Option
 * @typedef {{option?: Option, note?: string}} Picked
 */

export const ONLY_TEXT = {
  note: "The text is in the field, but no option is chosen. Click one to choose it.",
};
const NONE_OFFERED = {
  note: "The text is in the field, but no option is chosen, as none is offered for it.",
};

/**
 * Free text that the widget has made a choice of, when its field was left.
 * @param {string} name
 * @returns {Option}
 */
function asChosen(name) {
  return { ref: 0, name, exact: true, isLink: false, isMarked: false, isChosen: true };
}

/**
 * @param {Action} action
 * @param {Field} field
 */
async function open(action, field) {
  const mark = action.state.mark();
  const state = () => callFrame(action, field.frameId, "listState", field);
  const toggle = () => retrying(action, () => clickOn(action, field)).then(() => settle(action, mark));
  const { saysOpen, showsOptions } = await state();
  await (saysOpen ? settle(action, mark) : toggle());
  // It was open without saying so, and the click has closed it.
  if (!saysOpen && showsOptions && !(await state()).showsOptions) await toggle();
}

/**
 * @param {Action} action
 * @param {Field} field
 * @param {Option} option
 */
async function choose(action, { frameId }, option) {
  if (!option.isChosen) await retrying(action, () => clickOn(action, { frameId, ref: option.ref }));
  return { option };
}

/**
 * @param {Action} action
 * @param {Field} field
 * @returns {Promise<Picked>}
 */
export async function pick(action, field) {
  const { frameId, value } = field;
  const search = async () => (await callFrame(action, frameId, "optionMeant", field)).option;
  await open(action, field);
  let option = await search();
  if (!option?.exact && (await callFrame(action, frameId, "focusTakesText"))) {
    const mark = action.state.mark();
    await giveInput(action, frameId, "insert", { text: value });
    await settle(action, mark);
  } else if (!option?.exact) {
    option = await callFrame(action, frameId, "scrollToOption", field);
  }
  const found = async () => (await search()) ?? callFrame(action, frameId, "refuseOption", field);
  /** @type {(error: unknown) => Promise<Option>} */
  const asFreeText = async (error) => {
    if (!(error instanceof Failure && error.code === "page_action_failed")) throw error;
    if (await callFrame(action, frameId, "takesSearchAsChoice", field)) return asChosen(value);
    // The widget might still take it later, though the fill has failed.
    if (await callFrame(action, frameId, "selectSearch", field))
      await pressChord(action, frameId, "Backspace");
    throw error;
  };
  return choose(action, field, option?.exact ? option : await retrying(action, found).catch(asFreeText));
}

/**
 * After text has gone into a combobox: most of them have no value until an option is chosen.
 * @param {Action} action
 * @param {Field} field
 * @param {Mark} mark
 * @returns {Promise<Picked>}
 */
export async function pickSuggestion(action, field, mark) {
  const { frameId } = field;
  const search = async () => {
    await settle(action, mark);
    return action.state.navigation.startedSince(mark)
      ? null
      : callFrame(action, frameId, "optionMeant", field);
  };
  let found = await search();
  // Some lists open only at a key, and inserted text comes with none.
  const last =
    found && !found.option?.exact && (await callFrame(action, frameId, "selectLastCharacter", field));
  if (last) found = await typeText(action, frameId, last).then(search);
  if (!found) return {};
  const { option, count } = found;
  if (option?.exact && !option.isLink) return choose(action, field, option);
  if (count) return ONLY_TEXT;
  // A widget may show the text and still hold its earlier choice.
  if (await callFrame(action, frameId, "keepsText", field))
    return (await callFrame(action, frameId, "listState", field)).holdsValue ? NONE_OFFERED : {};
  if (await callFrame(action, frameId, "hasChoice", field)) return { option: asChosen(field.value) };
  await open(action, field);
  const unsearched = await callFrame(action, frameId, "optionMeant", field);
  if (unsearched.option?.exact) return choose(action, field, unsearched.option);
  // With no options at all, it may make entries of text that Enter follows.
  const mayTakeEntry =
    field.isEntry &&
    !unsearched.count &&
    (await callFrame(action, frameId, "listState", field)).isEmpty &&
    (await callFrame(action, frameId, "focusTakesText"));
  if (!mayTakeEntry) return callFrame(action, frameId, "refuseOption", field);
  await giveInput(action, frameId, "insert", { text: field.value });
  return {};
}

/**
 * Clicks the options again that a failed fill of a list has chosen.
 * @param {Action} action
 * @param {Field} field
 * @param {{ref: number, value: string, optionRef: number}[]} added
 * @returns {Promise<string>} A sentence on how that went.
 */
export async function takeBack(action, field, added) {
  const { frameId } = field;
  const mark = action.state.mark();
  try {
    for (const choice of added.filter(({ optionRef }) => optionRef)) {
      await open(action, field);
      const { option } = await callFrame(action, frameId, "optionMeant", choice);
      if (!option?.exact || !(option.isChosen || option.isMarked)) continue;
      await choose(action, field, { ...option, isChosen: false });
      await settle(action, mark);
    }
    const stays = await Promise.all(added.map((choice) => callFrame(action, frameId, "hasChoice", choice)));
    if (stays.every((each) => each === false)) return " The entries before it were taken back.";
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  return " The entries before it were added, and could not all be taken back.";
}
