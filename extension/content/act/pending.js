/**
 * The one model of pending work: which work is worth waiting for, and which makes a reply say `busy`. It draws on
 * the probe, which knows what the input caused, and on the background's view of the network. Work that has an end
 * is awaited. Work that may have none is awaited only while the page makes progress with it.
 */

import { LONGEST_SETTLING_MS, PACE_MS, QUIET_MS, RESPONSE_MS, STARTUP_MS } from "../../shared/timings.js";
import { activity } from "../dom/activity.js";
import { codeEditorAround } from "../dom/code-editors.js";
import { focusedElement } from "../dom/elements.js";
import { navigationTiming } from "../dom/loading.js";
import { pageWork } from "../dom/probe.js";
import { noteTiming, resourceAt, resourceObserver } from "../dom/resources.js";
import { endingAnimations } from "../dom/timing.js";
import { currentAction, currentInput } from "../input/action.js";
import { buildingStage, showsNewProgress, showsOnlyFurniture } from "../see/progress.js";

/** @import { Network } from "../../shared/port-messages.js" */

/** @typedef {"awaited" | "unfinished" | "none"} Pending `unfinished` is not awaited, and makes the reply `busy`. */

const COMPILING_MS_PER_BYTE = 0.002;
const ONLY_DECORATES =
  /color|shadow|outline|border|background|fill|stroke|filter|decoration|offset|easing|composite/i;

/**
 * The browser ends a script's request well before the page has run it: it compiles on another thread meanwhile.
 * @param {Network} network
 */
export function isCompiling({ files, compilesLate }) {
  if (!files.length) return false;
  resourceObserver.takeRecords().forEach(noteTiming);
  const now = performance.now();
  const page = navigationTiming();
  const pageAge = now - (page?.loadEventStart || page?.domContentLoadedEventStart || now);
  return files.some(({ url, ended }) => {
    const age = Date.now() - ended;
    const { hasLoaded, timing, heardAt = 0 } = resourceAt(url);
    // The page's own load has waited for what came before it.
    if (hasLoaded || age > pageAge) return false;
    // What a worker loads leaves no timing in the page.
    if (!timing) return age < STARTUP_MS;
    // No event says that a module has run, so the page's next change is taken for that.
    const hasShown = activity.at > timing.responseEnd && !currentAction()?.wasChanging;
    const compiling = compilesLate ? timing.decodedBodySize * COMPILING_MS_PER_BYTE : 0;
    return !hasShown && now - heardAt < Math.min(QUIET_MS + compiling, LONGEST_SETTLING_MS);
  });
}

function isTransitioning() {
  return endingAnimations().some((animation) => {
    if (currentInput()?.animations.has(animation)) return false;
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    const { target } = effect;
    // A ripple has nothing to read and nothing to hit.
    if (target && !target.hasChildNodes() && getComputedStyle(target).pointerEvents === "none") return false;
    // A script that animates often goes on when that has ended.
    if (!(animation instanceof CSSTransition || animation instanceof CSSAnimation)) return true;
    return effect
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((property) => !ONLY_DECORATES.test(property)));
  });
}

/** An animation counts as finished before the page hears of its end, which takes one more frame. */
function awaitsTransition() {
  const [input, isRunning] = [currentInput(), isTransitioning()];
  const wasRunning = input?.wasTransitioning;
  if (input) input.wasTransitioning = isRunning;
  return isRunning || wasRunning;
}

/**
 * @param {number} waited Since the input, or since the last request ended.
 * @param {Network} [network]
 * @returns {Pending}
 */
export function pendingAfterInput(waited, network) {
  const [work, action] = [pageWork(), currentAction()];
  if (action && work?.hasTalked) action.hasEffect = true;
  if (network?.open || work?.isPending || work?.awaitsAnswer || awaitsTransition()) return "awaited";
  // Without a probe, nothing is known of a page that has scripts.
  if (!work)
    return !matchMedia("(scripting: none)").matches && /html/.test(document.contentType)
      ? "unfinished"
      : "none";
  // Messages arrive in order, so only one that was posted since the frame can still be on its way.
  if (work.postedAt >= activity.frameAt) return "awaited";
  // A code editor's interval only makes its caret blink.
  const focus = work.polls && focusedElement();
  const polls = focus && codeEditorAround(focus) ? "" : work.polls;
  if (polls === "soon" && waited < RESPONSE_MS) return "awaited";
  const showsProgress = showsNewProgress();
  // A request's answer can come over a socket that was open before.
  if (work.mayPush && (showsProgress || !action?.hasEffect)) return "awaited";
  const isWriting = work.repeats && performance.now() - activity.newsAt < PACE_MS;
  // A scroll or a moved focus is not what a click's interval was started for.
  const hasShown = currentInput()?.verdict === "hit" ? activity.newsAt > 0 : action?.hasEffect;
  const mayBeginWriting = work.repeats && (waited < PACE_MS || !hasShown);
  if ((isWriting || mayBeginWriting) && waited < RESPONSE_MS) return "awaited";
  return work.isUnfinished || polls || showsProgress || isWriting ? "unfinished" : "none";
}

/** The background asks anew whenever the network has moved on, so what the page was like before is kept here. */
let [wasSparse, hasFetched] = [false, false];

/**
 * For a page that has just arrived, where all work counts and not only what input caused.
 * @returns {typeof pendingAfterInput}
 */
export function followLoading() {
  let [checkedAt, computedAt] = [performance.now(), -Infinity];
  return (waited, network) => {
    // This runs once a frame, so a long gap means that the page's scripts were at work.
    if (performance.now() - checkedAt > PACE_MS / 2) computedAt = performance.now();
    checkedAt = performance.now();
    /** @type {(limit: number) => Pending} */
    const awaitedFor = (limit) => (waited < limit ? "awaited" : "unfinished");
    const work = pageWork({ loaded: true });
    const stage = network?.open && wasSparse && !network.isOnlyData ? "sparse" : buildingStage();
    wasSparse ||= stage !== "full";
    hasFetched ||= Boolean(network?.open || network?.hasFetched || work?.isPending);
    if (network?.open && !network.isOnlyData) return "awaited";
    if (stage !== "full" && work?.isDrawing) return "awaited";
    if (work?.isPending && waited < (network?.open ? STARTUP_MS : RESPONSE_MS)) return "awaited";
    if (stage === "blank" && (work?.hasSocket || work?.isStarting || document.querySelector("script[src]")))
      return awaitedFor(STARTUP_MS);
    if (work?.isStarting && showsOnlyFurniture()) return awaitedFor(STARTUP_MS);
    if (stage === "waiting") return awaitedFor(work?.hasSocket || hasFetched ? STARTUP_MS : 0);
    // A new page often opens a request that it means to keep open.
    if (network?.open) return awaitedFor(RESPONSE_MS);
    const silence = performance.now() - activity.newsAt;
    if (work?.mayPush && silence < QUIET_MS) return awaitedFor(RESPONSE_MS);
    // An application that builds its page in steps pauses between them, and longest when its server does the work.
    const pause = work?.hasSocket ? RESPONSE_MS : PACE_MS;
    if (wasSparse && hasFetched && Math.min(waited, silence, checkedAt - computedAt) < pause)
      return awaitedFor(STARTUP_MS);
    const awaitsFirstPush = work?.awaitsAnswer || (work?.hasSilentSocket && stage === "sparse");
    return awaitsFirstPush && waited < RESPONSE_MS ? "awaited" : "none";
  };
}

/** How this frame stands after input that may have gone to another. */
export function getStatus() {
  const pending = pageWork()?.hasBegun ? pendingAfterInput(Infinity) : "none";
  const action = currentAction();
  return {
    pending,
    leaving: Boolean(action?.isLeaving),
    hasEffect: Boolean(action?.hasEffect),
    mayHaveUnseenEffect: Boolean(action?.mayHaveUnseenEffect),
    caused: action?.takeCaused(),
  };
}
