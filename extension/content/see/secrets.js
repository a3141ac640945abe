/** Knows which fields hold a password, a card or a one-time code, whatever they look like now. */

const MASK = "••••";
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|code|phrase)|\\b(pwd|pw|pin|[th]?otp|2fa|mfa|cvv2?|cvc2?|csc)\\b(?! code\\b)|one time|" +
    "(card|cc) ?(num|no\\b)|credit card$|(security|verification|sms|auth\\w*|2fa|otp|mfa) code|密码|验证码|卡号",
  "i",
);

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** @type {Map<Element, string>} The last value of each, to catch copies that the page makes. */
const secretValues = new Map();

/** @param {Element} field */
function markSecret(field) {
  secretFields.add(field);
  if (!isTextField(field) || !field.value) return;
  secretValues.delete(field);
  secretValues.set(field, field.value);
  if (secretValues.size > 20) secretValues.delete([...secretValues.keys()][0]);
}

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
    (words) =>
      SECRET_WORDS.test(words.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]|(?<=[a-z])(?=\d+$)/g, " ")),
  );
}

/** @param {Element} field */
function isSecret(field) {
  if (!isTextField(field)) return false;
  const { value } = field;
  // Some "show password" switches swap the field for another.
  const isCopy = [...secretValues].some(
    ([source, secret]) => secret === value && (value.length >= 6 || !source.checkVisibility()),
  );
  if (!secretFields.has(field) && !looksSecret(field)) return isCopy || isCardNumber(value);
  markSecret(field);
  return true;
}

/** @type {WeakMap<Element, number>} */
const secretFieldIds = new WeakMap();

/**
 * The background outlives this document, and masks the value in what follows.
 * @param {Event} event
 */
function hearSecretTyped(event) {
  const [field] = /** @type {Element[]} */ (event.composedPath());
  if (!isSecret(field) || !isTextField(field) || !field.value || !watchedRoots.size) return;
  if (!secretFieldIds.has(field)) secretFieldIds.set(field, Math.random());
  chrome.runtime.sendMessage({ notice: "secret", field: secretFieldIds.get(field), value: field.value });
}

/**
 * Masks secrets that the page repeats as text. A plain word or short number stays: masking it
 * wherever it happens to stand would give it away.
 * @param {string} text
 */
function maskSecrets(text) {
  let masked = text;
  for (const secret of secretValues.values()) {
    if (secret.length >= 6 && !/^[A-Z]?[a-z]{1,11}$/.test(secret)) masked = masked.replaceAll(secret, MASK);
  }
  return masked;
}
