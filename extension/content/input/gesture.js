/**
 * Stands by while input is given: sees that it reaches its target and nothing else, and catches what
 * would open the browser's own windows (a file chooser, a download).
 */

import { LONGEST_GESTURE_MS } from "../../shared/timings.js";
import { CONTROL_ROLES, shownRole } from "../aria/roles.js";
import { elementAt } from "../dom/boxes.js";
import { focusedElement, isElement, isInputOf, pageRoot } from "../dom/elements.js";
import { startFollowingFocus, stopFollowingFocus } from "../dom/focus-events.js";
import { FRAME_SELECTOR } from "../dom/frame-ids.js";
import { flushMutations, watchedRoots } from "../dom/mutations.js";
import { notify } from "../dom/notify.js";
import { onProbeEvent, probeEventType, sendProbeEvent } from "../dom/probe.js";
import { resourcesHeard } from "../dom/resources.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip, quote } from "../dom/strings.js";
import { surveyAround } from "../see/changes.js";
import { elementOf, showElement } from "../see/refs.js";
import { reaches } from "../see/surfaces.js";
import { offerDownload } from "./downloads.js";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/**
 * @typedef {object} Gesture
 * @property {HTMLElement | "anywhere" | "nowhere"} target Where pointer input may land.
 * @property {"none" | "hit" | "missed"} verdict
 * @property {number} keys How many keys have arrived.
 * @property {boolean} edited Text has arrived.
 * @property {HTMLElement | null} uncommitted The field of a fill that has yet to say `change`.
 * @property {{changes: number, frame: Promise<void>} | null} headStart Settling that began with the input itself.
 * @property {Set<Animation>} animations Those that were already running.
 * @property {HTMLElement | null} focus
 * @property {Set<HTMLElement>} refused Fields that kept a form from being sent.
 * @property {HTMLInputElement | null} chooser The file input whose chooser the page tried to open.
 * @property {"refused" | "dropped" | null} drag How the browser's own drag and drop ended.
 * @property {boolean} prints The page tried to open the print window.
 * @property {boolean} reported Its notes have been given.
 * @property {boolean} leaving The page has begun to navigate.
 * @property {boolean} needsPopup The page posted to, or wrote in, a new tab, which the pop-up blocker may drop.
 * @property {Promise<unknown>[]} transfers Downloads on their way to the background.
 * @property {AbortController} listening
 */

/** @type {Gesture | null} */
export let gesture = null;

/** @param {Event} event */
function guardPointer(event) {
  if (!gesture || gesture.target === "anywhere" || !event.isTrusted) {
    if (gesture && event.isTrusted) gesture.verdict = "hit";
    return;
  }
  if (gesture.verdict === "none") {
    const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
    const isHit = gesture.target !== "nowhere" && reaches(gesture.target, elementAt({ x, y })) !== "no";
    gesture.verdict = isHit ? "hit" : "missed";
  }
  if (gesture.verdict === "hit") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Runs after the page's own handlers, in place of the browser's default.
 * @param {Event} event
 */
function catchDefault(event) {
  if (!gesture || event.defaultPrevented) return;
  const path = event.composedPath();
  const input = path.find((node) => isInputOf(node, "file"));
  const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (input) {
    event.preventDefault();
    gesture.chooser = input;
  } else if (link?.href && (link.hasAttribute("download") || /^(blob|data):/.test(link.href))) {
    event.preventDefault();
    gesture.transfers.push(offerDownload(link.href, link.download));
  } else if (
    link?.href &&
    (!event.isTrusted || origin === "null") &&
    opensNewTab(link, /** @type {MouseEvent} */ (event))
  ) {
    // The pop-up blocker would drop it without a word, and the URL rules miss what a sandboxed frame opens.
    event.preventDefault();
    gesture.transfers.push(notify({ notice: "open", url: link.href }));
  }
}

/**
 * @param {HTMLAnchorElement | HTMLAreaElement} link
 * @param {MouseEvent} event
 */
function opensNewTab(link, event) {
  if (!/^https?:/.test(link.href)) return false;
  if (event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey) return true;
  return namesNewTab(link.target);
}

/** @param {string | null} given A link's or a form's `target`. */
function namesNewTab(given) {
  const target = given || (document.querySelector("base[target]")?.getAttribute("target") ?? "");
  if (/^(_self|_top|_parent|)$/i.test(target) || target === window.name) return false;
  return (
    target === "_blank" ||
    (window === top && !document.querySelector(`:is(${FRAME_SELECTOR})[name="${CSS.escape(target)}"]`))
  );
}

/**
 * Without real input, the pop-up blocker drops a form that is sent to a new tab.
 * @param {Event} event
 */
function catchSubmit(event) {
  const { target: form, submitter } = /** @type {SubmitEvent} */ (event);
  const isSent = event.isTrusted || event.type === probeEventType("submit");
  if (!gesture || event.defaultPrevented || !isSent || navigator.userActivation.isActive) return;
  if (!(form instanceof HTMLFormElement)) return;
  // A field named "action" or "target" hides the form's property of that name.
  const setting = (/** @type {string} */ name) =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const method = setting("method").toLowerCase();
  if (method === "dialog" || !namesNewTab(setting("target"))) return;
  if (method === "post") return void (gesture.needsPopup = true);
  event.preventDefault();
  const url = new URL(setting("action") || location.href, document.baseURI);
  const query = new URLSearchParams();
  new FormData(form, submitter).forEach((value, name) =>
    query.append(name, typeof value === "string" ? value : value.name),
  );
  url.search = query.toString();
  gesture.transfers.push(notify({ notice: "open", url: url.href }));
}

/**
 * Listens last on every node of the event's path, since any of them may stop it.
 * @param {Event} event
 */
function followToEnd(event) {
  const path = event.composedPath();
  const done = new AbortController();
  for (const node of path) {
    /** @param {Event} heard */
    const atEnd = (heard) => {
      if (heard !== event || !(event.cancelBubble || !event.bubbles || node === path.at(-1))) return;
      done.abort();
      (event.type === "submit" ? catchSubmit : catchDefault)(event);
    };
    node.addEventListener(event.type, atEnd, {
      signal: AbortSignal.any([done.signal, gesture?.listening.signal ?? done.signal]),
    });
  }
}

/** @param {Event & {destination?: {url: string, sameDocument: boolean}}} event */
function noteLeaving(event) {
  if (!gesture || event.destination?.sameDocument) return;
  if (event.destination?.url.startsWith("blob:") && event.cancelable) {
    event.preventDefault();
    gesture.transfers.push(offerDownload(event.destination.url, ""));
  } else {
    gesture.leaving = true;
  }
}

/** @type {Gesture | null} Kept for the report, which a batch makes after its last step. */
let endedGesture = null;

/** @param {{ref?: number, pointer?: boolean}} args With `pointer`, a click may land on `ref` alone. */
export function armInput({ ref, pointer }) {
  const earlier = gesture;
  earlier?.listening.abort();
  const element = ref === undefined ? null : elementOf(ref);
  if (element) surveyAround(element);
  flushMutations();
  /** @type {Gesture} */
  const current = {
    target: pointer ? (element ?? "nowhere") : "anywhere",
    verdict: "none",
    keys: 0,
    edited: false,
    uncommitted: null,
    headStart: null,
    animations: new Set(document.getAnimations()),
    focus: element ?? focusedElement(),
    refused: new Set(),
    chooser: null,
    leaving: false,
    needsPopup: false,
    drag: null,
    prints: false,
    reported: false,
    transfers: earlier?.transfers ?? [],
    listening: new AbortController(),
  };
  gesture = current;
  if (!earlier) startFollowingFocus();
  const options = {
    capture: true,
    signal: AbortSignal.any([current.listening.signal, AbortSignal.timeout(LONGEST_GESTURE_MS)]),
  };
  for (const type of POINTER_EVENTS) addEventListener(type, guardPointer, options);
  for (const type of ["click", "auxclick", "submit"]) addEventListener(type, followToEnd, options);
  // The window is not told what was clicked inside a closed root.
  for (const root of watchedRoots)
    if (root instanceof ShadowRoot && root.mode === "closed")
      root.addEventListener("click", catchDefault, { signal: options.signal });
  addEventListener("dragend", () => (current.drag ??= "refused"), options);
  addEventListener("drop", () => (current.drag = "dropped"), options);
  addEventListener(probeEventType("submit"), catchSubmit, options);
  onProbeEvent("print", () => (current.prints = true), options);
  onProbeEvent("needs-popup", () => (current.needsPopup = true), options);
  addEventListener("keydown", () => current.keys++, options);
  addEventListener("beforeinput", () => (current.edited = true), options);
  addEventListener(
    "invalid",
    (event) => isElement(event.target) && current.refused.add(event.target),
    options,
  );
  // The probe passes on elements that are clicked outside the document, where no event reaches us.
  /** @param {Event} event */
  const watchDetached = (event) =>
    /** @type {MouseEvent} */ (event).relatedTarget?.addEventListener("click", catchDefault, { once: true });
  document.addEventListener(probeEventType("detached"), watchDetached, options);
  /** @type {{navigation?: EventTarget}} */ (window).navigation?.addEventListener(
    "navigate",
    noteLeaving,
    options,
  );
  sendProbeEvent("arm");
}

export function endGesture() {
  if (!gesture) return;
  gesture.listening.abort();
  endedGesture = gesture;
  gesture = null;
  stopFollowingFocus();
  resourcesHeard.clear();
}

/** What the last input did that no mutation shows. */
export function gestureNotes() {
  const last = gesture ?? endedGesture;
  endedGesture = null;
  if (!last || last.reported) return [];
  last.reported = true;
  const notes = [...last.refused].slice(0, 5).map((field) => {
    const reason = isSecret(field) ? "" : /** @type {HTMLInputElement} */ (field).validationMessage;
    return `~ the form refuses ${showElement(field)} ${quote(clip(reason ?? "", 150))}`;
  });
  if (last.chooser) notes.push("~ that asks for a file: use browser_upload on it");
  if (last.prints) notes.push("~ that asks to print, which only the person can do");
  const focus = focusedElement();
  const isOnControl = focus && focus !== pageRoot() && CONTROL_ROLES.has(shownRole(focus));
  if (isOnControl && last.keys && focus !== last.focus) notes.push(`~ focus: ${showElement(focus)}`);
  return notes;
}
