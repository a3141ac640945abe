/**
 * Arms a document for input: checks that the input reaches its target and nothing else, and catches what
 * would open the browser's own windows (a file chooser, a download).
 */

import { CLICK_OBSERVED_WITHIN_MS } from "../../shared/timings.js";
import { CONTROL_ROLES, shownRole } from "../aria/roles.js";
import { elementAt } from "../dom/boxes.js";
import { focusedElement, isElement, isInputOf, pageRoot } from "../dom/elements.js";
import { seenWithoutFocus, startFollowingFocus } from "../dom/focus-events.js";
import { FRAME_SELECTOR } from "../dom/frame-ids.js";
import { flushMutations, isNewlyAdded, watchedRoots } from "../dom/mutations.js";
import { notify } from "../dom/notify.js";
import { onProbeEvent, probeEventType, sendProbeEvent } from "../dom/probe.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip, quote } from "../dom/strings.js";
import { nextFrame, nextTask, pause } from "../dom/timing.js";
import { surveyAround } from "../see/changes.js";
import { elementOf, showElement } from "../see/refs.js";
import { reaches } from "../see/surfaces.js";
import { currentAction, Input, requireAction } from "./action.js";
import { offerDownload } from "./downloads.js";
import { asInput, firePointer } from "./events.js";
import { expected } from "./person.js";

/** @import { PageAction } from "./action.js" */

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
 * @param {Input} input
 * @param {Event} event
 */
function guardPointer(input, event) {
  const { target } = input;
  if (input.verdict === "none") {
    const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
    const isHit =
      target === "anywhere" || (target !== "nowhere" && reaches(target, elementAt({ x, y })) !== "no");
    input.verdict = isHit ? "hit" : "missed";
  }
  if (input.verdict === "hit") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Chromium fires no `click` if what was pressed has left the page since, even for a moment, as an element does that
 * is drawn anew or brought to the front under the pointer.
 * @param {Input} input
 * @param {EventTarget | undefined} pressed
 * @param {Event} release
 */
function clickRedrawn(input, pressed, release) {
  const { clientX: x, clientY: y, button } = /** @type {MouseEvent} */ (release);
  if (button || input.verdict !== "hit" || input.signal.aborted || !pressed || !isElement(pressed))
    return undefined;
  flushMutations();
  if (pressed.isConnected && !isNewlyAdded(pressed)) return undefined;
  const [{ target }, top] = [input, elementAt({ x, y })];
  const isThere = typeof target === "string" ? pressed === top : reaches(target, top) !== "no";
  if (!top || !isThere || top.closest(":is(button, input, select, textarea):disabled")) return undefined;
  input.isSynthetic = true;
  const modifiers = ["Alt", "Control", "Meta", "Shift"].filter((key) =>
    /** @type {MouseEvent} */ (release).getModifierState(key),
  );
  return asInput(() => firePointer(top, "click", { x, y }, { button, detail: 1, modifiers }));
}

/**
 * Runs after the page's own handlers, in place of the browser's default.
 * @param {Event} event
 */
function catchDefault(event) {
  const action = currentAction();
  if (!action?.input || event.defaultPrevented) return;
  const path = event.composedPath();
  const input = path.find((node) => isInputOf(node, "file"));
  const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (input) {
    event.preventDefault();
    action.input.chooser = input;
  } else if (link?.href && (link.hasAttribute("download") || /^(blob|data):/.test(link.href))) {
    event.preventDefault();
    action.transfers.push(offerDownload(link.href, link.download));
  } else if (link?.href && opensNewTab(link, /** @type {MouseEvent} */ (event))) {
    // The pop-up blocker would drop it without a word, and the URL rules miss what a sandboxed frame opens.
    const isOpenedByUs = !event.isTrusted || origin === "null";
    if (isOpenedByUs || isRefusedTab("GET", link.href)) event.preventDefault();
    if (isOpenedByUs) action.transfers.push(notify({ notice: "open", url: link.href }));
  }
}

/**
 * In Chromium, a forbidden site's service worker would answer in a new tab before any rule could stop it.
 * @param {string} method
 * @param {string} address
 * @returns {boolean}
 */
function isRefusedTab(method, address) {
  const url = URL.parse(address, document.baseURI)?.href ?? "";
  return /** @type {any} */ (globalThis).refusesNewTab?.(method, url);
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

/** @param {Element} form */
function replacesPage(form) {
  const elsewhere = "[method=dialog i], [target]:not([target=''], [target=_self i])";
  return !Element.prototype.matches.call(form, elsewhere) && !document.querySelector("base[target]");
}

/**
 * Without real input, the pop-up blocker drops a form that is sent to a new tab.
 * @param {Event} event
 */
function catchSubmit(event) {
  const { target: form, submitter } = /** @type {SubmitEvent} */ (event);
  const isSent = event.isTrusted || event.type === probeEventType("submit");
  const action = currentAction();
  if (!action?.input || event.defaultPrevented || !isSent) return;
  if (!(form instanceof HTMLFormElement)) return;
  // A field named "action" or "target" hides the form's property of that name.
  const setting = (/** @type {string} */ name) =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const method = setting("method").toLowerCase();
  if (method === "dialog" || !namesNewTab(setting("target"))) return;
  const address = setting("action") || location.href;
  const mayOpen = navigator.userActivation.isActive;
  if (mayOpen && !isRefusedTab(method === "post" ? "POST" : "GET", address)) return;
  if (!mayOpen && method === "post") return void (action.input.needsPopup = true);
  event.preventDefault();
  if (mayOpen) return;
  const url = new URL(address, document.baseURI);
  const query = new URLSearchParams();
  new FormData(form, submitter).forEach((value, name) =>
    query.append(name, typeof value === "string" ? value : value.name),
  );
  url.search = query.toString();
  action.transfers.push(notify({ notice: "open", url: url.href }));
}

/**
 * Listens last on every node of the event's path, since any of them may stop it.
 * @param {Input} input
 * @param {Event} event
 */
function followToEnd(input, event) {
  const path = event.composedPath();
  let isDone = false;
  for (const node of path) {
    /** @param {Event} heard */
    const atEnd = (heard) => {
      if (isDone || heard !== event || !(event.cancelBubble || !event.bubbles || node === path.at(-1)))
        return;
      isDone = true;
      (event.type === "submit" ? catchSubmit : catchDefault)(event);
    };
    node.addEventListener(event.type, atEnd, { signal: input.signal });
  }
}

/**
 * @param {PageAction} action
 * @param {Input} input
 * @param {Event & {destination?: {url: string, sameDocument: boolean}}} event
 */
function noteLeaving(action, input, event) {
  if (event.destination?.sameDocument) return;
  if (event.destination?.url.startsWith("blob:") && event.cancelable) {
    event.preventDefault();
    action.transfers.push(offerDownload(event.destination.url, ""));
  } else {
    input.leaving = true;
  }
}

/** @type {Input | null} The latest, until its notes have been given. A batch asks for them after its last step. */
let unreported = null;
/** @type {WeakSet<Node>} The document, and its modal dialogs. */
const hasHadInput = new WeakSet();

/**
 * @param {{ref?: number, pointer?: boolean, clicks?: number}} args With `pointer`, a click may land on `ref` alone.
 *   The input is finished once `clicks` real clicks have arrived.
 */
export function armInput({ ref, pointer = false, clicks = 0 }) {
  const action = requireAction();
  if (action.input) action.input.disarm();
  else startFollowingFocus();
  const element = ref === undefined ? null : elementOf(ref);
  if (element) surveyAround(element);
  const scope = (element ?? focusedElement())?.closest("dialog, [aria-modal=true]") ?? document;
  const isField = element && (element.isContentEditable || "value" in element);
  if (isField && (element !== focusedElement() || !hasHadInput.has(scope))) seenWithoutFocus.add(element);
  hasHadInput.add(scope);
  flushMutations();
  const input = (unreported = action.input = new Input(element, pointer));
  const options = { capture: true, signal: input.signal };
  /** @type {(type: string, listener: (event: Event) => unknown) => void} */
  const listen = (type, listener) => addEventListener(type, listener, options);
  expected.clicks = clicks;
  let [releases, hasClicked] = [0, false];
  /** @type {EventTarget | undefined} */
  let pressed;
  listen("pointerup", (event) => {
    if (!event.isTrusted || ++releases !== clicks) return;
    // The browser fires `click` in this task, and may draw the page before the next.
    if (!document.hidden) input.clickFrame = Promise.all([nextFrame(), pause(CLICK_OBSERVED_WITHIN_MS)]);
    nextTask().then(() => input.finish(hasClicked ? undefined : clickRedrawn(input, pressed, event)));
  });
  listen("pointerdown", (event) => ([pressed] = event.composedPath()));
  listen("click", () => (hasClicked = true));
  for (const type of POINTER_EVENTS) listen(type, (event) => event.isTrusted && guardPointer(input, event));
  for (const type of ["click", "auxclick", "submit"]) listen(type, (event) => followToEnd(input, event));
  // The window is not told what was clicked inside a closed root.
  for (const root of watchedRoots)
    if (root instanceof ShadowRoot && root.mode === "closed")
      root.addEventListener("click", catchDefault, { signal: input.signal });
  listen("dragend", () => (input.drag ??= "refused"));
  listen("drop", () => (input.drag = "dropped"));
  listen(probeEventType("submit"), catchSubmit);
  // `form.submit()` only schedules its navigation.
  listen(
    probeEventType("submit"),
    ({ target }) => (input.leaving ||= replacesPage(/** @type {Element} */ (target))),
  );
  onProbeEvent("print", () => (input.prints = true), options);
  onProbeEvent("needs-popup", () => (input.needsPopup = true), options);
  onProbeEvent("new-tab", ({ url, name }) => namesNewTab(name) && isRefusedTab("GET", url), options);
  listen("keydown", () => input.keys++);
  listen("beforeinput", () => (input.edited = true));
  listen("invalid", (event) => isElement(event.target) && input.refused.add(event.target));
  // The probe passes on elements that are clicked outside the document, where no event reaches us.
  /** @param {Event} event */
  const watchDetached = (event) =>
    /** @type {MouseEvent} */ (event).relatedTarget?.addEventListener("click", catchDefault, { once: true });
  document.addEventListener(probeEventType("detached"), watchDetached, options);
  const { navigation } = /** @type {{navigation?: EventTarget}} */ (window);
  navigation?.addEventListener("navigate", (event) => noteLeaving(action, input, event), options);
  sendProbeEvent("arm");
}

export function hasUnreportedInput() {
  return unreported !== null;
}

/** What the last input did that no mutation shows. */
export function takeInputNotes() {
  const last = unreported;
  unreported = null;
  if (!last) return [];
  const notes = [...last.refused].slice(0, 5).map((field) => {
    const { validationMessage, validity, title } = /** @type {HTMLInputElement} */ (field);
    const reason = isSecret(field) ? "" : (validationMessage ?? "");
    // The title says which format a pattern wants. Only Firefox puts it into the message.
    const format = validity?.patternMismatch && !reason.includes(title) ? title : "";
    return `~ the form refuses ${showElement(field)} ${quote(clip(`${reason} ${format}`.trim(), 250))}`;
  });
  if (last.chooser) notes.push("~ that asks for a file: use browser_upload on it");
  if (last.prints) notes.push("~ that asks to print, which only the person can do");
  const focus = focusedElement();
  const isOnControl = focus && focus !== pageRoot() && CONTROL_ROLES.has(shownRole(focus));
  if (isOnControl && last.keys && focus !== last.focus) notes.push(`~ focus: ${showElement(focus)}`);
  return notes;
}
