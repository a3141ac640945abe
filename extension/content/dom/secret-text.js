/** Finds secrets in the document's text: those of other sites, and those that are spread over several elements. */

import { maskAcross, withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { activity } from "./activity.js";
import { watchedRoots } from "./mutations.js";
import { dataOf } from "./natives.js";
import { notify } from "./notify.js";
import { NEVER_DRAWN } from "./visibility.js";

/** @import { FrameSecrets } from "../../shared/notices.js" */

// A secret that a change only touches lies within this many characters of it.
const CONTEXT = 1000;
const COMPARED_AT_ONCE = 500;
const SHOWN_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "href"];

/** Follows a text, so that only what is new in it has to be searched. */
class ChangingText {
  #last = "";

  /** @param {string} text */
  changedPart(text) {
    const last = this.#last;
    this.#last = text;
    if (text === last) return "";
    const step = COMPARED_AT_ONCE;
    const most = Math.min(text.length, last.length) - step;
    let [head, tail] = [0, 0];
    while (head <= most && text.startsWith(last.slice(head, head + step), head)) head += step;
    const endsAlike = () =>
      text.endsWith(last.slice(last.length - tail - step, last.length - tail), text.length - tail);
    while (head + tail <= most && endsAlike()) tail += step;
    return text.slice(Math.max(0, head - CONTEXT), text.length - tail + CONTEXT);
  }
}

let cached = { changes: -1, roots: 0, text: "" };

function documentText() {
  if (cached.changes !== activity.count || cached.roots !== watchedRoots.size) {
    const texts = [...watchedRoots].map(
      (root) => (root instanceof Document ? root.documentElement : root)?.textContent,
    );
    cached = { changes: activity.count, roots: watchedRoots.size, text: texts.join("\n") };
  }
  return cached.text;
}

let attributes = { changes: -1, roots: 0, text: "" };

/** Those that become names and addresses. */
function attributesText() {
  if (attributes.changes !== activity.count || attributes.roots !== watchedRoots.size) {
    const values = SHOWN_ATTRIBUTES.flatMap((name) =>
      [...watchedRoots]
        .flatMap((root) => [...root.querySelectorAll(`[${name}]`)])
        .map((each) => each.getAttribute(name)),
    );
    attributes = { changes: activity.count, roots: watchedRoots.size, text: values.join("\n") };
  }
  return attributes.text;
}

function fieldsText() {
  const fields = [...watchedRoots].flatMap((root) => [...root.querySelectorAll("input, textarea")]);
  return fields.map((field) => /** @type {HTMLInputElement} */ (field).value).join(" ");
}

const fetched = { serial: 0, foreignSerial: 0, text: new ChangingText(), rest: new ChangingText() };

/**
 * Gets the secrets that this document needs. Another site's never come here: the background is sent the text,
 * and says which stretches of it to mask.
 * @param {number} serial That of the background's latest secret.
 */
export async function fetchSecrets(serial) {
  for (let isDue = serial !== fetched.serial; ; isDue = false) {
    const text = fetched.foreignSerial
      ? `${fetched.text.changedPart(documentText())}\n${fetched.rest.changedPart(`${location.href}\n${fieldsText()}\n${attributesText()}`)}`
      : "";
    if (!isDue && !text.trim()) return;
    const { secrets, foreignSerial } = /** @type {FrameSecrets} */ (
      await notify({ notice: "find-secrets", text })
    );
    for (const secret of secrets) knownSecrets.remember(secret);
    fetched.serial = serial;
    if (foreignSerial === fetched.foreignSerial) return;
    Object.assign(fetched, { foreignSerial, text: new ChangingText(), rest: new ChangingText() });
  }
}

/** @type {Map<Text, string>} The nodes that hold a secret between them, each with its masked text. */
let splitNodes = new Map();
let searched = { version: -1, changes: -1, text: new ChangingText(), holdsSecret: false };

/** @param {Node} root */
function maskSplitSecrets(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  for (let node; (node = /** @type {Text | null} */ (walker.nextNode()));)
    if (/\S/.test(node.data) && !NEVER_DRAWN.has(node.parentElement?.localName ?? "")) nodes.push(node);
  const texts = nodes.map((node) => withoutInvisible(node.data));
  const masked = maskAcross(texts.flatMap((text) => [text, " "]));
  // A gap that has gone lay inside a secret.
  for (const [at, node] of nodes.entries())
    if (masked[2 * at + 1] === "" || masked[2 * at - 1] === "") splitNodes.set(node, masked[2 * at]);
}

/**
 * A node's text, without its share of a secret that goes on in other cells, boxes or lines.
 * @param {Text} node
 */
export function textOfNode(node) {
  if (knownSecrets.isEmpty) return dataOf(node);
  if (searched.version !== knownSecrets.version)
    searched = { version: knownSecrets.version, changes: -1, text: new ChangingText(), holdsSecret: false };
  if (searched.changes !== activity.count) {
    searched.changes = activity.count;
    searched.holdsSecret ||=
      knownSecrets.foundIn(withoutInvisible(searched.text.changedPart(documentText()))).length > 0;
    splitNodes = new Map();
    if (searched.holdsSecret) watchedRoots.forEach(maskSplitSecrets);
  }
  return splitNodes.get(node) ?? dataOf(node);
}
