/** A small stand-in for the browser. Import it before any module of the extension. */

import { platform } from "../../extension/background/base/platform.js";

export class StubEvent {
  #listeners = new Set();

  addListener(listener) {
    this.#listeners.add(listener);
  }

  removeListener(listener) {
    this.#listeners.delete(listener);
  }

  fire(...details) {
    return [...this.#listeners].map((listener) => listener(...details));
  }
}

/** An API whose `on…` members are events. */
function api(members = {}) {
  return new Proxy(members, {
    get: (own, name) => (own[name] ??= /^on[A-Z]/.test(String(name)) ? new StubEvent() : undefined),
  });
}

function storageArea() {
  const stored = {};
  return api({
    stored,
    async get(keys = Object.keys(stored)) {
      const defaults = typeof keys === "string" || Array.isArray(keys) ? {} : (keys ?? stored);
      const names = keys === null || defaults === keys ? Object.keys(defaults) : [keys].flat();
      const found = names.filter((name) => name in stored).map((name) => [name, stored[name]]);
      return structuredClone({ ...defaults, ...Object.fromEntries(found) });
    },
    set: async (values) => void Object.assign(stored, JSON.parse(JSON.stringify(values))),
    remove: async (keys) => [keys].flat().forEach((name) => delete stored[name]),
  });
}

export const openTabs = new Map();
let lastTabId = 0;

/** Returns the new tab's id. */
export function openTab(url) {
  openTabs.set(++lastTabId, { id: lastTabId, windowId: 1, url, title: "", active: false });
  return lastTabId;
}

globalThis.navigator ??= { platform: "Linux x86_64" };
let lastLock = Promise.resolve();
navigator.locks ??= { request: (_, work) => (lastLock = lastLock.then(work)) };
globalThis.chrome = {
  runtime: api({ getURL: (path) => `chrome-extension://bbridge/${path}` }),
  storage: api({ local: storageArea(), session: storageArea() }),
  tabs: api({
    get: async (id) => openTabs.get(id) ?? Promise.reject(new Error(`No tab with id: ${id}.`)),
    query: async () => [...openTabs.values()],
    group: async () => 1,
    ungroup: async () => {},
  }),
  tabGroups: api({ query: async () => [], update: async () => {} }),
  windows: api({ create: async () => ({ id: 2 }), remove: async () => {} }),
  webNavigation: api(),
  webRequest: api(),
};
Object.assign(platform, { guardTabs: async () => {}, attach: async () => {}, detach: async () => {} });
