/** Records clicks and drags. The step is noted at the press, as a page may act or remove its target before the click. */

import { actsClickable, CONTROL_ROLES, controlAround, roleOf } from "../aria/roles.js";
import { ancestorsOf, deepest, encloses, isElement, parentOf } from "../dom/elements.js";
import { isUsable } from "../identity/traits.js";
import { retract, send } from "./events.js";
import { endEdit, isBeingEdited, isPicked, recordUpload, typedFieldOf } from "./fields.js";
import { addStep, describe, lastStep, stepOn } from "./steps.js";

/** @import { StepEvent } from "./events.js" */

/** @typedef {{event: StepEvent, element: HTMLElement, box: DOMRect, x: number, y: number}} Press */

const BUTTONS = [undefined, "middle", "right"];
const SHORTEST_DRAG_PX = 8;
const MOST_LEVELS = 6;

/** @type {Press | undefined} */
let press;
/** @type {Press | undefined} */
let pressBefore;
/** @type {Press | undefined} The one that began the browser's own drag. */
let dragged;
/** @type {HTMLElement | undefined} The last control with a popup that the pointer was over. */
let hovered;
/** @type {Element[]} The last few that were clicked. */
let clicked = [];

/** @param {MouseEvent} event Its path does not enter a closed shadow root. */
function elementUnder(event) {
  const [first] = event.composedPath();
  const under = deepest((root) => root.elementFromPoint(event.clientX, event.clientY));
  return isElement(first) && !(under && encloses(first, under)) ? first : under;
}

/** @param {HTMLElement} element */
function looksClickable(element) {
  const parent = parentOf(element);
  return actsClickable(
    element,
    getComputedStyle(element).cursor,
    parent ? getComputedStyle(parent).cursor : "",
  );
}

/**
 * The control that a press on an element is meant for.
 * @param {HTMLElement} element
 */
function subjectOf(element) {
  const around = ancestorsOf(element);
  const own = controlAround(element);
  const control = own instanceof HTMLOptionElement ? own.closest("select") : own;
  const label = around.find((each) => each instanceof HTMLLabelElement);
  const labelled = label?.control && isUsable(label.control) ? label.control : null;
  return (
    control ??
    labelled ??
    typedFieldOf(element) ??
    around.slice(0, MOST_LEVELS).find(looksClickable) ??
    element
  );
}

/** @param {PointerEvent | KeyboardEvent} event */
export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }) {
  const held = { Alt: altKey, ControlOrMeta: ctrlKey || metaKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
}

/**
 * What the pointer had to be over for the element to show: the opener of its menu, unless that was clicked.
 * @param {HTMLElement} element
 */
function hoveredOpener(element) {
  const around = ancestorsOf(element);
  const list = around.find(
    (each) => each.matches("li > *") && getComputedStyle(each).position === "absolute",
  );
  const sibling = /** @type {HTMLElement | null | undefined} */ (list?.previousElementSibling);
  const isInMenu = around.slice(1).some((each) => roleOf(each) === "menu");
  const opener = list !== element && sibling?.matches("a, button") ? sibling : isInMenu ? hovered : undefined;
  const isDone =
    !opener?.isConnected || encloses(opener, element) || clicked.some((each) => encloses(opener, each));
  return isDone ? undefined : opener;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, unknown>} [args]
 */
export function recordClick(element, args = {}) {
  endEdit();
  const isControl = CONTROL_ROLES.has(roleOf(element)) || looksClickable(element);
  const needsEffect = !isControl || typedFieldOf(element) !== null || args.button === "right";
  clicked = [...clicked.slice(-3), element];
  return addStep(stepOn("browser_click", element, { args, needsEffect }), element);
}

/** @param {PointerEvent} event */
function hearPress(event) {
  [pressBefore, press] = [press, undefined];
  const under = elementUnder(event);
  if (!under || event.button > 2) return;
  const isOnScrollbar =
    under.clientWidth > 0 && event.target === under && event.offsetX > under.clientWidth + 2;
  const element = subjectOf(under);
  if (isOnScrollbar || isPicked(element) || isBeingEdited(element) || element === document.documentElement)
    return;
  const opener = hoveredOpener(element);
  if (opener) addStep(stepOn("browser_hover", opener), opener);
  const modifiers = modifiersOf(event);
  const args = {
    ...(event.button > 0 && { button: BUTTONS[event.button] }),
    ...(modifiers.length > 0 && { modifiers }),
  };
  const box = under.getBoundingClientRect();
  press = { event: recordClick(element, args), element, box, x: event.clientX, y: event.clientY };
}

/**
 * @param {Press} from
 * @param {HTMLElement | null} goal
 */
function recordDrag({ event, element }, goal) {
  // What follows the pointer hides the goal, so only a point is known.
  const isKnown = goal && !encloses(element, goal);
  const where = isKnown
    ? { args: { ref: "", to: "goal" }, to: describe(subjectOf(goal)) }
    : { args: { toX: 0 } };
  event.step = { tool: "browser_drag", target: event.step.target, needsEffect: true, ...where };
  // A drag has its effect at its end.
  event.at = Date.now();
  addStep(event, element);
}

/** @param {PointerEvent} event */
function hearRelease(event) {
  if (!press || Math.hypot(event.clientX - press.x, event.clientY - press.y) < SHORTEST_DRAG_PX) return;
  const { left, right, top, bottom } = press.box;
  const isInside =
    left <= event.clientX && event.clientX <= right && top <= event.clientY && event.clientY <= bottom;
  const isSelecting = typedFieldOf(press.element) || getSelection()?.isCollapsed === false;
  if (isInside && !press.event.step.needsEffect) return;
  if (isSelecting) retract(press.event);
  else recordDrag(press, elementUnder(event));
  press = undefined;
}

/** @param {DragEvent} event */
function hearDrop(event) {
  const [goal, files] = [elementUnder(event), [...(event.dataTransfer?.files ?? [])]];
  if (dragged) recordDrag(dragged, goal);
  else if (goal) void recordUpload(goal, files);
}

function hearDoubleClick() {
  const isToggle = press?.event.step.target?.isChecked !== undefined;
  if (!press || !pressBefore || isToggle || lastStep()?.event !== press.event) return;
  // The first click may have drawn its element anew.
  retract(press.event);
  pressBefore.event.step.args.count = 2;
  send(pressBefore.event);
}

/** @param {PointerEvent} event */
function hearHover(event) {
  const [first] = event.composedPath();
  const opener = isElement(first) ? first.closest("[aria-haspopup], [aria-expanded]") : null;
  if (opener) hovered = /** @type {HTMLElement} */ (opener);
}

export const POINTER_LISTENERS = {
  pointerdown: hearPress,
  pointerup: hearRelease,
  // A touch has become a scroll, or the browser has begun a drag, which `drop` then records.
  pointercancel: () => [press ?? dragged ?? []].flat().forEach(({ event }) => retract(event)),
  dragstart: () => ([dragged, press] = [press, undefined]),
  dragend: () => (dragged = undefined),
  drop: hearDrop,
  dblclick: hearDoubleClick,
  pointerover: hearHover,
};
