/** Records the person's input in this frame. Only trusted events count, and none that an agent's action causes. */

import { isElement } from "../dom/elements.js";
import { mutationListeners } from "../dom/mutations.js";
import { onProbeEvent } from "../dom/probe.js";
import { namesSecret } from "../dom/secret-fields.js";
import { currentInput } from "../input/action.js";
import { connect, disconnect, send, stamped } from "./events.js";
import { endEdit } from "./fields.js";
import { KEYBOARD_LISTENERS } from "./keyboard.js";
import { POINTER_LISTENERS } from "./pointer.js";
import { raiseSignSoon, removeSign, showSign } from "./sign.js";
import { addStep, hearMutations, LONGEST_MESSAGE, noteShownMessages, stepOn } from "./steps.js";

/** @type {AbortController | undefined} */
let listening;

/** @param {AbortSignal} signal */
function followDialogs(signal) {
  let asked = "";
  onProbeEvent(
    "dialog",
    ({ type, message }) => {
      if (currentInput()) return;
      endEdit();
      asked = message;
      send(stamped({ kind: "dialog", type, message: message.slice(0, LONGEST_MESSAGE) }));
    },
    { signal },
  );
  onProbeEvent(
    "dialog-ended",
    ({ accept, text }) => {
      if (currentInput()) return;
      const isSecret = text !== null && namesSecret(asked);
      const args = { accept, ...(text !== null && !isSecret && { text }) };
      addStep(stepOn("browser_dialog", null, { args, isSecret }), null);
    },
    { signal },
  );
}

/** @param {Event & Record<string, any>} event The browser tells no listener of a file that a page has made itself. */
function hearNavigate({ isTrusted, downloadRequest, navigationType, userInitiated }) {
  if (isTrusted && typeof downloadRequest === "string") send(stamped({ kind: "download" }));
  if (isTrusted && navigationType === "traverse" && !userInitiated)
    send(stamped({ kind: "script-traversal" }));
}

/** @param {Event} event Pages save a file by clicking such a link themselves. That is an effect, not a step. */
function hearLinkClick(event) {
  if (event.composedPath().some((each) => isElement(each) && each.matches("a[download][href]")))
    send(stamped({ kind: "download" }));
}

function listen() {
  listening?.abort();
  listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  for (const [type, hear] of Object.entries({ ...POINTER_LISTENERS, ...KEYBOARD_LISTENERS }))
    addEventListener(
      type,
      (/** @type {any} */ event) => event.isTrusted && !currentInput() && hear(event),
      options,
    );
  addEventListener("click", hearLinkClick, options);
  addEventListener("DOMContentLoaded", noteShownMessages, options);
  addEventListener("pagehide", (event) => event.isTrusted && stop(), options);
  Reflect.get(window, "navigation")?.addEventListener("navigate", hearNavigate, options);
  followDialogs(listening.signal);
}

/** @param {MutationRecord[]} records */
function hearChanges(records) {
  // `document.open` removes every listener.
  if (records.some(({ target }) => target === document)) listen();
  const mayHideSign = (/** @type {MutationRecord} */ { target, attributeName, removedNodes }) =>
    attributeName === "open" ||
    target === document ||
    (target === document.documentElement && removedNodes.length);
  if (records.some(mayHideSign)) raiseSignSoon();
  hearMutations(records);
}

function stop() {
  endEdit();
  listening?.abort();
  listening = undefined;
  mutationListeners.delete(hearChanges);
  removeSign();
  disconnect();
}

export function startRecorder() {
  if (listening) return;
  listen();
  mutationListeners.add(hearChanges);
  connect(({ sign }) => (sign === null ? stop() : window === top && showSign(sign)));
  if (document.readyState !== "loading") noteShownMessages();
}
