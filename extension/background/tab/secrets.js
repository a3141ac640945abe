/** Keeps the secrets of all tabs until the browser quits. `storage.session` is memory, never the disk. */

import { maskAcross, pageText, withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";

/** @import { FrameSecrets } from "../../shared/notices.js" */
/** @import { Secret } from "../../shared/secrets.js" */

// Our own words, a file's bytes, what a script returned, and a routine, which is checked when it is saved.
const NOT_PAGE_TEXT = /^(code|hint|tool|status|cursor|type|mimeType|level|method|id|at|data|value|routine)$/;

/** @type {Promise<void> | undefined} */
let loading;

export function loadSecrets() {
  return (loading ??= chrome.storage.session.get("secrets").then(({ secrets = [] }) => {
    for (const secret of /** @type {Secret[]} */ (secrets)) knownSecrets.remember(secret);
  }));
}

/** Rises with each new secret, so that a frame can tell when to ask again. */
export function secretsSerial(secrets = knownSecrets.all()) {
  return Math.max(0, ...secrets.map(({ serial = 0 }) => serial));
}

/** @param {Secret} secret */
async function keep(secret) {
  await loadSecrets();
  if (knownSecrets.remember({ ...secret, serial: secretsSerial() + 1 }))
    await chrome.storage.session.set({ secrets: knownSecrets.all() });
}

/**
 * Masks a value that the extension itself holds, such as a login's password, until the browser quits. It is masked
 * even if it is short or a plain word, and no frame is sent it. Wait for this before the value goes into a page.
 * @param {string} value
 * @param {string} [slot] It takes the place of the earlier value in that slot.
 */
export function maskStoredValue(value, slot = value) {
  return keep({ key: `stored ${slot}`, value, source: "stored" });
}

/**
 * @param {Secret} secret As a frame has told it.
 * @param {string} origin That frame's, as the browser tells it.
 */
export function keepSecret({ key, value, source }, origin) {
  const claimed = source === "stored" ? "page" : source;
  return keep({ key: `${origin} ${key}`, value: String(value), source: claimed, origin });
}

/**
 * What a frame needs to mask its own text, and nothing that its process does not have already: the secrets of its
 * origin, and the stretches of the text that it sent which repeat another's.
 * @param {string} origin
 * @param {string} text
 * @returns {Promise<FrameSecrets>}
 */
export async function secretsFor(origin, text) {
  await loadSecrets();
  const isOwn = (/** @type {Secret} */ secret) => secret.origin === origin && /^https?:/.test(origin);
  const all = knownSecrets.all();
  const own = all.filter(isOwn).map((secret) => ({ ...secret, key: secret.key.slice(origin.length + 1) }));
  return {
    secrets: [...own, ...knownSecrets.foundIn(withoutInvisible(text))],
    foreignSerial: secretsSerial(all.filter((secret) => !isOwn(secret))),
  };
}

/**
 * Text is masked where it enters. This catches, on the way out, a secret that became known only later.
 * @template T
 * @param {T} reply
 * @param {string} [key]
 * @param {boolean} [isRoutine]
 * @returns {T}
 */
export function withSecretsMasked(reply, key = "", isRoutine = false) {
  if (NOT_PAGE_TEXT.test(key) || !reply) return reply;
  if (typeof reply === "string") {
    // In a routine, "?code={{code}}" holds no credential.
    const literal = isRoutine ? reply.replace(/\{\{.*?\}\}/g, "") : reply;
    if (isRoutine && pageText(literal) === literal) return reply;
    // Two dots are six bytes, so a text that was cut to its budget stays within it.
    const masked =
      key === "body" ? maskAcross([reply])[0] : pageText(reply, key === "text" ? "••" : undefined);
    return /** @type {T} */ (masked);
  }
  if (typeof reply !== "object") return reply;
  if (Array.isArray(reply))
    return /** @type {T} */ (reply.map((each) => withSecretsMasked(each, key, isRoutine)));
  // An error's message may repeat the agent's words, and never holds a page's.
  const isOurs = (/** @type {string} */ name) => name === "message" && "hint" in reply;
  const fields = Object.entries(reply).map(([name, each]) => [
    name,
    isOurs(name) ? each : withSecretsMasked(each, name, isRoutine || (!key && name === "routine")),
  ]);
  return Object.fromEntries(fields);
}
