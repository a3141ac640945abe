/** What secret fields have held, and where a text repeats it. The background knows all, and a frame those that it needs. */

import { ENCODED, GROUPED, plainly, positionsIn, SPACED } from "./spellings.js";

/** @import { Spelling } from "./spellings.js" */

/**
 * @typedef {"stored" | "person" | "page" | "agent"} Source Who put the value into its field. A `stored` one is
 *   kept by the extension itself, and is masked even if it is short or a plain word.
 * @typedef {{key: string, value: string, source: Source, origin?: string, serial?: number}} Secret One `key` grows
 *   while it is being typed. The background adds the `origin` whose field held it, and a rising `serial`.
 * @typedef {{start: number, end: number, source: Source}} Span
 */

/** @type {Source[]} In order of precedence. */
const SOURCES = ["stored", "person", "page", "agent"];
const LONGEST_SECRET = 100_000;
// A long secret is also sought in parts, as pages wrap it or cut it short.
const LONGEST_PART = 100;
const SHORTEST_PART = 16;
// A generated key between these lengths is sought in the shortest parts. No shorter secret has parts.
export const SHORTEST_KEY = 2 * SHORTEST_PART;
const LONGEST_KEY = 256;
// Each source has its own room, so neither a page nor an agent can push out what the person typed.
const ROOM_FOR_EACH_SOURCE = 8000;
const FEWEST_CARD_DIGITS = 12;

/**
 * @typedef {object} Search
 * @property {Spelling} spelling
 * @property {string} wanted
 * @property {Source} source
 * @property {boolean} isPlain
 * @property {(text: string, start: number, end: number) => boolean} counts
 */

/** @type {Search["counts"]} */
function isParameterValue(text, start, end) {
  return (
    text[start - 1] === "=" &&
    /[?&][^\s=&]+=$/.test(text.slice(Math.max(0, start - 42), start)) &&
    /^[\s&#")]?$/.test(text.charAt(end))
  );
}

/** @type {Search["counts"]} */
function isWholeNumber(text, start, end) {
  return !/\d/.test(text.charAt(start - 1) + text.charAt(end));
}

/** @type {Search["counts"]} */
function isWholeWord(text, start, end) {
  const joins = (/** @type {number} */ at) => /^[\p{sc=Latin}\d]{2}/u.test(text.slice(at - 1, at + 1));
  // In an encoded address, what precedes it can end in a digit or a letter.
  return (!joins(start) || /%[\da-f]{2}$/i.test(text.slice(Math.max(0, start - 3), start))) && !joins(end);
}

/** @type {Search["counts"]} Page numbers and calendars count on, where a code such as 123456 ends. */
function isWholeCount(text, start, end) {
  const around = `${text.slice(Math.max(0, start - 4), start)}x${text.slice(end, end + 4)}`;
  const isSpread = /\D/.test(text.slice(start, end));
  return isWholeNumber(text, start, end) && !(isSpread && /\d[\s|]*x|x[\s|]*\d/.test(around));
}

/** @param {string} value Whether it switches between digits, capitals and small letters more often than words do. */
function isGeneratedKey(value) {
  if (value.length < SHORTEST_KEY || value.length > LONGEST_KEY || /[^\w+/=.~-]/.test(value)) return false;
  return [...value.matchAll(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])/g)].length >= value.length / 6;
}

/**
 * The parts of a key, or of a long secret's lines. They do not overlap, and each is too long to guess. If every start
 * of a secret were masked, a page that repeats guesses would give it away one character at a time.
 * @param {string} value
 */
function partsOf(value) {
  if (isGeneratedKey(value)) return value.match(new RegExp(`.{${SHORTEST_PART}}`, "g")) ?? [];
  if (value.length <= LONGEST_PART) return [];
  return value.split("\n").flatMap((line) => {
    const letters = [...line.trim()];
    const count = letters.length < SHORTEST_PART ? 0 : Math.ceil(letters.length / LONGEST_PART);
    const edge = (/** @type {number} */ at) => Math.round((at * letters.length) / count);
    return Array.from({ length: count }, (_, at) => letters.slice(edge(at), edge(at + 1)).join(""));
  });
}

/**
 * @param {Secret} secret
 * @returns {Search[]}
 */
function searchesFor({ value, source }) {
  const isNumber = /^\d[\d .-]*$/.test(value);
  const bare = value.replace(isNumber ? /\D/g : /\s/g, "");
  // Masking a plain word or a short number wherever it stands would give it away.
  const isPlain = bare.length < 6 || /^[A-Z]?[a-z]{1,11}$/.test(value) || new Set(value).size === 1;
  /** @type {Search["counts"]} */
  let counts = () => true;
  if (isPlain) counts = source === "stored" ? isWholeWord : isParameterValue;
  else if (isNumber && bare.length < FEWEST_CARD_DIGITS)
    counts = "0123456789".includes(bare) ? isWholeCount : isWholeNumber;
  const spellings = isPlain ? [ENCODED] : isNumber ? [GROUPED] : [SPACED, ENCODED];
  return [value, ...partsOf(value)].flatMap((part) =>
    spellings.flatMap((spelling) => {
      // What itself looks encoded, such as `&lt;`, comes back unchanged from a text that has encoded it.
      const forms = [part, spelling.undo ? encodeURIComponent(part.toWellFormed()) : part];
      return [...new Set(forms.map((form) => plainly(form, spelling)))]
        .filter(Boolean)
        .map((wanted) => ({ spelling, wanted, source, isPlain, counts }));
    }),
  );
}

/** @param {Secret} secret Long ones take less than their length, so that a few keys do not push out the rest. */
function roomTakenBy({ value: { length } }) {
  return Math.max(40, Math.min(length, 500), length / 20);
}

/**
 * The oldest secret of the origin that takes the most room, so that one site cannot push out another's.
 * @param {Secret[]} secrets Those of one source, the oldest first.
 * @returns {Secret | undefined} None if they all fit.
 */
function nextToForget(secrets) {
  /** @type {Map<string | undefined, number>} */
  const taken = new Map();
  for (const each of secrets) taken.set(each.origin, (taken.get(each.origin) ?? 0) + roomTakenBy(each));
  if ([...taken.values()].reduce((sum, room) => sum + room, 0) <= ROOM_FOR_EACH_SOURCE) return undefined;
  // The newest always stays.
  const older = secrets.slice(0, -1);
  const most = Math.max(...older.map(({ origin }) => taken.get(origin) ?? 0));
  return older.find(({ origin }) => taken.get(origin) === most);
}

export class Secrets {
  /** @type {Map<string, Secret>} The oldest first. */
  #byKey = new Map();
  /** @type {Search[] | null} In order of precedence. */
  #searches = null;

  /** Rises with each change. */
  version = 0;

  get isEmpty() {
    return this.#byKey.size === 0;
  }

  all() {
    return [...this.#byKey.values()];
  }

  /**
   * @param {Secret} secret
   * @returns {boolean} Whether it was news.
   */
  remember(secret) {
    const { key, source } = secret;
    const value = secret.value
      .trim()
      .slice(0, LONGEST_SECRET)
      .replace(/[\ud800-\udbff]$/, "");
    // Dots, stars and underscores are what a field shows in place of a value.
    const isValue = source === "stored" ? value !== "" : value.length >= 3 && /[\p{L}\p{N}]/u.test(value);
    if (!isValue || !SOURCES.includes(source)) return false;
    if ((this.#byKey.get(key)?.value.length ?? 0) > value.length) return false;
    const rank = SOURCES.indexOf(source);
    if (this.all().some((each) => each.value === value && SOURCES.indexOf(each.source) <= rank)) return false;
    this.#byKey.delete(key);
    this.#byKey.set(key, { ...secret, value });
    for (let old; (old = nextToForget(this.all().filter((each) => each.source === source)));)
      this.#byKey.delete(old.key);
    this.#searches = null;
    this.version++;
    return true;
  }

  /**
   * @param {string} text
   * @param {boolean} [isRunTogether] The text has lost the gaps between its words and numbers.
   * @returns {Generator<Span>}
   */
  *#matchesIn(text, isRunTogether = false) {
    this.#searches ??= SOURCES.flatMap((source) =>
      this.all().filter((each) => each.source === source),
    ).flatMap(searchesFor);
    /** @type {Map<Spelling, {plain: string, positions?: Uint32Array}>} */
    const readings = new Map();
    for (const { spelling, wanted, source, isPlain, counts } of this.#searches) {
      if (text.length < wanted.length) continue;
      let reading = readings.get(spelling);
      if (!reading) readings.set(spelling, (reading = { plain: plainly(text, spelling) }));
      const { plain } = reading;
      for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + wanted.length)) {
        const positions = (reading.positions ??= positionsIn(text, spelling));
        const [start, after] = [positions[at], at + wanted.length];
        const end = spelling.undo ? positions[after] : positions[after - 1] + 1;
        const mayCount = isRunTogether && (!isPlain || (source === "stored" && wanted.length > 3));
        if (mayCount || counts(text, start, end)) yield { start, end, source };
      }
    }
  }

  /**
   * The stretches of a document's raw text that repeat a secret, as that text spells them.
   * @param {string} text
   * @returns {Secret[]}
   */
  foundIn(text) {
    /** @type {Map<string, Secret>} */
    const found = new Map();
    let [from, to] = [0, 0];
    for (const { start, end, source } of this.#matchesIn(text, true)) {
      // The parts of a long secret follow the whole.
      if (start >= from && end <= to) continue;
      [from, to] = [start, end];
      const value = text.slice(start, end);
      if (!found.has(value)) found.set(value, { key: `found ${value}`, value, source });
    }
    return [...found.values()];
  }

  /**
   * Where the text repeats a secret, in order.
   * @param {string} text
   * @returns {Span[]}
   */
  spansIn(text) {
    if (this.isEmpty) return [];
    /** @type {Map<number, Span>} */
    const byStart = new Map();
    let isInside;
    for (const span of this.#matchesIn(text)) {
      const { start, end } = span;
      isInside ??= new Uint8Array(text.length + 1);
      // Otherwise an agent could enter guesses as secrets of its own, and watch the mask change.
      if (isInside[start] || isInside[end] || byStart.get(start)?.end === end) continue;
      for (let at = start; at < end; at++) byStart.delete(at);
      byStart.set(start, span);
      isInside.fill(1, start + 1, end);
    }
    return [...byStart.values()].sort((a, b) => a.start - b.start);
  }
}

export const knownSecrets = new Secrets();
