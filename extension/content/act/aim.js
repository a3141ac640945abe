/** Whether a target can be used now, and where to point at it. The background repeats a failed attempt. */

const SAMPLE_FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

/**
 * An editor that takes its keys through a tiny textarea.
 * @param {HTMLElement} element
 */
function isProxyInput(element) {
  if (!(element instanceof HTMLTextAreaElement) || !element.parentElement) return false;
  const { clientWidth, clientHeight } = element.parentElement;
  const isClipped =
    (clientWidth < 5 || clientHeight < 2) && getComputedStyle(element.parentElement).overflow !== "visible";
  return (
    isClipped ||
    element.offsetWidth < 5 ||
    element.offsetHeight < 2 ||
    getComputedStyle(element).opacity === "0"
  );
}

/**
 * What a person would point at to use the element, best first.
 * @param {HTMLElement} element
 * @returns {HTMLElement[]}
 */
function surfacesOf(element) {
  if (isProxyInput(element) || (boxesAround(element).length && element.getBoundingClientRect().width < 5)) {
    return [
      lineage(element)
        .slice(1)
        .find((each) => each.clientWidth > 20 && each.clientHeight > 10) ?? element,
    ];
  }
  if (element instanceof HTMLAreaElement) return [imageOf(element) ?? element];
  return [element, ...(isInputOf(element, "checkbox", "radio", "file") ? labelsOf(element) : [])];
}

/**
 * @param {HTMLElement} surface
 * @returns {DOMRect[]}
 */
function rectsOf(surface) {
  const own = [...surface.getClientRects()].filter((rect) => rect.width > 0 && rect.height > 0);
  if (own.length) return own;
  // With `display: contents` or only floats inside, an element is drawn through its content.
  const range = document.createRange();
  range.selectNodeContents(surface);
  return [...range.getClientRects()].filter((rect) => rect.width > 0 && rect.height > 0);
}

/**
 * @param {HTMLElement} surface
 * @returns {Generator<Point>}
 */
function* pointsOn(surface) {
  for (const rect of rectsOf(surface).slice(0, 5)) {
    const left = Math.max(rect.left, 0);
    const top = Math.max(rect.top, 0);
    const width = Math.min(rect.right, innerWidth) - left;
    const height = Math.min(rect.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const down of SAMPLE_FRACTIONS) {
      for (const across of SAMPLE_FRACTIONS) yield { x: left + width * across, y: top + height * down };
    }
  }
}

/**
 * How well a click on `hit` would serve as a click on `element`.
 * @param {HTMLElement} element
 * @param {HTMLElement | null} hit
 * @returns {"direct" | "through a control" | "no"}
 */
function reaches(element, hit) {
  if (element instanceof HTMLAreaElement) return hit === element ? "direct" : "no";
  const chain = lineage(hit);
  const own = [...surfacesOf(element), ...labelsOf(element), ...boxesAround(element)];
  const at = chain.findIndex((each) => own.includes(each));
  if (at < 0) {
    const isPassedOn =
      hit !== null &&
      hit === controlAround(parentOf(element)) &&
      getComputedStyle(element).pointerEvents === "none";
    return isPassedOn ? "direct" : "no";
  }
  const isOther = (/** @type {HTMLElement} */ each) => each !== element && CONTROL_ROLES.has(roleOf(each));
  if (!chain.slice(0, at).some(isOther)) return "direct";
  // A link inside a checkbox's label does not toggle it.
  return chain[at] === element ? "through a control" : "no";
}

/**
 * @param {HTMLElement} element
 * @returns {Point | null}
 */
function openPointOn(element) {
  if (element instanceof HTMLAreaElement) return openPointOnArea(element);
  let fallback = null;
  for (const surface of surfacesOf(element)) {
    for (const point of pointsOn(surface)) {
      const aimed = reaches(element, elementAt(point));
      if (aimed === "direct") return point;
      if (aimed === "through a control") fallback ??= point;
    }
  }
  return fallback;
}

/** @param {HTMLAreaElement} area */
function openPointOnArea(area) {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  const { x, y, width, height } = outlineOf(area).bounds;
  const points = SAMPLE_FRACTIONS.flatMap((down) =>
    SAMPLE_FRACTIONS.map((across) => ({ x: image.x + x + width * across, y: image.y + y + height * down })),
  );
  return points.find((point) => elementAt(point) === area) ?? null;
}

/**
 * @param {HTMLElement | null} hit
 * @param {HTMLElement} target
 */
function coveredBy(hit, target) {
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
  const layers = lineage(hit).filter((each) => !encloses(each, target));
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
 * A page on which nothing has stirred needs no frame to prove that.
 * @param {HTMLElement} surface
 */
async function requireStill(surface) {
  flushMutations();
  const isAnimated = document.getAnimations().some((animation) => animation.playState === "running");
  if (!isAnimated && !isStirring() && surface.getRootNode() === document) return;
  // A script may move it on a timer that is slower than the frames.
  const before = JSON.stringify(boxOf(surface));
  const isScripted = lineage(surface).some((each) => each.hasAttribute("style") && mutated.touched.has(each));
  await nextFrame();
  if (isScripted || isAnimated) await nextFrame();
  if (JSON.stringify(boxOf(surface)) !== before)
    throw notReady("The element keeps moving.", "Try again when it has stopped, or click by x and y.");
}

/**
 * @param {HTMLElement} element
 * @param {{enabled?: boolean}} needs
 */
function requireUsable(element, { enabled }) {
  const surface = surfacesOf(element).find((each) => isShown(each) && rectsOf(each).length);
  if (!surface)
    throw notReady(
      "The element is not visible.",
      "Open what holds it first, or take a new browser_snapshot.",
    );
  if (enabled && isDisabled(element)) {
    throw notReady(
      "The element is disabled.",
      "Do what the page needs to enable it, then try again.",
      showElement(element),
    );
  }
  return surface;
}

/**
 * Scrolls the element clear of sticky bars if need be, and finds a point that hits it.
 * @param {HTMLElement} element
 * @param {HTMLElement} surface
 */
async function bringUnderPointer(element, surface) {
  let point = openPointOn(element);
  if (point) return point;
  const drawn = surface.getClientRects().length
    ? surface
    : (surface.firstElementChild ?? surface.parentElement);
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

/** @param {{ref: number, enabled?: boolean, scroll?: boolean}} args */
async function aim({ ref, enabled, scroll = true }) {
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
  const point = scroll ? await bringUnderPointer(element, surface) : openPointOn(element);
  unchangedElementOf(ref);
  return { point, width: innerWidth, name: itemFor(element).name };
}

/**
 * Keyboard input does not need the pointer, but must not reach behind an overlay either. A floating
 * label, a widget drawn over its own field, and the calendar or list of the field before are no overlays.
 * @param {HTMLElement} element
 */
async function requireUncovered(element) {
  const surface = requireUsable(element, { enabled: true });
  try {
    await bringUnderPointer(element, surface);
  } catch (failure) {
    const [centre] = pointsOn(surface);
    const hit = centre ? elementAt(centre) : null;
    const layers = lineage(hit).filter((each) => !encloses(each, element));
    const isOverlay = layers.some((each) => {
      const { position } = getComputedStyle(each);
      return (
        position === "fixed" ||
        (position === "absolute" &&
          (!lineage(element)
            .slice(1, 3)
            .includes(/** @type {HTMLElement} */ (parentOf(each))) ||
            each.offsetHeight > 2 * surface.offsetHeight + 20))
      );
    });
    if (
      (isOverlay && !hangsFromFocus(layers, element)) ||
      document.querySelector(":modal")?.contains(element) === false
    )
      throw failure;
  }
}

/**
 * Whether one of the layers is a pop-up right below or above another field, which has the focus.
 * @param {HTMLElement[]} layers
 * @param {HTMLElement} target
 */
function hangsFromFocus(layers, target) {
  const field = focusedElement();
  if (!isTextField(field) || field === target || layers.some((each) => encloses(each, field))) return false;
  const { top, bottom, left, right } = field.getBoundingClientRect();
  return layers.some((each) => {
    const box = each.getBoundingClientRect();
    const gap = Math.max(box.top - bottom, top - box.bottom);
    return isFloating(each) && gap > -5 && gap < 30 && box.left < right && box.right > left;
  });
}
