/** Which control a ref stands for, and in what way that takes a value. */

import { roleOf } from "../aria/roles.js";
import { isReadOnly } from "../aria/states.js";
import { firstNodesOf } from "../dom/children.js";
import { codeEditorAround, fieldDrawnBy, isTerminal } from "../dom/code-editors.js";
import { ancestorsOf, encloses, isEditingHost, isElement, isInputOf, isTextField } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { isShown } from "../dom/visibility.js";
import { itemsMatching } from "../see/locate.js";
import { showElement } from "../see/refs.js";
import { isProxyInput } from "../see/surfaces.js";
import { openerOf } from "./combobox.js";
import { SET_DIRECTLY } from "./fields.js";
import { noSuchOption, optionNamed } from "./options.js";
import { isSegment } from "./parts.js";

/**
 * The control that a ref stands for: itself, a label's control, or the one field inside a wrapper.
 * @param {HTMLElement} element
 * @returns {HTMLElement}
 */
export function fieldOf(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches("input, select, textarea") || /check|radio|switch/.test(roleOf(element)))
    return element;
  if (element.editContext || isSegment(element)) return element;
  const editor = codeEditorAround(element);
  if (editor) return editor.field;
  if (element.isContentEditable) return ancestorsOf(element).find(isEditingHost) ?? element;
  const inner = firstNodesOf(element, 400)
    .filter(isElement)
    .filter((each) => (isTextField(each) || isEditingHost(each) || each.editContext) && isShown(each))
    .map((each) => fieldDrawnBy(each) ?? each)
    .filter((each, at, all) => all.indexOf(each) === at);
  return inner.length === 1 && roleOf(element) !== "combobox" ? inner[0] : element;
}

/**
 * The button of a radio group that has the value as its name or its own value.
 * @param {HTMLElement} group
 * @param {string} value
 */
export function radioMeant(group, value) {
  if (!/^(radio)?group$/.test(roleOf(group))) return null;
  const radios = itemsMatching({ role: "radio" }).items.filter(({ element }) => encloses(group, element));
  if (!radios.length) return null;
  const byValue = radios.find(({ element }) => element.getAttribute("value") === value);
  const named = optionNamed(radios, value);
  const radio = named?.exact ? named.item : byValue;
  if (radio) return radio.element;
  throw noSuchOption(
    radios.map(({ name }) => name),
    value,
  );
}

/** @param {HTMLElement} field */
export function kindOfField(field) {
  const role = roleOf(field);
  if (field instanceof HTMLSelectElement) return "select";
  if (
    isInputOf(field, "checkbox", "radio") ||
    /checkbox|radio$|switch/.test(role) ||
    field.hasAttribute("aria-pressed")
  )
    return "toggle";
  if (isInputOf(field, ...SET_DIRECTLY)) return "direct";
  if (isSegment(field)) return "segment";
  if (isTerminal(field))
    throw actionFailed(
      "A terminal has no value to replace; nothing was typed.",
      "Use browser_type. A line break presses Enter.",
    );
  if (field.isContentEditable || field.editContext || isProxyInput(field)) return "editor";
  if (isTextField(field)) return role === "combobox" && isReadOnly(field) ? "picker" : "text";
  if (role === "combobox" || role === "listbox" || field.hasAttribute("aria-haspopup")) return "picker";
  if (role === "button" && openerOf(field)) return "picker";
  if (role === "gridcell") return "cell";
  if (role === "slider" || role === "spinbutton") return "stepper";
  const hint = isInputOf(field, "file")
    ? "Use browser_upload."
    : "Give the ref of a field, or use browser_click.";
  throw actionFailed("That element takes no value:", hint, showElement(field));
}
