/** Sees whether a picker has taken an option. */

import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { roleOf } from "../aria/roles.js";
import { firstNodesOf } from "../dom/children.js";
import { focusedElement, isElement, isTextField } from "../dom/elements.js";
import { isShown } from "../dom/visibility.js";
import { generation } from "../see/refs.js";
import { textsBeforeFill } from "./before-fill.js";
import { refusedValue, textHeldBy } from "./fields.js";
import { whileLeft } from "./leave.js";
import { optionNamed } from "./options.js";
import {
  dialogAround,
  floatingAround,
  isOneOfSeveral,
  isTicked,
  openOptions,
  showsChoice,
  textsBeside,
} from "./pick.js";
import { fieldOrSuccessor } from "./successor.js";
import { listsValue, textsAround } from "./tags.js";

const MOST_NODES = 3000;

/**
 * Whether a picker now has the option: it is marked in the list, or shown outside it.
 * @param {{ref: number, option: {ref: number, name: string, exact: boolean}}} args
 * @returns {{value?: string, verified?: boolean, note?: string}} `value`, if the option has another name than was asked for.
 */
export function verifyPick({ ref, option }) {
  const picker = fieldOrSuccessor(ref);
  const result = option.exact ? {} : { value: option.name };
  if (!picker) return { ...result, ...FIELD_LEFT };
  const chosen = generation.byNumber.get(option.ref)?.element;
  if ((chosen?.isConnected && isTicked(chosen)) || showsChoice(picker, option.name)) return result;
  if (!chosen?.isConnected || chosen.ariaSelected !== "true") throw refusedValue(picker);
  const isChoice = !mayOnlyBeHighlighted(chosen, picker) || isOneOfSeveral(chosen) || showsNews(picker);
  return isChoice
    ? result
    : { ...result, ...unverified("the option is highlighted, but the field does not show it") };
}

/**
 * Some lists call the row that Enter would choose selected.
 * @param {HTMLElement} option
 * @param {HTMLElement} picker
 */
function mayOnlyBeHighlighted(option, picker) {
  const isActive = (/** @type {HTMLElement | null} */ each) =>
    each?.getAttribute("aria-activedescendant") === option.id;
  return option.id !== "" && roleOf(picker) !== "listbox" && [picker, focusedElement()].some(isActive);
}

/**
 * Whether a picker shows words that it did not before the fill, such as the number of its choices.
 * @param {HTMLElement} picker
 * @param {HTMLElement[]} [offers]
 */
function showsNews(picker, offers = openOptions(picker).map(({ element }) => element)) {
  return textsAround(picker, offers).some((text) => !textsBeforeFill(picker).includes(text));
}

/**
 * Whether a picker or a tag input has a value among its choices. Null if it has left the page.
 * @param {{ref: number, value: string, optionRef?: number}} args `optionRef`: the option that was clicked for it.
 */
export function hasChoice({ ref, value, optionRef = 0 }) {
  const picker = fieldOrSuccessor(ref);
  if (!picker) return null;
  const options = openOptions(picker);
  const listed = optionNamed(options, value);
  const option = listed?.exact ? listed.item.element : generation.byNumber.get(optionRef)?.element;
  const marksSeveral = options.filter(({ element }) => isOneOfSeveral(element)).length > 1;
  const isMarked =
    option && isOneOfSeveral(option) && (marksSeveral || !mayOnlyBeHighlighted(option, picker));
  if (option?.isConnected && (isTicked(option) || isMarked)) return true;
  return listsValue(textsBeside(picker, options), value);
}

/**
 * Whether a search that found nothing becomes a choice when it is left, as in a widget that takes free text.
 * @param {{ref: number, value: string}} args
 */
export async function takesSearchAsChoice({ ref, value }) {
  const [picker, search] = [fieldOrSuccessor(ref), focusedElement()];
  if (!picker || !isTextField(search) || search.value !== value) return false;
  // Leaving could choose the option that is highlighted.
  if (openOptions(picker).some(({ name }) => name.toLowerCase().includes(value.toLowerCase()))) return false;
  return (await whileLeft(() => hasChoice({ ref, value }) === true)).result;
}

/**
 * Whether a click has taken back an option that was chosen already. A mark alone does not tell that beforehand, as it
 * may be that of the row which Enter would choose.
 * @param {{ref: number, earlier: string, option: {ref: number, name: string}}} args The option was marked.
 */
export function wasTakenBack({ ref, earlier, option }) {
  const [picker, row] = [fieldOrSuccessor(ref), generation.byNumber.get(option.ref)?.element];
  if (!picker || showsChoice(picker, option.name)) return false;
  if (row?.isConnected && isShown(row)) return row.ariaSelected !== "true" && !isTicked(row);
  return listsValue([earlier, ...textsBeforeFill(picker)], option.name);
}

/**
 * Whether an open list has a button that may have to confirm its marks, as the picker itself shows nothing of them.
 * @param {{ref: number, option?: {name: string}}} args
 */
export function awaitsConfirming({ ref, option }) {
  const picker = fieldOrSuccessor(ref);
  const options = picker ? openOptions(picker).map(({ element }) => element) : [];
  if (!picker || !options.length) return false;
  const layer = dialogAround(options[0], picker) ?? floatingAround(options[0], picker);
  if (!layer || (option && showsChoice(picker, option.name))) return false;
  if (showsNews(picker, [layer])) return false;
  const isOwnButton = (/** @type {HTMLElement} */ each) =>
    roleOf(each) === "button" &&
    /\p{L}/u.test(each.textContent ?? "") &&
    !options.some((row) => row.contains(each) || each.contains(row));
  return firstNodesOf(layer, MOST_NODES).filter(isElement).filter(isOwnButton).some(isShown);
}

/**
 * Whether a combobox still has its text after it was left. Text that was only a search is thrown away by that.
 * @param {{ref: number, value: string}} args
 */
export async function keepsText({ ref, value }) {
  const field = generation.byNumber.get(ref)?.element;
  if (!field?.isConnected || field !== focusedElement() || textHeldBy(field) !== value) return true;
  // A list is opened anew, by a click, to show all of its options.
  return (await whileLeft(() => textHeldBy(field) === value, { comesBack: (isKept) => isKept })).result;
}
