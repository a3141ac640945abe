/** Keeps a click from reaching a control that took the place of the one at which it was aimed. */

import { MISAIMED_WITHIN_MS } from "../shared/timings.js";

const CONTROL = "button, a, select, label";
const ROW = "li, .question, #notice, [data-subject]";
const SAME_POINT_PIXELS = 8;
const PAGE = crypto.randomUUID();

/** @type {{x: number, y: number} | null} */
let pointer = null;
/** The control under the pointer, as the person last saw it. */
let aimedAt = "";
let wasInRow = false;
/** The control that has just come under the pointer, as rows came or went. */
let moved = "";
let timer = 0;

/** @param {EventTarget | null} target */
function controlAround(target) {
  return target instanceof Element ? target.closest(CONTROL) : null;
}

/**
 * Rows are rebuilt, so a control is known by what it says and what it is about, not by its element.
 * @param {Element | null} control
 */
function identify(control) {
  if (!control) return "";
  const subject = control.closest("[data-subject]")?.getAttribute("data-subject");
  return JSON.stringify([PAGE, control.id, control.textContent, subject]);
}

/** @param {PointerEvent} event */
function followPointer({ clientX, clientY, target }) {
  pointer = { x: clientX, y: clientY };
  aimAt(controlAround(target));
}

/** @param {Element | null} control */
function aimAt(control) {
  aimedAt = identify(control);
  wasInRow = Boolean(control?.closest(ROW));
}

function noteShift() {
  const control = pointer && controlAround(document.elementFromPoint(pointer.x, pointer.y));
  if (!control) return;
  const present = identify(control);
  if (aimedAt && present !== aimedAt && (wasInRow || control.closest(ROW))) {
    moved = present;
    document.documentElement.toggleAttribute("data-moved", true);
    clearTimeout(timer);
    timer = setTimeout(() => {
      moved = "";
      document.documentElement.toggleAttribute("data-moved", false);
    }, MISAIMED_WITHIN_MS);
  }
  aimAt(control);
}

/** @param {MouseEvent} event */
function isMisaimed({ target, detail, screenX, screenY }) {
  const control = identify(controlAround(target));
  // A key press on a button is a click with no count.
  if (!control || !detail) return false;
  if (control === moved) return true;
  const last = JSON.parse(localStorage.getItem("lastClick") ?? "null");
  if (!last || last.control === control || Math.abs(Date.now() - last.at) > MISAIMED_WITHIN_MS) return false;
  // The first click may have closed a window that lay over this one, and the count then starts anew.
  const isSamePoint = Math.hypot(screenX - last.x, screenY - last.y) < SAME_POINT_PIXELS;
  return isSamePoint && (detail > 1 || last.page !== PAGE);
}

/** @param {MouseEvent} event */
function judge(event) {
  const { type, target, detail, screenX: x, screenY: y } = event;
  if (isMisaimed(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (type === "click" && detail && target instanceof Element && target.closest("button")) {
    const click = { page: PAGE, control: identify(controlAround(target)), x, y, at: Date.now() };
    localStorage.setItem("lastClick", JSON.stringify(click));
  }
}

export function guardClicks() {
  addEventListener("pointermove", followPointer, true);
  addEventListener("pointerdown", followPointer, true);
  // A select opens on the press.
  addEventListener("mousedown", judge, true);
  addEventListener("click", judge, true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    true,
  );
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "data-subject"] };
  new MutationObserver(noteShift).observe(document.body, changes);
}
