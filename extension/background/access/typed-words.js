/**
 * Keeps what agents type out of the journal, where it would return as the name of a suggestion or a result.
 * The words are in `storage.session`, which is memory, never the disk.
 */

import { askerOf } from "./grant.js";

/** @import { Grant } from "./grant.js" */

const MOST_TEXTS = 100;
const MOST_WORDS = 400;
/** So few words are a query or a name, each of which tells something. A longer text is full of ordinary ones. */
const FEW_WORDS = 3;
const TELLING_LENGTH = 6;

/** @type {{asker: string, words: string[], isByKeys: boolean}[]} Oldest first. */
let texts = [];

export async function loadTypedWords() {
  texts = /** @type {typeof texts} */ ((await chrome.storage.session.get("typedWords")).typedWords ?? []);
}

/** @param {string} word Pages repeat it in another case, and with or without accents and quotes. */
function comparable(word) {
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
}

/**
 * @param {Grant} grant
 * @param {{value?: unknown, text?: unknown, key?: unknown}} input The arguments that hold what was entered.
 */
export function noteTyped(grant, { value, text, key }) {
  const asker = askerOf(grant);
  const isByKeys = typeof key === "string" && [...key].length === 1;
  const last = texts.at(-1);
  const before = isByKeys && last?.isByKeys && last.asker === asker ? texts.pop()?.words[0] : "";
  const typed = isByKeys
    ? before + key
    : [value, text]
        .flat()
        .filter((each) => typeof each === "string")
        .join(" ");
  const words = typed
    .split(/\s+/, MOST_WORDS)
    .map((word) => comparable(word.slice(0, 100)))
    .filter(Boolean);
  if (!words.length) return;
  texts = [...texts.slice(1 - MOST_TEXTS), { asker, words, isByKeys }];
  chrome.storage.session.set({ typedWords: texts });
}

/**
 * An element's name, with "…" for each run of words that repeat what the agent has typed.
 * @param {Grant} grant
 * @param {string} name
 */
export function withoutTyped(grant, name) {
  const asker = askerOf(grant);
  const plain = name.split(/\s+/).map(comparable);
  // One or two Latin letters are found in most words.
  const repeats = (/** @type {string} */ word, /** @type {string} */ typed) =>
    word === typed || (!/^[a-z\d]{1,2}$/.test(typed) && word.includes(typed));
  const hidden = texts.flatMap(({ asker: own, words }) => {
    const found =
      own === asker ? [...new Set(words)].filter((typed) => plain.some((word) => repeats(word, typed))) : [];
    return words.length <= FEW_WORDS || found.length > 1
      ? found
      : found.filter(({ length }) => length >= TELLING_LENGTH);
  });
  const shown = name
    .split(/\s+/)
    .map((word, at) => (hidden.some((typed) => repeats(plain[at], typed)) ? "…" : word));
  return shown.join(" ").replace(/…( …)+/g, "…");
}
