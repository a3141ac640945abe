/** Whether a target can be used now, and where to point at it. */

import { Failure } from "../../shared/failure.js";
import { CONDITION_CHECK_EVERY_MS, INPUT_ARRIVES_WITHIN_MS } from "../../shared/timings.js";
import { contentName } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { markupHint } from "../aria/states.js";
import { isChanging } from "../dom/activity.js";
import { boxOf, elementAt } from "../dom/boxes.js";
import { ancestorsOf, encloses, isFrame, parentOf } from "../dom/elements.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { flushMutations, mutated } from "../dom/mutations.js";
import { clip } from "../dom/strings.js";
import { allAnimations, catchUpOnFrames, endingAnimations, nextFrame, pause } from "../dom/timing.js";
import { itemFor, showItem, targetName, unchangedElementOf } from "../see/refs.js";
import { openPointOn, pointsOn, requireUsable } from "../see/surfaces.js";

/** @import { Context } from "../input/action.js" */

/**
 * Makes an operation wait for its target: it is tried again while it fails for a reason that may pass.
 * @template A, T
 * @param {(args: A) => Promise<T>} operation It must change nothing before it fails in that way.
 * @returns {(args: A, context: Context) => Promise<T>}
 */
export function whenReady(operation) {
  return async (args, { signal, readyBy, beforeReading }) => {
    for (;;) {
      try {
        return await operation(args);
      } catch (error) {
        if (!(error instanceof Failure && error.transient) || performance.now() >= readyBy) throw error;
      }
      await pause(CONDITION_CHECK_EVERY_MS);
      await beforeReading();
      signal.throwIfAborted();
    }
  };
}

/**
 * @param {HTMLElement | null} hit
 * @param {HTMLElement} target
 */
export function coveredBy(hit, target) {
  if (!hit)
    return notReady(
      "The element is outside the window, and no scrolling brings it in.",
      "Open the menu or panel that holds it first.",
    );
  if (encloses(hit, target)) {
    return notReady(
      "The element takes no pointer input, or is cut off by its container.",
      "Take a browser_snapshot to see the page's state.",
    );
  }
  const layers = ancestorsOf(hit).filter((each) => !encloses(each, target));
  const cover =
    layers.findLast((each) => /dialog|listbox|menu$/.test(roleOf(each))) ??
    layers.findLast((each) => /fixed|absolute|sticky/.test(getComputedStyle(each).position)) ??
    hit;
  const item = itemFor(cover);
  const name = clip(item.name || contentName(cover), 120);
  const hint = name ? "" : ` [${markupHint(cover) || cover.localName}]`;
  return notReady(
    "Nothing was done: the element is covered by:",
    "Close or answer what covers it, then try again.",
    showItem({ ...item, name, holdsLines: true }) + hint,
  );
}

/**
 * A page on which nothing has changed needs no frame to prove that.
 * @param {HTMLElement} surface
 */
export async function requireStill(surface) {
  flushMutations();
  const isAnimated = allAnimations().some((animation) => animation.playState === "running");
  if (!isAnimated && !isChanging() && surface.getRootNode() === document) return;
  // A script may move it on a timer that is slower than the frames.
  const [before, start] = [boxOf(surface), performance.now()];
  const isScripted = ancestorsOf(surface).some(
    (each) => each.hasAttribute("style") && mutated.touched.has(each),
  );
  await nextFrame();
  if (isScripted || isAnimated) await nextFrame();
  const after = boxOf(surface);
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  // What drifts on and on is clicked on its way. What is about to arrive is awaited.
  const reach = INPUT_ARRIVES_WITHIN_MS / (performance.now() - start);
  const staysUnderPointer =
    Math.abs(after.x - before.x) * reach < after.width / 2 &&
    Math.abs(after.y - before.y) * reach < after.height / 2;
  const isArriving = endingAnimations().some(({ effect }) =>
    encloses(/** @type {KeyframeEffect} */ (effect).target ?? surface, surface),
  );
  if (!staysUnderPointer || isArriving)
    throw notReady("The element keeps moving.", "Try again when it has stopped, or click by x and y.");
}

/**
 * Scrolls the element clear of sticky bars if need be, and finds a point that hits it.
 * @param {HTMLElement} element
 * @param {HTMLElement} surface
 */
export async function bringUnderPointer(element, surface) {
  let point = openPointOn(element);
  if (point) return point;
  const drawn = surface.getClientRects().length ? surface : (surface.firstElementChild ?? parentOf(surface));
  for (const block of /** @type {const} */ (["center", "end", "start", "center"])) {
    drawn?.scrollIntoView({ block, inline: block === "center" ? "nearest" : block, behavior: "instant" });
    if ((point = openPointOn(element))) break;
  }
  if (point) {
    // Scrolling can recycle rows and move bars, and frames are routed by where they were last drawn.
    await nextFrame();
    if (window !== top) await nextFrame();
    if ((point = openPointOn(element))) return point;
  }
  const [centre] = pointsOn(surface);
  throw coveredBy(centre ? elementAt(centre) : null, element);
}

/** @param {{ref: number, words?: string, enabled?: boolean, scroll?: boolean}} args */
export async function aim({ ref, words, enabled, scroll = true }) {
  await catchUpOnFrames();
  const element = unchangedElementOf(ref);
  if (element instanceof HTMLOptionElement && !element.getClientRects().length) {
    throw actionFailed(
      "An option of a closed list cannot be clicked.",
      "Use browser_fill on its combobox, with the option's label.",
    );
  }
  const surface = requireUsable(element, { enabled });
  await requireStill(surface);
  const point =
    (words ? await (await import("./aim-words.js")).pointOnWords(element, words, scroll) : null) ??
    (scroll ? await bringUnderPointer(element, surface) : openPointOn(element));
  unchangedElementOf(ref);
  const hit = point && elementAt(point);
  return { point, width: innerWidth, name: targetName(element), isOverFrame: Boolean(hit && isFrame(hit)) };
}

/** @param {{point?: Point}} args */
export function viewportHolds({ point = { x: 0, y: 0 } }) {
  if (point.x >= 0 && point.y >= 0 && point.x < innerWidth && point.y < innerHeight) return;
  throw new Failure(
    "bad_params",
    `That point is outside the viewport, which is ${innerWidth} by ${innerHeight} CSS pixels.`,
    "Scroll first, or divide a screenshot's pixels by its scale.",
  );
}
