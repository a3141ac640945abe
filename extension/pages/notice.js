/** The bar at the foot of a page, which says what came of a decision and offers to undo it. */

import { make } from "./dom.js";
import { say } from "./words.js";

const message = make("p", { id: "notice-text", className: "grow", role: "status" });
const undoButton = make("button", { id: "undo", type: "button" }, say("undo"));
const closeButton = make("button", { id: "close-notice", type: "button", className: "quiet" }, say("close"));
const bar = make("div", { id: "notice", className: "row", hidden: true }, message, undoButton, closeButton);
closeButton.onclick = () => (bar.hidden = true);
document.body.append(bar);

/**
 * @param {string} text
 * @param {{isProblem?: boolean, onUndo?: () => unknown}} [options]
 */
export function showNotice(text, { isProblem = false, onUndo } = {}) {
  bar.hidden = false;
  bar.classList.toggle("error", isProblem);
  message.role = isProblem ? "alert" : "status";
  message.textContent = bar.dataset.subject = text;
  undoButton.hidden = !onUndo;
  undoButton.onclick = onUndo ?? null;
}

/** @param {unknown} error Its words are the browser's or the background's, and so in English. */
export function showProblem(error) {
  showNotice(say("notDone", error instanceof Error ? error.message : String(error)), { isProblem: true });
}
