/** Tells the content scripts of each dialog, and lets them answer it. Without a debugger, nothing else sees one. */

import { applyTo, page, wrap } from "./builtins.js";
import { onProbeEvent, sendProbeEvent } from "./channel.js";

/** @type {{accept?: boolean, text?: string} | null} */
let answer = null;

/** @param {"alert" | "confirm" | "prompt"} type */
function follow(type) {
  wrap(page, type, (original, _self, args) => {
    answer = null;
    const defaultText = `${args[1] ?? ""}`;
    sendProbeEvent("dialog", { type, message: `${args[0] ?? ""}`, defaultText });
    const given = /** @type {typeof answer | {accept?: boolean, text?: string}} */ (answer);
    // No answer: the dialog is the person's.
    if (given?.accept === undefined) {
      const result = applyTo(original, window, args);
      if (!given) sendProbeEvent("dialog-closed");
      const text = typeof result === "string" ? result : null;
      sendProbeEvent("dialog-ended", { accept: result !== false && result !== null, text });
      return result;
    }
    if (type === "prompt") return given.accept ? (given.text ?? defaultText) : null;
    return type === "confirm" ? given.accept : undefined;
  });
}

export function followDialogs() {
  onProbeEvent("dialog-answer", (given) => (answer = given));
  follow("alert");
  follow("confirm");
  follow("prompt");
}
