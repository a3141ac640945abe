/** Knows which fields hold a password, a card or a one-time code, whatever they look like now. */

import { knownSecrets } from "../../shared/secrets.js";
import { isTextField } from "./elements.js";
import { rowOfBoxes, wholeValueOf } from "./input-boxes.js";
import { labelsOf } from "./labels.js";
import { watchedRoots } from "./mutations.js";
import { markSecret, noteValue, secretFields, secretValues } from "./secret-values.js";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|code|phrase)|\\b(pwd|pw|pin|[th]?otp|2fa|mfa|cvv2?|cvc2?|csc)\\b(?! code\\b)|one time|" +
    "(card|cc) ?(num|no\\b)|credit card$|(security|verification|sms|auth\\w*|2fa|otp|mfa) code|密码|验证码|卡号",
  "i",
);

/** @param {string} value */
function isCardNumber(value) {
  if (!/^[2-6][\d -]{13,22}$/.test(value)) return false;
  const digits = [...value.replace(/\D/g, "")].reverse().map(Number);
  const luhn = digits.reduce(
    (sum, digit, at) => sum + (at % 2 ? ((digit * 2) % 10) + (digit > 4 ? 1 : 0) : digit),
    0,
  );
  return digits.length >= 14 && luhn % 10 === 0;
}

/** @param {string} words A name or a label. */
export function namesSecret(words) {
  return SECRET_WORDS.test(
    words.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]|(?<=[a-z])(?=\d+$)/g, " "),
  );
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function looksSecret(field) {
  // Comboboxes say "new-password" to keep the browser's own suggestions away.
  const purpose = field.getAttribute("role") === "combobox" ? null : field.getAttribute("autocomplete");
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(purpose ?? "")) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security")))
    return true;
  if (field instanceof HTMLTextAreaElement) return false;
  const labels = labelsOf(field).map((label) => label.textContent ?? "");
  return [field.name, field.id, field.placeholder, field.getAttribute("aria-label") ?? "", ...labels].some(
    namesSecret,
  );
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field Pages mark only the first box, or the group around them. */
function isInSecretRow(field) {
  const { boxes, holder } = rowOfBoxes(field) ?? {};
  if (!boxes || !holder) return false;
  const group = holder.closest("fieldset, [role=group]") ?? holder;
  const ids = group.getAttribute("aria-labelledby")?.split(" ") ?? [];
  const labels = [group.querySelector("legend"), ...ids.map((id) => document.getElementById(id))];
  const names = [group.getAttribute("aria-label"), ...labels.map((label) => label?.textContent)];
  return (
    boxes.some((box) => secretFields.has(box) || looksSecret(box)) ||
    names.some((name) => name && namesSecret(name))
  );
}

/**
 * Whether the field is for secrets. Once it is, it stays so.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function isSecretField(field) {
  if (!secretFields.has(field) && (looksSecret(field) || isInSecretRow(field))) secretFields.add(field);
  return secretFields.has(field);
}

/**
 * Whether the value is a secret, whatever the field is for.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function holdsSecret(field) {
  const value = wholeValueOf(field);
  // Some "show password" switches swap the field for another.
  const isCopy = [...secretValues].some(
    ([source, secret]) => secret === value && (value.length >= 6 || !source.checkVisibility()),
  );
  return isCopy || isCardNumber(value) || (value !== field.value && knownSecrets.spansIn(value).length > 0);
}

/** @param {Element} field */
export function isSecret(field) {
  if (!isTextField(field)) return false;
  if (!isSecretField(field)) return holdsSecret(field);
  markSecret(field);
  return true;
}

/** @type {WeakMap<Element, string>} */
const examined = new WeakMap();

/** Learns what the secret fields hold, before anything reads text that may repeat it. */
export function learnSecrets() {
  for (const root of watchedRoots) {
    // The browser keeps a document's list, so an unchanged page is not searched again.
    const fields =
      root instanceof Document ? root.getElementsByTagName("input") : root.querySelectorAll("input");
    for (const field of fields) {
      if (!field.value || examined.get(field) === field.value || !isTextField(field)) continue;
      examined.set(field, field.value);
      if (isSecret(field) && secretValues.get(field) !== wholeValueOf(field)) noteValue(field, "page");
    }
  }
}
