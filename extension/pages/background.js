/** A page's line to the background. */

import { VIEW_PORT } from "../shared/view.js";

const REDIAL_MS = 250;

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {(view: import("../shared/view.js").View) => void} */
let onView = () => {};

/** @param {typeof onView} listener Gets the whole view now and after every change. */
export function watchView(listener) {
  onView = listener;
  dial();
}

/** @param {import("../shared/view.js").Command} command */
export function send(command) {
  dial().postMessage(command);
}

function dial() {
  if (port) return port;
  port = chrome.runtime.connect({ name: VIEW_PORT });
  port.onMessage.addListener((view) => onView(view));
  // The browser may stop the background at any time; connecting starts it again.
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = null;
    setTimeout(dial, REDIAL_MS);
  });
  return port;
}
