/** A synthetic drag: pointer events, and HTML drag and drop where the browser would start it. */

/**
 * Fires a drag event from the page's own world, the only one whose data the page may read everywhere.
 * @param {Element} target
 * @param {string} type
 * @param {Point} point
 * @returns {boolean} False if the page prevented the default.
 */
function fireDrag(target, type, point) {
  return fireWithData(target, { type, clientX: point.x, clientY: point.y });
}

/**
 * @param {Element} target
 * @param {{type: string, text?: string, html?: string, clientX?: number, clientY?: number}} detail
 */
function fireWithData(target, detail) {
  tellProbe("data-event", detail);
  // The probe cannot name a node in a closed shadow root, so the node comes to it.
  return target.dispatchEvent(
    new MouseEvent("bbridge:data-target", { bubbles: true, cancelable: true, composed: true }),
  );
}

/**
 * The points that a drag passes, a frame apart.
 * @param {Point[]} path
 * @param {number | null} onward The ref of a goal to scroll to after the path.
 */
async function* travel(path, onward) {
  let end = path[path.length - 1];
  for (const point of path) {
    await nextFrame();
    yield point;
  }
  if (onward !== null) yield (end = (await aim({ ref: onward })).point ?? end);
  // Libraries sample the pointer on a timer, and take no notice while their last move is animated.
  for (let waits = 0; waits < 3; waits++) {
    await pause(50);
    await nextFrame();
    yield end;
  }
}

/** @param {{path: Point[], onward: number | null}} args */
async function syntheticDrag({ path: [start, ...rest], onward }) {
  const held = { button: 0, buttons: 1, detail: 1 };
  await asInput(() => movePointer(start));
  const down = await asInput(() => pressPointer(start, held));
  if (gesture) gesture.verdict = "hit";
  await nextFrame();
  await asInput(() => movePointer(rest[0], held));
  const source = down.prevented ? null : lineage(down.target).find((element) => element.draggable);
  const way = travel(rest, onward);
  if (source && (await asInput(() => fireDrag(source, "dragstart", start)))) {
    endCapture();
    return dragAndDrop(source, start, way);
  }
  let at = start;
  try {
    for await (at of way) await asInput(() => movePointer(at, held));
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
function verifyDrop() {
  if (gesture?.drag !== "refused" || mutated.added.size || mutated.removed.size) return;
  throw actionFailed(
    "It was dragged, but nothing there took the drop.",
    "Give the ref of the drop zone itself.",
  );
}
