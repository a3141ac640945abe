/** Parts of a page that are filled only when scrolling brings them into view. */

import { codeEditorAround } from "../dom/code-editors.js";
import { ancestorsOf, isElement } from "../dom/elements.js";
import { probeEventType, sendProbeEvent } from "../dom/probe.js";
import { scrollsOn } from "../dom/scrollers.js";
import { DECLARES_PROGRESS, saysProgress } from "./progress.js";

// Pages watch these to load a picture, to fade them in, or to fetch a link's page early.
const COMPLETE = "img, picture, video, iframe, canvas, input, a[href], button, hr";
const FEWEST_IN_FEED = 5;

/** The elements that the page's intersection observers are waiting for. */
function awaitedElements() {
  /** @type {Set<HTMLElement>} */
  const found = new Set();
  const listening = new AbortController();
  /** @param {Event} event */
  const hear = (event) => {
    const [target] = event.composedPath();
    if (isElement(target)) found.add(target);
  };
  addEventListener(probeEventType("observed"), hear, { capture: true, signal: listening.signal });
  sendProbeEvent("tell-observed");
  listening.abort();
  return found;
}

/** @param {HTMLElement} element */
function isBelowView(element) {
  const { top } = element.getBoundingClientRect();
  const scroller = ancestorsOf(element)
    .slice(1)
    .find((each) => scrollsOn(each, "y"));
  return top >= Math.min(innerHeight, scroller?.getBoundingClientRect().bottom ?? Infinity);
}

/** An empty part that the page watches, or the last item of a feed, if one is still to be scrolled to. */
export function lazyPart() {
  const awaited = awaitedElements();
  /** @param {HTMLElement} element */
  const isPlaceholder = (element) => {
    const words = element.textContent?.trim();
    if (words) return saysProgress(words);
    const has = (/** @type {string} */ selector) =>
      element.matches(selector) || element.querySelector(selector);
    const isSpinner = () =>
      has(`${DECLARES_PROGRESS}, animate, animateTransform`) ||
      element.getAnimations({ subtree: true }).length > 0;
    return !element.shadowRoot?.textContent?.trim() && !has(COMPLETE) && (!has("svg") || isSpinner());
  };
  // A page that watches each item only fades them in, or marks the one that is being read.
  /** @param {HTMLElement} element */
  const endsFeed = ({ nextElementSibling, previousElementSibling: before, parentElement, localName }) =>
    !nextElementSibling &&
    before?.localName === localName &&
    (parentElement?.childElementCount ?? 0) >= FEWEST_IN_FEED &&
    !awaited.has(/** @type {HTMLElement} */ (before));
  // A code editor watches the room of the lines that it has not drawn, and is read from its model.
  return [...awaited].find(
    (each) =>
      each.checkVisibility() &&
      !codeEditorAround(each) &&
      isBelowView(each) &&
      (isPlaceholder(each) || endsFeed(each)),
  );
}
