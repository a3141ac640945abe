/** Tells a value that the page has tidied from one that it has changed. */

const PLAIN_NUMBER = /^-?\d*\.?\d+$/;
const DATE_OR_TIME = /^(?:(?:\d\d?|\d{4})[/.-]\d\d?[/.-]\d{1,4}|\d\d?:\d\d)$/;
const MOST_ADDED = 4;

/** @param {string} text */
export function lettersAndDigits(text) {
  return text.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "").toLowerCase();
}

/**
 * What a text may mean if it is one number with its units, whether it has a decimal point or a decimal comma.
 * @param {string} text
 * @returns {number[]}
 */
function amountsIn(text) {
  // A plus sign before a whole number may be a phone number's.
  if (PLAIN_NUMBER.test(text) || /^\+(\d*\.\d+|\d{1,6})$/.test(text)) return [Number(text)];
  const [, before, digits, after] = /^([^\d+]*)(\d(?:[\d.,'’\s]*\d)?)(\D*)$/.exec(text) ?? [];
  if (!digits) return [];
  const [, whole, , fraction = ""] =
    /^([1-9]\d{0,2}(?:([.,'’\s])\d{3})+|\d+)(?:[.,](\d+))?$/.exec(digits) ?? [];
  if (!whole) return [];
  const amount = Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  const amounts = /^\d+\.\d+$/.test(digits) ? [amount, Number(digits)] : [amount];
  const isNegative = /(?<![\p{L}])[-−]/u.test(before) || /^[-−]$/.test(after);
  const signs = isNegative ? [-1] : /\(/.test(before) ? [1, -1] : [1];
  return signs.flatMap((sign) => amounts.map((each) => sign * each));
}

/**
 * A mask moves the digits of a date that lacks its zeros into other parts, and a date field writes it in its own way.
 * @param {string} held
 * @param {string} wanted
 */
function isSameDateOrTime(held, wanted) {
  const [parts, given] = [held, wanted].map((text) => (text.match(/\d+/g) ?? []).map(Number));
  const isPart = (/** @type {number} */ part, /** @type {number} */ at) =>
    parts[at] === part || (at === 2 && parts[at] > 1900 && parts[at] % 100 === part);
  if (held === lettersAndDigits(wanted)) return true;
  if (given.every(isPart)) return parts.slice(given.length).every((part) => !part);
  const [year, month, day] = given;
  if (year < 1000) return false;
  if (!/\p{L}/u.test(held))
    return [`${month},${day},${year}`, `${day},${month},${year}`].includes(`${parts}`);
  const date = new Date(held);
  return date.getFullYear() === year && date.getMonth() + 1 === month && date.getDate() === day;
}

/**
 * Whether `held` has only a little more than `wanted`, and none of that makes another word of it.
 * @param {string} held
 * @param {string} wanted
 */
function hasLittleMore(held, wanted) {
  const [all, core] = [held, wanted].map(lettersAndDigits);
  if (!all.includes(core) || all.length > core.length + MOST_ADDED) return false;
  const words = (held.match(/\p{L}+|\p{N}+|\p{Extended_Pictographic}/gu) ?? []).map(lettersAndDigits);
  let length = 0;
  const edges = new Set([0, ...words.map((word) => (length += word.length))]);
  const splitsWord = (/** @type {number} */ at) => !edges.has(at) && /\p{L}/u.test(all[at]);
  const start = all.indexOf(core);
  return !splitsWord(start) && !splitsWord(start + core.length);
}

/**
 * Whether `held` is `wanted` with only punctuation, case, padding, units, a date's order or a URL's scheme changed.
 * @param {string} held
 * @param {string} wanted
 */
export function isReformatOf(held, wanted) {
  const [shown, given] = [held.trim(), wanted.trim()];
  if (!lettersAndDigits(given)) return given === "" ? !/[1-9\p{L}]/u.test(shown) : shown.includes(given);
  if (DATE_OR_TIME.test(given)) return isSameDateOrTime(shown, given);
  const [amounts, meant] = [shown, given].map(amountsIn);
  if (amounts.length && meant.length) {
    if (!amounts.some((amount) => meant.includes(amount))) return false;
    const units = (/** @type {string} */ text) => text.replace(/\P{L}/gu, "").toLowerCase();
    if (!units(given) || units(given) === units(shown)) return true;
  } else if (PLAIN_NUMBER.test(given) && !/^\d+$/.test(given)) {
    return false;
  }
  return shown.replace(/^\w+:\/\//, "") === given || hasLittleMore(shown, given);
}

/**
 * Whether a typed number has become another, as 12.50 does in a field that takes only digits.
 * @param {string} held
 * @param {string} typed
 */
export function lostSignOrPoint(held, typed) {
  if (![held, typed].every((text) => PLAIN_NUMBER.test(text)) || Number(held) === Number(typed)) return false;
  return ["-", "."].some((sign) => typed.includes(sign) && !held.includes(sign));
}
