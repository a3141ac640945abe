/** The short timers and frames that input starts. A hidden page gets neither on time, so they are also run from here. */

import { BURST_MS, LONGEST_TIMER_MS, PACE_MS, STARTUP_MS } from "../shared/timings.js";
import { applyTo, attempt, isHidden, newTable, now, page, wrap } from "./builtins.js";
import { action, followsInput, isCaused, runCaused } from "./causes.js";
import { onProbeEvent, sendProbeEvent } from "./channel.js";

/** @import { Work } from "../shared/probe-events.js" */

export const setTimeout = page.setTimeout;
export const requestAnimationFrame = page.requestAnimationFrame;
const { clearTimeout, cancelAnimationFrame } = page;

/** @type {Record<string, {due: number, round: number, run: () => void}>} `round` is -1 for an early one. */
const timers = newTable();
/**
 * @type {Record<string, {round: number, isEarly: boolean, run: FrameRequestCallback}>} `round` is -1 if nothing
 *   caused it.
 */
const frames = newTable();
/** A page's first few frames may draw its content. More are an animation. */
let earlyFramesLeft = 10;
/** So may its first few timers. */
let earlyTimersLeft = 10;
let earlyTimerRanAt = -Infinity;
/** @type {Record<string, {due: number, round: number, period: number, run: () => void}>} */
const intervals = newTable();
/** @type {Record<string, {round: number, hasRun: boolean}>} Intervals that are too slow to be writing out text. */
const polls = newTable();

/** @param {Record<string, {round: number}>} table */
function hasCaused(table) {
  for (const id in table) if (table[id].round === action.round) return true;
  return false;
}

export function timerWork() {
  let isDrawing = false;
  for (const id in frames) isDrawing ||= frames[id].isEarly;
  // What such a timer has started takes a moment to be noticed.
  let isStarting = now() - earlyTimerRanAt < BURST_MS;
  for (const id in timers) isStarting ||= timers[id].round < 0;
  /** @type {Work["polls"]} */
  let polling = "";
  for (const id in polls)
    if (polls[id].round === action.round && polling !== "soon") polling = polls[id].hasRun ? "still" : "soon";
  return {
    polls: polling,
    isPending: hasCaused(timers) || hasCaused(frames),
    repeats: hasCaused(intervals),
    isDrawing,
    isStarting,
  };
}

/**
 * The page's callback as the browser would call it, or null if it is none or is due later than `longest`.
 * @param {any[]} args Those of a timer.
 * @param {number} longest
 * @param {boolean} [isEarly] It is followed although no input caused it.
 */
function shortCallback(args, longest, isEarly) {
  const delay = args.length > 1 && typeof args[1] !== "object" ? +args[1] || 0 : 0;
  if (delay >= longest && followsInput()) sendProbeEvent("deferred");
  if (typeof args[0] !== "function") return null;
  const round = delay < longest && isCaused() ? action.round : -1;
  if (round < 0 && !(isEarly && delay < STARTUP_MS)) return null;
  const rest = /** @type {(...all: unknown[]) => unknown[]} */ (_callback, _delay, ...more) => more;
  const callback = args[0];
  const given = applyTo(rest, null, args);
  return { delay, round, call: () => applyTo(callback, window, given) };
}

/**
 * @param {number} round
 * @param {() => void} callback
 */
function runFor(round, callback) {
  if (round === action.round) runCaused(callback);
  else callback();
}

function pump() {
  const time = now();
  const waiting = { ...frames };
  let hadFrames = false;
  for (const id in { ...timers }) {
    if (!(timers[id]?.due <= time)) continue;
    clearTimeout(+id);
    attempt(timers[id].run);
  }
  for (const id in intervals) {
    const interval = intervals[id];
    if (interval.due > time || interval.round !== action.round || !action.isOn) continue;
    interval.due = time + interval.period;
    attempt(interval.run);
  }
  for (const id in waiting) {
    if (!frames[id]) continue;
    hadFrames = true;
    cancelAnimationFrame(+id);
    attempt(() => frames[id].run(time));
  }
  return hadFrames;
}

export function followTimers() {
  wrap(page, "setTimeout", (original, self, args) => {
    const short = shortCallback(args, LONGEST_TIMER_MS, earlyTimersLeft-- > 0);
    if (!short) return applyTo(original, self, args);
    const { round } = short;
    const run = () => {
      delete timers[id];
      if (round < 0) earlyTimerRanAt = now();
      runFor(round, short.call);
    };
    const id = setTimeout(run, short.delay);
    timers[id] = { due: now() + short.delay, round, run };
    return id;
  });
  wrap(page, "setInterval", (original, self, args) => {
    const short = shortCallback(args, LONGEST_TIMER_MS);
    if (short) sendProbeEvent("deferred");
    if (short && short.delay >= PACE_MS) {
      const poll = { round: short.round, hasRun: false };
      const run = () => {
        poll.hasRun = true;
        runFor(poll.round, short.call);
      };
      const id = applyTo(original, self, [run, short.delay]);
      polls[id] = poll;
      return id;
    }
    const id = applyTo(original, self, args);
    // Drag libraries follow the pointer with one, so a hidden page's is kept on time.
    const due = isHidden() ? now() + (short?.delay ?? 0) : Infinity;
    if (short)
      intervals[id] = { due, round: action.round, period: short.delay, run: () => runCaused(short.call) };
    return id;
  });
  wrap(page, "requestAnimationFrame", (original, self, args) => {
    const round = isCaused() ? action.round : -1;
    const callback = args[0];
    const isEarly = earlyFramesLeft-- > 0;
    if (typeof callback !== "function" || (round < 0 && !isEarly && !isHidden()))
      return applyTo(original, self, args);
    /** @param {number} time */
    const run = (time) => delete frames[id] && runFor(round, () => callback(time));
    const id = requestAnimationFrame(run);
    frames[id] = { round, isEarly, run };
    return id;
  });
  /** @type {Parameters<typeof wrap>[2]} */
  const clear = (original, self, args) => {
    const id = typeof args[0] === "object" ? 0 : args[0];
    delete timers[id];
    delete intervals[id];
    delete polls[id];
    return applyTo(original, self, args);
  };
  wrap(page, "clearTimeout", clear);
  wrap(page, "clearInterval", clear);
  wrap(page, "cancelAnimationFrame", (original, self, args) => {
    if (typeof args[0] === "number") delete frames[args[0]];
    return applyTo(original, self, args);
  });
  onProbeEvent("pump", pump);
}
