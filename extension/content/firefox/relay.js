/**
 * Carries the page's console, dialogs and pop-ups from the probe to the background. It runs before
 * the page's first script, apart from the other content scripts.
 */

import { QUIET_MS } from "../../shared/timings.js";
import { notify } from "../dom/notify.js";
import { onProbeEvent, sendProbeEvent } from "../dom/probe.js";

/** @import { ConsoleMessage } from "../../shared/notices.js" */

/** @type {ConsoleMessage[]} */
let messages = [];

onProbeEvent("console", ({ level, parts, stack, isUncaught }) => {
  if (!messages.length) {
    Promise.resolve().then(() => {
      notify({ notice: "console", messages: messages.slice(-1000) });
      messages = [];
    });
  }
  const source = /@(https?:.*:\d+)$/m.exec(stack)?.[1] ?? location.href;
  messages.push({
    level,
    parts: parts.map((part) => part.slice(0, 2000)),
    source,
    at: Date.now(),
    isUncaught,
  });
});

onProbeEvent("popup", ({ url }) => {
  notify({ notice: "open", url: new URL(url, document.baseURI).href });
});

/** @type {object | null} */
let answer = null;
chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if (!message.dialogAnswer) return;
  answer = message.dialogAnswer;
  reply(null);
});

/**
 * Firefox lets no extension answer a real dialog. A synchronous request stops the page just as one
 * does; the background holds it, so it never leaves the browser, sends the answer and cancels it.
 * @param {string} origin
 * @param {object} dialog
 */
function waitForAnswer(origin, dialog) {
  const request = new XMLHttpRequest();
  try {
    request.open("POST", `${origin}/.bbridge-dialog`, false);
    request.send(JSON.stringify({ ...dialog, origin: window.origin }));
  } catch {
    // Cancelled, or forbidden by the page's policy.
  }
}

onProbeEvent("dialog", (dialog) => {
  answer = null;
  // A page's own origin is the one that its policy is likeliest to allow.
  if (/^https?:/.test(window.origin)) waitForAnswer(window.origin, dialog);
  if (!answer) waitForAnswer("https://bbridge.invalid", dialog);
  if (!answer) notify({ notice: "real-dialog", dialog });
  // Firefox delivers messages during the request, so only this shows that the page's script has gone on.
  else notify({ notice: "real-dialog", dialog: null });
  sendProbeEvent("dialog-answer", answer);
});

onProbeEvent("dialog-closed", () => {
  notify({ notice: "real-dialog", dialog: null });
});

/** Runs after the page's own listeners. Firefox tells an extension nothing of its "Leave page?" prompt. */
function hearLeaving(/** @type {BeforeUnloadEvent} */ event) {
  if (!event.isTrusted || !(event.defaultPrevented || event.returnValue)) return;
  notify({ notice: "real-dialog", dialog: { type: "beforeunload", message: "", defaultText: "" } });
  // The page's timers stand still while the prompt is open.
  setTimeout(() => notify({ notice: "real-dialog", dialog: null }), QUIET_MS);
}

// The prompt comes only after the person's own input, and a listener slows every navigation.
function followLeaving() {
  if (navigator.userActivation.hasBeenActive) addEventListener("beforeunload", listenLast, true);
}

function listenLast() {
  addEventListener("beforeunload", hearLeaving, { once: true });
}

for (const type of ["mousedown", "keydown"]) addEventListener(type, followLeaving, true);
followLeaving();
