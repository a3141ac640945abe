/** Gets a page ready for a picture of all of it, and finds what that picture cannot show. */

import { WHOLE_PAGE_LOADS_WITHIN_MS } from "../../shared/timings.js";
import { pageRoot } from "../dom/elements.js";
import { shortfall } from "../dom/loading.js";
import { queryDeep } from "../dom/mutations.js";
import { scrollsOn } from "../dom/scrollers.js";
import { listSome } from "../dom/strings.js";
import { nextFrame } from "../dom/timing.js";
import { isShown } from "../dom/visibility.js";
import { regionWithRoom } from "../see/partial.js";
import { showItem, itemFor } from "../see/refs.js";
import { hasText } from "../see/tables/markup.js";
import { pageScroller } from "../see/tables/scrolling.js";
import { Interrupted, Mover } from "./tables/mover.js";

// Less than a line of text.
const LEAST_HIDDEN_PX = 12;
const MOST_NAMED = 3;
const ADVICE = "Scroll there with browser_scroll, and take another picture.";

/** @param {HTMLImageElement} image */
function isArriving(image) {
  // A lazy image that no scrolling of the page reaches is never fetched.
  const { left, right } = image.getBoundingClientRect();
  return !image.complete && right > 0 && left < innerWidth && isShown(image);
}

/**
 * Whether it is transparent, or will be once it has faded.
 * @param {HTMLElement} element
 */
function endsTransparent(element) {
  const fade = element
    .getAnimations()
    .map(({ effect }) => /** @type {KeyframeEffect} */ (effect).getKeyframes().at(-1)?.opacity)
    .find((opacity) => opacity !== undefined);
  return Number(fade ?? getComputedStyle(element).opacity) === 0;
}

/**
 * The pointer stays where it is, and so reveals the tools of each row or card that is scrolled under it.
 * @param {HTMLElement} element
 */
function isUnderPointer(element) {
  const holder = element.parentElement?.closest(":hover");
  return holder instanceof HTMLElement && holder.offsetHeight < innerHeight;
}

/** @param {HTMLElement} element Whether this transparent part has faded in by coming into view. */
function isReached(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight && bottom > 0 && !isUnderPointer(element) && !endsTransparent(element);
}

/** The transparent parts that move with the page. Many pages fade a part in only while it is in view. */
function transparentParts() {
  return queryDeep("*").filter(
    (each) =>
      !each.checkVisibility({ checkOpacity: true }) &&
      each.checkVisibility() &&
      getComputedStyle(each).opacity === "0" &&
      !/fixed|sticky/.test(getComputedStyle(each).position),
  );
}

/**
 * Scrolls through the page and back, since many pages load a part only when it is reached.
 * @param {number} height
 * @param {() => void} look Is called at each stop.
 * @returns {Promise<boolean>} Whether it came to the end, and all that this started has ended.
 */
async function loadDownTo(height, look) {
  const page = pageScroller();
  if (page.scrollHeight <= page.clientHeight + 1) return true;
  const mover = new Mover(WHOLE_PAGE_LOADS_WITHIN_MS);
  try {
    for (let top = 0; top < Math.min(height, page.scrollHeight);) {
      for (; top < Math.min(height, page.scrollHeight); top += Math.max(innerHeight, 100)) {
        await mover.scroll(page, { top });
        // Intersection observers hear of a scroll only after its frame.
        await nextFrame();
        await mover.until(() => true);
        look();
      }
      const end = page.scrollHeight;
      await mover.until(({ isIdle }) => (isIdle && ![...document.images].some(isArriving)) || null);
      look();
      if (page.scrollHeight > end) top = Math.min(top, end);
    }
    return true;
  } catch (error) {
    if (error instanceof Interrupted) return false;
    throw error;
  } finally {
    await mover.restore();
    await nextFrame();
  }
}

/** @param {HTMLElement} element */
function hidesByScrolling(element) {
  const { scrollHeight, clientHeight, scrollWidth, clientWidth } = element;
  return (
    (scrollHeight - clientHeight > LEAST_HIDDEN_PX && scrollsOn(element, "y")) ||
    (scrollWidth - clientWidth > LEAST_HIDDEN_PX && scrollsOn(element, "x"))
  );
}

/** @param {HTMLElement[]} elements */
function listOf(elements) {
  const show = (/** @type {HTMLElement} */ each) => showItem({ ...itemFor(each), holdsLines: true });
  return listSome(
    elements.map((each, at) => (at < MOST_NAMED ? show(each) : "")),
    MOST_NAMED,
  );
}

/** What a picture of this document leaves out, as sentences. */
export function missingFromPicture() {
  return missingParts(false);
}

/** @param {boolean} hasFadedParts Some were seen to fade in and out again. */
function missingParts(hasFadedParts) {
  const all = queryDeep("*");
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  const scrollers = all.filter((each) => hidesByScrolling(each) && area(each) > 1 && isShown(each));
  const undrawn = all.filter(
    (each) =>
      (each.matches("[style*=height]") && each.offsetHeight > 2 * innerHeight && regionWithRoom(each)) ||
      (!each.checkVisibility({ contentVisibilityAuto: true }) && each.checkVisibility()),
  );
  const isScrolledFrame = window !== top && pageScroller().scrollHeight - innerHeight > LEAST_HIDDEN_PX;
  return [
    scrollers.length > 0 &&
      `Only the visible part is pictured of what scrolls by itself: ${listOf(scrollers.sort((a, b) => area(b) - area(a)))}. ${ADVICE}`,
    isScrolledFrame &&
      innerHeight > 1 &&
      hasText(pageRoot()) &&
      `A frame holds more than it shows. ${ADVICE}`,
    (undrawn.length > 0 || hasFadedParts) &&
      `The page draws some parts only while they are in view, so they may be blank. ${ADVICE}`,
    window === top && shortfall() && "The page has not loaded to its end.",
  ].filter((note) => typeof note === "string");
}

/** @param {{height: number}} args How much of the page will be pictured. */
export async function prepareWholePage({ height }) {
  const transparent = pageScroller().scrollHeight > innerHeight + 1 ? transparentParts() : [];
  /** @type {Set<HTMLElement>} */
  const fadedIn = new Set();
  const isLoaded = await loadDownTo(height, () => {
    for (const each of transparent) if (!fadedIn.has(each) && isReached(each)) fadedIn.add(each);
  });
  // Observers hear of the scroll back only after its frame.
  if (fadedIn.size) await nextFrame();
  const notes = isLoaded ? [] : ["The page was still loading parts as it was scrolled through."];
  return [...notes, ...missingParts([...fadedIn].some(endsTransparent))];
}
