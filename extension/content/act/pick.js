/** Lists of options that are no `select`: finding the option that a value means. */

import { PACE_MS } from "../../shared/timings.js";
import { stateByLooks } from "../aria/looks.js";
import { roleOf, shownRole } from "../aria/roles.js";
import { isReadOnly } from "../aria/states.js";
import { firstNodesOf } from "../dom/children.js";
import {
  ancestorsOf,
  encloses,
  focusedElement,
  isElement,
  isTextField,
  pageRoot,
  referencedBy,
} from "../dom/elements.js";
import { isNewlyAdded, mutated } from "../dom/mutations.js";
import { nextFrame, nextTask } from "../dom/timing.js";
import { isFloating, isShown, openModal } from "../dom/visibility.js";
import { isSmall } from "../see/prominence.js";
import { itemsMatching } from "../see/locate.js";
import { elementOf, generation, itemFor, refEntryFor } from "../see/refs.js";
import { textsBeforeFill } from "./before-fill.js";
import { comboboxOf, openerOf } from "./combobox.js";
import { textHeldBy } from "./fields.js";
import { holdsWholeWords, noSuchOption, optionNamed } from "./options.js";
import { scrolling } from "./scroll.js";
import { fieldOrSuccessor, followName } from "./successor.js";
import { isTagOf, listsValue, textsAround } from "./tags.js";

/** @import { Item } from "../aria/states.js" */

const OPTION_ROLES = ["option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem"];
const MOST_LIST_PAGES = 100;

/** @type {Set<string>} The options seen during this fill, since a search hides those that it does not match. */
export const offered = new Set();

/**
 * The floating layer that holds a picker's list, if the picker names its list.
 * @param {HTMLElement} picker
 */
function popupOf(picker) {
  if (roleOf(picker) === "listbox") return picker;
  const named = [picker, openerOf(picker) ?? picker].flatMap((each) =>
    ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(each, name)),
  );
  const list = named[0] ?? [...(comboboxOf(picker)?.querySelectorAll("[role=listbox]") ?? [])].at(-1);
  if (!list) return null;
  return floatingAround(list, picker) ?? list;
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} picker
 */
export function floatingAround(element, picker) {
  return ancestorsOf(element).find(
    (each) => !encloses(each, picker) && each.offsetHeight > 1 && isFloating(each),
  );
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} picker
 */
export function dialogAround(element, picker) {
  return ancestorsOf(element).find((each) => /dialog$/.test(roleOf(each)) && !encloses(each, picker));
}

/**
 * @param {HTMLElement} picker
 * @returns {Item[]}
 */
export function openOptions(picker) {
  const popup = popupOf(picker);
  const surroundings =
    ancestorsOf(picker)
      .slice(0, 3)
      .findLast((each) => each !== pageRoot() && isSmall(each)) ?? picker;
  // A list that is not named must not be mistaken for one that belongs to the rest of the page.
  const belongs = (/** @type {Item} */ { element, role }) =>
    popup
      ? encloses(popup, element)
      : isNewlyAdded(element) ||
        ((role === "option" || !isTextField(picker)) &&
          (encloses(surroundings, element) || floatingAround(element, picker)));
  const options = OPTION_ROLES.flatMap((role) => itemsMatching({ role }).items).filter(
    (item) => !(item.element instanceof HTMLOptionElement) && belongs(item) && !isTagOf(picker, item.element),
  );
  if (options.length) return options;
  // A dialog of choices has them as radio buttons or checkboxes.
  const modal = openModal();
  const isInOwnDialog = (/** @type {Item} */ { element, name }) => {
    const dialog = dialogAround(element, picker);
    return name && dialog && (popup ? encloses(popup, element) : dialog === modal || isNewlyAdded(element));
  };
  const boxes = isTextField(picker)
    ? []
    : ["radio", "checkbox"].flatMap((role) => itemsMatching({ role }).items.filter(isInOwnDialog));
  if (boxes.length > 1) return boxes;
  // Some lists have no roles, or give them to a hidden copy.
  return (popup ? [popup] : [...mutated.added].slice(0, 100)).flatMap((root) => {
    /** @param {RegExp} roles */
    const having = (roles) =>
      firstNodesOf(root, 2000)
        .filter(isElement)
        .filter((each) => roles.test(shownRole(each)) && isShown(each) && !isTagOf(picker, each));
    // A search field's links are results, not values. Where no list is named, a lone link may be a new choice.
    const hasLinks =
      !isTextField(picker) && (popup || (!encloses(picker, root) && having(/^(link|button)$/).length > 1));
    return having(hasLinks ? /^(clickable|listitem|link|button)$/ : /^(clickable|listitem)$/).map(itemFor);
  });
}

/**
 * The option of the open list that a value means, and how many options there are.
 * @param {{ref: number, value: string}} args
 */
export function optionMeant({ ref, value }) {
  const picker = generation.byNumber.get(ref)?.element ?? pageRoot();
  const options = openOptions(picker);
  for (const { name } of options) offered.add(name);
  const found = optionNamed(options, value);
  if (!found) return { option: null, count: options.length };
  const { element } = found.item;
  const name = found.exact ? value : found.item.name;
  const isMarked = isOneOfSeveral(element);
  const option = {
    ref: refEntryFor(found.item).number,
    name,
    exact: found.exact,
    isLink: element.closest("a[href]") !== null || element.querySelector("a[href]") !== null,
    isMarked: element.ariaSelected === "true",
    // Another click would take it back. Some lists use the same mark for the row that Enter would choose.
    isChosen: isTicked(element) || (isMarked && (roleOf(picker) === "listbox" || showsChoice(picker, name))),
  };
  return { option, count: options.length };
}

/**
 * The same, for a list that draws only the rows in view.
 * @param {{ref: number, value: string}} args
 */
export async function scrollToOption(args) {
  const [first] = openOptions(elementOf(args.ref));
  const scroller = ancestorsOf(first?.element ?? null)
    .slice(1, 6)
    .find(
      (each) => each.scrollHeight > 2 * each.clientHeight && getComputedStyle(each).overflowY !== "visible",
    );
  if (!scroller || scroller === pageRoot() || scroller === document.documentElement) return null;
  const isDrawn = () => {
    const { top, height } = scroller.getBoundingClientRect();
    const reachesDown = (/** @type {Item} */ { element }) =>
      element.getBoundingClientRect().bottom > top + 0.8 * height;
    return openOptions(elementOf(args.ref)).some(reachesDown);
  };
  for (let page = 0; page < MOST_LIST_PAGES && page * scroller.clientHeight < scroller.scrollHeight; page++) {
    await scrolling(scroller, () =>
      scroller.scrollTo({ top: page * scroller.clientHeight, behavior: "instant" }),
    );
    await nextFrame();
    // Some lists draw their rows only after a timer.
    const end = performance.now() + PACE_MS;
    while (!isDrawn() && performance.now() < end) await nextFrame();
    await nextTask();
    const { option } = optionMeant(args);
    if (option?.exact) return option;
  }
  return null;
}

/**
 * @param {{value: string}} args
 * @returns {never}
 */
export function refuseOption({ value }) {
  throw noSuchOption([...offered], value);
}

/** Whether an open picker has given the focus to a search field. */
export function focusTakesText() {
  const field = focusedElement();
  return isTextField(field) && !isReadOnly(field);
}

/**
 * Selects the text that was typed into a picker's search field, if it is still there.
 * @param {{value: string}} args
 */
export function selectSearch({ value }) {
  const field = focusedElement();
  const isThere = isTextField(field) && !isReadOnly(field) && value !== "" && field.value === value;
  if (isThere) field.select();
  return isThere;
}

/**
 * Selects the last character of a search that has left its combobox closed.
 * @param {{ref: number, value: string}} args
 * @returns {string} That character, or nothing.
 */
export function selectLastCharacter({ ref, value }) {
  const [field, last = ""] = [fieldOrSuccessor(ref), [...value].at(-1)];
  if (!(field instanceof HTMLInputElement) || field !== focusedElement() || field.value !== value) return "";
  const { saysOpen, showsOptions } = listState({ ref, value });
  const isClosed = !saysOpen && (!showsOptions || field.ariaExpanded === "false");
  if (!isClosed || field.selectionStart === null || !/[\p{L}\p{N}]/u.test(last)) return "";
  field.setSelectionRange(value.length - last.length, value.length);
  return last;
}

/** @param {{ref: number, value: string}} args */
export function listState({ ref, value }) {
  const picker = fieldOrSuccessor(ref) ?? elementOf(ref);
  followName(ref);
  const [first] = openOptions(picker);
  const isExpanded = (picker.ariaExpanded ?? openerOf(picker)?.ariaExpanded) === "true";
  return {
    saysOpen:
      isExpanded || roleOf(picker) === "listbox" || Boolean(first && dialogAround(first.element, picker)),
    holdsValue: textHeldBy(picker) === value,
    isEmpty: isTextField(picker) && picker.value === "",
    showsOptions: first !== undefined,
  };
}

/**
 * What a picker shows outside its options. A checkbox's words stand beside it, so all of its dialog is left out.
 * @param {HTMLElement} picker
 * @param {Item[]} options
 */
export function textsBeside(picker, options) {
  const elements = options.map(({ element }) => element);
  const dialog = elements.length ? dialogAround(elements[0], picker) : undefined;
  return textsAround(picker, dialog && /^(radio|checkbox)$/.test(options[0].role) ? [dialog] : elements);
}

/**
 * Words that stood there before, such as a label's, show no choice unless they are its whole name.
 * @param {HTMLElement} picker
 * @param {string} name
 */
export function showsChoice(picker, name) {
  const options = openOptions(picker);
  const texts = textsBeside(picker, options);
  const before = textsBeforeFill(picker);
  const isNew = (/** @type {string} */ text) => !before.includes(text);
  // While the list is open, the field's own text is only a search.
  const own = options.length ? [] : [textHeldBy(picker), picker.innerText];
  return (
    listsValue([...texts, ...own], name) ||
    [...texts.filter(isNew), texts.filter(isNew).join(" "), ...own].some((text) =>
      holdsWholeWords(text, name),
    )
  );
}

/** @param {HTMLElement} option */
export function isOneOfSeveral(option) {
  return (
    option.ariaSelected === "true" && ancestorsOf(option).some((each) => each.ariaMultiSelectable === "true")
  );
}

/**
 * Other looks, such as selected or active, can be those of the row under the pointer.
 * @param {HTMLElement} option
 */
export function isTicked(option) {
  const ticked = "[aria-checked=true], input:checked";
  return (
    stateByLooks(option) === "looks checked" ||
    option.matches(ticked) ||
    option.querySelector(ticked) !== null
  );
}
