/** Learns a secret as it is typed, and keeps an agent's input from taking one apart: a piece has no mask. */

import { Failure } from "../../shared/failure.js";
import { knownSecrets, SHORTEST_KEY } from "../../shared/secrets.js";
import { focusedElement, isElement, isTextField } from "../dom/elements.js";
import { holdsSecret, isSecretField } from "../dom/secret-fields.js";
import { noteValue, secretFields } from "../dom/secret-values.js";
import { currentInput } from "./action.js";

/** @import { Span } from "../../shared/secrets.js" */

/** @type {WeakMap<Element, {key: string, letters: string, during: unknown}>} What is still being typed. */
const drafts = new WeakMap();
/** @type {WeakSet<Element>} Fields that the agent filled from nothing, and so may correct. */
const agentsFields = new WeakSet();
/** @type {{during: unknown, message: string, hint: string} | null} */
let refusal = null;
let isMiddlePressed = false;

/** @param {Event} event */
function fieldOf(event) {
  const [target] = /** @type {HTMLElement[]} */ (event.composedPath());
  // The path does not enter a closed shadow root.
  return isTextField(target) ? target : focusedElement();
}

/** @param {Event} event */
function hearInput(event) {
  const field = fieldOf(event);
  if (!isTextField(field)) return;
  if (!currentInput() && event.isTrusted) agentsFields.delete(field);
  if (!field.value || !(isSecretField(field) || holdsSecret(field))) return;
  // A password manager's input is trusted too, but is no InputEvent.
  const source =
    currentInput() && event instanceof InputEvent ? "agent" : event.isTrusted ? "person" : "page";
  const letters = field.value.replace(/[^\p{L}\p{N}]/gu, "");
  const draft = drafts.get(field);
  const goesOn = draft?.during === currentInput() && letters.startsWith(draft.letters);
  drafts.set(field, {
    key: noteValue(field, source, goesOn ? draft.key : undefined),
    letters,
    during: currentInput(),
  });
}

/**
 * The text that the selection lies in, and where in it.
 * @param {Element} holder
 */
function selectionIn(holder) {
  if (isTextField(holder)) {
    const { value: text, selectionStart, selectionEnd } = holder;
    // Number and email fields do not tell their selection.
    const start = selectionStart ?? (String(getSelection()) === text ? 0 : text.length);
    return { text, start, end: selectionEnd ?? text.length };
  }
  const selection = getSelection();
  const text = holder.textContent ?? "";
  if (!selection?.rangeCount) return { text, start: 0, end: 0 };
  const range = selection.getRangeAt(0);
  const before = document.createRange();
  before.setStart(holder, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  return { text, start, end: start + range.toString().length };
}

/**
 * @param {string} inputType
 * @param {{start: number, end: number}} selection
 * @param {Span[]} spans
 */
function cutsInto(inputType, { start, end }, spans) {
  const isInside = (/** @type {number} */ at) => spans.some((span) => span.start < at && at < span.end);
  if (inputType === "insertFromDrop") return spans.length > 0;
  if (start < end || !inputType.startsWith("delete")) return isInside(start) || isInside(end);
  const isBackward = inputType.endsWith("Backward");
  if (inputType.startsWith("deleteContent"))
    return isInside(start) || isInside(start + (isBackward ? -1 : 1));
  return spans.some((span) => (isBackward ? span.start < start : span.end > start));
}

/**
 * @param {Event} event
 * @param {string} message
 * @param {string} hint
 */
function refuse(event, message, hint) {
  event.preventDefault();
  event.stopImmediatePropagation();
  refusal = { during: currentInput(), message, hint };
}

/** @param {Event} event */
function refuseEdit(event) {
  refuse(event, "That edit would take a secret apart.", "Replace the whole value with browser_fill.");
}

/** @param {InputEvent} event */
function guardEdit(event) {
  const field = fieldOf(event);
  // Enter in an input sends its form, and changes no text.
  if (field instanceof HTMLInputElement && event.inputType === "insertLineBreak") return;
  if (!currentInput() || !field || (knownSecrets.isEmpty && !isTextField(field))) return;
  const selection = selectionIn(field);
  if (isTextField(field)) {
    const isWhole = selection.end - selection.start === field.value.length;
    // A login's password with a letter more or less could be shown without its mask.
    const isLogin = knownSecrets.spansIn(field.value).some(({ source }) => source === "stored");
    if (isLogin && !isWhole && (isSecretField(field) || holdsSecret(field))) return refuseEdit(event);
    const isAnew = isWhole || !/[\p{L}\p{N}]/u.test(field.value);
    // Undoing can bring back the value that the agent replaced.
    if (event.inputType.startsWith("history")) agentsFields.delete(field);
    else if (isAnew) agentsFields.add(field);
    if (isSecretField(field) || holdsSecret(field)) {
      if (agentsFields.has(field)) return;
      // A padded secret would be masked in parts, and a part with one unknown character can be guessed.
      const isPadded = field.value.length + (event.data?.length ?? 1) >= SHORTEST_KEY;
      if (isPadded && event.inputType.startsWith("insert")) return refuseEdit(event);
      // A copy or a card number is known by its value, which is about to change.
      secretFields.add(field);
    }
  }
  const spans = knownSecrets
    .spansIn(selection.text)
    .filter(({ source }) => source !== "agent" || !agentsFields.has(field));
  if (cutsInto(event.inputType, selection, spans)) refuseEdit(event);
}

/** @param {DragEvent} event */
function guardDrag(event) {
  const [target] = event.composedPath();
  if (!currentInput() || (isElement(target) && target.draggable)) return;
  const field = fieldOf(event);
  const holder = isTextField(field) ? field : document.documentElement;
  const { text, start, end } = selectionIn(holder);
  const isSecret =
    (isTextField(field) && (isSecretField(field) || holdsSecret(field))) ||
    knownSecrets.spansIn(text).some((span) => span.start < end && start < span.end);
  if (isSecret)
    refuse(event, "The selected text holds a secret, and may not be dragged.", "Leave it to the person.");
}

/**
 * On Linux the middle button pastes whatever was last selected, in any window.
 * @param {Event} event
 */
function guardPaste(event) {
  if (currentInput() && isMiddlePressed && event.isTrusted) event.preventDefault();
}

/** Fails if some of the input under way was held back. */
export function requireSecretsKept() {
  const last = refusal;
  refusal = null;
  if (last && last.during === currentInput()) throw new Failure("permission_denied", last.message, last.hint);
}

/** @type {AbortController | null} */
let listening = null;

export function watchSecrets() {
  if (listening) return;
  listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("input", hearInput, options);
  addEventListener("change", (event) => drafts.delete(fieldOf(event) ?? document.documentElement), options);
  addEventListener("beforeinput", guardEdit, options);
  addEventListener("dragstart", guardDrag, options);
  addEventListener("pointerdown", ({ button }) => (isMiddlePressed = button === 1), options);
  addEventListener("keydown", () => (isMiddlePressed = false), options);
  addEventListener("paste", guardPaste, options);
}

/** The tab is the person's again. */
export function stopWatchingSecrets() {
  listening?.abort();
  listening = null;
}
