/** Finds the option that a value means. */

import { pageText } from "../../shared/page-text.js";
import { actionFailed, notReady } from "../dom/failure.js";
import { clip, collapseSpace, listSome, quote } from "../dom/strings.js";
import { lettersAndDigits } from "./reformat.js";

/** @import { Item } from "../aria/states.js" */

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
export function optionsMeant(select, value) {
  const options = [...select.options];
  const tidy = (/** @type {string} */ text) => collapseSpace(text).trim();
  /** @param {string} wanted */
  const find = (wanted) =>
    options.find((option) => tidy(option.label) === tidy(wanted)) ??
    options.find((option) => option.value === wanted) ??
    options.find((option) => tidy(option.label).toLowerCase() === tidy(wanted).toLowerCase());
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
  return matches[best]?.length === 1 ? { item: matches[best][0], exact: best < 2 } : null;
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
    "Give one of them exactly.",
    listed || "(none)",
  );
}
