/** The pages' words, and their complaints about what was typed. */

import { languageFor, loadCatalogue } from "../shared/language.js";
import { InputError } from "../shared/typed.js";
import { guardClicks } from "./click-guard.js";
import { field, setText } from "./dom.js";

export const chosenLanguage = localStorage.getItem("language") ?? "";
export const language = languageFor(chosenLanguage);

const catalogue = await loadCatalogue(language);
// The background cannot read localStorage, and needs the language for the icon's tooltip.
chrome.storage.local.set({ language: chosenLanguage }).catch(() => {});

/** @type {Map<string, (() => unknown) | null>} The fields with a complaint, each with the check that failed. */
const complaints = new Map();
// A mistake can also be mended in another field, such as a choice that makes this one optional.
addEventListener("input", ({ target }) => {
  for (const [id, check] of complaints)
    if (target === field(id) || (check && passes(check))) complain(id, "");
});

/** @param {() => unknown} check */
function passes(check) {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

/**
 * The message with $1 and $2 filled in, or "" if there is none by that name.
 * @param {string} name
 * @param {(string | number)[]} blanks
 */
export function say(name, ...blanks) {
  const message = catalogue[name.replaceAll("-", "_")]?.message ?? "";
  return message.replace(/\$(\d)/g, (_, number) => String(blanks[number - 1]));
}

/**
 * With several gateways, a name alone does not say whose agent it is.
 * @param {string} agent
 * @param {string | null} pairing
 * @param {import("../shared/view.js").View} view
 */
export function agentName(agent, pairing, { pairings }) {
  const name = pairings.length > 1 && pairings.find(({ id }) => id === pairing)?.name;
  return name ? say("agentOf", agent, name) : agent;
}

/** @param {string} tag A language, or "" for the browser's. */
export function chooseLanguage(tag) {
  localStorage.setItem("language", tag);
  location.reload();
}

/** Every page starts with this, so it also guards the page's clicks. */
export function translatePage() {
  guardClicks();
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(element.getAttribute("data-text") ?? "");
  }
  for (const [source, attribute] of [
    ["data-label", "aria-label"],
    ["data-placeholder", "placeholder"],
  ])
    for (const element of document.querySelectorAll(`[${source}]`))
      element.setAttribute(attribute, say(element.getAttribute(source) ?? ""));
}

/**
 * A field's value as `reader` understands it, or null after writing what is wrong beneath the field.
 * @template T
 * @param {string} id
 * @param {(typed: string) => T} reader
 */
export function readField(id, reader) {
  try {
    const value = reader(field(id).value);
    complain(id, "");
    return value;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    complain(id, say(error.message, error.detail));
    complaints.set(id, () => reader(field(id).value));
    return null;
  }
}

/**
 * @param {string} id
 * @param {string} complaint
 */
export function complain(id, complaint) {
  if (complaint) complaints.set(id, null);
  else complaints.delete(id);
  setText(`${id}-error`, complaint);
  field(id).setAttribute("aria-invalid", String(Boolean(complaint)));
}
