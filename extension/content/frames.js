/** Ties frame elements to the browser's frame ids, and carries points from a frame to its parent. */

const FRAME_SELECTOR = "iframe, frame, object, embed";

/** @type {Map<string, MessageEventSource | null>} Each nonce with the window that posted it. */
const announcements = new Map();
/** @type {WeakMap<Element, number>} */
const frameIds = new WeakMap();

/** @param {MessageEvent} event */
function hearAnnouncement(event) {
  if (typeof event.data !== "string" || !event.data.startsWith("bbridge-frame:")) return;
  event.stopImmediatePropagation();
  if (announcements.size < 1000 && !announcements.has(event.data))
    announcements.set(event.data, event.source);
}

/** @param {{nonce: string}} args */
function announceToParent({ nonce }) {
  if (!("getFrameId" in chrome.runtime)) parent.postMessage(`bbridge-frame:${nonce}`, "*");
}

/**
 * Learns which element holds each child that has just announced itself.
 * @param {{children: {nonce: string, frameId: number}[]}} args
 */
async function learnFrames({ children }) {
  if ("getFrameId" in chrome.runtime) return;
  const sourceOf = (/** @type {string} */ nonce) => announcements.get(`bbridge-frame:${nonce}`);
  for (let tries = 0; tries < 100 && !children.every(({ nonce }) => sourceOf(nonce)); tries++) await pause(4);
  for (const element of queryDeep(FRAME_SELECTOR, { afresh: true })) {
    const { contentWindow } = /** @type {HTMLIFrameElement} */ (element);
    const child = children.find(({ nonce }) => contentWindow && sourceOf(nonce) === contentWindow);
    if (child) frameIds.set(element, child.frameId);
  }
  announcements.clear();
}

/**
 * @param {Element} element
 * @returns {number | null}
 */
function frameIdOf(element) {
  if (!("getFrameId" in chrome.runtime)) return frameIds.get(element) ?? null;
  const id = browser.runtime.getFrameId(element);
  return id < 0 ? null : id;
}

/**
 * From a frame's own viewport to this one, through borders, zoom and 2D transforms.
 * @param {HTMLElement} frame
 */
function frameMatrix(frame) {
  let linear = new DOMMatrix();
  for (const element of lineage(frame)) {
    const { rotate, scale, transform } = getComputedStyle(element);
    const turn = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "";
    const size = scale && scale !== "none" ? `scale(${scale.split(" ").slice(0, 2).join(",")})` : "";
    const own = new DOMMatrix(`${turn} ${size} ${transform === "none" ? "" : transform}`.trim());
    linear = new DOMMatrix([own.a, own.b, own.c, own.d, 0, 0]).multiply(linear);
  }
  const { offsetWidth: width, offsetHeight: height } = frame;
  const box = frame.getBoundingClientRect();
  // What the transforms do not explain of the size is CSS zoom.
  const zoom = box.width / (Math.abs(linear.a * width) + Math.abs(linear.c * height)) || 1;
  const style = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(linear.scale(zoom))
    .translate(
      frame.clientLeft + parseFloat(style.paddingLeft) - width / 2,
      frame.clientTop + parseFloat(style.paddingTop) - height / 2,
    );
}

/**
 * Depending on the browser, CSS zoom either scales a frame's pixels or gives it more of them.
 * @param {HTMLElement} frame
 * @param {number} innerWidth The frame's own.
 */
function contentMatrix(frame, innerWidth) {
  const style = getComputedStyle(frame);
  const width = frame.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return frameMatrix(frame).scale(Math.abs(width - innerWidth) > 1.5 ? width / innerWidth : 1);
}

/** @param {number} frameId */
function frameElementOf(frameId) {
  return queryDeep(FRAME_SELECTOR).find((element) => frameIdOf(element) === frameId) ?? null;
}

/**
 * Where points of a child frame lie in this one. With `reach`, the first must be open to the pointer.
 * @param {{frameId: number, points: Point[], width: number, reach?: boolean}} args
 */
async function throughFrame({ frameId, points, width, reach }) {
  const frame = frameElementOf(frameId);
  if (!frame) return null;
  const mapped = () => {
    const matrix = contentMatrix(frame, width);
    return points.map((point) => matrix.transformPoint(point)).map(({ x, y }) => ({ x, y }));
  };
  if (reach) {
    await requireStill(frame);
    if (elementAt(mapped()[0]) !== frame) {
      frame.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      if (elementAt(mapped()[0]) !== frame)
        scrollBy({ top: mapped()[0].y - innerHeight / 2, behavior: "instant" });
      // The browser routes input by where frames were last drawn.
      await nextFrame();
      await nextFrame();
    }
    if (elementAt(mapped()[0]) !== frame) throw coveredBy(elementAt(mapped()[0]), frame);
  }
  return { points: mapped(), width: innerWidth };
}

/**
 * The frame under a point or with the focus, if there is one, and the point in its own viewport.
 * @param {{point?: Point}} args
 */
function frameBelow({ point }) {
  const element = point ? elementAt(point) : focusedElement();
  if (!element || !isFrame(element)) return null;
  const { x, y } = frameMatrix(element).inverse().transformPoint(point);
  return { frameRef: refEntryFor(itemFor(element)).number, point: point && { x, y } };
}

/**
 * The boxes of all frames but the given ones, for a screenshot to paint over.
 * @param {{except: number[]}} args
 */
function frameBoxes({ except }) {
  return queryDeep(FRAME_SELECTOR, { afresh: true })
    .filter((element) => !except.includes(frameIdOf(element) ?? -1))
    .map(boxOf);
}

/**
 * @param {Element} element
 * @returns {Box}
 */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}
