/**
 * A browser for the real background to run in, on a fake clock: tabs that navigate, gateways that say what they
 * are told to, and the person's popup. Its pages are only addresses. Requests pass Firefox's guard.
 */

import { mock } from "node:test";

import { openTab, openTabs, StubEvent } from "./browser-stub.js";
import { encryptWithoutThreads, GatewaySocket, idle } from "./gateway-socket.js";

const { start } = await import("../../extension/background/start.js");
const { inspectNavigations, setPaired } =
  await import("../../extension/background/platforms/firefox/guard.js");

export { idle };

/** The navigations that the extension has started. */
let underWay = Promise.resolve();

export async function untilStill() {
  await idle();
  await underWay;
  await idle();
}

export async function passTime(ms) {
  for (let left = ms; left > 0; left -= 500) {
    mock.timers.tick(Math.min(left, 500));
    await idle();
  }
}

class RequestEvent {
  #listeners = new Map();
  addListener = (listener, filter) => this.#listeners.set(listener, filter);
  removeListener = (listener) => this.#listeners.delete(listener);
  hasListener = (listener) => this.#listeners.has(listener);
  fire(details) {
    const heard = [...this.#listeners].filter(([, { tabId = details.tabId }]) => tabId === details.tabId);
    return Promise.all(heard.map(([listener]) => listener(details)));
  }
}

/** The address of every request that has left, with its tab. */
export const requestsSent = [];
/** The page that each script ran on. */
export const scriptsRun = [];
let lastRequestId = 0;

/** Returns whether the page arrived. `by` is "page", "typing" or "extension". */
export async function navigate(tabId, url, by, from = openTabs.get(tabId).url) {
  const { webNavigation, webRequest } = chrome;
  const step = { tabId, frameId: 0, url };
  const originUrl = { page: from, extension: chrome.runtime.getURL("") }[by];
  const request = { ...step, requestId: ++lastRequestId, type: "main_frame", method: "GET", originUrl };
  webNavigation.onBeforeNavigate.fire(step);
  await idle();
  const verdicts = url === "about:blank" ? [] : await webRequest.onBeforeRequest.fire(request);
  if (!openTabs.has(tabId)) return false;
  const isStopped = verdicts.some((verdict) => verdict?.cancel);
  if (isStopped) {
    webNavigation.onErrorOccurred.fire({ ...step, error: "aborted" });
  } else {
    requestsSent.push({ tabId, url });
    Object.assign(openTabs.get(tabId), { url, title: url });
    webNavigation.onCommitted.fire({ ...step, transitionType: by === "typing" ? "typed" : "link" });
    webNavigation.onCompleted.fire(step);
  }
  await idle();
  return !isStopped;
}

/** As a link with `target=_blank`. Returns the new tab's id. */
export async function openFrom(sourceTabId, url) {
  const tabId = openTab("about:blank");
  chrome.webNavigation.onCreatedNavigationTarget.fire({ tabId, sourceTabId, url });
  await navigate(tabId, url, "page", openTabs.get(sourceTabId).url);
  return tabId;
}

export async function closeTab(tabId) {
  if (openTabs.delete(tabId)) chrome.tabs.onRemoved.fire(tabId);
  await idle();
}

/** The latest socket to each gateway, by its host. */
const sockets = new Map();

class Socket extends GatewaySocket {
  answers = new Map();
  constructor(url) {
    super(url);
    sockets.set(url.hostname, this);
  }
  heard(message) {
    if (message.type === "login") super.heard(message);
    if (message.type === "result") this.answers.set(message.id, message);
    if (message.type === "ping") this.say({ type: "pong" });
  }
}

export class Gateway {
  #lastId = 0;
  isUp = false;

  constructor(id) {
    this.id = id;
    this.settings = { id, gateway: `ws://${id}/`, token: `token of ${id}`, browserId: "default" };
  }

  async connect(policy) {
    await this.drop();
    await person.command({ command: "reconnect", pairing: this.id });
    await sockets.get(this.id).welcome(this.settings.token, { policy });
    this.isUp = true;
    await idle();
  }

  async drop() {
    if (this.isUp) sockets.get(this.id).onclose({ code: 1006 });
    this.isUp = false;
    await idle();
  }

  say(message) {
    sockets.get(this.id).say(message);
  }

  /** Returns a function that gives the extension's answer, once there is one. */
  async begin({ agent, key }, method, params) {
    const [id, { answers }] = [++this.#lastId, sockets.get(this.id)];
    this.say({ type: "request", id, method, params, timeoutMs: 10_000, agent, key });
    for (let turns = 0; turns < 20 && !answers.has(id); turns++) await idle();
    return () => answers.get(id);
  }
}

const popup = {
  name: "view",
  sender: { url: chrome.runtime.getURL("pages/popup.html") },
  onMessage: new StubEvent(),
  onDisconnect: new StubEvent(),
  postMessage: (view) => (person.view = view),
};

export const person = {
  view: null,
  async command(order) {
    popup.onMessage.fire(order);
    await untilStill();
  },
  async set(changes) {
    const { settings } = await chrome.storage.local.get("settings");
    const { pairings: [first, ...morePairings] = [], ...others } = settings ?? {};
    await chrome.storage.local.set({ settings: { morePairings, ...others, ...first, ...changes } });
    await idle();
  },
};

/** A script is a line of the form `go URL`, `open URL` or `look`. Its value is the page's address. */
async function evaluate(tabId, expression) {
  const [, verb, url] = /\(\) => \((go|open|look) ?(\S*)\n/.exec(expression);
  const value = openTabs.get(tabId).url;
  scriptsRun.push({ url: value });
  if (verb === "go") await navigate(tabId, url, "page");
  if (verb === "open") await openFrom(tabId, url);
  return JSON.stringify({ value });
}

function addApis() {
  const nothing = async () => {};
  const event = () => new StubEvent();
  const { set } = chrome.storage.local;
  chrome.storage.local.set = async (values) => {
    await set(values);
    chrome.storage.local.onChanged.fire(values);
  };
  Object.assign(chrome, {
    action: new Proxy({}, { get: () => nothing }),
    alarms: { create: nothing, onAlarm: event() },
    commands: { onCommand: event() },
    i18n: { getMessage: (name) => name, getUILanguage: () => "en" },
    permissions: { contains: async () => true, onAdded: event(), onRemoved: event() },
    scripting: { executeScript: async () => [{ frameId: 0, result: "about:blank" }] },
    webRequest: new Proxy({}, { get: (events, name) => (events[name] ??= new RequestEvent()) }),
  });
  Object.assign(chrome.runtime, { getManifest: () => ({ version: "1.1" }), getPlatformInfo: nothing });
  Object.assign(chrome.windows, { getLastFocused: nothing, update: nothing });
  Object.assign(chrome.webNavigation, {
    getAllFrames: async ({ tabId }) => [{ frameId: 0, parentFrameId: -1, url: openTabs.get(tabId)?.url }],
  });
  Object.assign(chrome.tabs, {
    create: async ({ url }) => openTabs.get(openTab(url)),
    remove: async (ids) => void (await Promise.all([ids].flat().map(closeTab))),
    async update(tabId, { url }) {
      if (url) underWay = Promise.all([underWay, navigate(tabId, url, "extension")]);
      return openTabs.get(tabId);
    },
    sendMessage: nothing,
    connect(tabId) {
      const port = { onMessage: new StubEvent(), onDisconnect: new StubEvent(), disconnect() {} };
      port.postMessage = async ({ id, steps }) => {
        const { url, title } = (await openTabs.get(tabId)) ?? {};
        const values = steps?.map(() => ({ url, title, pending: "none" }));
        if (id && values) port.onMessage.fire({ id, values, href: url, meanwhile: [], notes: [] });
      };
      return port;
    },
  });
  navigator.locks = { request: (_name, work) => work() };
  Object.assign(globalThis, { browser: chrome, WebSocket: Socket, fetch: async () => new Response("{}") });
}

/** Once in a process, as the background's modules keep state. */
export async function startBrowser([first, ...others]) {
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: 1e12 });
  performance.now = () => Date.now() - 1e12;
  addApis();
  encryptWithoutThreads();
  await person.set({ ...first.settings, morePairings: others.map(({ settings }) => settings) });
  const nothing = async () => {};
  start({
    name: "simulated",
    listen: inspectNavigations,
    setPaired,
    probeFiles: [],
    contentFiles: [],
    evaluate,
    attach: nothing,
    detach: nothing,
    guardTabs: nothing,
    patternShortfall: async () => null,
    traverse: () => Promise.reject(new Error("There is no history.")),
    kindOfError: () => "abandoned",
    errorShownBy: () => undefined,
  });
  chrome.runtime.onConnect.fire(popup);
  while (!person.view) await idle();
}
