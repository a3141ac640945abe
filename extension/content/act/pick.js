/** Lists of options that are no `select`: finding the option that a value means, and seeing that it was taken. */

import { FIELD_LEFT } from "../../shared/unverified.js";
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
import { isNewlyAdded, mutated, onceCollapsed } from "../dom/mutations.js";
import { nextFrame, nextTask } from "../dom/timing.js";
import { isFloating, isShown } from "../dom/visibility.js";
import { isSmall } from "../see/prominence.js";
import { itemsMatching } from "../see/locate.js";
import { elementOf, generation, itemFor, refEntryFor } from "../see/refs.js";
import { textsBeforeFill } from "./before-fill.js";
import { refusedValue, textHeldBy } from "./fields.js";
import { whileLeft } from "./leave.js";
import { holdsWholeWords, noSuchOption, optionNamed } from "./options.js";
import { scrolling } from "./scroll.js";
import { fieldOrSuccessor } from "./successor.js";
import { listsValue, textsAround } from "./tags.js";

/** @import { Item } from "../aria/states.js" */

const OPTION_ROLES = ["option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem"];
const MOST_LIST_PAGES = 100;

/** @type {Set<string>} The options seen during this fill, since a search hides those that it does not match. */
export const offered = new Set();

/**
 * Older widgets give the role to a box around the field and its list.
 * @param {HTMLElement} field
 */
function comboboxOf(field) {
  return ancestorsOf(field)
    .slice(0, 4)
    .find((each) => each.getAttribute("role") === "combobox");
}

/**
 * The field's combobox, unless what that opens is a dialog or a calendar.
 * @param {HTMLElement} field
 */
export function listingBoxOf(field) {
  const box = comboboxOf(field);
  return /dialog|grid/.test(box?.getAttribute("aria-haspopup") ?? "") ? undefined : box;
}

/**
 * Whether text in the field is likely to be no more than a way to an option. The suggestions of a
 * site's search and of a command palette, which is always open, do more than set a value.
 * @param {HTMLElement} field
 */
export function searchesOptions(field) {
  const box = listingBoxOf(field);
  if (!box || ancestorsOf(field).some((each) => roleOf(each) === "search")) return false;
  return box.getAttribute("aria-expanded") !== "true" || onceCollapsed.has(box);
}

/**
 * The floating layer that holds a picker's list, if the picker names its list.
 * @param {HTMLElement} picker
 */
function popupOf(picker) {
  if (roleOf(picker) === "listbox") return picker;
  const named = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(picker, name));
  const list = named[0] ?? [...(comboboxOf(picker)?.querySelectorAll("[role=listbox]") ?? [])].at(-1);
  if (!list) return null;
  return floatingAround(list, picker) ?? list;
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} picker
 */
function floatingAround(element, picker) {
  return ancestorsOf(element).find(
    (each) => !encloses(each, picker) && each.offsetHeight > 1 && isFloating(each),
  );
}

/**
 * @param {HTMLElement} picker
 * @returns {Item[]}
 */
function openOptions(picker) {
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
    (item) => !(item.element instanceof HTMLOptionElement) && belongs(item),
  );
  if (options.length) return options;
  // Some lists have no roles, or give them to a hidden copy.
  return (popup ? [popup] : [...mutated.added].slice(0, 100)).flatMap((root) => {
    /** @param {RegExp} roles */
    const having = (roles) =>
      firstNodesOf(root, 2000)
        .filter(isElement)
        .filter((each) => roles.test(shownRole(each)) && isShown(each));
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
  for (let page = 0; page < MOST_LIST_PAGES && page * scroller.clientHeight < scroller.scrollHeight; page++) {
    await scrolling(scroller, () =>
      scroller.scrollTo({ top: page * scroller.clientHeight, behavior: "instant" }),
    );
    await nextFrame();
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

/** @param {{ref: number}} args */
export function listState({ ref }) {
  const picker = fieldOrSuccessor(ref) ?? elementOf(ref);
  return {
    saysOpen: picker.ariaExpanded === "true" || roleOf(picker) === "listbox",
    showsOptions: openOptions(picker).length > 0,
  };
}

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
  const isMarked = chosen?.isConnected && (chosen.ariaSelected === "true" || isTicked(chosen));
  if (isMarked || showsChoice(picker, option.name)) return result;
  throw refusedValue(picker);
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
  // Some lists call the row that Enter would choose selected.
  const isHighlighted = option?.id && focusedElement()?.getAttribute("aria-activedescendant") === option.id;
  const isMarked = option && isOneOfSeveral(option) && (!isHighlighted || roleOf(picker) === "listbox");
  if (option?.isConnected && (isTicked(option) || isMarked)) return true;
  return listsValue(textsAround(picker, elementsOf(options)), value);
}

/** @param {Item[]} items */
function elementsOf(items) {
  return items.map(({ element }) => element);
}

/**
 * Words that stood there before, such as a label's, show no choice unless they are its whole name.
 * @param {HTMLElement} picker
 * @param {string} name
 */
function showsChoice(picker, name) {
  const options = elementsOf(openOptions(picker));
  const texts = textsAround(picker, options);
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
function isOneOfSeveral(option) {
  return (
    option.ariaSelected === "true" && ancestorsOf(option).some((each) => each.ariaMultiSelectable === "true")
  );
}

/**
 * Other looks, such as selected or active, can be those of the row under the pointer.
 * @param {HTMLElement} option
 */
function isTicked(option) {
  const ticked = "[aria-checked=true], input:checked";
  return (
    stateByLooks(option) === "looks checked" ||
    option.matches(ticked) ||
    option.querySelector(ticked) !== null
  );
}
