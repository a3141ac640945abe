/** Shows in the page that it is being recorded. The toolbar's badge says so too, out of any page's reach. */

import { SIGN_RAISED_AFTER_MS } from "../../shared/timings.js";
import { ownElements } from "../dom/elements.js";

// Styles are set on each element, as a page's policy may forbid style sheets.
const FRAME = `all: initial; position: fixed; inset: 0; z-index: 2147483647; pointer-events: none;
  border: 3px solid #c62828;`;
const LABEL = `position: absolute; bottom: 0; left: 50%; translate: -50%; width: max-content; max-width: 90%;
  padding: 5px 14px 3px; border-radius: 8px 8px 0 0; background: #c62828; color: #fff;
  font: 13px/18px system-ui, sans-serif;`;

/** @type {{host: HTMLElement, frame: HTMLElement} | undefined} */
let sign;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let raising;

/** @param {string} words */
export function showSign(words) {
  if (sign) return;
  const [host, frame, label] = ["bbridge-recording", "div", "div"].map((tag) => document.createElement(tag));
  host.style.cssText = "all: initial !important; display: contents !important;";
  frame.style.cssText = FRAME;
  frame.popover = "manual";
  label.style.cssText = LABEL;
  label.textContent = `● ${words}`;
  frame.append(label);
  host.attachShadow({ mode: "closed" }).append(frame);
  ownElements.add(host);
  sign = { host, frame };
  raiseSign();
}

/** Puts it back if the page has removed it, and above any dialog that has opened since. */
export function raiseSignSoon() {
  raising ??= setTimeout(raiseSign, SIGN_RAISED_AFTER_MS);
}

function raiseSign() {
  raising = undefined;
  if (!sign || !document.documentElement) return;
  if (!sign.host.isConnected) document.documentElement.append(sign.host);
  sign.frame.togglePopover(false);
  sign.frame.togglePopover(true);
}

export function removeSign() {
  sign?.host.remove();
  sign = undefined;
}
