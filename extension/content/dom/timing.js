/** Waiting that also works in a background tab. */

import { FRAME_DRAWN_WITHIN_MS, HIDDEN_FRAME_MS, SHORT_ANIMATION_MS } from "../../shared/timings.js";
import { activity } from "./activity.js";
import { announceMovedFocus } from "./focus-events.js";
import { flushMutations, watchedRoots } from "./mutations.js";
import { notify } from "./notify.js";
import { sendProbeEvent } from "./probe.js";

/**
 * A hidden page's timers fire once a second at best; the background's are on time.
 * @param {number} ms
 * @returns {Promise<unknown>}
 */
export function pause(ms) {
  if (document.hidden) return notify({ notice: "pause", ms });
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Unlike a timer, this is never held back. */
export function nextTask() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

/** Resolves once the page's own callbacks for the next frame have run. */
export async function nextFrame() {
  if (document.hidden) {
    await pause(HIDDEN_FRAME_MS);
    activity.frameAt = performance.now();
    sendProbeEvent("pump");
    endingAnimations().forEach(finishNow);
    announceMovedFocus();
    // The page's promises and messages come first, as they do after a real frame.
    await nextTask();
    return;
  }
  await new Promise((resolve) => {
    const fallback = setTimeout(resolve, FRAME_DRAWN_WITHIN_MS);
    requestAnimationFrame(() => {
      clearTimeout(fallback);
      activity.frameAt = performance.now();
      nextTask().then(resolve);
    });
  });
}

/** @typedef {{changes: number, frame: Promise<unknown>}} HeadStart A wait for the next frame, and the count of changes before it. */

/**
 * @param {Promise<unknown>} [frame] A wait that has already begun.
 * @returns {HeadStart}
 */
export function headStart(frame) {
  flushMutations();
  return { changes: activity.count, frame: frame ?? nextFrame() };
}

/**
 * A hidden page hears of an animation's end only with its next frame, seconds later. It is told now instead.
 * @param {Animation} animation
 */
function finishNow(animation) {
  animation.finish();
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { target } = effect;
  const init = {
    bubbles: true,
    elapsedTime: Number(effect.getComputedTiming().activeDuration) / 1000,
    pseudoElement: effect.pseudoElement ?? "",
  };
  const early =
    animation instanceof CSSTransition
      ? new TransitionEvent("transitionend", { ...init, propertyName: animation.transitionProperty })
      : animation instanceof CSSAnimation
        ? new AnimationEvent("animationend", { ...init, animationName: animation.animationName })
        : null;
  if (target && early) dispatchEarly(early, target, target.getRootNode());
  dispatchEarly(new AnimationPlaybackEvent("finish"), animation, animation);
}

/**
 * Dispatches an event now, and swallows the browser's own when it comes.
 * @param {Event} event
 * @param {EventTarget} target
 * @param {EventTarget} firstToHear
 */
function dispatchEarly(event, target, firstToHear) {
  const untilNextFrame = new AbortController();
  requestAnimationFrame(() => untilNextFrame.abort());
  /** @param {Event} late */
  const swallow = (late) => late.isTrusted && late.target === target && late.stopImmediatePropagation();
  firstToHear.addEventListener(event.type, swallow, { capture: true, signal: untilNextFrame.signal });
  target.dispatchEvent(event);
}

/** Lets a hidden page draw what it has been waiting to draw. */
export async function catchUpOnFrames() {
  for (let frames = 0; frames < 3 && document.hidden && sendProbeEvent("pump"); frames++) await pause(0);
}

/** Those of the document and of its shadow roots. */
export function allAnimations() {
  return [...watchedRoots].flatMap((root) => root.getAnimations());
}

export function endingAnimations() {
  return allAnimations().filter(endsSoon);
}

/** @param {Animation} animation */
function endsSoon(animation) {
  const end = Number(animation.effect?.getComputedTiming().endTime ?? Infinity);
  return (
    animation.playState === "running" &&
    animation.playbackRate > 0 &&
    end - Number(animation.currentTime) < SHORT_ANIMATION_MS
  );
}
