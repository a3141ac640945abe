/** What Chromium's debugger reports, Firefox shows only inside the page: the console and pop-ups. */

import { describeValue } from "../../shared/describe-value.js";
import { isBlobUrl, whileOpeningWindow } from "../browser-windows.js";
import { addListener, applyTo, defineProperty, page, wrap } from "../builtins.js";
import { sendProbeEvent } from "../channel.js";

const { Error } = page;

/**
 * @param {string} level
 * @param {unknown[]} values
 * @param {string} stack Or just the place.
 * @param {boolean} [isUncaught]
 */
function log(level, values, stack, isUncaught = false) {
  /** @type {string[]} */
  const parts = [];
  for (let at = 0; at < values.length; at++) parts[at] = describeValue(values[at]);
  sendProbeEvent("console", { level, parts, stack, isUncaught });
}

export function followConsole() {
  const levels = ["debug", "log", "info", "warn", "error"];
  for (let at = 0; at < levels.length; at++) {
    wrap(page.console, levels[at], (original, self, values) => {
      log(levels[at], values, `${new Error().stack}`);
      return applyTo(original, self, values);
    });
  }
  addListener(window, "error", (/** @type {ErrorEvent} */ event) =>
    log(
      "error",
      ["Uncaught", event.error ?? event.message],
      `@${event.filename}:${event.lineno}:${event.colno}`,
      true,
    ),
  );
  addListener(window, "unhandledrejection", (/** @type {PromiseRejectionEvent} */ event) =>
    log("error", ["Uncaught (in promise)", event.reason], `${event.reason?.stack}`, true),
  );
}

/** The pop-up blocker drops what synthetic input opens, so the background opens it instead. */
export function followPopups() {
  whileOpeningWindow((proceed, _self, args) => {
    const url = args[0];
    const name = args[1];
    const isKnown =
      name === "_self" || name === "_top" || name === "_parent" || name === page.name || name in page;
    if ((name && (isKnown || isSiblingFrame(name))) || isBlobUrl(url)) return proceed();
    /** @param {unknown} target */
    const go = (target) => target && void sendProbeEvent("popup", { url: `${target}` });
    if (url !== "about:blank") go(url);
    const location = defineProperty({ assign: go, replace: go }, "href", { set: go });
    return {
      closed: false,
      opener: null,
      focus() {},
      blur() {},
      close() {},
      postMessage() {},
      get location() {
        return location;
      },
      set location(target) {
        go(target);
      },
      get document() {
        return void sendProbeEvent("needs-popup");
      },
    };
  });
}

/** @param {string} name */
function isSiblingFrame(name) {
  try {
    return page.parent[name]?.parent === page.parent;
  } catch {
    // Another site's window throws for a name that none of its frames has.
    return false;
  }
}
