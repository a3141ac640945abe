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
 * @param {{type: string, text?: string, clientX?: number, clientY?: number}} detail
 */
function fireWithData(target, detail) {
  tellProbe("data-event", detail);
  // The probe cannot name a node in a closed shadow root, so the node comes to it.
  return target.dispatchEvent(
    new MouseEvent("bbridge:data-target", { bubbles: true, cancelable: true, composed: true }),
  );
}

/** @param {{path: Point[]}} args */
async function syntheticDrag({ path }) {
  const held = { button: 0, buttons: 1, detail: 1 };
  const [start, ...rest] = path;
  const end = path[path.length - 1];
  await asInput(() => movePointer(start));
  const down = await asInput(() => pressPointer(start, held));
  if (gesture) gesture.verdict = "hit";
  await nextFrame();
  await asInput(() => movePointer(rest[0], held));
  const source = down.prevented ? null : lineage(down.target).find((element) => element.draggable);
  if (source && (await asInput(() => fireDrag(source, "dragstart", start)))) return dragAndDrop(source, rest);
  for (const point of rest) {
    await asInput(() => movePointer(point, held));
    await nextFrame();
  }
  // Libraries that poll the pointer's position need a moment at the end.
  await pause(60);
  await nextFrame();
  await asInput(() => releasePointer(end, held, down.wantsMouse));
  if (isInputOf(down.target, "range")) slideTo(down.target, end);
}

/**
 * @param {HTMLElement} source
 * @param {Point[]} path
 */
async function dragAndDrop(source, path) {
  const end = path[path.length - 1];
  /** @type {Element | null} */
  let over = null;
  let accepted = false;
  for (const point of [...path, end]) {
    await nextFrame();
    const target = elementAt(point) ?? document.documentElement;
    fireDrag(source, "drag", point);
    if (target !== over) {
      fireDrag(target, "dragenter", point);
      if (over) fireDrag(over, "dragleave", point);
    }
    over = target;
    accepted = !fireDrag(target, "dragover", point);
  }
  await asInput(() => {
    if (over) fireDrag(over, accepted ? "drop" : "dragleave", end);
    fireDrag(source, "dragend", end);
  });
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
