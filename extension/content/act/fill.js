/** Works out how a control takes a value, and reads the value back afterwards. */

import { roleOf } from "../aria/roles.js";
import { checkedState, hidesCheckedState, isReadOnly } from "../aria/states.js";
import { firstNodesOf } from "../dom/children.js";
import { codeEditorAround, editorModel, fieldDrawnBy, isTerminal } from "../dom/code-editors.js";
import {
  ancestorsOf,
  encloses,
  focusedElement,
  isEditingHost,
  isElement,
  isInputOf,
  isFrame,
  isTextField,
} from "../dom/elements.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { whileReading } from "../dom/reading.js";
import { nextFrame, nextTask } from "../dom/timing.js";
import { isShown } from "../dom/visibility.js";
import { caretToEnd, selectAllIn } from "../input/caret.js";
import { asInput, chooseOptions } from "../input/events.js";
import { isFocusable, moveFocus } from "../input/focus.js";
import { currentInput } from "../input/action.js";
import { armInput } from "../input/arm.js";
import { pressAndSet } from "../input/release.js";
import { itemsMatching } from "../see/locate.js";
import { elementOf, itemFor, refEntryFor, showElement, targetName, unchangedElementOf } from "../see/refs.js";
import { isProxyInput, requireUsable } from "../see/surfaces.js";
import { requireUncovered } from "./uncovered.js";
import { noteBeforeFill } from "./before-fill.js";
import { commitOnInput } from "./commit.js";
import { SET_DIRECTLY, wantsChecked } from "./fields.js";
import { mayBeLeft, tryLeaving } from "./leave.js";
import { listIn, noSuchOption, optionNamed, optionsMeant } from "./options.js";
import { isSegment, partsFor } from "./parts.js";
import { listingBoxOf, offered, searchesOptions } from "./pick.js";
import { takesTags } from "./tags.js";

const FORMATTING =
  "a[href], b, strong, i, em, u, s, code, sub, sup, img[src], ul, ol, table, h1, h2, h3, h4, blockquote";

/** @type {Record<string, string | undefined>} */
const VALUE_FORMATS = {
  date: "2031-12-25",
  time: "13:45",
  "datetime-local": "2031-12-25T13:45",
  month: "2031-12",
  week: "2031-W52",
  color: "#336699",
  number: "12.5",
  range: "12",
};

/**
 * The control that a ref stands for: itself, a label's control, or the one field inside a wrapper.
 * @param {HTMLElement} element
 * @returns {HTMLElement}
 */
function fieldOf(element) {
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
function radioMeant(group, value) {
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
function kindOfField(field) {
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
  if (role === "gridcell") return "cell";
  if (role === "slider" || role === "spinbutton") return "stepper";
  const hint = isInputOf(field, "file")
    ? "Use browser_upload."
    : "Give the ref of a field, or use browser_click.";
  throw actionFailed("That element takes no value:", hint, showElement(field));
}

/**
 * The value as the input would keep it. Refused beforehand, so that a bad value costs nothing.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function normalisedFor(input, value) {
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  const given = value.trim();
  trial.value = given;
  const isKept =
    input.type === "range"
      ? given !== "" && Number(trial.value) === Number(given)
      : input.type === "color"
        ? trial.value === given.toLowerCase()
        : trial.value !== "" || given === "";
  if (isKept) return trial.value;
  const range = `a number from ${Number(input.min)} to ${Number(input.max || 100)} in steps of ${Number(input.step) || 1}`;
  const form = input.type === "range" ? range : `a value like ${VALUE_FORMATS[input.type]}`;
  throw actionFailed(`This ${input.type} field does not take that value; it takes ${form}.`, `Give ${form}.`);
}

/**
 * A spin button shows a number that is out of its range until it is left, and never takes it.
 * @param {HTMLElement} field
 * @param {string} value
 */
function requireInRange(field, value) {
  const [least, most] = ["min", "max"].map((end) => parseFloat(field.getAttribute(`aria-value${end}`) ?? ""));
  const wanted = value.trim() ? Number(value) : NaN;
  const limit = wanted < least ? `at least ${least}` : wanted > most ? `at most ${most}` : "";
  if (limit) throw actionFailed(`The field takes ${limit}; nothing was changed.`, `Give ${limit}.`);
}

/** @param {{ref: number, value: string}} args */
function planFill({ ref, value: given }) {
  const named = unchangedElementOf(ref);
  const radio = radioMeant(named, given);
  const field = radio ?? fieldOf(named);
  const value = radio ? "true" : given;
  const parts = partsFor(field, value) ?? [];
  const kind = parts.length ? "parts" : kindOfField(field);
  const plan = {
    kind,
    ref: refEntryFor(itemFor(field)).number,
    name: targetName(field),
    value,
    needsClick: false,
    dropsFormatting: kind === "editor" && !editorModel(field) && field.querySelector(FORMATTING) !== null,
    earlier: noteBeforeFill(field, value),
    parts: parts.map((part) => ({ ref: refEntryFor(itemFor(part.element)).number, value: part.value })),
    several: /** @type {string[]} */ ([]),
    searches: kind === "text" && value !== "" && searchesOptions(field),
    isListAsText: kind === "text" && field instanceof HTMLInputElement && Boolean(listIn(value)?.length),
  };
  return { field, plan };
}

/**
 * Checks that the value can go in, and gives the field the focus.
 * @param {{ref: number, value: string}} args
 */
export async function prepareFill(args) {
  const { field, plan } = whileReading(() => planFill(args));
  const { kind, value, parts } = plan;
  if (parts.length) return plan;
  offered.clear();
  const several =
    kind === "picker" || plan.searches || (kind === "text" && takesTags(field)) ? listIn(value) : null;
  if (several) return { ...plan, kind: "several", several, isListAsText: false };
  if (kind === "picker" || kind === "toggle" || kind === "cell") {
    requireUsable(field, { enabled: true });
    if (hidesCheckedState(field))
      throw actionFailed(
        "The element does not tell whether it is checked, so nothing was changed.",
        "Look at it with browser_screenshot, and switch it with browser_click.",
      );
    plan.needsClick = kind === "toggle" && checkedState(field) !== wantsChecked(value);
    if (plan.needsClick && roleOf(field) === "radio" && !wantsChecked(value)) {
      throw actionFailed(
        "A radio button cannot be switched off.",
        "Fill another one of its group with true.",
      );
    }
    return plan;
  }
  await requireUncovered(field);
  if (isReadOnly(field))
    throw notReady("The field is read-only.", "The page does not let it be edited.", showElement(field));
  if (field instanceof HTMLInputElement && VALUE_FORMATS[field.type])
    plan.value = normalisedFor(field, value);
  requireInRange(field, value);
  if (kind === "text" && isTextField(field)) {
    if (field.maxLength >= 0 && value.length > field.maxLength) {
      throw actionFailed(
        `The value has ${value.length} characters and the field's maxlength is ${field.maxLength}; nothing was changed.`,
        "Give a shorter value.",
      );
    }
    if (field instanceof HTMLInputElement && /[\r\n]/.test(value)) {
      throw actionFailed(
        "This field holds one line, and the value has a line break.",
        "Leave the break out; to submit, use browser_press with Enter.",
      );
    }
  }
  if (field instanceof HTMLSelectElement) optionsMeant(field, value);
  armInput({ ref: plan.ref });
  await asInput(() => takeFocus(field));
  if (field.editContext && !codeEditorAround(field)) {
    // The browser's own select-all leaves an `EditContext` alone.
    // eslint-disable-next-line bbridge/browser-apis -- only a browser that has the API gets here
    field.editContext.updateSelection(0, field.editContext.text.length);
  } else if (kind === "text") {
    selectAllIn(field);
    commitOnInput(field);
  }
  const input = kind === "text" || kind === "direct" ? currentInput() : null;
  // A list that went in as text must not become one tag. A combobox with a list is read back from that.
  if (input && !plan.isListAsText && !listingBoxOf(field) && mayBeLeft(field))
    input.tryLeaving = (context) => tryLeaving(field, plan, context);
  return plan;
}

/**
 * Gives its value to a prepared field that takes no typed text.
 * @param {{ref: number, value: string}} args
 */
export async function setField({ ref, value }) {
  const field = elementOf(ref);
  if (field instanceof HTMLSelectElement)
    return asInput(() => chooseOptions(field, optionsMeant(field, value)));
  const release = await asInput(() => pressAndSet(/** @type {HTMLInputElement} */ (field), value));
  await nextTask();
  await asInput(release);
}

/** @param {HTMLElement} element */
function takeFocus(element) {
  moveFocus(element);
  if (
    element instanceof HTMLSelectElement ||
    encloses(element, focusedElement()) ||
    (encloses(focusedElement() ?? element, element) && focusedElement()?.isContentEditable)
  )
    return;
  throw actionFailed(
    "The element does not take the keyboard focus, so nothing was typed:",
    "Click it first, or give the ref of the field itself.",
    showElement(element),
  );
}

/** @param {{ref: number, toEnd?: boolean}} args */
export async function focusForKeys({ ref, toEnd }) {
  const named = unchangedElementOf(ref);
  const element = toEnd || !isFocusable(named) ? fieldOf(named) : named;
  await requireUncovered(element);
  if (toEnd && isReadOnly(element))
    throw notReady("The field is read-only.", "The page does not let it be edited.", showElement(element));
  armInput({ ref });
  const wasFocused = focusedElement() === element;
  await asInput(() => takeFocus(element));
  if ((toEnd || !wasFocused) && (isTextField(element) || element.isContentEditable) && !isProxyInput(element))
    caretToEnd(element);
  if (toEnd && !wasFocused && element.isContentEditable) await nextFrame();
  return {
    name: targetName(element),
    isInFrame: isFrame(focusedElement() ?? element),
    needsEndKey:
      Boolean(toEnd) &&
      !isTerminal(element) &&
      (element.isContentEditable || (!wasFocused && (isProxyInput(element) || Boolean(element.editContext)))),
  };
}

/**
 * Replaces a textarea's text as a paste would.
 * @param {{ref: number, text: string}} args
 */
export function replaceAtOnce({ ref, text }) {
  const field = /** @type {HTMLTextAreaElement} */ (elementOf(ref));
  const init = { inputType: "insertFromPaste", data: text, bubbles: true, composed: true };
  return asInput(() => {
    if (!field.dispatchEvent(new InputEvent("beforeinput", { ...init, cancelable: true }))) return;
    field.value = text;
    field.dispatchEvent(new InputEvent("input", init));
  });
}
