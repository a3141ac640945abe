/** Tells a value that the page has tidied from one that it has changed. */

/** @param {string} text */
export function lettersAndDigits(text) {
  return text.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "").toLowerCase();
}

/**
 * Whether `held` is `wanted` with only punctuation, case, padding, units or a URL's scheme changed.
 * @param {string} held
 * @param {string} wanted
 */
export function isReformatOf(held, wanted) {
  if (!lettersAndDigits(wanted))
    return wanted.trim() === "" ? !/[1-9\p{L}]/u.test(held) : held.includes(wanted.trim());
  const amount = (/** @type {string} */ text) => Number(text.replace(/[^\d.-]/g, "") || NaN);
  if (/^-?\d*\.?\d+$/.test(wanted.trim())) {
    if (amount(held) === amount(wanted)) return true;
    if (/^-?\d*\.?\d+$/.test(held.trim())) return false;
  }
  if (held.replace(/^\w+:\/\//, "") === wanted) return true;
  const unpadded = (/** @type {string} */ text) => text.replace(/\b0+(?=\d)/g, "");
  if (/^\d+(\D\d+){2}$/.test(wanted) && unpadded(held) === unpadded(wanted)) return true;
  return (
    lettersAndDigits(held).includes(lettersAndDigits(wanted)) &&
    lettersAndDigits(held).length <= lettersAndDigits(wanted).length + 4
  );
}

/**
 * Whether a typed number has become another, as 12.50 does in a field that takes only digits.
 * @param {string} held
 * @param {string} typed
 */
export function lostSignOrPoint(held, typed) {
  if (![held, typed].every((text) => /^-?\d*\.?\d+$/.test(text)) || Number(held) === Number(typed))
    return false;
  return ["-", "."].some((sign) => typed.includes(sign) && !held.includes(sign));
}
