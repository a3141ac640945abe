/** The order in which a page is told. */

import { pageText } from "../../shared/page-text.js";
import { LONGEST_NAME } from "../aria/names.js";
import { PAGE_FURNITURE } from "../aria/roles.js";
import { pageRoot } from "../dom/elements.js";
import { navigationTiming, shortfall, shortfallNote } from "../dom/loading.js";
import { clip, collapseSpace, escapeRefs } from "../dom/strings.js";
import { catchUpOnFrames } from "../dom/timing.js";
import { isShown, openModal } from "../dom/visibility.js";
import { forgetChanges } from "./changes.js";
import { elementOf } from "./refs.js";
import { openReading, shownLines } from "./streams.js";
import { linesOf } from "./walk.js";

/** @import { Line } from "./lines.js" */

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function shownMatches(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]).filter(isShown);
}

export function mainLandmark() {
  return shownMatches("main, [role=main]")[0] ?? null;
}

/**
 * An open modal, then the rest; with `mainFirst`, what every page of a site repeats comes last.
 * @param {{interactive?: boolean, mainFirst?: boolean}} options
 * @returns {Generator<Line>}
 */
function* pageLines({ interactive, mainFirst }) {
  const main = mainFirst ? mainLandmark() : null;
  const alerts = main
    ? shownMatches("[role=alert], [role=status]").filter((each) => !main.contains(each))
    : [];
  const modal = openModal();
  const leaders = [modal, ...alerts, main].filter((each) => each !== null);
  const order = [...leaders.filter((each) => each === modal || !modal?.contains(each)), pageRoot()];
  // The list grows as the walk puts furniture off.
  for (const [position, root] of order.entries()) {
    if (!root || order.indexOf(root) !== position) continue;
    const defers = mainFirst && root !== modal && position <= order.indexOf(pageRoot());
    yield* linesOf(root, {
      interactive,
      skip: (element, role) => {
        if (order.includes(element)) return true;
        if (!defers || !PAGE_FURNITURE.has(role) || (root === main && !isLongMenu(element))) return false;
        order.push(element);
        return true;
      },
    });
  }
}

/** @param {HTMLElement} element */
function isLongMenu(element) {
  return element.getElementsByTagName("a").length > 40;
}

/** @param {{ref?: number, interactive?: boolean, mainFirst?: boolean, fresh?: boolean}} args */
export async function openSnapshot({ ref, interactive, mainFirst, fresh }) {
  await catchUpOnFrames();
  if (ref !== undefined)
    return openReading(shownLines(linesOf(elementOf(ref), { interactive, exhaustive: true })));
  if (fresh) forgetChanges();
  return openReading(shownLines(pageLines({ interactive, mainFirst })));
}

export function pageFacts() {
  return {
    url: pageText(location.href),
    title: escapeRefs(clip(collapseSpace(document.title), LONGEST_NAME)),
    httpStatus: navigationTiming()?.responseStatus,
    endedEarly: shortfall() === "loading" ? undefined : shortfallNote(),
    // A page that is stopped is called complete, but gets no load event.
    wasStopped: document.readyState === "complete" && navigationTiming()?.loadEventStart === 0,
  };
}
