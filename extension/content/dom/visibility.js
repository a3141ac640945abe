/** What a person can see. */

import { elementAt } from "./boxes.js";
import { codeEditorOf } from "./code-editors.js";
import { ancestorsOf, isElement, isInputOf, isTextField, parentOf } from "./elements.js";
import { imageOf } from "./image-maps.js";
import { labelsOf } from "./labels.js";
import { watchedRoots } from "./mutations.js";
import { cssValue, matchesSelector, styleOf, tagOf } from "./natives.js";

export const NEVER_DRAWN = new Set(
  "script style template noscript head meta link title datalist defs desc metadata symbol".split(" "),
);
const MOST_SLIDES = 40;

/**
 * Whether the element's own style hides it and all inside it. `visibility` is not judged here,
 * since a child can undo it.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {string} [overflow] If it has been read already.
 * @param {string} [position] Likewise.
 */
export function hidesSubtree(element, style, display, overflow, position) {
  if (display === "none") return true;
  if (display === "inline" || display === "contents") return false;
  // Reading a property of the document is slow, as the page's named elements are searched first.
  if (tagOf(element) === "body" && element === document.body) return false;
  const contentVisibility = cssValue(style, "content-visibility");
  if (contentVisibility === "hidden") return true;
  position ??= cssValue(style, "position");
  if ((position === "absolute" || position === "fixed") && hasNoArea(element, style)) return true;
  const clips = (overflow ?? cssValue(style, "overflow")) !== "visible";
  if (clips && (element.clientHeight === 0 || element.clientWidth === 0)) {
    // While the browser skips an element's content, that takes no room.
    const isSkipped =
      contentVisibility === "auto" && style.maxHeight !== "0px" && element.style?.height !== "0px";
    return (
      !isSkipped &&
      !matchesSelector(element, "input, select, textarea, svg") &&
      !element.editContext &&
      !element.querySelector(":scope > textarea") &&
      !hasOverflowingChild(element, style)
    );
  }
  return position === "fixed" && isParkedOffScreen(element);
}

/**
 * Whether something positioned stands outside a collapsed element's clipping, as pop-ups do.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function hasOverflowingChild(element, style) {
  return [...element.querySelectorAll(":scope > *, :scope > * > *")].slice(0, 20).some((inner) => {
    const { position } = getComputedStyle(inner);
    const isLoose = position === "absolute" && style.position === "static" && inner.parentElement === element;
    return (position === "fixed" || isLoose) && inner.getBoundingClientRect().height > 1;
  });
}

/**
 * Drawn, but deaf to the pointer and the keyboard.
 * @param {HTMLElement} element
 */
export function isInert(element) {
  for (let at = element; ;) {
    if (at.closest("[inert], dialog:modal")?.hasAttribute("inert")) return true;
    const root = at.getRootNode();
    if (!(root instanceof ShadowRoot) || at.closest("dialog:modal")) return false;
    at = /** @type {HTMLElement} */ (root.host);
  }
}

/**
 * Whether the element has a box, or would have if it were not `display: contents` or what a canvas stands for.
 * @param {HTMLElement} element
 */
function isRendered(element) {
  if (element.checkVisibility()) return true;
  const { display } = getComputedStyle(element);
  return (
    display === "contents" || (display !== "none" && element.closest("canvas")?.checkVisibility() === true)
  );
}

/** @param {HTMLElement} element */
export function isFloating(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/**
 * A closed menu that is scaled or clipped to nothing, and is not about to grow.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function hasNoArea(element, style) {
  const isFlat = /^matrix\((0, 0,|[^,]*, 0, 0, 0,)/.test(style.transform) || style.scale === "0";
  // A box of one pixel holds text for screen readers.
  const isCut = isEmptyShape(style.clipPath) && element.clientWidth > 1;
  return (isFlat || isCut) && !element.matches("input") && !element.getAnimations().length;
}

/** @param {string} shape A computed `clip-path`. */
function isEmptyShape(shape) {
  const insets = /^inset\(([^()]*?)( round.*)?\)/.exec(shape)?.[1].split(" ");
  if (!insets) return /^(circle|ellipse)\(0(px|%)/.test(shape);
  const [top, right = top, bottom = top, left = right] = insets.map((inset) =>
    inset.endsWith("%") ? parseFloat(inset) : 0,
  );
  return top + bottom >= 100 || left + right >= 100;
}

/**
 * A closed drawer: fixed beside the window, where no scrolling reaches.
 * @param {HTMLElement} element
 */
function isParkedOffScreen(element) {
  const box = element.getBoundingClientRect();
  return box.width > 100 && box.height > 100 && (box.right <= 0 || box.left >= innerWidth) && innerWidth > 0;
}

/**
 * Transparent, and not about to fade in by itself or by being scrolled to.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
export function isFadedOut(element, style) {
  if (cssValue(style, "opacity") !== "0") return false;
  if (element.getAnimations().some((animation) => animation.playState === "running")) return false;
  return style.transitionDuration === "0s" || element.getBoundingClientRect().top < innerHeight;
}

/**
 * Whether a transparent element is put away, and not just waiting for the pointer: it takes no clicks, or another
 * of its kind shows in its place, as in a carousel that fades.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
export function isPutAway(element, style) {
  // A box of one pixel holds a control for screen readers, which its neighbours draw.
  if (style.pointerEvents === "none") return element.offsetWidth !== 1 || element.offsetHeight !== 1;
  const own = element.getBoundingClientRect();
  const siblings = element.parentElement?.children ?? [];
  return (
    siblings.length < MOST_SLIDES &&
    [...siblings].some((each) => {
      const [other, box] = [getComputedStyle(each), each.getBoundingClientRect()];
      const kind = each.classList[0];
      return (
        other.opacity === "1" &&
        each.localName === element.localName &&
        kind === element.classList[0] &&
        (kind || other.position === style.position) &&
        own.height > 1 &&
        Math.abs(box.x - own.x) + Math.abs(box.y - own.y) + Math.abs(box.width - own.width) < 2
      );
    })
  );
}

/**
 * A text field or canvas that a widget keeps for its own use.
 * @param {HTMLElement} element
 */
export function isWidgetInternal(element) {
  if (element.localName === "canvas") return element.getAttribute("aria-hidden") === "true";
  if (!isTextField(element) || element.tabIndex >= 0 || codeEditorOf(element)) return false;
  const isDisowned =
    element.getAttribute("aria-hidden") === "true" &&
    (getComputedStyle(element).opacity === "0" || element.clientWidth <= 1);
  return isDisowned || element.getBoundingClientRect().width === 0;
}

/**
 * Whether the element itself is hidden in any of the ways that a page can undo.
 * @param {HTMLElement} element
 */
export function isConcealed(element) {
  if (tagOf(element) === "area") return !isShown(element);
  if (!isRendered(element)) return true;
  const style = styleOf(element);
  return (
    cssValue(style, "visibility") !== "visible" ||
    hidesSubtree(element, style, cssValue(style, "display")) ||
    isFadedOut(element, style)
  );
}

/**
 * Whether a snapshot would hold the element.
 * @param {HTMLElement} element
 * @returns {boolean}
 */
export function isShown(element) {
  if (/^(option|area)$/.test(tagOf(element))) {
    const holder = element instanceof HTMLAreaElement ? imageOf(element) : element.closest("select");
    return isElement(holder) && isShown(holder);
  }
  const own = styleOf(element);
  if (own.visibility !== "visible") return false;
  if (!isRendered(element)) return false;
  return ancestorsOf(element).every((each) => {
    const style = styleOf(each);
    if (hidesSubtree(each, style, cssValue(style, "display"))) return false;
    return (
      !isFadedOut(each, style) || matchesSelector(each, "input, select, textarea") || !isPutAway(each, style)
    );
  });
}

/**
 * Hidden controls that are still in use: a checkbox styled through its label, a file input behind a button.
 * @param {HTMLElement} element
 */
export function isUsableUnseen(element) {
  if (isInputOf(element, "checkbox", "radio", "file") && labelsOf(element).some(isShown)) return true;
  const parent = parentOf(element);
  return isInputOf(element, "file") && parent !== null && isShown(parent);
}

/**
 * Which ways the element scrolls, if any.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
export function scrollAxes(element, style) {
  return {
    x: /auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1,
    y: /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1,
  };
}

/**
 * The dialog, or the overlay, that stands between the person and the page.
 * @returns {HTMLElement | null}
 */
export function openModal() {
  const dialogs = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
  const central = ancestorsOf(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const declared = [...watchedRoots]
    .flatMap((root) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(dialogs)]))
    .filter(
      (dialog) =>
        dialog.matches(":modal, [aria-modal=true], [role=alertdialog]") &&
        isShown(dialog) &&
        !isInert(dialog),
    );
  const onTop = central.find((element) => element.matches(dialogs));
  if (onTop ?? declared.length) return onTop ?? declared[declared.length - 1];
  const floating = central.findLast((element) => getComputedStyle(element).position === "fixed");
  return floating && floating !== document.body && floating !== document.documentElement ? floating : null;
}
