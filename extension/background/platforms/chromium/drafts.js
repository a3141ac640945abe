/** Keeps what was typed into a page while its form waits. Chromium restores no field of a page that forbids that. */

import { FRAME_ANSWERS_WITHIN_MS, STARTUP_MS } from "../../../shared/timings.js";
import { within } from "../../base/waiting.js";

/** @typedef {{url: string, fields: {at: number, name: string, value: string, checked: boolean}[]}} Draft */

const FIELDS = "textarea, select, input:not([type=password], [type=file], [type=hidden], [type=submit])";

/**
 * Runs in the page.
 * @param {string} selector
 * @returns {Draft}
 */
function readInPage(selector) {
  const { document, location } = /** @type {any} */ (globalThis);
  const fields = [...document.querySelectorAll(selector)];
  return {
    url: location.href,
    fields: fields.map(({ name, value, checked = false }, at) => ({ at, name, value, checked })),
  };
}

/**
 * Runs in the page, whose scripts may still be building its fields.
 * @param {string} selector
 * @param {Draft} draft
 * @param {number} ms
 */
async function writeInPage(selector, { url, fields }, ms) {
  const { document, location } = /** @type {any} */ (globalThis);
  const present = () => document.querySelectorAll(selector);
  for (const end = Date.now() + ms; present().length < fields.length && Date.now() < end;)
    await new Promise((resolve) => setTimeout(resolve, 50));
  const all = location.href === url ? present() : [];
  for (const { at, name, value, checked } of fields) {
    const field = all[at];
    const isBox = /^(checkbox|radio)$/.test(field?.type);
    if (field?.name !== name || (isBox ? field.checked === checked : field.value === value)) continue;
    Object.assign(field, isBox ? { checked } : { value });
    // A `change` could send the form.
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/**
 * @param {number} tabId
 * @returns {Promise<Draft | undefined>}
 */
export async function readDraft(tabId) {
  const reading = chrome.scripting
    .executeScript({ target: { tabId }, func: readInPage, args: [FIELDS], injectImmediately: true })
    .catch(() => []);
  return (await within(reading, FRAME_ANSWERS_WITHIN_MS, []))[0]?.result;
}

/**
 * @param {number} tabId It has returned to the draft's page.
 * @param {Draft} draft
 */
export async function restoreDraft(tabId, draft) {
  // Another site's process must not be given the text.
  if ((await chrome.tabs.get(tabId)).url !== draft.url) return;
  await chrome.scripting.executeScript({
    target: { tabId },
    func: writeInPage,
    args: [FIELDS, draft, STARTUP_MS],
  });
}
