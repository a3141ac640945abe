/** The parts of an element's identity. Recording and finding read them with the same functions. */

import { contentName, nameOf } from "../aria/names.js";
import { CELL_ROLES, CONTAINER_ROLES, CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { ancestorsOf } from "../dom/elements.js";
import { queryDeep } from "../dom/mutations.js";
import { innermostWithText } from "../dom/text-search.js";
import { isInert, isShown, isUsableUnseen, isWidgetInternal } from "../dom/visibility.js";
import { selectorForRole } from "../see/locate.js";
import { ROWS, tidy } from "./rows.js";

/** @import { Container } from "../../shared/routines/types.js" */

const AROUND =
  /^(dialog|form|search|group|radiogroup|region|tabpanel|main|navigation|banner|contentinfo|complementary|table|grid)$/;
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const COUNTERS = "[class*=badge], [class*=count], [class*=label]";
const ATTRIBUTES = ["data-testid", "name", "id", "href"];
// Frameworks number their ids in the order of drawing, which is a position.
const GENERATED = /[\d:«]/;
const LONGEST_TEXT_NAME = 100;

/**
 * A style sheet decides what looks clickable, so such an element is known by its text.
 * @param {HTMLElement} element
 */
export function lastingRole(element) {
  const role = roleOf(element);
  const isKept = CONTROL_ROLES.has(role) || CONTAINER_ROLES.has(role) || CELL_ROLES.has(role);
  return (isKept && role !== "clickable") || /^(row|img|iframe|list|region|article)$/.test(role)
    ? role
    : "text";
}

/**
 * The name without what changes by itself: capitals from CSS, a field's value, a counter's badge.
 * @param {HTMLElement} element
 * @param {string} role
 */
export function lastingName(element, role) {
  if (role === "row") return "";
  const shown = tidy(nameOf(element, role, { withValues: false }));
  if (role === "text" && shown.length > LONGEST_TEXT_NAME) return "";
  const written = CONTAINER_ROLES.has(role) ? "" : tidy(element.textContent ?? "");
  const name = written.toLowerCase() === shown.toLowerCase() ? written : shown;
  const count = /\p{L}.*\d/u.test(name) ? element.querySelector(COUNTERS)?.textContent?.trim() : "";
  return count && /^\d+\+?$/.test(count) && name.endsWith(count) ? name.slice(0, -count.length).trim() : name;
}

/** @param {HTMLElement} element */
export function isUsable(element) {
  return ((isShown(element) && !isWidgetInternal(element)) || isUsableUnseen(element)) && !isInert(element);
}

/**
 * The elements that may have a role and name, in the order of the document.
 * @param {string} role
 * @param {string} name
 * @param {boolean} [afresh]
 */
export function possibleMatches(role, name, afresh) {
  if (role !== "text") return queryDeep(selectorForRole(role), { afresh });
  if (name) return innermostWithText(name, afresh);
  return queryDeep(`${ROWS}, ${ATTRIBUTES.map((each) => `[${each}]`).join(", ")}`, { afresh });
}

/**
 * @param {HTMLElement} box
 * @param {string} role
 */
function containerName(box, role) {
  const heading = /^(dialog|form|region)$/.test(role) ? box.querySelector(HEADINGS) : null;
  // A section's heading comes first in it. The page's own says nothing about any one section.
  const isOwn =
    heading &&
    (role === "dialog" ||
      (heading.localName !== "h1" && box.textContent?.trim().startsWith(heading.textContent?.trim() ?? "")));
  const name = nameOf(box, role) || (isOwn ? contentName(/** @type {HTMLElement} */ (heading)) : "");
  return tidy(name) || undefined;
}

/**
 * The dialog, forms, sections and landmarks around an element, from the inside out.
 * @param {HTMLElement} element
 */
export function containersOf(element) {
  /** @type {Container[]} */
  const containers = [];
  for (const box of ancestorsOf(element).slice(1)) {
    const role = (roleOf(box) || { section: "region", form: "form" }[box.localName] || "").replace(
      "alertd",
      "d",
    );
    const name = AROUND.test(role) ? containerName(box, role) : undefined;
    if (name || (AROUND.test(role) && !/^(region|group|table|grid)$/.test(role)))
      containers.push({ role, name });
    if (role === "dialog") break;
  }
  return containers;
}

/**
 * Each recorded container must be there. One that is new may be too, unless it is a dialog or names the place anew.
 * @param {Container[]} actual
 * @param {Container[]} recorded
 */
export function isWithin(actual, recorded) {
  /** @type {(one: Container, wanted: Container) => boolean} */
  const isSame = (one, { role, name }) =>
    one.role === role && (name === "*" || one.name?.toLowerCase() === name?.toLowerCase());
  const decisive = [actual.find(({ name }) => name), actual.find(({ role }) => role === "dialog")];
  return (
    recorded.every((wanted) => actual.some((one) => isSame(one, wanted))) &&
    decisive.every((one) => !one || recorded.some((wanted) => isSame(one, wanted)))
  );
}

/** @param {HTMLElement} element */
export function attributesOf(element) {
  const own = ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    const isLasting = value && value !== "#" && (name === "href" || !GENERATED.test(value));
    return isLasting ? [`${name}=${value}`] : [];
  });
  const icon = element.matches("img")
    ? element
    : element.querySelector("use, img, svg[class], i[class], span[class]:empty");
  const drawn = icon?.getAttribute("href") ?? icon?.getAttribute("src") ?? icon?.getAttribute("class");
  return [...own, ...(drawn ? [`icon=${drawn}`] : [])].filter((each) => each.length <= 200).map(tidy);
}

/** A function that gives the last heading before an element. */
export function headingFinder() {
  const headings = queryDeep(HEADINGS);
  return (/** @type {HTMLElement} */ element) => {
    const heading = headings.findLast(
      (each) =>
        each.getRootNode() === element.getRootNode() &&
        each.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING &&
        isShown(each),
    );
    return heading && tidy(heading.textContent ?? "").slice(0, 200);
  };
}

/** This document's site, and for a frame its title, name or path. */
export function placeOfDocument() {
  if (window === top) return { site: self.origin, frame: undefined };
  const label = frameElement?.getAttribute("title") || (GENERATED.test(window.name) ? "" : window.name);
  // Long runs with digits in them are tokens and timestamps.
  const query = location.search.replace(/=(?=[^&]*\d)[^&]{8,}/g, "=");
  return { site: self.origin, frame: tidy(label || location.pathname + query) };
}
