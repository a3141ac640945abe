/** Positioned boxes that are drawn, but that no scrolling lets a person see. */

import { ancestorsOf, parentOf } from "./elements.js";
import { scrollAxes } from "./visibility.js";

const MOST_SLIDES = 40;
const SIDES = /** @type {const} */ (["left", "top", "right", "bottom"]);
// A smaller box beside the page holds text for screen readers.
const SMALLEST_DRAWER_PX = 100;

/**
 * The back of a card that flips.
 * @param {HTMLElement} element
 */
function facesAway(element) {
  let facing = 1;
  for (let at = /** @type {HTMLElement | null} */ (element); at; at = parentOf(at)) {
    const { transform, transformStyle, rotate } = getComputedStyle(at);
    if (at !== element && transformStyle !== "preserve-3d") break;
    // A turn about another axis than z names that axis, and is no part of `transform`.
    if (rotate.includes(" ")) return false;
    facing *= new DOMMatrix(transform).m33;
  }
  return facing < 0;
}

/**
 * A slide in a stack, under an opaque one of its own size.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} own
 */
function isCoveredBySibling(element, style, own) {
  /** @param {Element | null} each */
  const isInPlace = (each) => {
    const box = each?.localName === element.localName && each.getBoundingClientRect();
    return box && SIDES.every((side) => Math.abs(box[side] - own[side]) < 2);
  };
  if (![element.previousElementSibling, element.nextElementSibling].some(isInPlace)) return false;
  return [...(element.parentNode?.children ?? [])].slice(-MOST_SLIDES).some((each) => {
    // An empty layer is a background, which the content of the others may be raised above.
    if (!each.firstChild || !isInPlace(each)) return false;
    const other = getComputedStyle(each);
    const follows = element.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    const lead = (parseInt(other.zIndex) || 0) - (parseInt(style.zIndex) || 0) || follows;
    const looks = [
      other.opacity,
      other.visibility,
      other.backfaceVisibility,
      other.clipPath,
      other.mixBlendMode,
    ];
    const isOpaque =
      other.backgroundColor.startsWith("rgb(") && looks.join() === "1,visible,visible,none,normal";
    return lead > 0 && other.position !== "static" && isOpaque;
  });
}

/**
 * A closed drawer, on a side of the page that has nothing to scroll to.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} own
 */
function isBesidePage(element, style, { left, right, bottom, width, height }) {
  if (Math.min(width, height, innerWidth) <= SMALLEST_DRAWER_PX) return false;
  const isAfter = left >= innerWidth;
  if (!isAfter && (right + scrollX >= 1 || style.direction === "rtl") && bottom + scrollY >= 1) return false;
  const above = ancestorsOf(parentOf(element));
  /** @param {HTMLElement} each A script scrolls it with a transform. */
  const scrolls = (each) => {
    const style = getComputedStyle(each);
    return style.transform !== "none" || Object.values(scrollAxes(each, style)).includes(true);
  };
  return (
    !above.slice(0, -1).some(scrolls) &&
    (!isAfter || above.slice(-2).some((each) => /hidden|clip/.test(getComputedStyle(each).overflowX)))
  );
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
export function isUnseenBox(element, style, position) {
  if (position === "static") return false;
  if (style.backfaceVisibility === "hidden" && facesAway(element)) return true;
  const own = position === "absolute" && element.getBoundingClientRect();
  // What has no size only places its content.
  return (
    own && own.height > 1 && (isCoveredBySibling(element, style, own) || isBesidePage(element, style, own))
  );
}
