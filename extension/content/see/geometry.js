/** What screenshots and emulated viewports need to know about the page. */

import { CONTROL_ROLES } from "../aria/roles.js";
import { boxOf, rectsOf } from "../dom/boxes.js";
import { childrenOf } from "../dom/children.js";
import { isElement, pageRoot } from "../dom/elements.js";
import { queryDeep } from "../dom/mutations.js";
import { clip, quote } from "../dom/strings.js";
import { catchUpOnFrames, nextFrame } from "../dom/timing.js";
import { isFloating } from "../dom/visibility.js";
import { rectsOfWords } from "../dom/words.js";
import { isItem } from "./lines.js";
import { foreignFrames } from "./painting.js";
import { elementOf, itemFor, refEntryFor, showItem, unchangedElementOf } from "./refs.js";
import { frameMark } from "./streams.js";
import { openPointOn, pointsOn, requireUsable, surfacesOf } from "./surfaces.js";
import { linesOf } from "./walk.js";

/** @param {{ref?: number}} args */
export async function measurePage({ ref }) {
  await catchUpOnFrames();
  let box = null;
  if (ref !== undefined) {
    const surface = requireUsable(unchangedElementOf(ref), {});
    const before = JSON.stringify(boxOf(surface));
    surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    if (window !== top || JSON.stringify(boxOf(surface)) !== before) await nextFrame();
    box = boxOf(surface);
  }
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    box,
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    page: {
      x: 0,
      y: 0,
      width: Math.max(scrollWidth, innerWidth),
      height: Math.max(scrollHeight, innerHeight),
    },
    pixelRatio: devicePixelRatio,
    foreignFrames: foreignFrames(),
  };
}

/**
 * The outermost element that reaches past the page's width, or the innermost whose text does.
 * @param {number} width
 */
function widestElement(width) {
  const isMirrored = getComputedStyle(pageRoot()).direction === "rtl";
  /** @param {HTMLElement} element */
  const reachOf = (element) => {
    const { left, right } = element.getBoundingClientRect();
    const [start, end] = isMirrored
      ? [width - right - scrollX, width - left - scrollX]
      : [left + scrollX, right + scrollX];
    const { overflowX, position } = getComputedStyle(element);
    if (position === "fixed") return { own: 0, all: 0 };
    return { own: end, all: overflowX === "visible" ? Math.max(end, start + element.scrollWidth) : end };
  };
  let element = pageRoot();
  while (reachOf(element).own <= width + 1) {
    const [widest] = boxChildrenOf(element)
      .map((child) => ({ child, ...reachOf(child) }))
      .sort((a, b) => b.all - a.all);
    if (!widest || widest.all <= width + 1) break;
    element = widest.child;
  }
  // What is positioned against the page adds to no other element's overflow.
  return element === pageRoot()
    ? (queryDeep("body *").find((each) => isFloating(each) && reachOf(each).own > width + 1) ?? element)
    : element;
}

/**
 * Its child elements, with those of a child that has no box of its own in that child's place.
 * @param {HTMLElement} element
 * @returns {HTMLElement[]}
 */
function boxChildrenOf(element) {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => (getComputedStyle(child).display === "contents" ? boxChildrenOf(child) : child));
}

/**
 * The element as a developer would search for it.
 * @param {Element} element
 */
export function selectorOf(element) {
  const classes = [...element.classList].slice(0, 3).map((name) => `.${name}`);
  const id = element.getAttribute("id");
  return clip(element.localName + (id ? `#${id}` : "") + classes.join(""), 80);
}

/** The window's size, the width that the page is laid out for, and the element that does not fit into that. */
export async function measureWidth() {
  await catchUpOnFrames();
  const { clientWidth, scrollWidth } = document.scrollingElement ?? document.documentElement;
  const size = { width: innerWidth, height: innerHeight, layoutWidth: clientWidth };
  if (scrollWidth <= clientWidth + 1) return { ...size, tooWide: null };
  const element = widestElement(clientWidth);
  const item = itemFor(element);
  const shown = showItem({ ...item, name: clip(item.name, 40), holdsLines: true });
  const width = Math.round(Math.max(boxOf(element).width, element.scrollWidth));
  return { ...size, tooWide: `${shown} (${quote(selectorOf(element))}, ${width} px wide)` };
}

/**
 * Where each control's ref should be drawn, in viewport pixels.
 * @param {{everywhere?: boolean}} args
 */
export function labelPlaces({ everywhere }) {
  const labels = [];
  const frameRefs = [];
  for (const line of linesOf(pageRoot(), { interactive: true })) {
    if (line.kind === "frame") frameRefs.push(frameMark(line).frameRef);
    for (const item of line.kind === "frame" ? [] : line.parts.filter(isItem)) {
      if (line.kind === "container" && item.role !== "clickable") continue;
      const surface = surfacesOf(item.element).find((each) => rectsOf(each).length);
      if (
        !surface ||
        labels.length >= 500 ||
        !(everywhere || (pointsOn(surface).next().value && openPointOn(item.element)))
      )
        continue;
      const { x, y, width, height } = rectsOf(surface)[0];
      labels.push({
        label: `e${refEntryFor(item).number}`,
        line: showItem(item),
        box: { x, y, width, height },
      });
    }
  }
  return { labels, frameRefs, width: innerWidth };
}

/** @param {{refs: number[], words?: string}} args */
export function boxesOf({ refs, words }) {
  const boxes = refs.map((ref) => {
    const element = elementOf(ref);
    const [ofWords] = words && !CONTROL_ROLES.has(itemFor(element).role) ? rectsOfWords(element, words) : [];
    const [surface = element] = surfacesOf(element).filter((each) => rectsOf(each).length);
    const { x, y, width, height } = ofWords ?? boxOf(surface);
    return { x, y, width, height };
  });
  return { boxes, width: innerWidth };
}
