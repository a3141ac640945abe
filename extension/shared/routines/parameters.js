/** Turns a parameter's example into `{{name}}`, and `{{name}}` into an item's value. */

/** @typedef {Record<string, string>} Values By the names of the parameters. */
/** @typedef {"text" | "url" | "regex" | "json"} Syntax Of the string that a value goes into. */

const PLACEHOLDER = /\{\{([^{}|]+)(\|path)?\}\}/g;
// Chinese and Japanese put no spaces between words.
const WORD_CHARACTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}]`;

/** @param {string} text */
export function escapeRegex(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** @param {string} value */
function asPath(value) {
  return value.split("/").map(encodeURIComponent).join("/");
}

/**
 * @param {string} value
 * @param {Syntax} syntax Not that of an address.
 */
function written(value, syntax) {
  return syntax === "json"
    ? JSON.stringify(value).slice(1, -1)
    : syntax === "regex"
      ? escapeRegex(value)
      : value;
}

/** @param {string} character Sites differ in which characters they encode, and in the case of the digits. */
function inAddress(character) {
  const bytes = [...new TextEncoder().encode(character)].map((byte) => byte.toString(16).padStart(2, "0"));
  const encoded = `%${bytes.join("%")}`.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  return `(?:${encoded}|${character === " " ? "[ +]" : escapeRegex(character)})`;
}

/**
 * A pattern for each way in which an example may stand in a string, as whole words: "Ash" is not in "Ashford".
 * @param {string} example
 * @param {Syntax} syntax
 */
function patternFor(example, syntax) {
  const edge = (/** @type {string} */ pattern, /** @type {string} */ guard) =>
    new RegExp(pattern, "u").test(example) ? guard : "";
  const before = edge(`^${WORD_CHARACTER}`, `(?:(?<!${WORD_CHARACTER})|(?<=%[\\dA-Fa-f]{2}))`);
  const spellings =
    syntax === "url"
      ? [`(?<!%(?=[\\dA-Fa-f]{2}))${[...example].map(inAddress).join("")}`]
      : [written(example, syntax), ...(syntax === "regex" ? [example] : [])].map(escapeRegex);
  return `${before}(${spellings.join("|")})${edge(`${WORD_CHARACTER}$`, `(?!${WORD_CHARACTER})`)}`;
}

/**
 * @param {string} text
 * @param {Values} examples
 * @param {Syntax} [syntax]
 * @returns {string}
 */
export function withPlaceholders(text, examples, syntax = "text") {
  const entries = Object.entries(examples).filter(([, example]) => example.trim());
  const origin = syntax === "url" ? /^https?:\/\/[^/?#]*/i.exec(text)?.[0] : undefined;
  if (origin) {
    const start = entries.find(([, example]) => example.startsWith(origin) && text.startsWith(example));
    const rest = withPlaceholders(text.slice((start?.[1] ?? origin).length), examples, syntax);
    return (start ? `{{${start[0]}}}` : originWithPlaceholders(origin, entries)) + rest;
  }
  const longestFirst = entries.toSorted(([, a], [, b]) => b.length - a.length);
  if (!longestFirst.length) return text;
  const pattern = new RegExp(longestFirst.map(([, example]) => patternFor(example, syntax)).join("|"), "gu");
  return text.replace(pattern, (found, ...groups) => {
    const [name] = longestFirst[groups.indexOf(found)];
    return `{{${name}${syntax === "url" && found.includes("/") ? "|path" : ""}}}`;
  });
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
    if (syntax !== "url") return written(value, syntax);
    return at === 0 ? value : isPath ? asPath(value) : encodeURIComponent(value);
  });
}

/**
 * The parameter whose value would leave a segment of an address's path empty, or step out of it with dots.
 * @param {string} template
 * @param {Values} values
 */
export function strayInPath(template, values) {
  const segments = template
    .replace(/\{\{.*?\}\}|[?#].*/gs, (part) => (part[0] === "{" ? part : ""))
    .split(/\/(?![^{}]*\}\})/);
  const strays = (/** @type {string} */ segment) => {
    const filled = withValues(`/${segment}`, values, "url");
    return filled === "/" || /\/\.\.?(\/|$)/.test(filled);
  };
  return placeholdersIn(segments.slice(1).filter(strays)).at(0);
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
