/** Waits for what input set off inside the page. The background waits for requests and navigations. */

const LONGEST_QUIETING_MS = 5000;
// After this, changes with no pending timer or transition behind them are the page's own business.
const LONGEST_REDRAWING_MS = 500;
const LONGEST_FIRST_FETCH_MS = 1500;
const LONGEST_BLANK_MS = 3000;
const ONLY_DECORATES =
  /color|shadow|outline|border|background|fill|stroke|filter|decoration|offset|easing|composite/i;

/** @param {Set<Animation>} earlier */
function isTransitioning(earlier) {
  return endingAnimations().some((animation) => {
    if (earlier.has(animation)) return false;
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    if (effect.target && isRipple(effect.target)) return false;
    return effect
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((property) => !ONLY_DECORATES.test(property)));
  });
}

/**
 * Nothing to read and nothing to hit.
 * @param {Element} element
 */
function isRipple(element) {
  return !element.hasChildNodes() && getComputedStyle(element).pointerEvents === "none";
}

/** A toast can be gone again by the time that the page is quiet. */
function noteAnnouncements() {
  for (const node of [...mutated.added].slice(0, 10)) {
    const region =
      lineage(node)[0]?.closest(LIVE_REGIONS) ?? (isElement(node) ? node.querySelector(LIVE_REGIONS) : null);
    const words = isElement(region) && node.isConnected && isShown(region) ? contentName(region) : "";
    if (words) gesture?.announced.add(words);
  }
}

/** A page of scripts that has drawn nothing yet. */
function isBlankApplication() {
  return document.querySelector("script[src]") !== null && linesOf(pageRoot()).next().done === true;
}

/**
 * Resolves after the first frame in which nothing that the input started is still going on.
 * @param {{loaded?: boolean, filled?: {ref: number, value: string}, code?: Code}} args `loaded`: there was no
 *   input; the page has just arrived. `filled`: a field to read back, which saves a message if it holds its value.
 */
async function quieten({ loaded, filled, code }) {
  await commitFill();
  while (code && isCompiling(code)) await nextFrame();
  const start = performance.now();
  const earlier = gesture?.animations ?? new Set();
  let busy;
  for (;;) {
    const { stirs: before, frame } = gesture?.headStart ?? { stirs: stir.count, frame: nextFrame() };
    if (gesture) gesture.headStart = null;
    await frame;
    flushMutations();
    const waited = performance.now() - start;
    const isRedrawing =
      stir.count !== before && !gesture?.restless && waited < (loaded ? 100 : LONGEST_REDRAWING_MS);
    const isWorking = loaded
      ? (waited < LONGEST_FIRST_FETCH_MS && tellProbe("is-working")) ||
        (waited < LONGEST_BLANK_MS && isBlankApplication())
      : tellProbe("is-working") || isTransitioning(earlier);
    if (stir.count === before) stir.settled = stir.count;
    busy = isWorking && waited > LONGEST_QUIETING_MS;
    if (busy || !(isRedrawing || isWorking)) break;
    if (stir.count !== before || waited < 100) noteAnnouncements();
  }
  await Promise.allSettled(gesture?.transfers.splice(0) ?? []);
  const leaving = gesture?.leaving ?? false;
  if (gesture) gesture.leaving = false;
  const field = filled && generation.byNumber.get(filled.ref)?.element;
  const holds = field?.isConnected ? textHeldBy(field) === filled?.value : false;
  return { leaving, busy, holds, needsPopup: gesture?.needsPopup };
}
