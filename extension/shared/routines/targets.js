/** Chooses an element's lasting identity from its description. Position is never part of it. */

import { placeholdersIn, withPlaceholders, withValues } from "./parameters.js";

/** @import { Values } from "./parameters.js" */
/** @import { Description, Target } from "./types.js" */

/** @typedef {Description["traits"][number]} Trait */

// A parameter further away than this is on the page, not in the element's own card.
const NEAR_DEPTH = 2;

/**
 * @param {Target} target
 * @param {(text: string, syntax?: "url") => string} convert
 * @returns {Target}
 */
function converted({ site, frame, role, name, within, row, rowDepth, heading, attribute }, convert) {
  return {
    site: convert(site, "url"),
    frame: frame && convert(frame, frame.startsWith("/") ? "url" : undefined),
    role,
    name: convert(name),
    within: within?.map((each) => ({ role: each.role, name: each.name && convert(each.name) })),
    row: row?.map(({ text, column }) => ({ text: convert(text), column })),
    rowDepth,
    heading: heading && convert(heading),
    attribute: attribute?.replace(/(?<==).*/s, (value) => convert(value)),
  };
}

/**
 * The traits that the identity needs, or null if nothing sets the element apart.
 * @param {Description} description
 * @param {Values} examples
 */
function chooseTraits({ name, rivals, traits, isInRecord, needsTrait }, examples) {
  const hasParameter = (/** @type {string} */ text = "") => withPlaceholders(text, examples) !== text;
  const isExample = (/** @type {string} */ text = "") => Object.values(examples).includes(text);
  /** @param {Trait} trait Lower is better. Numbers in a row are mostly counts, amounts and dates, which change. */
  const rank = ({ text, heading, depth = 1 }) => {
    if (text === undefined) return heading === undefined ? 6 : 5;
    const isNear = depth <= NEAR_DEPTH;
    if (isNear && hasParameter(text)) return isExample(text) ? 0 : 1;
    return (/\d/.test(text) ? 3 : 2) + (isNear ? 0 : 2.5);
  };
  const ranked = traits.toSorted((a, b) => rank(a) - rank(b));
  const keys = ranked.filter(
    (trait) => rank(trait) <= (isInRecord ? 3 : 0) && !(isInRecord && trait.depth !== 1),
  );
  // A name that holds a parameter says by itself which record is meant.
  const best = keys.filter((trait) => rank(trait) === rank(keys[0]));
  const key = hasParameter(name) ? undefined : (best.find(({ sharedWith }) => !sharedWith.length) ?? keys[0]);
  const own = needsTrait
    ? (traits.find(({ attribute }) => attribute) ?? ranked.find(({ depth }) => depth === 1))
    : undefined;
  if (needsTrait && !own) return null;
  const chosen = [...new Set([key ?? [], own ?? []].flat())];
  let left = [...Array(rivals).keys()].filter((rival) =>
    chosen.every((each) => each.sharedWith.includes(rival)),
  );
  while (left.length) {
    const kept = (/** @type {Trait} */ trait) => left.filter((rival) => trait.sharedWith.includes(rival));
    const usable = ranked.filter((trait) => !(trait.attribute && chosen.some(({ attribute }) => attribute)));
    const next =
      usable.find((trait) => !kept(trait).length) ?? usable.find((trait) => kept(trait).length < left.length);
    if (!next) return null;
    chosen.push(next);
    left = kept(next);
  }
  return chosen;
}

/**
 * @param {Description} description
 * @param {Values} examples
 * @returns {Target | null} Null if the element has no lasting identity.
 */
export function targetFrom(description, examples) {
  const traits = chooseTraits(description, examples);
  if (!traits) return null;
  const row = traits.flatMap(({ text, column }) => (text === undefined ? [] : [{ text, column }]));
  const depth = Math.max(...traits.map(({ depth = 1 }) => depth));
  const target = {
    ...description,
    within: description.within.length ? description.within : undefined,
    row: row.length ? row : undefined,
    rowDepth: depth > 1 ? depth : undefined,
    heading: traits.find(({ heading }) => heading)?.heading,
    attribute: traits.find(({ attribute }) => attribute)?.attribute,
  };
  return converted(target, (text, syntax) => withPlaceholders(text, examples, syntax));
}

/** @param {Values} values As a page's text has them. An empty one is left out: "Delete {{who}}" is not "Delete". */
function asPageText(values) {
  const spaced = Object.entries(values).map(([name, value]) => [name, value.replace(/\s+/g, " ").trim()]);
  return Object.fromEntries(spaced.filter(([, value]) => value));
}

/**
 * The identity to look for in one item. A name from a parameter must match in its case too.
 * @param {Target} target
 * @param {Values} values
 * @returns {Target & {isCaseExact: boolean}}
 */
export function targetFor(target, values) {
  const filled = converted(target, (text, syntax) => withValues(text, asPageText(values), syntax));
  return { ...filled, isCaseExact: placeholdersIn(target.name).length > 0 };
}

/**
 * Whether a new identity chooses each item's own element as the old one did: by the same parameters, and by a whole
 * cell or name where the old one had that.
 * @param {Target} fresh
 * @param {Target} old
 */
function choosesAlike(fresh, old) {
  const wholeTexts = (/** @type {Target} */ { name, row = [] }) =>
    [name, ...row.map(({ text }) => text)].filter((text) => /^\{\{[^{}]+\}\}$/.test(text));
  return [placeholdersIn, wholeTexts].every((partsOf) =>
    partsOf(old).every((part) => partsOf(fresh).includes(part)),
  );
}

/**
 * The identity to keep after a step was mended. If the element is the same control in a container whose name
 * differs from item to item, that name belongs to the item and is left out. Null if the repair fits this item alone.
 * @param {Target} old
 * @param {Description} description
 * @param {Values} values
 * @param {boolean} hasWorked The old identity was found for an earlier item of this run.
 */
export function mendedTarget(old, description, values, hasWorked) {
  // Of two parameters with one value, the first is taken.
  const used = placeholdersIn(old).filter((name) => Object.hasOwn(values, name));
  const ordered = { ...Object.fromEntries(used.map((name) => [name, values[name]])), ...values };
  const fresh = targetFrom(description, asPageText(ordered));
  if (!fresh || !choosesAlike(fresh, old)) return null;
  if (!hasWorked || fresh.role !== old.role || fresh.name !== old.name) return fresh;
  const within = fresh.within?.map(({ role, name }, at) => {
    const before = old.within?.[at];
    const varies = before?.role === role && before.name && name && before.name !== name;
    return { role, name: varies && !placeholdersIn(name).length && !description.hasNamesakes ? "*" : name };
  });
  return { ...fresh, within };
}

/**
 * The identity in the words of a locator, for messages and the journal.
 * @param {Pick<Target, "role" | "name" | "row" | "within">} target
 */
export function targetWords({ role, name, row, within = [] }) {
  const named = within.find((each) => each.name);
  const scope = row ? { role: "row", name: row[0].text } : named;
  const words = (/** @type {{role: string, name?: string}} */ part) =>
    part.name ? `${part.role} ${JSON.stringify(part.name)}` : part.role;
  return words({ role, name }) + (scope ? ` in ${words(scope)}` : "");
}
