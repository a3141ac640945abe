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

  // Firefox lets no extension answer a real dialog. A synchronous request stops the page just as one
  // does; the background holds it, so it never leaves the browser, and ends it with the answer.
  document.addEventListener("bbridge:dialog", (event) => {
    const request = new XMLHttpRequest();
    try {
      request.open("POST", "https://dialog.bbridge.invalid/", false);
      request.send(JSON.stringify(detailOf(event)));
    } catch {
      return;
    }
    document.dispatchEvent(new CustomEvent("bbridge:dialog-answer", { detail: request.responseText }));
  });
})();
