/** A synthetic drag: pointer events, and HTML drag and drop where the browser would start it. */

import { DRAG_REST_MS } from "../../shared/timings.js";
import { boxOf, elementAt } from "../dom/boxes.js";
import { ancestorsOf, isInputOf } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { mutated } from "../dom/mutations.js";
import { nextFrame, pause } from "../dom/timing.js";
import { fireDrag } from "../input/data-events.js";
import { asInput, setValue } from "../input/events.js";
import { currentInput } from "../input/action.js";
import { endCapture, movePointer, pressPointer, releasePointer } from "../input/pointer.js";
import { selectOnMove } from "../input/selecting.js";
import { nextDragPoint } from "./drop-place.js";

/** @import { Leg } from "./drop-place.js" */

/**
 * The points that a drag passes, a frame apart.
 * @param {Point[]} path
 * @param {Leg[]} onward
 */
async function* travel(path, onward) {
  let end = path[path.length - 1];
  const input = currentInput();
  for (const point of path) {
    await nextFrame();
    if (input?.signal.aborted) throw actionFailed("The drag was given up.", "Look at the page.");
    yield point;
  }
  for (const leg of onward) yield (end = (await nextDragPoint(leg)) ?? end);
  // Libraries sample the pointer on a timer, and take no notice while their last move is animated.
  for (let waits = 0; waits < 3; waits++) {
    await pause(DRAG_REST_MS);
    await nextFrame();
    yield end;
  }
}

/** @param {{path: Point[], onward: Leg[]}} args */
export async function syntheticDrag({ path: [start, ...rest], onward }) {
  const held = { button: 0, buttons: 1, detail: 1 };
  await asInput(() => movePointer(start));
  const down = await asInput(() => pressPointer(start, held));
  const input = currentInput();
  if (input) input.verdict = "hit";
  await nextFrame();
  await asInput(() => movePointer(rest[0], held));
  const source = down.prevented ? null : ancestorsOf(down.target).find((element) => element.draggable);
  const way = travel(rest, onward);
  if (source && (await asInput(() => fireDrag(source, "dragstart", start)))) {
    endCapture();
    return dragAndDrop(source, start, way);
  }
  let at = start;
  try {
    for await (at of way) {
      await asInput(() => movePointer(at, held));
      if (down.selects) selectOnMove(down.target, start, at);
    }
  } catch (error) {
    // A page takes any release for a drop, so a drag that is stopped is undone first.
    await asInput(() => movePointer((at = start), held));
    await pause(DRAG_REST_MS);
    throw error;
  } finally {
    await asInput(() => releasePointer(at, held, down.wantsMouse));
  }
  if (isInputOf(down.target, "range")) slideTo(down.target, at);
}

/**
 * @param {HTMLElement} source
 * @param {Point} at
 * @param {AsyncIterable<Point>} way
 */
async function dragAndDrop(source, at, way) {
  /** @type {Element | null} */
  let over = null;
  let accepted = false;
  try {
    for await (at of way) {
      const target = elementAt(at) ?? document.documentElement;
      await asInput(() => {
        fireDrag(source, "drag", at);
        if (target !== over) fireDrag(target, "dragenter", at);
        if (target !== over && over) fireDrag(over, "dragleave", at);
        over = target;
        accepted = !fireDrag(target, "dragover", at);
      });
    }
    await asInput(() => over && fireDrag(over, accepted ? "drop" : "dragleave", at));
  } finally {
    await asInput(() => fireDrag(source, "dragend", at));
  }
}

/**
 * @param {HTMLInputElement} slider
 * @param {Point} point
 */
function slideTo(slider, point) {
  const { x, width } = boxOf(slider);
  const min = Number(slider.min);
  setValue(
    slider,
    String(min + (Number(slider.max || 100) - min) * Math.max(0, Math.min(1, (point.x - x) / width))),
  );
}

/** A page that moves things while they are dragged needs no drop. */
export function verifyDrop() {
  if (currentInput()?.drag !== "refused" || mutated.added.size || mutated.removed.size) return;
  throw actionFailed(
    "It was dragged, but nothing there took the drop.",
    "Give the ref of the drop zone itself.",
  );
}
