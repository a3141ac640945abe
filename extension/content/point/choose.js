/** Finds the elements that the person points at in this frame. They are known by ids, which outlast generations. */

import { CONTROL_ROLES, controlAround, roleOf } from "../aria/roles.js";
import { boxOf, elementAt, rectsOf } from "../dom/boxes.js";
import { childrenOf, firstNodesOf } from "../dom/children.js";
import { ancestorsOf, isElement, isFrame, pageRoot, parentOf } from "../dom/elements.js";
import { frameElementOf, frameMatrix } from "../dom/frames.js";
import { onProbeEvent, probeEventType, sendProbeEvent } from "../dom/probe.js";
import { roomIn, rootScroller, scrollsOn } from "../dom/scrollers.js";
import { clip, quote } from "../dom/strings.js";
import { isShown } from "../dom/visibility.js";
import { selectorOf } from "../see/geometry.js";
import { generation, itemFor, refEntryFor } from "../see/refs.js";
import { belowOverlay } from "./overlay.js";

/** @import { Step } from "../../shared/pointing.js" */

const MOST_NODES = 20_000;
const MOST_SOURCES = 30;
const LONGEST_POSITION = 500;

/** @type {Map<string, WeakRef<HTMLElement>>} */
const elements = new Map();
/** @type {WeakMap<HTMLElement, string>} */
const ids = new WeakMap();
/** @type {WeakMap<HTMLElement, HTMLElement>} The child from which the person went up to each parent. */
const cameFrom = new WeakMap();

/** @param {string | undefined} id */
function elementWith(id) {
  const element = elements.get(id ?? "")?.deref();
  return element?.isConnected ? element : undefined;
}

/** @param {HTMLElement} element */
function choice(element) {
  const id = ids.get(element) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  ids.set(element, id);
  elements.set(id, new WeakRef(element));
  const { role, name } = itemFor(element);
  const words = name ? ` ${quote(clip(name, 60))}` : "";
  const frameRef = isFrame(element) ? refEntryFor({ element, role, name }).number : undefined;
  return { id, name: selectorOf(element) + words, frameRef };
}

/**
 * A disabled control often lets the pointer through to its parent.
 * @param {Point} point
 */
function meantAt(point) {
  const hit = belowOverlay(() => elementAt(point)) ?? pageRoot();
  const isThere = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    point.x >= left && point.x < right && point.y >= top && point.y < bottom;
  const disabled = childrenOf(hit)
    .filter(isElement)
    .find((child) => child.matches(":disabled, [aria-disabled=true]") && rectsOf(child).some(isThere));
  const meant = disabled ?? controlAround(hit) ?? hit;
  return meant === document.documentElement ? pageRoot() : rectsOf(meant).length ? meant : hit;
}

/** @param {{point: Point}} args */
export function chooseAt({ point }) {
  const element = meantAt(point);
  const { x, y } = isFrame(element) ? frameMatrix(element).inverse().transformPoint(point) : point;
  return { ...choice(element), point: { x, y } };
}

/**
 * Scrolls as the wheel would have, had it reached the page.
 * @param {{id: string, by: Point}} args
 * @returns {boolean} Whether anything in this frame had room.
 */
export function scrollAround({ id, by: { x, y } }) {
  const axis = Math.abs(x) > Math.abs(y) ? "x" : "y";
  const direction = axis === "x" ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down";
  const regions = ancestorsOf(elementWith(id) ?? null).filter((each) => scrollsOn(each, axis));
  const scroller = [...regions, rootScroller()].find((each) => roomIn(each, direction) >= 1);
  scroller?.scrollBy({ left: x, top: y, behavior: "instant" });
  return scroller !== undefined;
}

/** @param {HTMLElement} element */
function isChoosable(element) {
  return element.localName !== "slot" && isShown(element) && rectsOf(element).length > 0;
}

/**
 * @param {HTMLElement} element
 * @returns {HTMLElement[]}
 */
function choosableChildren(element) {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => (isChoosable(child) ? child : choosableChildren(child)));
}

/** @param {HTMLElement} element */
function choosableParent(element) {
  if (element === pageRoot()) return undefined;
  return ancestorsOf(parentOf(element)).find(isChoosable) ?? pageRoot();
}

/**
 * @param {HTMLElement} from
 * @param {Step} step
 */
function neighbourOf(from, step) {
  const parent = choosableParent(from);
  if (step === "parent") return parent && cameFrom.set(parent, from) && parent;
  if (step === "child") {
    const children = choosableChildren(from);
    return children.find((child) => child === cameFrom.get(from)) ?? children[0];
  }
  const seeksControl = step.endsWith("control");
  const all = seeksControl
    ? firstNodesOf(pageRoot(), MOST_NODES).filter(isElement)
    : choosableChildren(parent ?? document.documentElement);
  if (step.startsWith("previous")) all.reverse();
  const after = all.indexOf(from) + 1;
  const isControl = (/** @type {HTMLElement} */ each) => CONTROL_ROLES.has(roleOf(each)) || isFrame(each);
  return [...all.slice(after), ...all.slice(0, after)].find(
    (each) => !seeksControl || (isControl(each) && isChoosable(each)),
  );
}

/**
 * @param {{id?: string, step: Step}} args With no element to start from, the page's body stands for it.
 * @returns Null if this frame has no element that way.
 */
export function chooseNeighbour({ id, step }) {
  const from = elementWith(id);
  const element = from || step.endsWith("control") ? neighbourOf(from ?? pageRoot(), step) : pageRoot();
  if (element && step !== "parent" && element !== pageRoot())
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return element ? choice(element) : null;
}

/** @param {{frameId: number}} args */
export function chooseFrame({ frameId }) {
  const element = frameElementOf(frameId);
  return element && choice(element);
}

/** @param {{ids: string[]}} args Those that have left the page are left out. */
export function chosenBoxes({ ids: wanted }) {
  const found = wanted.flatMap((id) => {
    const element = elementWith(id);
    return element ? { id, box: boxOf(element) } : [];
  });
  return { found, width: innerWidth };
}

/**
 * What a development build has noted of where the element was written. The page can say anything here.
 * @param {HTMLElement} element
 */
function sourcesOf(element) {
  /** @type {string[]} */
  const sources = [];
  const listening = new AbortController();
  const hear = (/** @type {unknown} */ source) => sources.push(String(source).slice(0, LONGEST_POSITION));
  onProbeEvent("source", hear, { signal: listening.signal });
  sendProbeEvent("source-order");
  element.dispatchEvent(new Event(probeEventType("source-target"), { composed: true }));
  listening.abort();
  return sources.slice(0, MOST_SOURCES);
}

/**
 * @param {{id: string}} args
 * @returns Null if it has left the page.
 */
export function describeChosen({ id }) {
  const element = elementWith(id);
  if (!element) return null;
  return { ref: `@s${generation.gen}:e${refEntryFor(itemFor(element)).number}`, sources: sourcesOf(element) };
}
