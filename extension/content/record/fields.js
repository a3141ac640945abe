/** Records what the person enters: one step for a field, which follows its value until they do something else. */

import { LIMITS } from "../../shared/protocol.js";
import { EDIT_SHOWN_WITHIN_MS } from "../../shared/timings.js";
import { SET_DIRECTLY, textHeldBy } from "../act/fields.js";
import { fieldsFor } from "../act/login.js";
import { searchesOptions } from "../act/combobox.js";
import { codeEditorAround, isTerminal } from "../dom/code-editors.js";
import { ancestorsOf, encloses, isEditingHost, isInputOf, isTextField } from "../dom/elements.js";
import { rowOfBoxes } from "../dom/input-boxes.js";
import { isSecret } from "../dom/secret-fields.js";
import { isLoginPage } from "../identity/find.js";
import { isUsable } from "../identity/traits.js";
import { blobContent } from "../input/downloads.js";
import { retract, send } from "./events.js";
import { addStep, describe, lastStep, stepOn } from "./steps.js";

/** @import { StepEvent } from "./events.js" */

/**
 * @typedef {object} Edit
 * @property {HTMLElement} field
 * @property {StepEvent} event
 * @property {string} text What the field held when it was last read.
 * @property {boolean} [isSent]
 * @property {StepEvent} [enter] A press of Enter, which is no step if it turns out to begin a new line.
 * @property {ReturnType<typeof setTimeout>} [timer]
 */

// Base64 adds a third, and the routine needs room for its other steps.
const LARGEST_VALUE = LIMITS.ROUTINE_BYTES * 0.6;

/** @type {Edit | undefined} */
let edit;

/**
 * The field that takes what is typed on an element, if any does.
 * @param {HTMLElement | null} element
 */
export function typedFieldOf(element) {
  if (!element) return null;
  if (isTextField(element) || element.editContext) return element;
  const host = element.isContentEditable ? (ancestorsOf(element).find(isEditingHost) ?? element) : null;
  return codeEditorAround(element)?.field ?? host;
}

/** @param {HTMLElement | null} element */
export function isPicked(element) {
  return element instanceof HTMLSelectElement || isInputOf(element, ...SET_DIRECTLY);
}

/** @param {HTMLElement} element */
export function isBeingEdited(element) {
  return edit?.isSent === true && !edit.enter && edit.field === element;
}

/** @param {HTMLElement} field */
function valueOf(field) {
  if (!(field instanceof HTMLSelectElement)) return textHeldBy(field);
  const labels = [...field.selectedOptions].map(({ label }) => label);
  return field.multiple ? JSON.stringify(labels) : (labels[0] ?? "");
}

/** @param {HTMLElement} field */
function loginPartOf(field) {
  if (field.getAttribute("autocomplete") === "new-password") return undefined;
  return /** @type {const} */ (["code", "password"]).find((part) => fieldsFor(field, part).length);
}

/**
 * Call it for the person's own input only, and if possible before the field changes.
 * @param {HTMLElement} given
 */
export function beginEdit(given) {
  // The boxes of a code are one field.
  const field = (isTextField(given) && isSecret(given) && rowOfBoxes(given)?.boxes[0]) || given;
  if (edit?.field !== field || edit.enter) {
    endEdit();
    const text = valueOf(field);
    // A fill would choose a suggestion by itself, and the person's choice is the next step.
    const tool = isTextField(field) && !text && searchesOptions(field) ? "browser_type" : "browser_fill";
    const loginPart = isSecret(field) ? loginPartOf(field) : undefined;
    const event = stepOn(tool, field, {
      loginPart,
      isOnLoginPage: loginPart === "password" && isLoginPage(),
    });
    // A terminal's text is mostly its output, and what is typed there may be a password.
    if (isTerminal(field)) event.step.isSecret = true;
    edit = { field, event, text };
  }
  readSoon();
}

/** Editors and masks cancel the input and change the text themselves. */
function readSoon() {
  const own = edit;
  if (!own) return;
  clearTimeout(own.timer);
  own.timer = setTimeout(() => edit === own && readAfterPage(), EDIT_SHOWN_WITHIN_MS);
}

function readAfterPage() {
  if (!edit?.timer) return;
  clearTimeout(edit.timer);
  edit.timer = undefined;
  // The page has taken the text, as it does for a tag or a chat message.
  if (isTextField(edit.field) && edit.text && !edit.field.value) edit = undefined;
  else readEdit();
}

/** @param {boolean} [hasChanged] It has, though it was first read only afterwards. */
export function readEdit(hasChanged) {
  if (!edit) return;
  const { field, event, enter } = edit;
  const text = valueOf(field);
  if (enter ? text.length <= edit.text.length : text === edit.text && !hasChanged) return;
  if (enter) retract(enter);
  Object.assign(edit, { text, enter: undefined });
  const { step } = event;
  // Once secret, always secret: the rest of a card number that is being corrected is one too.
  step.isSecret ||= isSecret(field);
  step.isTooLarge = text.length > LARGEST_VALUE;
  const value = { [step.tool === "browser_type" ? "text" : "value"]: text };
  step.args = { ref: "", ...(step.isSecret || step.isTooLarge ? {} : value) };
  if (edit.isSent) return send(event);
  edit.isSent = true;
  const before = lastStep();
  if (before?.element === field && before.event.step.tool === "browser_click") retract(before.event);
  addStep(event, field);
}

export function endEdit() {
  readAfterPage();
  edit = undefined;
}

/**
 * Enter sends the form of a one-line field. In any other it may begin a line, or send a message.
 * @param {HTMLElement} field
 * @param {string} key
 */
export function pressEnterIn(field, key) {
  readAfterPage();
  const mayBeginLine = !(field instanceof HTMLInputElement) && /^(Shift\+)?Enter$/.test(key);
  if (mayBeginLine) beginEdit(field);
  else endEdit();
  const enter = stepOn("browser_press", field, { args: { key }, needsEffect: mayBeginLine });
  addStep(enter, field);
  if (edit) edit.enter = enter;
}

/**
 * The step is on what the person clicked, as the input itself is often hidden.
 * @param {HTMLElement} element A file input, or where files were dropped.
 * @param {File[]} files
 */
export async function recordUpload(element, files) {
  if (!files.length) return;
  endEdit();
  const before = lastStep();
  const isChosen = isInputOf(element, "file") && before?.event.step.tool === "browser_click";
  const isOwnClick =
    isChosen && (!isUsable(element) || (before.element && encloses(before.element, element)));
  const isTooLarge = files.reduce((sum, { size }) => sum + size, 0) > LARGEST_VALUE;
  const event = stepOn("browser_upload", null, { args: { ref: "", files: [] }, isTooLarge });
  event.step.target = isOwnClick ? before.event.step.target : describe(element);
  if (isOwnClick) retract(before.event);
  const read = async (/** @type {File} */ file) => ({
    name: file.name,
    mimeType: file.type || "application/octet-stream",
    base64: isTooLarge ? "" : (await blobContent(file)).data,
  });
  event.step.args.files = await Promise.all(files.map(read));
  addStep(event, element);
}
