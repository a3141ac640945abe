/**
 * The extension APIs of a browser that has one tab with one frame: this page. The tools and the content scripts both
 * run here, each with a `chrome` of its own. What a page cannot do for itself is asked of the test.
 */

import { openTab, StubEvent } from "../../extension/browser-stub.js";

export const tabId = openTab(location.href);
/** The bundle has this in place of `chrome`. */
const background = (globalThis.backgroundChrome = globalThis.chrome);
const content = (globalThis.chrome = { runtime: { onMessage: new StubEvent(), onConnect: new StubEvent() } });

const questions = [];
const answers = new Map();
let wake = () => {};
let lastId = 0;

/** Resolves with the test's answer. */
export function askTest(question) {
  questions.push({ ...question, id: ++lastId });
  wake();
  return new Promise((resolve) => answers.set(lastId, resolve));
}

/** Takes the answer to the last question, and gives the next question as JSON. */
export async function nextQuestion(id, answer) {
  answers.get(id)?.(answer);
  answers.delete(id);
  while (!questions.length) await new Promise((resolve) => (wake = resolve));
  return JSON.stringify(questions.shift());
}

const deliveries = [];
const tasks = new MessageChannel();
tasks.port1.onmessage = () => deliveries.shift()();

/** A message crosses as JSON, in a task of its own. */
function carry(message, deliver) {
  const text = JSON.stringify(message ?? null);
  deliveries.push(() => deliver(JSON.parse(text)));
  tasks.port2.postMessage(null);
}

const NO_LISTENER = new Error("Could not establish connection. Receiving end does not exist.");
const sender = { tab: { id: tabId }, frameId: 0, url: location.href, origin: location.origin };

function sendTo(event, message) {
  return new Promise((resolve, reject) =>
    carry(message, (copy) => {
      const kept = event.fire(copy, sender, (reply) => carry(reply, resolve));
      if (!kept.length) reject(NO_LISTENER);
      else if (!kept.includes(true)) carry(null, resolve);
    }),
  );
}

function connect() {
  const [near, far] = [1, 0].map((other) => ({
    onMessage: new StubEvent(),
    onDisconnect: new StubEvent(),
    postMessage: (message) => carry(message, (copy) => [near, far][other].onMessage.fire(copy)),
    disconnect: () => carry(null, () => [near, far][other].onDisconnect.fire()),
  }));
  carry(null, () => {
    if (content.runtime.onConnect.fire(far).length) return;
    near.error = NO_LISTENER;
    near.onDisconnect.fire();
  });
  return near;
}

const frame = () => ({ frameId: 0, parentFrameId: -1, url: location.href });
content.runtime.sendMessage = (message) => sendTo(background.runtime.onMessage, message);
Object.assign(background.tabs, {
  connect,
  sendMessage: (_, message) => sendTo(content.runtime.onMessage, message),
  get: async () => ({ id: tabId, windowId: 1, url: location.href, title: document.title, active: true }),
});
Object.assign(background.webNavigation, {
  getFrame: async () => frame(),
  getAllFrames: async () => [frame()],
});
background.permissions = { contains: async () => true };
background.debugger = { sendCommand: (_, method, params) => askTest({ method, params }) };
background.scripting = {
  async executeScript({ files = [], func, args = [] }) {
    for (const file of files) await askTest({ file });
    return [{ frameId: 0, result: await func?.(...args) }];
  },
};

// No page can look into a closed shadow root, so tests of those need the extension.
if (navigator.userAgent.includes("Firefox")) {
  Object.defineProperty(Element.prototype, "openOrClosedShadowRoot", {
    get() {
      return this.shadowRoot;
    },
  });
} else {
  content.dom = { openOrClosedShadowRoot: (element) => element.shadowRoot };
}
// Only a secure context has this, and the background is one.
crypto.randomUUID ??= () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// The background compares its build with the one on disk. An empty file names no other.
background.runtime.getURL = () => "data:,";
