/** What Chromium's debugger reports, Firefox shows only inside the page: the console, dialogs and pop-ups. */
(() => {
  if (!document.dispatchEvent(new CustomEvent("bbridge:has-page-hooks", { cancelable: true }))) return;
  document.addEventListener("bbridge:has-page-hooks", (event) => event.preventDefault());

  const page = /** @type {any} */ (window);
  const { stringify, parse } = JSON;

  /**
   * @param {string} kind
   * @param {object} detail
   */
  const tell = (kind, detail) =>
    document.dispatchEvent(new CustomEvent(`bbridge:${kind}`, { detail: stringify(detail) }));

  /** @param {unknown} value */
  function textOf(value) {
    try {
      const isPlain = typeof value === "object" && !(value instanceof Error) && !(value instanceof Node);
      return isPlain ? stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  /**
   * @param {string} level
   * @param {unknown[]} values
   * @param {string} source
   */
  const log = (level, values, source) =>
    tell("console", {
      level,
      parts: values.map((value) => textOf(value).slice(0, 2000)),
      source,
      at: Date.now(),
    });

  for (const level of ["debug", "log", "info", "warn", "error"]) {
    page.console[level] = new Proxy(page.console[level], {
      apply(original, self, values) {
        log(level, values, /@(https?:.*):\d+$/m.exec(new Error().stack ?? "")?.[1] ?? location.href);
        return Reflect.apply(original, self, values);
      },
    });
  }
  addEventListener("error", (event) =>
    log("error", ["Uncaught", event.error ?? event.message], `${event.filename}:${event.lineno}`),
  );
  addEventListener("unhandledrejection", (event) =>
    log("error", ["Uncaught (in promise)", event.reason], location.href),
  );

  /** @type {{accept?: boolean, text?: string} | null} */
  let answer = null;
  document.addEventListener("bbridge:dialog-answer", (event) => {
    answer = parse(/** @type {CustomEvent} */ (event).detail || "null");
  });
  for (const type of ["alert", "confirm", "prompt"]) {
    page[type] = new Proxy(page[type], {
      apply(original, _self, args) {
        answer = null;
        const defaultText = String(args[1] ?? "");
        tell("dialog", { type, message: String(args[0] ?? ""), defaultText });
        const given = /** @type {typeof answer | {accept?: boolean, text?: string}} */ (answer);
        // No answer: the dialog is the person's.
        if (given?.accept === undefined) {
          const result = Reflect.apply(original, window, args);
          if (!given) tell("dialog-closed", {});
          return result;
        }
        if (type === "prompt") return given.accept ? (given.text ?? defaultText) : null;
        return type === "confirm" ? given.accept : undefined;
      },
    });
  }

  let armed = false;
  document.addEventListener("bbridge:arm", () => (armed = true));
  document.addEventListener("bbridge:disarm", () => (armed = false));
  // The pop-up blocker drops what synthetic input opens, so the background opens it instead.
  page.open = new Proxy(page.open, {
    apply(original, _self, args) {
      const [url, name] = args;
      const staysHere =
        /^_(self|top|parent)$/.test(name) || (name && (name === window.name || name in window));
      if (!armed || staysHere || String(url).startsWith("blob:"))
        return Reflect.apply(original, window, args);
      /** @param {unknown} target */
      const go = (target) => target && tell("popup", { url: new URL(String(target), document.baseURI).href });
      if (url !== "about:blank") go(url);
      const location = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
      const standIn = { closed: false, opener: null, focus() {}, blur() {}, close() {}, postMessage() {} };
      return Object.defineProperties(standIn, {
        location: { get: () => location, set: go },
        document: { get: () => void tell("needs-popup", {}) },
      });
    },
  });
})();
