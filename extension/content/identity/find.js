/** Finds the elements that have a recorded identity. Likeness only proposes candidates, and never matches. */

import { ancestorsOf, focusedElement, isTextField } from "../dom/elements.js";
import { queryDeep } from "../dom/mutations.js";
import { innermostWithText } from "../dom/text-search.js";
import { isShown } from "../dom/visibility.js";
import { showCandidate } from "../see/locate.js";
import { itemFor, refEntryFor } from "../see/refs.js";
import { boxesAround, tidy } from "./rows.js";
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

/** @import { Target } from "../../shared/routines/types.js" */

/** @typedef {Target & {isCaseExact?: boolean}} Wanted */

const MOST_CANDIDATES = 5;
const MOST_RANKED = 500;
const LONGEST_LOGIN_PAGE = 1500;

/**
 * @param {Wanted} target
 * @param {boolean} [afresh]
 */
function matchesOf(target, afresh) {
  const { role, name, within = [], row = [], rowDepth = 1, heading, attribute } = target;
  const { site, frame } = placeOfDocument();
  if (site !== target.site || frame !== target.frame || (frame && !(innerWidth && innerHeight))) return [];
  const wanted = tidy(name);
  const named = possibleMatches(role, wanted, afresh)
    .filter((each) => lastingRole(each) === role)
    .map((element) => ({ element, name: lastingName(element, role) }))
    .filter((each) => each.name.toLowerCase() === wanted.toLowerCase() && isUsable(each.element));
  const holders = new Set(named.flatMap(({ element }) => ancestorsOf(element)));
  const headingOf = heading === undefined ? undefined : headingFinder();
  /** @param {HTMLElement} element */
  const isInRow = (element) => {
    const texts = boxesAround(element, wanted, holders, rowDepth).at(-1)?.texts ?? [];
    return row.every(({ text, column }) =>
      texts.some((each) => each.text === text.normalize() && (!column || each.column === column)),
    );
  };
  return named
    .filter((each) => !target.isCaseExact || each.name === wanted)
    .map(({ element }) => element)
    .filter(
      (element) =>
        (attribute === undefined || attributesOf(element).includes(attribute)) &&
        (!row.length || isInRow(element)) &&
        isWithin(containersOf(element), within) &&
        headingOf?.(element) === heading,
    );
}

/** @param {{target: Wanted, afresh?: boolean}} args */
export function findIdentity({ target, afresh }) {
  const matches = matchesOf(target, afresh);
  return {
    count: matches.length,
    ref: matches.length === 1 ? refEntryFor(itemFor(matches[0])).number : null,
    hasFocus: matches.length === 1 && matches[0] === focusedElement(),
    shown: matches.slice(0, MOST_CANDIDATES).map(itemFor).map(showCandidate),
  };
}

/** @param {string} text */
function pairsIn(text) {
  const letters = ` ${text.toLowerCase()} `;
  return new Set([...letters].slice(1).map((_, at) => letters.slice(at, at + 2)));
}

/**
 * From 0 to 1.
 * @param {string} one
 * @param {string} other
 */
function likeness(one, other) {
  const [ours, theirs] = [pairsIn(one), pairsIn(other)];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

/**
 * The elements that are most like a target that is not there, for the agent to choose from.
 * @param {{target: Wanted}} args
 */
export function likelyCandidates({ target }) {
  const { role, name, within = [], row = [] } = target;
  const roles = /^(button|link|text)$/.test(role) ? ["button", "link", role] : [role];
  const elements = new Set(
    roles.flatMap((each) => possibleMatches(each, name).filter((one) => lastingRole(one) === each)),
  );
  const byName = [...elements]
    .map((element) => ({ element, score: likeness(lastingName(element, lastingRole(element)), name) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_RANKED)
    .filter(({ element }) => isUsable(element));
  for (const each of byName) {
    const texts = row.length ? (boxesAround(each.element, name, new Set(), 1)[0]?.texts ?? []) : [];
    each.score += Math.max(0, ...texts.map(({ text }) => likeness(text, row[0].text)));
    each.score +=
      (Number(isWithin(containersOf(each.element), within)) + Number(lastingRole(each.element) === role)) / 4;
  }
  const best = byName.sort((a, b) => b.score - a.score).slice(0, MOST_CANDIDATES);
  return best.map(({ element, score }) => ({ score, line: showCandidate(itemFor(element)) }));
}

/** Whether the page is there to log in on: it asks for one password, or has the address of a login, and little else. */
export function isLoginPage() {
  const fields = queryDeep("input").filter((each) => isTextField(each) && isShown(each));
  const passwords = fields.filter((each) => each.matches("[type=password]:not([autocomplete=new-password])"));
  const isLoginAddress = /\b(log-?_?in|sign-?_?in|sso|auth)\b/i.test(location.hostname + location.pathname);
  const isShort = (document.body?.innerText.length ?? 0) < LONGEST_LOGIN_PAGE;
  return (
    fields.length <= 3 &&
    (passwords.length === 1 ? isShort || isLoginAddress : isShort && isLoginAddress && fields.length === 1)
  );
}

/** Whether the page marks a field as refused. */
export function showsInvalidField() {
  return queryDeep("[aria-invalid=true]").some(isShown);
}

/** @param {{words: string}} args The visible lines that hold them. */
export function linesWith({ words }) {
  return innermostWithText(words, true)
    .filter(isShown)
    .slice(0, MOST_RANKED)
    .flatMap((each) => ancestorsOf(each).slice(0, 2))
    .map((each) => tidy((each.textContent ?? "").slice(0, 1000)));
}
