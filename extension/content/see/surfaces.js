/** What a person would point at to use an element, and which points on it are open. */

import { isCustomControl } from "../aria/custom-controls.js";
import { CONTROL_ROLES, controlAround, roleOf } from "../aria/roles.js";
import { isDisabled } from "../aria/states.js";
import { elementAt, rectsOf } from "../dom/boxes.js";
import { codeEditorOf } from "../dom/code-editors.js";
import { ancestorsOf, isElement, isInputOf, isTextField, pageRoot, parentOf } from "../dom/elements.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { imageOf, outlineOf } from "../dom/image-maps.js";
import { labelsOf } from "../dom/labels.js";
import { isInert, isShown, isWidgetInternal } from "../dom/visibility.js";
import { showElement } from "./refs.js";

const SAMPLE_FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

const TALLEST_WIDGET = 120;

/**
 * An editor that takes its keys through a tiny element.
 * @param {HTMLElement} element
 */
export function isProxyInput(element) {
  if (!(element instanceof HTMLTextAreaElement || element.editContext) || !element.parentElement)
    return false;
  if (codeEditorOf(element) && !element.matches(".cm-content")) return true;
  const { clientWidth, clientHeight } = element.parentElement;
  const isClipped =
    (clientWidth < 5 || clientHeight < 2) && getComputedStyle(element.parentElement).overflow !== "visible";
  return (
    isClipped ||
    element.offsetWidth < 5 ||
    element.offsetHeight < 2 ||
    getComputedStyle(element).opacity === "0"
  );
}

/**
 * What a person would point at to use the element, best first.
 * @param {HTMLElement} element
 * @returns {HTMLElement[]}
 */
export function surfacesOf(element) {
  // A slider's thumb is often a pseudo-element of something that has no size.
  const isDrawnAround = boxesAround(element).length
    ? element.getBoundingClientRect().width < 5
    : roleOf(element) === "slider" && element.checkVisibility() && !rectsOf(element).length;
  if (isProxyInput(element) || isDrawnAround) {
    return [
      ancestorsOf(element)
        .slice(1)
        .find((each) => each.clientWidth > 20 && each.clientHeight > 10) ?? element,
    ];
  }
  if (element instanceof HTMLAreaElement) return [imageOf(element) ?? element];
  // Firefox passes a click on a custom control through the label around it, and so clicks it twice.
  if (isCustomControl(element))
    return [...labelsOf(element).filter((label) => label.contains(element)), element];
  if (element.localName === "button") return [element, ...labelsOf(element)];
  if (!isInputOf(element, "checkbox", "radio", "file")) return [element];
  return [element, ...labelsOf(element), ...wrapperDrawnFor(element)];
}

/**
 * A switch may keep its input at no size, and take clicks on a small box that holds no other control.
 * @param {HTMLInputElement} input
 */
function wrapperDrawnFor(input) {
  const hidden = input.parentElement?.offsetWidth === 1 ? input.parentElement : input;
  const box = hidden.parentElement;
  if (!box || input.type === "file" || hidden.offsetWidth > 1 || box.offsetHeight > TALLEST_WIDGET / 2)
    return [];
  return box.querySelectorAll("input, select, textarea, button, a[href]").length === 1 ? [box] : [];
}

/**
 * @param {HTMLElement} surface
 * @returns {Generator<Point>}
 */
export function* pointsOn(surface) {
  for (const rect of rectsOf(surface).slice(0, 5)) {
    const left = Math.max(rect.left, 0);
    const top = Math.max(rect.top, 0);
    const width = Math.min(rect.right, innerWidth) - left;
    const height = Math.min(rect.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const down of SAMPLE_FRACTIONS) {
      for (const across of SAMPLE_FRACTIONS) yield { x: left + width * across, y: top + height * down };
    }
  }
  // A curve need not pass through any of those.
  if (!(surface instanceof SVGGeometryElement)) return;
  for (const share of SAMPLE_FRACTIONS) {
    const along = surface.getPointAtLength(share * surface.getTotalLength());
    const { x, y } = new DOMPoint(along.x, along.y).matrixTransform(surface.getScreenCTM() ?? undefined);
    yield { x, y };
  }
}

/**
 * How well a click on `hit` would serve as a click on `element`.
 * @param {HTMLElement} element
 * @param {HTMLElement | null} hit
 * @returns {"direct" | "through a control" | "no"}
 */
export function reaches(element, hit) {
  if (element instanceof HTMLAreaElement) return hit === element ? "direct" : "no";
  const chain = ancestorsOf(hit);
  const own = [...surfacesOf(element), ...labelsOf(element), ...boxesAround(element)];
  const at = chain.findIndex((each) => own.includes(each));
  if (at < 0) {
    const isPassedOn =
      hit !== null &&
      hit === controlAround(parentOf(element)) &&
      getComputedStyle(element).pointerEvents === "none";
    return isPassedOn ? "direct" : "no";
  }
  const isOther = (/** @type {HTMLElement} */ each) => each !== element && CONTROL_ROLES.has(roleOf(each));
  if (!chain.slice(0, at).some(isOther)) return "direct";
  // A link inside a checkbox's label does not toggle it.
  return chain[at] === element ? "through a control" : "no";
}

/**
 * @param {HTMLElement} element
 * @returns {Point | null}
 */
export function openPointOn(element) {
  if (element instanceof HTMLAreaElement) return openPointOnArea(element);
  let fallback = null;
  for (const surface of surfacesOf(element)) {
    for (const point of pointsOn(surface)) {
      const aimed = reaches(element, elementAt(point));
      if (aimed === "direct") return point;
      if (aimed === "through a control") fallback ??= point;
    }
  }
  return fallback;
}

/** @param {HTMLAreaElement} area */
function openPointOnArea(area) {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  const { x, y, width, height } = outlineOf(area).bounds;
  const points = SAMPLE_FRACTIONS.flatMap((down) =>
    SAMPLE_FRACTIONS.map((across) => ({ x: image.x + x + width * across, y: image.y + y + height * down })),
  );
  return points.find((point) => elementAt(point) === area) ?? null;
}

/**
 * @param {HTMLElement} element
 * @param {{enabled?: boolean}} needs
 */
export function requireUsable(element, { enabled }) {
  if (parentOf(element)?.closest("canvas") && isShown(element))
    throw actionFailed(
      "The element only describes what a canvas draws, and has no place of its own.",
      "Find it in a browser_screenshot, and click that point; browser_type without a ref then types there.",
    );
  const surface = surfacesOf(element).find((each) => isShown(each) && rectsOf(each).length);
  if (!surface)
    throw notReady(
      "The element is not visible.",
      "Open what holds it first, or take a new browser_snapshot.",
    );
  if (enabled && (isDisabled(element) || isInert(element))) {
    throw notReady(
      isDisabled(element) ? "The element is disabled." : "The element is inert: it takes no input.",
      "Do what the page needs to enable it, then try again.",
      showElement(element),
    );
  }
  return surface;
}

/**
 * The boxes that a combobox's input is drawn in, with its chosen value and its arrow; innermost first.
 * @param {HTMLElement} element
 */
export function boxesAround(element) {
  if (!isTextField(element) || roleOf(element) !== "combobox") return [];
  const boxes = ancestorsOf(element).slice(1, 5);
  const isRival = (/** @type {HTMLElement} */ field) =>
    field !== element && isShown(field) && !isWidgetInternal(field);
  const isWider = (/** @type {HTMLElement} */ box) =>
    box === pageRoot() ||
    box.offsetHeight > TALLEST_WIDGET ||
    [...box.querySelectorAll("input, select, textarea")].filter(isElement).some(isRival);
  const end = boxes.findIndex(isWider);
  return end < 0 ? boxes : boxes.slice(0, end);
}
