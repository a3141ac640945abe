/** Finds the option that a value means. */

import { pageText } from "../../shared/page-text.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { clip, collapseSpace, listSome, quote } from "../dom/strings.js";
import { lettersAndDigits } from "./reformat.js";

/** @import { Item } from "../aria/states.js" */

/** @param {HTMLOptionElement[]} options They have the same label. Long lists repeat their commonest at the top. */
function onlyOneOf(options) {
  const enabled = options.filter((option) => !option.matches(":disabled"));
  if (new Set(enabled.map(({ value }) => value)).size < 2) return enabled[0] ?? options.at(0);
  const described = enabled.map((option) => {
    const group = option.closest("optgroup")?.label;
    return quote(pageText(option.value)) + (group ? ` in ${quote(pageText(group))}` : "");
  });
  throw actionFailed(
    "Several options have that label, so none was chosen. Their values are:",
    "Give the value of the one that you mean.",
    listSome(described, 30),
  );
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
export function optionsMeant(select, value) {
  const options = [...select.options];
  const tidy = (/** @type {string} */ text) => collapseSpace(text).trim();
  /** @param {string} wanted */
  const find = (wanted) => {
    const byValue = options.find((option) => option.value === wanted);
    const exact = options.filter((option) => tidy(option.label) === tidy(wanted));
    if (byValue && (!exact.length || exact.includes(byValue))) return byValue;
    const alike = options.filter((option) => tidy(option.label).toLowerCase() === tidy(wanted).toLowerCase());
    return onlyOneOf(exact.length ? exact : alike);
  };
  return (select.multiple && !find(value) ? valuesIn(value) : [value]).map((wanted) => {
    const option = find(wanted);
    if (option?.matches(":disabled"))
      throw actionFailed("That option is disabled.", "Choose another.", quote(option.label));
    if (option) return option;
    throw noSuchOption(
      options.map((each) => pageText(each.label)),
      wanted,
    );
  });
}

/**
 * @param {string} value
 * @returns {string[] | null} Its entries, if it is a JSON array.
 */
export function listIn(value) {
  try {
    const parsed = JSON.parse(value);
    return Array.isArray(parsed) ? parsed.map(String) : null;
  } catch {
    return null;
  }
}

/** @param {string} value A JSON array, or a list with commas. */
function valuesIn(value) {
  return (
    listIn(value) ??
    value
      .split(",")
      .map((each) => each.trim())
      .filter(Boolean)
  );
}

/**
 * @param {string} text
 * @param {string} wanted
 */
export function holdsWholeWords(text, wanted) {
  const words = (/** @type {string} */ each) => ` ${each} `.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
  return lettersAndDigits(wanted) !== "" && words(text).includes(words(wanted));
}

/**
 * The one option that has the name or, failing that, holds it as whole words: "Peru" in "Peru +51".
 * @param {Item[]} options
 * @param {string} value
 */
export function optionNamed(options, value) {
  const wanted = collapseSpace(value).trim();
  const drawn = (/** @type {Item} */ { element }) =>
    pageText(collapseSpace(element.textContent ?? "")).trim();
  const matches = [
    options.filter((item) => item.name === wanted),
    options.filter((item) =>
      [item.name, drawn(item)].some((text) => text.toLowerCase() === wanted.toLowerCase()),
    ),
    options.filter((item) => holdsWholeWords(item.name, wanted)),
  ];
  const best = matches.findIndex((items) => items.length);
  // A list item and the link in it are one option.
  const [first, ...inner] = matches[best] ?? [];
  const isOne = first && inner.length < 2 && inner.every(({ element }) => first.element.contains(element));
  return isOne ? { item: inner[0] ?? first, exact: best < 2 } : null;
}

/**
 * @param {string[]} labels
 * @param {string} wanted
 */
export function noSuchOption(labels, wanted) {
  const isNear = (/** @type {string} */ label) =>
    label.toLowerCase().includes(wanted.toLowerCase().slice(0, 4));
  const nearestFirst =
    labels.length > 30 ? [...labels.filter(isNear), ...labels.filter((label) => !isNear(label))] : labels;
  const listed = listSome(
    nearestFirst.map((label) => quote(clip(label, 60))),
    30,
  );
  return notReady(
    "No option has that label or value. The options are:",
    listed ? "Give one of them exactly." : "If the field takes new entries, give them as a JSON array.",
    listed || "(none)",
  );
}
