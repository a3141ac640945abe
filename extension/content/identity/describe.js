/** Describes an element before a step acts on it, so that a routine can find it again. */

import { CONTAINER_ROLES, controlAround } from "../aria/roles.js";
import { checkedState } from "../aria/states.js";
import { ancestorsOf, encloses, focusedElement } from "../dom/elements.js";
import { whileReading } from "../dom/reading.js";
import { isSecret } from "../dom/secret-fields.js";
import { generation } from "../see/refs.js";
import { boxesAround, isRecord } from "./rows.js";
import {
  attributesOf,
  containersOf,
  headingFinder,
  isUsable,
  isWithin,
  lastingName,
  lastingRole,
  placeOfDocument,
  possibleMatches,
} from "./traits.js";

/** @import { Description } from "../../shared/routines/types.js" */

// Every action is described, so this must stay quick on any page. A run looks at all, and stops if two match.
const MOST_COMPARED = 300;
const MOST_RIVALS = 30;
const NEAR_DEPTH = 2;
const MOST_DEPTH = 5;

/**
 * @template T
 * @param {T[]} list
 * @param {number} at
 * @param {number} most
 */
function nearest(list, at, most) {
  const first = Math.max(0, Math.min(at - most / 2, list.length - most));
  return list.slice(first, first + most);
}

/**
 * The elements near it with its role and name, itself included.
 * @param {HTMLElement} element
 * @param {string} role
 * @param {string} name
 */
function namesakesOf(element, role, name) {
  const all = possibleMatches(role, name);
  const lower = name.toLowerCase();
  const word = /\p{L}+/u.exec(lower)?.[0] ?? "";
  /** @param {HTMLElement} each Working out a name is slow, and most are written in the element's own markup. */
  const mayBeNamed = (each) => {
    const text = each.matches("a, button") ? (each.textContent ?? "") : "";
    const isPlain =
      text.trim() && !each.matches("[aria-label], [aria-labelledby]") && !each.querySelector("img");
    return !isPlain || text.toLowerCase().includes(word);
  };
  const found = nearest(all, all.indexOf(element), MOST_COMPARED).filter(
    (each) =>
      each === element ||
      (mayBeNamed(each) &&
        lastingRole(each) === role &&
        lastingName(each, role).toLowerCase() === lower &&
        isUsable(each)),
  );
  return nearest(found, found.indexOf(element), MOST_RIVALS);
}

/**
 * A text is found again in the smallest element that holds it, and that one may be part of a control.
 * @param {HTMLElement} element
 */
function subjectOf(element) {
  if (lastingRole(element) !== "text") return element;
  const control = controlAround(element);
  if (control && lastingRole(control) !== "text") return control;
  const name = lastingName(element, "text");
  return (name && possibleMatches("text", name).find((each) => encloses(element, each))) || element;
}

/**
 * @param {HTMLElement} given
 * @returns {Description}
 */
export function describeElement(given) {
  const element = subjectOf(given);
  const role = lastingRole(element);
  const name = lastingName(element, role);
  const within = containersOf(element);
  const namesakes = namesakesOf(element, role, name);
  const rivals = namesakes.filter((each) => each !== element && isWithin(containersOf(each), within));
  const holders = new Set(namesakes.flatMap(ancestorsOf));
  const boxes = boxesAround(element, name, holders, rivals.length ? MOST_DEPTH : NEAR_DEPTH);
  const theirBoxes = rivals.map((each) => boxesAround(each, name, holders, boxes.length));
  /** @param {(rival: HTMLElement, at: number) => unknown} has */
  const sharedWith = (has) => rivals.flatMap((rival, at) => (has(rival, at) ? [at] : []));

  /** @type {Description["traits"]} */
  const traits = [];
  for (const [at, { texts, isWhole }] of boxes.entries()) {
    for (const { text, column } of isWhole || rivals.length || at === 0 ? texts : []) {
      const isIt = (/** @type {{text?: string, column?: string}} */ each) =>
        each.text === text && each.column === column;
      const has = (/** @type {unknown} */ _, /** @type {number} */ rival) =>
        theirBoxes[rival]
          .slice(0, at + 1)
          .at(-1)
          ?.texts.some(isIt);
      if (!traits.some(isIt)) traits.push({ text, column, depth: at + 1, sharedWith: sharedWith(has) });
    }
  }
  const headingOf = rivals.length ? headingFinder() : undefined;
  const heading = headingOf?.(element);
  if (heading) traits.push({ heading, sharedWith: sharedWith((rival) => headingOf?.(rival) === heading) });
  for (const attribute of attributesOf(element))
    traits.push({ attribute, sharedWith: sharedWith((rival) => attributesOf(rival).includes(attribute)) });

  const isToggle = /^(checkbox|radio|switch)$/.test(role);
  const state = isToggle ? checkedState(element) : undefined;
  return {
    ...placeOfDocument(),
    role,
    name,
    within,
    rivals: rivals.length,
    hasNamesakes: namesakes.length > 1,
    traits,
    isInRecord: isRecord(boxes[0], element, role),
    needsTrait: !name && !CONTAINER_ROLES.has(role) && role !== "list",
    isSecret: isSecret(element),
    isChecked: typeof state === "boolean" ? state : undefined,
  };
}

/** @param {{ref?: number}} args With no ref, the element that has the focus. Null if there is none. */
export function describeIdentity({ ref }) {
  const element = ref === undefined ? focusedElement() : generation.byNumber.get(ref)?.element;
  const isPage = ref === undefined && element === document.body && !element?.isContentEditable;
  return element?.isConnected && !isPage ? whileReading(() => describeElement(element)) : null;
}
