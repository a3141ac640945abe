/** Fills a list that is no `select`: opens it, searches it if it can be searched, and clicks the option. */

import { Failure } from "../../shared/failure.js";
import { callFrame } from "../page/call-frame.js";
import { clickOn, giveInput } from "../page/input.js";
import { settle } from "../page/settle.js";
import { retrying } from "../page/target.js";
import { pressChord } from "./keyboard.js";

/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Field } from "./fill.js" */

/**
 * @typedef {{ref: number, name: string, exact: boolean, isLink: boolean, isChosen: boolean}} Option
 * @typedef {{option?: Option, note?: string}} Picked
 */

const ONLY_TEXT = { note: "The text is in the field, but no option is chosen. Click one to choose it." };

/**
 * @param {Action} action
 * @param {Field} field
 */
async function open(action, field) {
  const mark = action.state.mark();
  if (await callFrame(action, field.frameId, "isCollapsed", field))
    await retrying(action, () => clickOn(action, field));
  await settle(action, mark);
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
  /** @type {(error: unknown) => Promise<never>} A widget that takes free text would keep the search as a value. */
  const eraseSearch = async (error) => {
    if (
      error instanceof Failure &&
      error.code === "page_action_failed" &&
      (await callFrame(action, frameId, "selectSearch", field))
    )
      await pressChord(action, frameId, "Backspace");
    throw error;
  };
  return choose(action, field, option?.exact ? option : await retrying(action, found).catch(eraseSearch));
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
  await settle(action, mark);
  if (action.state.navigation.startedSince(mark)) return {};
  const { option, count } = await callFrame(action, frameId, "optionMeant", field);
  if (option?.exact && !option.isLink) return choose(action, field, option);
  if (count) return ONLY_TEXT;
  if (await callFrame(action, frameId, "keepsText", field)) return {};
  await open(action, field);
  const unsearched = await callFrame(action, frameId, "optionMeant", field);
  return unsearched.option?.exact
    ? choose(action, field, unsearched.option)
    : callFrame(action, frameId, "refuseOption", field);
}
