/** During an action, shows the content script what a page's script does to open one of the browser's own windows. */

import {
  applyTo,
  builtin,
  createElement,
  dispatch,
  getPrototypeOf,
  isConnected,
  NativeEvent,
  page,
  wrap,
} from "./builtins.js";
import { action } from "./causes.js";
import { NativeMouseEvent, probeEventType, sendProbeEvent } from "./channel.js";

const startsWith = builtin(/** @type {any} */ (""), "startsWith");

/** @param {string} tag */
const prototypeOfTag = (tag) => getPrototypeOf(createElement(document, tag));

/** @param {unknown} url */
export const isBlobUrl = (url) => startsWith(`${url}`, "blob:");

/**
 * @param {any} owner
 * @param {string} name
 * @param {(proceed: () => unknown, self: any, args: any[]) => unknown} instead
 */
export function whileArmed(owner, name, instead) {
  wrap(owner, name, (original, self, args) => {
    const proceed = () => applyTo(original, self, args);
    return action.isOn && !action.isBystander ? instead(proceed, self, args) : proceed();
  });
}

/**
 * In an inline handler, `open` is the document's, which opens a window when it is given three arguments.
 * @param {Parameters<typeof whileArmed>[2]} instead
 */
export function whileOpeningWindow(instead) {
  whileArmed(page, "open", instead);
  whileArmed(page.Document?.prototype, "open", (proceed, self, args) =>
    args.length > 2 ? instead(proceed, self, args) : proceed(),
  );
}

/**
 * Download links and file inputs are often clicked without ever being put in the document.
 * @type {Parameters<typeof whileArmed>[2]}
 */
function clickDetached(proceed, self, args) {
  if (isConnected(self)) return proceed();
  dispatch(
    document,
    new NativeMouseEvent(probeEventType("detached"), { __proto__: null, relatedTarget: self }),
  );
  if (args.length && args[0]?.type === "click" && !args[0].cancelable)
    args[0] = new NativeMouseEvent("click", { __proto__: null, cancelable: true });
  return proceed();
}

export function followBrowserWindows() {
  whileArmed(prototypeOfTag("i"), "click", clickDetached);
  whileArmed(prototypeOfTag("a"), "dispatchEvent", clickDetached);
  const click = builtin(createElement(document, "a"), "click");
  whileArmed(prototypeOfTag("input"), "showPicker", (proceed, self) =>
    self.type === "file" ? click(self) : proceed(),
  );
  // An agent cannot enter a blob's tab, so it gets the bytes as from a link.
  whileOpeningWindow((proceed, _self, args) => {
    if (!isBlobUrl(args[0])) {
      const request = { __proto__: null, url: `${args[0] ?? ""}`, name: `${args[1] || "_blank"}` };
      return sendProbeEvent("new-tab", request) ? null : proceed();
    }
    const link = createElement(document, "a");
    link.href = args[0];
    click(link);
    return null;
  });
  // This way of sending a form fires no event.
  whileArmed(prototypeOfTag("form"), "submit", (proceed, form) => {
    if (dispatch(form, new NativeEvent(probeEventType("submit"), { __proto__: null, cancelable: true })))
      proceed();
  });
  // The print window stops the page, and no extension can close it.
  whileArmed(page, "print", () => void sendProbeEvent("print"));
}
