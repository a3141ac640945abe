/** Turns a parameter's example into `{{name}}`, and `{{name}}` into an item's value. */

/** @typedef {Record<string, string>} Values By the names of the parameters. */
/** @typedef {"text" | "url" | "regex" | "json"} Syntax Of the string that a value goes into. */

const PLACEHOLDER = /\{\{([^{}|]+)(\|path)?\}\}/g;
// Chinese and Japanese put no spaces between words.
const WORD_CHARACTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}]`;

/** @param {string} text */
export function escapeRegex(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** @param {string} value */
function asPath(value) {
  return value.split("/").map(encodeURIComponent).join("/");
}

/**
 * The ways in which a value may stand in a string, each with its placeholder's suffix.
 * @param {string} value
 * @param {Syntax} syntax
 * @returns {[string, string][]}
 */
function spellingsOf(value, syntax) {
  if (syntax === "json") return [[JSON.stringify(value).slice(1, -1), ""]];
  if (syntax === "regex") return [escapeRegex(value), value].map((each) => [each, ""]);
  if (syntax === "text") return [[value, ""]];
  const inQuery = new URLSearchParams({ "": value }).toString().slice(1);
  const suffix = value.includes("/") ? "|path" : "";
  return [
    [encodeURIComponent(value), ""],
    [inQuery, ""],
    [encodeURI(value), suffix],
    [value, suffix],
  ];
}

/**
 * An example counts only as whole words: "Ash" is not in "Ashford".
 * @param {string} spelling
 */
function wholeWords(spelling) {
  const edge = (/** @type {string} */ pattern, /** @type {string} */ guard) =>
    new RegExp(pattern, "u").test(spelling) ? guard : "";
  const before = edge(`^${WORD_CHARACTER}`, `(?:(?<!${WORD_CHARACTER})|(?<=%[\\dA-F]{2}))`);
  return before + escapeRegex(spelling) + edge(`${WORD_CHARACTER}$`, `(?!${WORD_CHARACTER})`);
}

/**
 * @param {string} text
 * @param {Values} examples
 * @param {Syntax} [syntax]
 * @returns {string}
 */
export function withPlaceholders(text, examples, syntax = "text") {
  const entries = Object.entries(examples);
  const origin = syntax === "url" ? /^https?:\/\/[^/?#]*/i.exec(text)?.[0] : undefined;
  if (origin) {
    const start = entries.find(([, example]) => example.startsWith(origin) && text.startsWith(example));
    const rest = withPlaceholders(text.slice((start?.[1] ?? origin).length), examples, syntax);
    return (start ? `{{${start[0]}}}` : originWithPlaceholders(origin, entries)) + rest;
  }
  /** @type {Map<string, string>} */
  const placeholders = new Map();
  for (const [name, example] of entries)
    for (const [spelling, suffix] of spellingsOf(example, syntax))
      if (!placeholders.has(spelling)) placeholders.set(spelling, `{{${name}${suffix}}}`);
  const longestFirst = [...placeholders.keys()].sort((a, b) => b.length - a.length);
  if (!longestFirst.length) return text;
  const pattern = new RegExp(longestFirst.map(wholeWords).join("|"), "gu");
  return text.replace(pattern, (found) => placeholders.get(found) ?? found);
}

/**
 * Only a subdomain can be a parameter, so that no item leads to another site.
 * @param {string} origin
 * @param {[string, string][]} examples
 */
function originWithPlaceholders(origin, examples) {
  return origin.replace(/(?<=\/\/)[a-z][\w-]*(?=\.[^.]+\.)/i, (label) => {
    const [name] = examples.find(([, example]) => example === label) ?? [];
    return name === undefined ? label : `{{${name}}}`;
  });
}

/**
 * @param {string} template
 * @param {Values} values
 * @param {Syntax} [syntax]
 */
export function withValues(template, values, syntax = "text") {
  return template.replace(PLACEHOLDER, (placeholder, name, isPath, at) => {
    if (!Object.hasOwn(values, name)) return placeholder;
    const value = values[name].toWellFormed();
    if (syntax !== "url") return spellingsOf(value, syntax)[0][0];
    return at === 0 ? value : isPath ? asPath(value) : encodeURIComponent(value);
  });
}

/**
 * The names in the placeholders of any value.
 * @param {unknown} value
 */
export function placeholdersIn(value) {
  const texts = typeof value === "object" && value ? Object.values(value) : [];
  /** @type {string[]} */
  const own = typeof value === "string" ? [...value.matchAll(PLACEHOLDER)].map(([, name]) => name) : [];
  for (const each of texts) own.push(...placeholdersIn(each));
  return own;
}

/**
 * Applies `withPlaceholders` or `withValues` to the arguments that can hold a parameter.
 * @param {string} tool
 * @param {Record<string, any>} args
 * @param {(text: string, syntax: Syntax) => string} convert
 */
export function convertArgs(tool, args, convert) {
  /** @type {Record<string, Syntax>} */
  const syntaxes = {
    value: args.value?.startsWith('["') ? "json" : "text",
    text: "text",
    textGone: "text",
    ref: "json",
    url: tool === "browser_wait" ? "regex" : "url",
  };
  const converted = Object.entries(args).map(([name, value]) => [
    name,
    Object.hasOwn(syntaxes, name) ? convert(value, syntaxes[name]) : value,
  ]);
  return Object.fromEntries(converted);
}
