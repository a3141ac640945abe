/** Which table an agent means, and the control that leads to its next page. */

import { nameOf } from "../../aria/names.js";
import { roleOf, shownRole } from "../../aria/roles.js";
import { isDisabled } from "../../aria/states.js";
import { plainTextIn } from "../../dom/children.js";
import { ancestorsOf, encloses, isElement, pageRoot } from "../../dom/elements.js";
import { queryDeep } from "../../dom/mutations.js";
import { isShown, openModal } from "../../dom/visibility.js";
import { regionWithRoom } from "../partial.js";
import { saysProgress } from "../progress.js";
import { hasText, isList, stackIn, TABLE_ROLES, tableAround } from "./markup.js";

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const LISTS = "ul, ol, [role=list], [role=listbox], [role=tree], [role=feed]";
const FURNITURE = "nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo]";
const CONTROLS =
  "a[href], button, input[type=button], input[type=submit], [role=button], [role=link], [onclick]";
const PAGER_CONTROLS = `${CONTROLS}, :is([tabindex], li[aria-label], li[title]):not(:has(${CONTROLS}))`;
const NEXT =
  /^(go to |show |load )?(the )?(next( page| \d+| results| rows)?|more( results| rows| items)?|older|weiter|nächste( seite)?|suivante?|page suivante|siguiente|下一页|次へ)$/i;
const MORE_ROWS =
  /^(load|show|view|see|fetch) +((\d+ +)?(more|older|earlier|hidden)|all +\d+)\b(?!.*(filter|option|action|column|detail|info|setting|about))/i;
const NEXT_ARROW = /^[›»>→❯]$/;
const RANGE = /(\d+)\s*(?:[-–—]|to|bis|à|a)\s*(\d+)\s*(?:of|von|sur|de|\/)\s*(\d+)/i;
const FIRST_ROWS = /(?:showing|displaying|loaded) (\d+) of (\d+)|(\d+) of (\d+)(?: \w+)? (?:shown|loaded)/i;
const COUNT =
  /^\s*(?:found |total:? )?(\d+) (?:results|rows|records|entries|matches)(?: found| in total)?\.?\s*$/i;
// "25 rows" in one of these is the size of a page.
const PAGE_SIZE = "select, button, [role=button], [role=combobox]";
const PAGE = /(?:page|seite|página) (\d+) ?(?:of|von|sur|de|\/) ?(\d+)/i;
const LONGEST_PAGER_TEXT = 300;
const MOST_LEVELS_TO_PAGER = 5;

/**
 * How much of the page it takes, where a virtual one counts with all that it keeps room for.
 * @param {HTMLElement} root
 */
function weightOf(root) {
  const { width, height } = (root.closest("canvas") ?? root).getBoundingClientRect();
  const rows = root.querySelectorAll("tr, li, [role=row]").length;
  const declared = Math.max(0, Number(root.getAttribute("aria-rowcount")));
  const size = Math.max(height, root.scrollHeight, 20 * rows, 20 * declared) * Math.max(width, 100);
  // A table that holds tables is often a page's layout.
  const isLayout =
    root.localName === "table" && root.querySelector(TABLES) && !root.querySelector(":scope > * > tr > th");
  return size * (root.closest(FURNITURE) || isLayout ? 0.01 : 1) * (isList(root) ? 0.1 : 1);
}

/**
 * The weightiest table or list in a region.
 * @param {HTMLElement} scope
 * @returns {{root: HTMLElement, weight: number} | undefined}
 */
function largestTableIn(scope) {
  /** @param {string} selector */
  const shown = (selector) =>
    queryDeep(selector).filter((each) => encloses(scope, each) && isShown(each.closest("canvas") ?? each));
  const tables = shown(TABLES).flatMap((each) => (TABLE_ROLES.has(roleOf(each)) && tableAround(each)) || []);
  const virtual = shown("[style*=height]").flatMap(
    (each) => (each.scrollHeight > 1000 && regionWithRoom(each)) || [],
  );
  const lists = tables.length ? [] : shown(LISTS).filter((each) => hasText(each) && !each.closest(FURNITURE));
  return [...new Set([...tables, ...virtual, ...lists])]
    .map((root) => ({ root, weight: weightOf(root) }))
    .sort((a, b) => b.weight - a.weight)[0];
}

export function mainTable() {
  const modal = openModal();
  return (modal && largestTableIn(modal)) || largestTableIn(pageRoot());
}

/**
 * The element itself, the table in it or around it, or rows without roles.
 * @param {HTMLElement} element
 */
export function tableMeantBy(element) {
  if (isList(element)) return element;
  if (TABLE_ROLES.has(roleOf(element))) return tableAround(element);
  const inner = largestTableIn(element)?.root;
  const around = tableAround(element);
  const fillsIt = inner && 2 * (inner.textContent ?? "").length >= (element.textContent ?? "").length;
  if (fillsIt) return inner;
  if (around) return around;
  if (inner && !isList(inner)) return inner;
  return stackIn(element).length
    ? element
    : (inner ?? ancestorsOf(element).find((each) => isList(each)) ?? null);
}

/** @param {HTMLElement} control */
export function leadsOn(control) {
  // Such as the title of an open group, "Older".
  if (control.ariaExpanded === "true") return false;
  const name = nameOf(control, shownRole(control));
  const words = name.replace(/[^\p{L}\p{N} ]/gu, "").trim();
  return control.matches("[rel~=next]") || NEXT.test(words) || MORE_ROWS.test(words) || NEXT_ARROW.test(name);
}

/** @param {HTMLElement} control */
function looksDisabled(control) {
  return control.closest(".disabled") || [...control.classList].some((name) => /[-_]disabled$/.test(name));
}

/**
 * In a pager of numbers, the one after the current one.
 * @param {HTMLElement[]} controls
 * @param {HTMLElement} area
 */
function nextNumber(controls, area) {
  const current = area.querySelector(
    "[aria-current=page], [aria-current=true], .this-page, [class*=pagina] .active",
  );
  const number = Number(current?.textContent);
  if (number) return controls.find((each) => Number(each.textContent) === number + 1);
  // Otherwise the current page is the one whose number is no control.
  return controls.find((control) => {
    const own = control.parentElement?.localName === "li" ? control.parentElement : control;
    let before = own.previousSibling;
    while (before && !hasText(before)) before = before.previousSibling;
    const page = Number(before?.textContent);
    const isUsable = () => controls.some((each) => before?.contains(each) && !isDisabled(each));
    return page > 0 && Number(control.textContent) === page + 1 && !isUsable() && isShown(control);
  });
}

/**
 * The other tables with data in an area.
 * @param {HTMLElement} area
 * @param {HTMLElement} root
 */
function rivalsIn(area, root) {
  return [...area.querySelectorAll(TABLES)].filter(
    (each) => !encloses(root, each) && !encloses(each, root) && each.querySelector("td, [role$=cell]"),
  );
}

/**
 * The nearest control that shows further rows, if it can be used.
 * @param {HTMLElement} root
 */
export function nextPageControl(root) {
  for (const area of ancestorsOf(root).slice(0, MOST_LEVELS_TO_PAGER)) {
    const rivals = rivalsIn(area, root);
    /** A pager belongs to the last table before it. */
    const isOurs = (/** @type {HTMLElement} */ control) =>
      precedes(root, control)
        ? !rivals.some((each) => precedes(root, each) && precedes(each, control))
        : !rivals.some((each) => precedes(each, control));
    const controls = /** @type {HTMLElement[]} */ ([...area.querySelectorAll(PAGER_CONTROLS)]).filter(
      (each) => !isInRow(each, root) && isOurs(each) && !leavesForAnotherSubject(each),
    );
    const named = controls.filter((each) => leadsOn(each) && isShown(each));
    const next = named.length
      ? named.find((each) => !isDisabled(each) && !looksDisabled(each))
      : nextNumber(controls, area);
    if (named.length || next) return next ?? null;
  }
  return null;
}

/**
 * The short texts before and after a table, nearest first.
 * @param {HTMLElement} root
 */
function* textsBeside(root) {
  for (const area of ancestorsOf(root).slice(0, MOST_LEVELS_TO_PAGER)) {
    for (const beside of [area.nextElementSibling, area.previousElementSibling].filter(isElement)) {
      if (beside.matches(TABLES) || beside.querySelector(TABLES) || !isShown(beside)) continue;
      const text = plainTextIn(beside).replace(/(?<=\d)[,.](?=\d{3})/g, "");
      if (text.length <= LONGEST_PAGER_TEXT) yield { text, area, beside };
    }
  }
}

/**
 * What a line beside the table, such as "Showing 11 to 20 of 57", says of its rows.
 * @param {HTMLElement} root
 * @param {number} count How many rows it has, which tells its line from another table's.
 * @returns {{from?: number, to: number, total: number} | null} "57 results" does not say where they start.
 */
export function rangeStatedFor(root, count) {
  let counted = 0;
  for (const { text, beside } of textsBeside(root)) {
    const first = FIRST_ROWS.exec(text)?.slice(1).filter(Boolean) ?? [];
    const [from, to, total] = (RANGE.exec(text)?.slice(1) ?? [1, ...first]).map(Number);
    if (to - from + 1 === count && total > count) return { from, to, total };
    if (!beside.matches(PAGE_SIZE) && !beside.querySelector(PAGE_SIZE))
      counted ||= Number(COUNT.exec(text)?.[1] ?? 0);
  }
  return counted > count ? { to: count, total: counted } : null;
}

/**
 * Whether the page says that a table's rows have yet to come.
 * @param {HTMLElement} root
 * @param {boolean} isEmpty Only then is a message beside it taken to be about it.
 */
export function isDeclaredLoading(root, isEmpty) {
  return (
    root.closest("[aria-busy=true]") !== null ||
    (isEmpty && [...textsBeside(root)].some(({ text }) => saysProgress(text)))
  );
}

/**
 * What a line such as "Page 1 of 5" says, if pages follow. Nothing ties that to one of several tables.
 * @param {HTMLElement} root
 */
export function pagesStatedFor(root) {
  for (const { text, area } of textsBeside(root)) {
    const [page, pages] = PAGE.exec(text)?.slice(1).map(Number) ?? [];
    if (page < pages && !rivalsIn(area.parentElement ?? area, root).length) return { page, pages };
  }
  return null;
}

/**
 * @param {Node} first
 * @param {Node} second
 */
function precedes(first, second) {
  return Boolean(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/**
 * @param {HTMLElement} control
 * @param {HTMLElement} root
 */
function isInRow(control, root) {
  const row = control.closest("tbody > tr, li, [role=row], [role=listitem]");
  return row !== null && root.contains(row) && !row.querySelector(":scope > [colspan]");
}

/**
 * A manual's "next" leads to another chapter. A pager's keeps the path, or changes a number in it.
 * @param {HTMLElement} control
 */
function leavesForAnotherSubject(control) {
  if (!(control instanceof HTMLAnchorElement) || !control.protocol.startsWith("http")) return false;
  const subject = (/** @type {string} */ path) => path.replace(/page|\d+|\W|_/gi, "");
  return (
    subject(control.pathname) !== subject(location.pathname) && !/\d/.test(control.pathname + control.search)
  );
}
