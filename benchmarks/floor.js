/** Takes the place of the extension's tools: each call does the browser's bare operations, and nothing else. */

import { Calls } from "/background/gateway/calls.js";

let tabId;

const send = (method, params) => chrome.debugger.sendCommand({ tabId }, method, params);

async function evaluate(source, ...args) {
  const expression = `(${source})(...${JSON.stringify(args)})`;
  return (await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result
    .value;
}

function nextLoad() {
  return new Promise((resolve) => {
    chrome.debugger.onEvent.addListener(function hear(_, method) {
      if (method !== "Page.loadEventFired") return;
      chrome.debugger.onEvent.removeListener(hear);
      resolve();
    });
  });
}

/** Runs in the page. `drawn` resolves after the frame that follows the input. */
function prepare(selector, event) {
  const element = document.querySelector(selector);
  window.drawn = new Promise((done) =>
    addEventListener(event, () => requestAnimationFrame(() => scheduler.postTask(done)), { once: true }),
  );
  element.scrollIntoViewIfNeeded();
  if (event === "input") {
    element.focus();
    element.select();
  }
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, button: "left", clickCount: 1 };
}

async function press(selector) {
  const point = await evaluate(prepare, selector, "click");
  const types = ["mousePressed", "mouseReleased"];
  await Promise.all(types.map((type) => send("Input.dispatchMouseEvent", { type, ...point })));
}

/** Asks each element only what says whether it is drawn, clickable or struck out, and what it holds. */
function walk() {
  const properties = ["display", "visibility", "opacity", "cursor", "text-decoration-line"];
  const mayBeHost = /^(article|aside|blockquote|body|div|footer|h\d|header|main|nav|p|section|span)$|-/;
  let text = "";
  (function visit(element) {
    const style = getComputedStyle(element);
    if (properties.map((name) => style.getPropertyValue(name))[0] === "none") return;
    const root = mayBeHost.test(element.localName) && chrome.dom.openOrClosedShadowRoot(element);
    for (let node = (root || element).firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) text += node.data;
      else if (node.nodeType === Node.ELEMENT_NODE) visit(node);
    }
  })(document.body);
  return text;
}

const OPERATIONS = {
  async start() {
    tabId = (await chrome.tabs.create({ url: "about:blank" })).id;
    await chrome.debugger.attach({ tabId }, "1.3");
    await send("Page.enable");
  },
  async open(url) {
    await Promise.all([nextLoad(), send("Page.navigate", { url })]);
  },
  async follow(selector) {
    await Promise.all([nextLoad(), press(selector)]);
  },
  async click(selector) {
    await press(selector);
    return { text: await evaluate(() => window.drawn.then(() => document.body.innerText)) };
  },
  async fill(selector, text) {
    await evaluate(prepare, selector, "input");
    await Promise.all([send("Input.insertText", { text }), evaluate(() => window.drawn)]);
  },
  evaluate: async (source) => ({ value: (await evaluate(source)) ?? null }),
  read: async () => ({ text: await evaluate(() => document.body.innerText) }),
  async walk() {
    const [{ result }] = await chrome.scripting.executeScript({ target: { tabId }, func: walk });
    return { text: result };
  },
  async screenshot() {
    const { data } = await send("Page.captureScreenshot", { optimizeForSpeed: true });
    return { image: { mimeType: "image/png", data } };
  },
};

Calls.prototype.serve = async ({ id, params }, reply) => {
  let result;
  for (const [name, ...args] of params.args) result = await OPERATIONS[name](...args);
  await reply({ type: "result", id, ok: true, result: result ?? {} });
};
