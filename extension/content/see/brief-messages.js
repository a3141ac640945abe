/** Catches toasts and other messages that are gone again before the agent looks. */

import { contentName } from "../aria/names.js";
import { isClobberedForm, isElement, nearestAncestors, parentOf } from "../dom/elements.js";
import { mutated } from "../dom/mutations.js";
import { isTicking } from "../dom/ticking.js";
import { isFloating } from "../dom/visibility.js";
import { saysProgress } from "./progress.js";
import { holdsAtMost, LIVE_REGIONS } from "./prominence.js";
import { generation } from "./refs.js";

const MOST_KEPT = 10;
const MOST_ELEMENTS_IN_A_MESSAGE = 20;
// Each look makes the browser work out styles, which a busy page must not pay for at every change.
const MOST_LOOKS_A_SECOND = 60;
const NOT_MESSAGES =
  "script, style, tr, td, option, [role=row], [role=option], [role=tooltip], [contenteditable]";
// They come and go as an agent types, unless a live region lists its messages in them.
const CHOICES = "ul, [role=listbox], [role=menu]";

/** @typedef {{element: HTMLElement, words: string, look: number, isCaused: boolean}} Message */

/** @type {Message[]} */
let messages = [];
let looks = { count: 0, since: 0 };

/** @param {HTMLElement} element It may be about to fade in. */
function isDrawn(element) {
  return element.checkVisibility({ checkVisibilityCSS: true });
}

/**
 * @param {HTMLElement} element
 * @param {{isNew: boolean, isCaused: boolean}} how `isNew`: it was added, and took nothing's place.
 */
function examine(element, { isNew, isCaused }) {
  if (
    !element.isConnected ||
    !holdsAtMost(element, MOST_ELEMENTS_IN_A_MESSAGE) ||
    element.closest(NOT_MESSAGES)
  )
    return;
  if (performance.now() - looks.since > 1000) looks = { count: 0, since: performance.now() };
  const isLive = element.closest(LIVE_REGIONS) !== null;
  if (++looks.count > MOST_LOOKS_A_SECOND * (isLive ? 2 : 1) || !isDrawn(element)) return;
  if (!isLive && element.closest(CHOICES)) return;
  if (!isNew && !isLive && !nearestAncestors(element, 3).some(isFloating)) return;
  const words = contentName(element);
  if (!words || saysProgress(words)) return;
  // Text that grows is one message, and so is what an action says step by step.
  const isSuperseded = (/** @type {Message} */ each) =>
    each.element === element && (words.startsWith(each.words) || (isCaused && each.isCaused) || !isLive);
  messages = messages.filter((each) => !isSuperseded(each)).slice(1 - MOST_KEPT);
  messages.push({ element, words, look: mutated.look, isCaused });
}

/**
 * @param {MutationRecord} record
 * @param {boolean} isCaused An action is going on.
 */
export function noteMessage({ type, target, attributeName, addedNodes, removedNodes }, isCaused) {
  if (type === "attributes") {
    const mayReveal = /^(class|style|hidden|open|data-state)$/.test(attributeName ?? "") && isElement(target);
    const isKnown = generation.shownAs.has(target) || generation.shownAs.has(target.firstChild ?? target);
    if (mayReveal && !isKnown && !isTicking(target))
      examine(target, { isNew: attributeName === "hidden", isCaused });
    return;
  }
  if (isTicking(target)) return;
  for (const node of type === "childList" ? [...addedNodes].slice(0, 3) : [target]) {
    const element = isElement(node) && !isClobberedForm(node) ? node : parentOf(node);
    const isFollowed = messages.some((each) => each.element === element);
    if (element)
      examine(element, { isNew: isFollowed || (type === "childList" && !removedNodes.length), isCaused });
  }
}

/** @param {Message} message */
function hasGone({ element, words }) {
  if (!element.isConnected || !isDrawn(element)) return true;
  const hasFaded = !element.checkVisibility({ checkOpacity: true }) && !element.getAnimations().length;
  return hasFaded || !contentName(element).startsWith(words.replace(/…$/, ""));
}

/**
 * The words of those that have come and gone since the agent last looked, each given once.
 * @param {{isCaused: boolean}} kind
 */
export function takeBriefMessages({ isCaused }) {
  // A look has shown what was there at the time.
  messages = messages.filter(({ look }) => look === mutated.look);
  const passed = messages.filter((each) => each.isCaused === isCaused && hasGone(each));
  messages = messages.filter((each) => !passed.includes(each));
  const isBack = (/** @type {string} */ words) =>
    messages.some((each) => each.words === words && !hasGone(each));
  return [...new Set(passed.map(({ words }) => words))].filter((words) => !isBack(words));
}
