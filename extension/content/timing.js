/** Waiting that also works in a background tab, and the line to the probe in the page's own world. */

/**
 * Events are the only way between the two worlds. They are synchronous, so an answer is in on return.
 * @param {string} order
 * @param {object} [detail]
 */
function tellProbe(order, detail = {}) {
  return !document.dispatchEvent(
    new CustomEvent(`bbridge:${order}`, { cancelable: true, detail: JSON.stringify(detail) }),
  );
}

/**
 * A hidden page's timers fire once a second at best; the background's are on time.
 * @param {number} ms
 * @returns {Promise<unknown>}
 */
function pause(ms) {
  if (document.hidden) return chrome.runtime.sendMessage({ notice: "pause", ms });
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Unlike a timer, this is never held back. */
function nextTask() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

/** Resolves once the page's own callbacks for the next frame have run. */
async function nextFrame() {
  if (document.hidden) {
    await pause(12);
    tellProbe("pump");
    endingAnimations().forEach(finishNow);
    announceMovedFocus();
    return;
  }
  await new Promise((resolve) => {
    // A frame that is off screen is not drawn at all.
    const fallback = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(fallback);
      nextTask().then(resolve);
    });
  });
}

/**
 * A frame from another site is painted only once it is in view, and a picture of the tab does not wait for it.
 * @param {{ref: number}} args An element that has been scrolled into view.
 */
async function untilPainted({ ref }) {
  if (document.hidden) return;
  const element = elementOf(ref);
  const patience = pause(3000);
  const inView = new Promise((resolve) => {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && resolve(null));
    observer.observe(element);
    patience.then(() => observer.disconnect());
  });
  await Promise.race([inView, patience]);
  // The compositor starts an animation with the first frame that it has painted whole. This one shows nothing.
  const root = document.documentElement;
  const opacity = [Number(getComputedStyle(root).opacity), 0];
  const marker = root.animate({ opacity }, { duration: 60_000, easing: "steps(1)" });
  await Promise.race([marker.ready, patience]);
  // Its end has the frame painted anew, so that must come after the picture.
  pause(3000).then(() => marker.cancel());
  await nextFrame();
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
async function catchUpOnFrames() {
  for (let frames = 0; frames < 3 && document.hidden && tellProbe("pump"); frames++) await pause(0);
}

/** Those of the document and its shadow roots that are about to end. */
function endingAnimations() {
  return [...watchedRoots].flatMap((root) => root.getAnimations()).filter(endsSoon);
}

/** @param {Animation} animation */
function endsSoon(animation) {
  const end = Number(animation.effect?.getComputedTiming().endTime ?? Infinity);
  return (
    animation.playState === "running" &&
    animation.playbackRate > 0 &&
    end - Number(animation.currentTime) < 2000
  );
}
