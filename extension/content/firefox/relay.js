/**
 * Carries the page's console, dialogs and pop-ups from the probe to the background. It runs before
 * the page's first script, apart from the other content scripts.
 */
(() => {
  const world = /** @type {{bbridgeRelay?: boolean}} */ (globalThis);
  if (world.bbridgeRelay) return;
  world.bbridgeRelay = true;

  /** @type {unknown[]} */
  let messages = [];

  /** @param {Event} event */
  const detailOf = (event) => JSON.parse(/** @type {CustomEvent} */ (event).detail);

  document.addEventListener("bbridge:console", (event) => {
    if (!messages.length) {
      Promise.resolve().then(() => {
        chrome.runtime.sendMessage({ notice: "console", messages: messages.slice(-1000) });
        messages = [];
      });
    }
    messages.push(detailOf(event));
  });

  document.addEventListener("bbridge:popup", (event) => {
    chrome.runtime.sendMessage({ notice: "open", url: String(detailOf(event).url) });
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
      request.send(JSON.stringify(dialog));
    } catch {
      // Cancelled, or forbidden by the page's policy.
    }
  }

  document.addEventListener("bbridge:dialog", (event) => {
    const dialog = detailOf(event);
    answer = null;
    // A page's own origin is the one that its policy is likeliest to allow.
    if (/^https?:/.test(window.origin)) waitForAnswer(window.origin, dialog);
    if (!answer) waitForAnswer("https://bbridge.invalid", dialog);
    if (!answer) chrome.runtime.sendMessage({ notice: "real-dialog", dialog });
    document.dispatchEvent(new CustomEvent("bbridge:dialog-answer", { detail: JSON.stringify(answer) }));
  });

  document.addEventListener("bbridge:dialog-closed", () => {
    chrome.runtime.sendMessage({ notice: "real-dialog", dialog: null });
  });
})();
