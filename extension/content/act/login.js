/**
 * Enters a login's password or code. The value is set on the checked field itself: keys would follow the focus,
 * which a page can move to any field or frame, and would leave the value in the undo history.
 */

import { withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { nameOf } from "../aria/names.js";
import { isReadOnly } from "../aria/states.js";
import { firstNodesOf } from "../dom/children.js";
import { focusedElement, isInputOf } from "../dom/elements.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { rowOfBoxes } from "../dom/input-boxes.js";
import { notify } from "../dom/notify.js";
import { secretFields } from "../dom/secret-values.js";
import { nextFrame } from "../dom/timing.js";
import { isShown } from "../dom/visibility.js";
import { armInput } from "../input/arm.js";
import { currentInput } from "../input/action.js";
import { asInput, fireChange } from "../input/events.js";
import { moveFocus } from "../input/focus.js";
import { elementOf, showElement, targetName, unchangedElementOf } from "../see/refs.js";
import { requireUncovered } from "./uncovered.js";

/** @typedef {{ref: number, part: "password" | "code"}} LoginTarget */

const MOST_NODES = 200;
const CODE_WORDS =
  /\b([th]?otp|otc|2fa|mfa|tfa|pass ?code)\b|one time|two (factor|step)|(verif|auth|security|digit|login|sign in|access)\w* (code|token)|authenticator|验证码|动态(码|口令|密码)/i;
const BARE_CODE = /^\W*((enter|your|the) )*(code|token)\W*$/i;
const OTHER_WORDS =
  /\b(post(al)?|zip|promo\w*|coupon|discount|voucher|gift|card|cv[vc]2?|csc|phone|search|invit\w+|referral|country|area)\b|邮编/i;

/** @type {{fields: HTMLInputElement[], value: string, wasHeld: boolean} | null} Until it has been read back. */
let entered = null;

/** @param {HTMLInputElement} field Its name, id, placeholder and label, as separate words. */
function namesOf(field) {
  return [field.name, field.id, field.placeholder, nameOf(field, "textbox")].map((words) =>
    words.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " "),
  );
}

/**
 * @param {HTMLInputElement[]} fields
 * @param {LoginTarget["part"]} part
 */
function areFieldsFor(fields, part) {
  const [first] = fields;
  const purpose = first.getAttribute("autocomplete") ?? "";
  if (/\bone-time-code\b/i.test(purpose)) return part === "code";
  if (/\b(cc-|tel|postal|email|username)/i.test(purpose) && (part === "code" || /\bcc-/i.test(purpose)))
    return false;
  if (part === "password") return fields.length === 1 && first.type === "password";
  const names = namesOf(first);
  if (names.some((name) => OTHER_WORDS.test(name) && !CODE_WORDS.test(name))) return false;
  if (fields.length > 1 || names.some((name) => CODE_WORDS.test(name))) return true;
  const takesDigits = first.inputMode === "numeric" && first.maxLength >= 6 && first.maxLength <= 8;
  return first.type !== "password" && (takesDigits || names.some((name) => BARE_CODE.test(name)));
}

/**
 * The field, or the boxes of a code, that an element stands for.
 * @param {HTMLElement} named
 * @param {LoginTarget["part"]} part
 * @returns {HTMLInputElement[]} Empty if that is of another kind.
 */
export function fieldsFor(named, part) {
  const control = (named instanceof HTMLLabelElement && named.control) || named;
  const inputs = firstNodesOf(control, MOST_NODES).filter(
    /** @returns {node is HTMLInputElement} */
    (node) => isInputOf(node, "text", "tel", "number", "password") && (node === control || isShown(node)),
  );
  if (!inputs.length) return [];
  const boxes = part === "code" ? rowOfBoxes(inputs[0])?.boxes : undefined;
  const fields = boxes ?? [inputs[0]];
  return inputs.every((input) => fields.includes(input)) && areFieldsFor(fields, part) ? fields : [];
}

/** @param {LoginTarget} args */
export function describeLoginField({ ref, part }) {
  const named = unchangedElementOf(ref);
  return { origin: self.origin, name: targetName(named), fits: fieldsFor(named, part).length > 0 };
}

/** @param {LoginTarget} args */
export async function focusLoginField({ ref, part }) {
  const [field] = fieldsFor(unchangedElementOf(ref), part);
  if (!field) return;
  await requireUncovered(field);
  armInput({ ref });
  await asInput(() => moveFocus(field));
  // Some pages keep a field read-only until it has the focus, against autofill.
  if (isReadOnly(field))
    throw notReady("The field is read-only.", "The page does not let it be edited.", showElement(field));
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function setText(field, text) {
  field.value = text;
  const inputType = text ? "insertText" : "deleteContentBackward";
  field.dispatchEvent(
    new InputEvent("input", { inputType, data: text || null, bubbles: true, composed: true }),
  );
}

/**
 * A box may take its digit from the key, and refuse the text.
 * @param {HTMLInputElement} field
 * @param {string} text
 * @returns {boolean} Whether the field held the text afterwards.
 */
function enterText(field, text) {
  const key = text.length === 1 ? { key: text, keyCode: text.charCodeAt(0) } : { key: "Unidentified" };
  const fire = (/** @type {string} */ type) =>
    field.dispatchEvent(new KeyboardEvent(type, { ...key, bubbles: true, cancelable: true, composed: true }));
  if (text.length > 1 || fire("keydown")) setText(field, text);
  const wasHeld = field.value === text;
  fire("keyup");
  fireChange(field);
  return wasHeld;
}

/**
 * Each field's share of the value, or null if they have no room for exactly that.
 * @param {HTMLInputElement[]} fields
 * @param {string} value
 */
function sharesOf(fields, value) {
  if (fields.length === 1)
    return fields[0].maxLength < 0 || value.length <= fields[0].maxLength ? [value] : null;
  const size = value.length / fields.length;
  const fits = Number.isInteger(size) && fields.every(({ maxLength }) => maxLength < 0 || maxLength >= size);
  return fits ? fields.map((_, at) => value.slice(at * size, (at + 1) * size)) : null;
}

/**
 * @param {LoginTarget & {ticket: string}} args
 * @returns {Promise<{code: "permission_denied" | "page_action_failed", message: string} | null>} Why nothing was entered.
 */
export async function enterLogin({ ref, part, ticket }) {
  const value = /** @type {string | null} */ (await notify({ notice: "login", ticket }));
  // The page has had time to change, so all is checked again, with no wait before the first input.
  const fields = fieldsFor(elementOf(ref), part);
  if (!value || !fields.length)
    return { code: "permission_denied", message: "The field is no longer one for this login." };
  const hasFocus = () => fields.some((field) => field === focusedElement());
  if (!hasFocus())
    return { code: "page_action_failed", message: "The page moved the focus away from the field." };
  const shares = sharesOf(fields, value);
  if (!shares) return { code: "page_action_failed", message: `The ${part} does not fit the field's length.` };
  knownSecrets.remember({ key: `stored ${value}`, value: withoutInvisible(value), source: "stored" });
  for (const field of fields) secretFields.add(field);
  const entry = { fields, value, wasHeld: true };
  entered = entry;
  for (const [at, field] of fields.entries()) {
    if (at > 0) await nextFrame();
    if (at > 0 && hasFocus()) await asInput(() => moveFocus(field));
    if (!hasFocus() || !field.isConnected || currentInput()?.signal.aborted !== false)
      throw await takenOut("The focus left the boxes, so the rest of the code was not typed.");
    if (!(await asInput(() => enterText(field, shares[at])))) entry.wasHeld = false;
  }
  return null;
}

/**
 * Empties the fields, as a piece of a secret would have no mask.
 * @param {string} message
 */
async function takenOut(message) {
  const { fields = [] } = entered ?? {};
  entered = null;
  for (const field of fields) if (field.value) await asInput(() => setText(field, ""));
  return actionFailed(message, "Take a browser_snapshot. If it fails again, ask the person to sign in.");
}

export async function verifyLogin() {
  if (!entered) return FIELD_LEFT;
  const { fields, value, wasHeld } = entered;
  const held = fields.map((field) => field.value).join("");
  const isGone = fields.some((field) => !field.isConnected);
  // A page may group a code's digits.
  const holds = held === value || (/^\d+$/.test(value) && held.replace(/[\s-]/g, "") === value);
  if (!holds && !isGone && (held || !wasHeld))
    throw await takenOut("The page cut, changed or refused the value.");
  entered = null;
  return isGone ? FIELD_LEFT : holds ? {} : unverified("the page has taken it out of the field");
}
