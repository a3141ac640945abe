/** The value and states that are written after a control's name. */

import { MASK, pageText } from "../../shared/page-text.js";
import { nodesFrom, renderedText } from "../dom/children.js";
import { OUT_OF_VIEW } from "../dom/clipping.js";
import { editorModel } from "../dom/code-editors.js";
import { isElement, isInputOf } from "../dom/elements.js";
import { labelsOf } from "../dom/labels.js";
import { STRUCK } from "../dom/marks.js";
import { attributeOf, hasAttribute, matchesSelector, styleOf, tagOf } from "../dom/natives.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip, collapseSpace, listSome, quote } from "../dom/strings.js";
import { isInert, scrollAxes } from "../dom/visibility.js";
import { customChecked, isCustomControl } from "./custom-controls.js";
import { stateByLooks } from "./looks.js";
import { CONTROL_ROLES, roleOf } from "./roles.js";

/**
 * Something that gets a ref.
 * @typedef {object} Item
 * @property {HTMLElement} element
 * @property {string} role
 * @property {string} name
 * @property {boolean} [holdsLines] Its content follows, so it is not repeated as a name or value.
 * @property {boolean} [withAddress] If it is a link, its address is shown.
 * @property {boolean} [whole] Its value is not shortened.
 * @property {boolean} [isOutOfView]
 * @property {readonly string[]} [marks] Those of the text around it.
 */

export const LONGEST_VALUE = 300;
const DEEPEST_BLOCK = 100;
const DECLARES_STATE =
  "input, select, textarea, option, [contenteditable], [aria-selected], [aria-checked], [aria-pressed], [aria-expanded]";

/** @param {HTMLElement} element */
export function isDisabled(element) {
  if (element.matches(":disabled") || element.closest("[aria-disabled=true], button:disabled")) return true;
  const control = element.closest("label")?.control;
  return Boolean(control?.matches(":disabled")) && !CONTROL_ROLES.has(roleOf(element));
}

/** @param {HTMLElement} element */
export function isReadOnly(element) {
  const native = element.matches("input[readonly], textarea[readonly]");
  return native || element.getAttribute("aria-readonly") === "true";
}

/**
 * @param {HTMLElement} element
 * @returns {boolean | "mixed"}
 */
export function checkedState(element) {
  // A switch that declares its state often cancels the click on its checkbox.
  if (isInputOf(element, "checkbox", "radio") && !element.matches("[role=switch][aria-checked]"))
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  const declared = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (declared === null && isCustomToggle(element)) return customChecked(element) === true;
  return declared === "mixed" ? declared : declared === "true";
}

/** @param {HTMLElement} element */
function isCustomToggle(element) {
  return isCustomControl(element) && /^(checkbox|radio|switch)$/.test(roleOf(element));
}

/**
 * Whether the element can be checked, and tells only the browser if it is.
 * @param {HTMLElement} element
 */
export function hidesCheckedState(element) {
  return isCustomToggle(element) && !element.hasAttribute("aria-checked") && customChecked(element) === null;
}

/**
 * An editor's text, a line for each of its paragraphs.
 * @param {HTMLElement} editor
 */
export function editorText(editor) {
  return textByBlocks(editor)
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n+$/, "");
}

/**
 * `innerText` alone doubles the breaks around paragraphs and blank lines.
 * @param {HTMLElement} element
 * @param {number} [depth]
 * @returns {string}
 */
function textByBlocks(element, depth = 0) {
  const nodes = nodesFrom(element.firstChild).filter(
    (node) => isElement(node) || (node instanceof Text && node.data.trim()),
  );
  const isBlock = (/** @type {Node} */ node) =>
    node instanceof HTMLElement && /^(block|list-item|none)$/.test(getComputedStyle(node).display);
  if (depth > DEEPEST_BLOCK || !nodes.some(isBlock)) return renderedText(element).replace(/\n$/, "");
  /** @type {string[]} */
  const lines = [];
  let isInline = false;
  for (const node of nodes.filter((each) => !isElement(each) || each.checkVisibility())) {
    const text = isElement(node) ? textByBlocks(node, depth + 1) : (node.nodeValue ?? "");
    if (isInline && !isBlock(node)) lines[lines.length - 1] += text;
    else lines.push(text);
    isInline = !isBlock(node) && node.nodeName !== "BR";
  }
  return lines.join("\n");
}

/**
 * @param {HTMLElement} element
 * @param {string} role
 * @returns {string | null} Secrets come masked.
 */
export function shownValue(element, role) {
  const value = valueOf(element, role);
  return value && pageText(value);
}

/**
 * @param {HTMLElement} element
 * @param {string} role
 * @returns {string | null}
 */
function valueOf(element, role) {
  const model = role === "textbox" ? editorModel(element) : null;
  if (model) return model.text;
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (isInputOf(element, "file")) return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (isInputOf(element, "checkbox", "radio", "button", "submit", "reset", "image")) return null;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (!element.value) return "";
    return isSecret(element) || /cc-exp/.test(element.autocomplete) ? MASK : element.value;
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
    return String(element.value);
  const select = role === "combobox" ? element.querySelector("select") : null;
  if (select) return shownValue(select, role);
  if (role === "combobox" && !element.isContentEditable) return collapseSpace(renderedText(element)).trim();
  if (role === "textbox" || role === "searchbox" || role === "combobox") return editorText(element);
  const [text, number] = ["aria-valuetext", "aria-valuenow"].map((name) => element.getAttribute(name));
  // A segment of a date may draw "AM" for the number 0, and "07" for the text "July".
  const drawn = role === "spinbutton" && number !== null ? collapseSpace(renderedText(element)).trim() : "";
  if (!/^[\p{L}\d]+$/u.test(drawn) || text?.includes(drawn)) return text ?? number;
  return text ? `${drawn} (${text})` : drawn;
}

/**
 * What a select offers, or what a field's `datalist` suggests.
 * @param {HTMLElement} element
 */
export function optionLabels(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.options].filter((option) => !option.hidden).map((option) => option.label);
  const list = element instanceof HTMLInputElement ? element.list : null;
  return [...(list?.options ?? [])]
    .filter(({ disabled, value }) => !disabled && value)
    .map(({ value, label }) => (label && label !== value ? `${value} (${label})` : value));
}

/** @param {Item} item */
function optionSummary({ element, whole }) {
  const labels = optionLabels(element).map((label) => quote(clip(label, 60)));
  if (!labels.length && element.localName !== "select") return "";
  return `options: ${listSome(labels, whole ? Infinity : labels.length > 12 ? 5 : 12)}`;
}

/**
 * What an empty field shows, if that is not its name.
 * @param {Item} item
 */
function placeholderOf({ element, name }) {
  if (!element.hasAttribute("placeholder") || !element.matches(":placeholder-shown")) return "";
  const text = collapseSpace(element.getAttribute("placeholder") ?? "").trim();
  return name.toLowerCase().includes(text.toLowerCase()) ? "" : `placeholder=${quote(clip(text, 80))}`;
}

/**
 * The tooltip of a control, or of its label, whose name is only a sign or a figure, such as a rating's star.
 * @param {Item} item
 */
function explanationOf({ element, name, holdsLines }) {
  if (holdsLines || /\p{L}/u.test(name)) return "";
  const title = element.getAttribute("title") || labelsOf(element).find((label) => label.title)?.title;
  return title && title !== name ? `title=${quote(clip(collapseSpace(title), 80))}` : "";
}

/** @param {Item} item */
function statesOf(item) {
  const { element, role } = item;
  const states = item.marks?.includes(STRUCK) ? ["struck out"] : [];
  if (isInert(element)) states.push("inert");
  if (item.isOutOfView) states.push(OUT_OF_VIEW);
  const axes = item.holdsLines ? scrollAxes(element, styleOf(element)) : null;
  if (axes?.x && !axes.y) states.push("scrolls sideways");
  const mayLook = CONTROL_ROLES.has(role) || /^(row|\w*cell|\w*header|text|listitem|paragraph)$/.test(role);
  const looks = mayLook ? stateByLooks(element) : "";
  if (role === "link" && element.getAttributeNames().length < 2) return looks ? [...states, looks] : states;
  /** @param {string} name */
  const aria = (name) => attributeOf(element, `aria-${name}`);
  const checked = checkedState(element);
  if (checked === "mixed") states.push(checked);
  else if (checked) states.push(role === "button" ? "pressed" : "checked");
  else if (hidesCheckedState(element)) states.push("state unknown");
  const details = tagOf(element) === "summary" ? element.parentElement : null;
  const expanded = details ? String(details.hasAttribute("open")) : aria("expanded");
  if (expanded === "true") states.push("expanded");
  if (expanded === "false") states.push("collapsed");
  if (element instanceof HTMLOptionElement ? element.selected : aria("selected") === "true")
    states.push("selected");
  if (aria("current") && aria("current") !== "false") states.push("current");
  if (/^(a|de)scending$/.test(aria("sort") ?? "")) states.push(`${aria("sort")}`);
  if (isDisabled(element)) states.push("disabled");
  if (isReadOnly(element)) states.push("readonly");
  if (hasAttribute(element, "required") || aria("required") === "true") states.push("required");
  if (aria("invalid") === "true") states.push("invalid");
  if (attributeOf(element, "draggable") === "true") states.push("draggable");
  if (isInputOf(element, "password", "file", "date", "time", "datetime-local", "month", "week", "color")) {
    states.push(element.type);
  }
  if (isInputOf(element, "range")) states.push(`${Number(element.min)} to ${Number(element.max || 100)}`);
  const model = item.holdsLines && role === "textbox" ? editorModel(element) : null;
  if (model) states.push(`${model.text.split("\n").length} lines`);
  const isDeclared = () =>
    matchesSelector(element, DECLARES_STATE) ||
    states.some((state) => /^(current|checked|disabled)$/.test(state));
  if (looks && !isDeclared()) states.push(looks);
  states.push(placeholderOf(item), explanationOf(item), role === "combobox" ? optionSummary(item) : "");
  return states.filter(Boolean);
}

/**
 * What the markup hints at, for a control that has no name, such as an icon.
 * @param {HTMLElement} element
 */
export function markupHint(element) {
  const icon = element.querySelector("[class], use");
  const own = ["name", "data-testid", "id", "href"].map((name) => element.getAttribute(name));
  const hint = [
    ...own,
    icon?.getAttribute("class"),
    icon?.getAttribute("href"),
    element.getAttribute("class"),
  ].find((each) => each && each !== "#");
  return hint ? `markup=${quote(clip(collapseSpace(hint), 40))}` : "";
}

/**
 * Everything after the ref: `role "name" value="…" [states]`.
 * @param {Item} item
 */
export function describeItem(item) {
  const { element, role, name, holdsLines, whole } = item;
  const isControl = CONTROL_ROLES.has(role) || role === "listbox";
  let text = name || (isControl && !holdsLines) ? `${role} ${quote(name)}` : role;
  const states = statesOf(item);
  const value = isControl && !holdsLines ? shownValue(element, role) : null;
  if (value && value !== name) {
    text += ` value=${quote(whole ? value : clip(value, LONGEST_VALUE))}`;
    if (!whole && value.length > LONGEST_VALUE) states.push(`${value.length} characters`);
  }
  const hint = isControl && !name && !holdsLines ? markupHint(element) : "";
  if (hint) states.unshift(hint);
  return states.length ? `${text} [${states.join(", ")}]` : text;
}
