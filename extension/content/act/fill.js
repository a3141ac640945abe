/** Works out how a control takes a value, and reads the value back afterwards. */

import { roleOf } from "../aria/roles.js";
import { checkedState, hidesCheckedState, isReadOnly } from "../aria/states.js";
import { codeEditorAround, editorModel, isTerminal } from "../dom/code-editors.js";
import { encloses, focusedElement, isFrame, isTextField } from "../dom/elements.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { whileReading } from "../dom/reading.js";
import { nextFrame, nextTask } from "../dom/timing.js";
import { caretToEnd, selectAllIn } from "../input/caret.js";
import { asInput, chooseOptions } from "../input/events.js";
import { isFocusable, moveFocus } from "../input/focus.js";
import { currentInput } from "../input/action.js";
import { armInput } from "../input/arm.js";
import { pressAndSet } from "../input/release.js";
import { elementOf, itemFor, refEntryFor, showElement, targetName, unchangedElementOf } from "../see/refs.js";
import { isProxyInput, requireUsable } from "../see/surfaces.js";
import { requireUncovered } from "./uncovered.js";
import { noteBeforeFill } from "./before-fill.js";
import { isInSearch, listingBoxOf, searchesOptions } from "./combobox.js";
import { commitOnInput, watchForSubmit } from "./commit.js";
import { fieldOf, kindOfField, radioMeant } from "./field-kinds.js";
import { wantsChecked } from "./fields.js";
import { mayBeLeft, tryLeaving } from "./leave.js";
import { listIn, optionsMeant } from "./options.js";
import { partsFor } from "./parts.js";
import { offered } from "./pick.js";
import { followName } from "./successor.js";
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
  const earlier = noteBeforeFill(field, value);
  const isSearch = kind === "text" && searchesOptions(field);
  const plan = {
    kind,
    ref: refEntryFor(itemFor(field)).number,
    name: targetName(field),
    value,
    needsClick: false,
    dropsFormatting: kind === "editor" && !editorModel(field) && field.querySelector(FORMATTING) !== null,
    earlier,
    parts: parts.map((part) => ({ ref: refEntryFor(itemFor(part.element)).number, value: part.value })),
    several: /** @type {string[]} */ ([]),
    searches: isSearch && value !== "",
    isEmptySearch: isSearch && value === "" && earlier === "",
    onlyFilters:
      kind === "text" && value !== "" && !isSearch && Boolean(listingBoxOf(field)) && !isInSearch(field),
    isMixed: kind === "toggle" && checkedState(field) === "mixed",
    takesDigits: kind === "stepper" && roleOf(field) === "spinbutton",
    isListAsText: kind === "text" && field instanceof HTMLInputElement && Boolean(listIn(value)?.length),
  };
  return { field, plan };
}

/**
 * Checks that the value can go in, and gives the field the focus.
 * @param {{ref: number, value: string, hasBegun?: boolean}} args
 */
export async function prepareFill(args) {
  if (args.hasBegun) followName(args.ref);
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
  watchForSubmit(field);
  const input = currentInput();
  // A list that went in as text must not become one tag. A search in a combobox is read back from its list.
  const isSearch = listingBoxOf(field) && (value || !plan.earlier);
  if (input && !plan.isListAsText && !isSearch && mayBeLeft(field))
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
