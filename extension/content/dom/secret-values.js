/** Notes what this document's secret fields hold, and tells the background, which outlives the document. */

import { withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { isTextField } from "./elements.js";
import { wholeValueOf } from "./input-boxes.js";
import { notify } from "./notify.js";

/** @import { Source } from "../../shared/secrets.js" */

const MOST_FIELDS = 20;

/** @type {WeakSet<Element>} */
export const secretFields = new WeakSet();
/** @type {Map<Element, string>} The last value of each, to catch copies that the page makes. */
export const secretValues = new Map();
/** @type {Set<Promise<unknown>>} */
const onTheirWay = new Set();

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Source} source
 * @param {string} [key] That of the value which this one goes on from.
 */
export function noteValue(field, source, key = String(Math.random())) {
  const value = wholeValueOf(field);
  secretValues.delete(field);
  secretValues.set(field, value);
  if (secretValues.size > MOST_FIELDS) secretValues.delete([...secretValues.keys()][0]);
  const secret = { key, value: withoutInvisible(value), source };
  if (!knownSecrets.remember(secret)) return key;
  const telling = notify({ notice: "secret", secret }).catch(() => null);
  onTheirWay.add(telling);
  telling.then(() => onTheirWay.delete(telling));
  return key;
}

/** @param {Element} field */
export function markSecret(field) {
  secretFields.add(field);
  if (isTextField(field) && field.value && secretValues.get(field) !== wholeValueOf(field))
    noteValue(field, "page");
}

export function untilSecretsTold() {
  return Promise.all(onTheirWay);
}
