/** What filling a field and reading it back share. */

import { Failure } from "../../shared/failure.js";
import { editorModel } from "../dom/code-editors.js";
import { actionFailed } from "../dom/failure.js";
import { showElement } from "../see/refs.js";
import { isProxyInput, surfacesOf } from "../see/surfaces.js";

export const SET_DIRECTLY = ["date", "time", "datetime-local", "month", "week", "color", "range"];

/** @param {string} value */
export function wantsChecked(value) {
  if (/^(true|on|yes|1|checked)$/i.test(value.trim())) return true;
  if (/^(false|off|no|0|unchecked|)$/i.test(value.trim())) return false;
  throw new Failure(
    "bad_params",
    "A checkbox, switch or radio button takes true or false.",
    'Give value "true" or "false".',
  );
}

/** @param {HTMLElement} field */
export function textHeldBy(field) {
  const model = editorModel(field);
  if (model) return model.text;
  if (field.isContentEditable || isProxyInput(field)) return surfacesOf(field)[0].innerText;
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : "";
}

/** @param {HTMLElement} field */
export function refusedValue(field) {
  return actionFailed(
    "The page cut, changed or refused the value. The field then read:",
    "Check the format that it wants; browser_type enters text key by key.",
    showElement(field),
  );
}

/**
 * Whether a field's text stands for a number, a date or an option. Its widget may show text that it has not taken.
 * @param {HTMLElement} field
 * @param {string} [earlier] What it held before.
 */
export function isParsed(field, earlier = "") {
  const example = earlier || (field.getAttribute("placeholder") ?? "");
  return (
    field.matches("[role=combobox], [role=spinbutton], [aria-haspopup]:not([aria-haspopup=false])") ||
    /^(?:[\ddmyh]{1,4}[/.:-]){1,2}[\ddmyh]{1,4}\b/i.test(example)
  );
}
