/** A row, most often a table's last, may hold a control, such as "Load more", in place of data. */

import { contentName } from "../../aria/names.js";
import { invitesPointer, shownRole } from "../../aria/roles.js";
import { isDisabled } from "../../aria/states.js";
import { firstNodesOf } from "../../dom/children.js";
import { isElement } from "../../dom/elements.js";
import { quote } from "../../dom/strings.js";
import { leadsOn } from "../../see/tables/choose.js";
import { hasText } from "../../see/tables/markup.js";

/** @import { Row } from "../../see/tables/rows.js" */

const MOST_NODES = 40;
const ROWS_COMPARED = 3;
// Any other control may bring more rows.
const BRINGS_NO_ROWS = /^\W*(add|new|create|insert|save|submit|delete|remove|clear|export|show less)\b/i;

/**
 * The one control that has all of a row's words.
 * @param {Row} row
 */
function soleControlIn({ elements, cells }) {
  const worded = cells.filter(({ element }) => hasText(element));
  if (worded.length > 1) return undefined;
  const words = elements.map((each) => each.textContent?.trim()).join("");
  return firstNodesOf(worded[0]?.element ?? elements[0], MOST_NODES)
    .filter(isElement)
    .find(
      (each) =>
        isPressable(each) &&
        each.textContent?.trim() === words &&
        (words !== "" || each.matches("input[value]")),
    );
}

/**
 * What leads on in a cell that stands alone in its row: a control among other words, or the cell itself, if it
 * invites a click as the row above does not.
 * @param {Row} row
 * @param {Row} above
 */
function controlOfLoneCell({ cells }, above) {
  if (cells.length !== 1 || above.cells.length < 2 || !hasText(cells[0].element)) return undefined;
  const invites = (/** @type {Row["cells"][0]} */ { element }) =>
    invitesPointer(getComputedStyle(element).cursor) || element.matches("[onclick], [onclick] > *");
  const inner = firstNodesOf(cells[0].element, MOST_NODES).filter(isElement).findLast(leadsOn);
  return inner ?? (invites(cells[0]) && !above.cells.some(invites) ? cells[0].element : undefined);
}

/**
 * @typedef {object} Closing
 * @property {HTMLElement} control
 * @property {string} label As a locator.
 * @property {string | null} words The control's text.
 * @property {boolean} mayBringRows
 */

/**
 * The control that fills a row anywhere in a table, such as "Show 12 hidden items".
 * @param {Row} row
 * @returns {Closing | null}
 */
export function moreRowsControlIn(row) {
  const [cell, other] = row.cells;
  if (other || !cell || cell.across < 2) return null;
  const controls = firstNodesOf(cell.element, MOST_NODES).filter(isElement).filter(isPressable);
  const [control] = controls;
  const isAlone = controls.length === 1 && control.textContent?.trim() === cell.element.textContent?.trim();
  return isAlone && leadsOn(control) ? closingFor(control) : null;
}

/** @param {HTMLElement} element */
function isPressable(element) {
  return /^(button|link|clickable)$/.test(shownRole(element));
}

/** @param {HTMLElement} control */
function closingFor(control) {
  const name = contentName(control) || (control.getAttribute("value") ?? "");
  const isOff = isDisabled(control) && !/loading/i.test(name);
  return {
    control,
    words: control.textContent,
    label: `${shownRole(control)} ${quote(name)}`,
    mayBringRows: !isOff && !BRINGS_NO_ROWS.test(name),
  };
}

/**
 * @param {Row[]} rows
 * @param {Row[]} before The rows of data above the last.
 * @returns {Closing | null}
 */
export function closingOf(rows, before = rows.slice(0, -1)) {
  const last = rows.at(-1);
  const control =
    last && before.length > 0 && (soleControlIn(last) ?? controlOfLoneCell(last, before[before.length - 1]));
  // A collapsed group's title is data.
  if (!control || control.closest("[aria-expanded]")) return null;
  const role = shownRole(control);
  // So is a row that is like those above it: a list of links, or a record that has only its name.
  const column = last.cells.findIndex(({ element }) => element.contains(control));
  const isLikeOthers = before
    .slice(-ROWS_COMPARED)
    .some(
      ({ cells }) =>
        cells.length === last.cells.length &&
        firstNodesOf(cells[Math.max(0, column)].element, MOST_NODES).some(
          (each) => isElement(each) && each.localName === control.localName && shownRole(each) === role,
        ),
    );
  const isSpanning = last.cells.length < before[before.length - 1].cells.length;
  if (!leadsOn(control) && (isLikeOthers || (role !== "button" && !isSpanning))) return null;
  return closingFor(control);
}
