/** Waits until the work that an action started has ended, and reports on the action. */

import { BURST_MS, LONGEST_SETTLING_MS, QUIET_MS } from "../../shared/timings.js";
import { activity } from "../dom/activity.js";
import { flushMutations } from "../dom/mutations.js";
import { headStart } from "../dom/timing.js";
import { currentAction, currentInput } from "../input/action.js";
import { requireSecretsKept } from "../input/secrets.js";
import { generation } from "../see/refs.js";
import { pageFacts } from "../see/snapshot.js";
import { readStream } from "../see/streams.js";
import { dropTicksOfIdleAction, openActionChanges } from "./observe.js";
import { followLoading, isCompiling, pendingAfterInput } from "./pending.js";

/** @import { Context } from "../input/action.js" */

/**
 * @typedef {object} SettleArgs
 * @property {boolean} [loaded] There was no input: the page has just arrived.
 * @property {number} [ms] The longest wait.
 * @property {{ref: number, value: string}} [filled] A field to read back.
 * @property {number} [changeBytes] With this budget, the report holds the changes if nothing is left to wait for.
 */

/**
 * Resolves after the first drawn frame in which no work is awaited, or when the time is up.
 * @param {SettleArgs} args
 * @param {Context} [context]
 */
export async function untilIdle({ loaded, ms = LONGEST_SETTLING_MS }, context) {
  const [action, input] = [currentAction(), currentInput()];
  const pendingNow = loaded ? followLoading() : pendingAfterInput;
  const end = performance.now() + ms;
  let since = performance.now();
  for (let frames = 1, ended = context?.network?.ended; ; frames++) {
    const { changes, frame } = input?.headStart ?? headStart();
    if (input) input.headStart = null;
    await frame;
    context?.signal.throwIfAborted();
    flushMutations();
    const network = context?.network;
    // A response or a script that has just come gets a frame of its own to be drawn in.
    const isFresh = network !== undefined && (network.ended !== ended || isCompiling(network));
    ended = network?.ended;
    if (isFresh) since = performance.now();
    const waited = performance.now() - since;
    const pending = isFresh ? "awaited" : pendingNow(waited, network);
    const hasChanged = activity.count !== changes;
    if (!hasChanged) activity.settled = activity.count;
    if (network?.isNavigating || (pending === "awaited" && performance.now() > end)) return pending;
    const isRedrawing =
      hasChanged && (loaded ? waited < BURST_MS : !action?.wasChanging && waited < QUIET_MS);
    // Only the background sees an `import()`, and its word can take longer than the rest of a frame.
    const mayHaveMissed = frames === 1 && action?.hasEffect === false;
    if (pending !== "awaited" && !isRedrawing && !mayHaveMissed) return pending;
  }
}

/**
 * @param {SettleArgs} args
 * @param {Context} context
 */
export async function settle(args, context) {
  const { loaded, filled, changeBytes } = args;
  const [action, input] = [currentAction(), currentInput()];
  // A fill has loaded these modules already.
  if (input?.uncommitted) await (await import("./commit.js")).commitFill();
  const fields = filled && (await import("./fields.js"));
  let pending = await untilIdle(args, context);
  const tryLeaving = filled && input?.tryLeaving;
  if (tryLeaving && pending !== "awaited" && !input.leaving && !context.network?.isNavigating) {
    input.tryLeaving = null;
    pending = (await tryLeaving(context)) ?? pending;
  }
  const { network } = context;
  requireSecretsKept();
  await Promise.allSettled(action?.transfers.splice(0) ?? []);
  if (loaded || changeBytes) await context.beforeReading();
  context.signal.throwIfAborted();
  const field = filled && generation.byNumber.get(filled.ref)?.element;
  const report = {
    pending,
    network,
    hasEffect: action?.hasEffect ?? true,
    mayHaveUnseenEffect: Boolean(action?.mayHaveUnseenEffect),
    holds: Boolean(field?.isConnected && !input?.fillOutcome && fields?.textHeldBy(field) === filled?.value),
    leaving: input?.leaving ?? false,
    loadsFrame: action?.aimedElsewhere?.defaultPrevented === false,
    needsPopup: input?.needsPopup ?? false,
    caused: action?.takeCaused(),
    facts: loaded || changeBytes ? pageFacts() : undefined,
  };
  if (input) input.leaving = false;
  if (action) action.aimedElsewhere = null;
  dropTicksOfIdleAction();
  const goesOn = report.leaving || report.loadsFrame || report.needsPopup || network?.isNavigating;
  if (!changeBytes || pending !== "none" || goesOn || (filled && !report.holds))
    return { ...report, changes: undefined };
  const start = { stream: openActionChanges(), index: 0, offset: 0, indent: 0 };
  return { ...report, changes: readStream({ ...start, bytes: changeBytes, first: true }) };
}

/**
 * Waits for the click that has been armed, and says where it landed.
 * @param {{settling?: SettleArgs}} args With `settling`, a click that hit is also settled.
 * @param {Context} context
 */
export async function reportClick({ settling }, context) {
  const input = currentInput();
  await input?.finished;
  if (!input || input.signal.aborted) return { verdict: null, report: null };
  const { verdict, clickFrame, isSynthetic } = input;
  // A click that has shown no effect yet gets whole frames to show one in.
  if (settling && clickFrame && !isSynthetic && currentAction()?.hasEffect)
    input.headStart = headStart(clickFrame);
  return {
    verdict,
    isSynthetic,
    report: settling && verdict === "hit" ? await settle(settling, context) : null,
  };
}
