/** Finds the elements that a locator such as `button "Save"` means. */

import { contentName, nameOf } from "../aria/names.js";
import { roleOf, shownRole, TAG_ROLES } from "../aria/roles.js";
import { isOutOfView } from "../dom/clipping.js";
import { ancestorsOf, encloses, parentOf } from "../dom/elements.js";
import { MARK_SIGNS } from "../dom/marks.js";
import { queryDeep } from "../dom/mutations.js";
import { clip, collapseSpace, quote } from "../dom/strings.js";
import { innermostWithText } from "../dom/text-search.js";
import { isInert, isShown, isUsableUnseen, isWidgetInternal, openModal } from "../dom/visibility.js";
import { itemFor, refEntryFor, showItem } from "./refs.js";
import { inScopes } from "./scopes.js";

/** @import { Locator, Part } from "../../shared/locator.js" */
/** @import { Item } from "../aria/states.js" */

const MOST_CANDIDATES = 10;
const MOST_MEASURED = 200;

/** @param {string} role */
export function selectorForRole(role) {
  if (role === "clickable" || role === "scrollable") return "*";
  const tags = [...TAG_ROLES].filter(([, each]) => each === role).map(([tag]) => tag);
  const byMarkup = role === "link" ? "a, area" : "input, select, header, footer, [contenteditable], body";
  // No selector finds an element with an `EditContext`.
  if (role === "textbox") tags.push("[tabindex], [aria-label], [aria-labelledby]");
  // A custom element that is a form's control is enabled or disabled like the others.
  return [...tags, byMarkup, "[role], :enabled, :disabled"].join(", ");
}

/**
 * @param {string} words
 * @param {boolean} [afresh]
 */
function shownWithText(words, afresh) {
  const shown = innermostWithText(words, afresh).filter(isShown);
  const outer = new Set(shown.map((element) => element.parentElement));
  return shown.filter((element) => !outer.has(element));
}

/**
 * @param {Part & {scopes?: Part[], afresh?: boolean}} locator
 * @returns {{exact: boolean, items: Item[]}}
 */
export function itemsMatching({ role, name, scopes = [], afresh }) {
  const wanted = collapseSpace(name ?? "").trim();
  const needle = wanted.toLowerCase();
  const roleFor = role === "clickable" || role === "scrollable" ? shownRole : roleOf;
  // A canvas is shown as one, even if it calls itself a picture.
  const hasRole = (/** @type {HTMLElement} */ each) =>
    roleFor(each) === role || (each.localName === "canvas" && each.getAttribute("role") === role);
  // An element with an `EditContext` need have no attribute at all.
  const selector = afresh && role === "textbox" ? "*" : selectorForRole(role);
  const named = (
    role === "text" ? shownWithText(wanted, afresh) : queryDeep(selector, { afresh }).filter(hasRole)
  )
    .map((element) => ({
      element,
      role,
      name: role === "text" ? contentName(element) : nameOf(element, role),
    }))
    .filter((item) => holdsWords(item.name, needle));
  const usable = (/** @type {Item} */ item) =>
    (isShown(item.element) && !isWidgetInternal(item.element)) || isUsableUnseen(item.element);
  const items = scopes.length ? inScopes(named.filter(usable), scopes) : named;
  const exact =
    name === undefined
      ? []
      : items.filter((item) => item.name === wanted || isStyledAs(item, wanted)).filter(usable);
  return exact.length ? { exact: true, items: exact } : { exact: false, items: items.filter(usable) };
}

/**
 * A name is found with or without the signs for how its text is set.
 * @param {string} name
 * @param {string} needle
 */
function holdsWords(name, needle) {
  const text = name.toLowerCase();
  return text.includes(needle) || text.replace(MARK_SIGNS, "").includes(needle);
}

/**
 * A name that only CSS has put in other letters is still that name.
 * @param {Item} item
 * @param {string} wanted
 */
function isStyledAs({ element, name }, wanted) {
  return (
    name.toLowerCase() === wanted.toLowerCase() && collapseSpace(element.textContent ?? "").trim() === wanted
  );
}

/**
 * A candidate with enough around it to tell it from its namesakes.
 * @param {Item} item
 */
export function showCandidate(item) {
  const around = ancestorsOf(parentOf(item.element)).find((each) =>
    each.matches("tr, li, [role=row], fieldset, dialog, form, article, section, nav"),
  );
  const context = around ? contentName(around) : "";
  const shown = showItem({ ...item, isOutOfView: isOutOfView(item.element) });
  return shown + (context && context !== item.name ? ` in ${quote(clip(context, 60))}` : "");
}

/** @param {Locator & {afresh?: boolean}} locator */
export function locate(locator) {
  let { exact, items } = itemsMatching(locator);
  // What takes no input, or is marked as decoration, is no rival of what is neither.
  const live = items.filter(({ element }) => !isInert(element) && element.ariaHidden !== "true");
  if (live.length) items = live;
  // A carousel has copies of its slides out of view.
  const inView = items.length > MOST_MEASURED ? items : items.filter((item) => !isOutOfView(item.element));
  if (inView.length) items = inView;
  const modal = items.length > 1 ? openModal() : null;
  // What lies behind a modal cannot be used, so it is no rival.
  if (modal?.matches(":modal, [aria-modal=true]") && items.some((item) => encloses(modal, item.element))) {
    items = items.filter((item) => encloses(modal, item.element));
  }
  const hidden = innerWidth === 0 || innerHeight === 0;
  if (hidden && window !== top) [exact, items] = [false, []];
  const listed = items
    .slice(0, MOST_CANDIDATES)
    .map((item) => (locator.role === "text" ? itemFor(item.element) : item));
  return {
    exact,
    count: items.length,
    isOutOfView: !inView.length,
    candidates: listed.map(showCandidate),
    ref: listed.length ? refEntryFor(listed[0]).number : null,
  };
}

/**
 * What else has the role, for a locator that matched nothing.
 * @param {{role: string}} args
 */
export function othersWithRole({ role }) {
  return role === "text" ? [] : itemsMatching({ role }).items.slice(0, MOST_CANDIDATES).map(showItem);
}
