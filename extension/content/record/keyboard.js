/** Records keys and edits. Keys that only move the focus or a highlight are left out: a step names its element. */

import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { focusedElement, isElement, isInputOf, referencedBy } from "../dom/elements.js";
import {
  beginEdit,
  endEdit,
  isPicked,
  pressEnterIn,
  readEdit,
  recordUpload,
  typedFieldOf,
} from "./fields.js";
import { modifiersOf, recordClick } from "./pointer.js";
import { addStep, stepOn } from "./steps.js";

const EDITING_KEY = /^(.|Backspace|Delete|Process|Dead)$/u;
// The browser's own, and those that select, edit or format text.
const NO_SHORTCUT =
  /^(?:[acvxyzflnrtw\d+=-]|Backspace|Delete|Tab|Home|End|Arrow\w+|Page\w+|Alt\w*|Control|Meta|Shift)$/i;

/** @type {HTMLElement | null} The field whose `beforeinput` has just come. */
let announced = null;

/**
 * @param {HTMLElement | null} element
 * @param {string} key
 */
function recordPress(element, key) {
  endEdit();
  const target = element === document.body && !element?.isContentEditable ? null : element;
  addStep(stepOn("browser_press", target, { args: { key }, needsEffect: true }), target);
}

/**
 * @param {HTMLElement} focused
 * @param {string} chord
 */
function hearArrow(focused, chord) {
  const role = roleOf(focused);
  if (/^(slider|spinbutton)$/.test(role)) recordPress(focused, chord);
  // Here the arrow chooses what it moves to.
  if (!/^(radio|tab)$/.test(role)) return;
  setTimeout(() => {
    const next = focusedElement();
    if (next && next !== focused && next.matches(":checked, [aria-checked=true], [aria-selected=true]"))
      recordClick(next);
  });
}

/** @param {KeyboardEvent} event */
function hearKey(event) {
  const { key = "", isComposing } = event;
  const focused = focusedElement();
  if (!focused || isComposing) return;
  const field = typedFieldOf(focused);
  const chord = [...modifiersOf(event), key === " " ? "Space" : key].join("+");
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  const [highlighted] = referencedBy(focused, "aria-activedescendant");
  if (key === "Enter" && highlighted && roleOf(highlighted) === "option") recordClick(highlighted);
  else if (key === "Enter" && field) pressEnterIn(field, chord);
  else if (key === "Escape" || (isShortcut && !NO_SHORTCUT.test(key))) recordPress(focused, chord);
  else if (field) void (EDITING_KEY.test(key) && beginEdit(field));
  else if (key === "Enter" && isInputOf(focused, "checkbox", "radio", "date")) recordPress(focused, chord);
  else if (isPicked(focused)) return;
  else if (key.startsWith("Arrow")) hearArrow(focused, chord);
  else if (key === "Enter" || (key === " " && roleOf(focused) !== "link")) {
    if (CONTROL_ROLES.has(roleOf(focused))) recordClick(focused);
    else if (focused !== document.body) recordPress(focused, chord);
  }
}

/** @param {Event} event Its path does not enter a closed shadow root. */
function fieldOf(event) {
  const [first] = event.composedPath();
  return isElement(first) && (first.matches("input, select, textarea") || first.isContentEditable)
    ? first
    : focusedElement();
}

/** @param {InputEvent | ClipboardEvent | CompositionEvent} event */
function hearEditing(event) {
  const field = typedFieldOf(fieldOf(event));
  announced = event.type === "beforeinput" ? field : null;
  setTimeout(() => (announced = null));
  const isEnter = "inputType" in event && /^insert(LineBreak|Paragraph)$/.test(event.inputType);
  if (field && !isEnter) beginEdit(field);
}

/**
 * A script can have the browser fire a trusted `input`: with `execCommand`, which has no `beforeinput`, and by
 * clicking a checkbox. Pickers, spin buttons and autofill fire a plain Event, which no script can bring about.
 * @param {Event} event
 */
function hearInput(event) {
  const element = fieldOf(event);
  const field = isPicked(element) ? element : typedFieldOf(element);
  if (isInputOf(element, "file")) return void recordUpload(element, [...(element.files ?? [])]);
  if (field && field === announced) readEdit();
  else if (field && (isPicked(field) || !(event instanceof InputEvent))) {
    beginEdit(field);
    readEdit(true);
  }
  announced = null;
}

export const KEYBOARD_LISTENERS = {
  keydown: hearKey,
  beforeinput: hearEditing,
  paste: hearEditing,
  cut: hearEditing,
  compositionend: hearEditing,
  input: hearInput,
};
