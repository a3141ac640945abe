/** Follows items on disk through one listener, as Firefox sends every write to each listener separately. */

/** @typedef {(change: chrome.storage.StorageChange) => unknown} Listener */

/** @type {[name: string, listener: Listener][]} */
const listeners = [];

/** @param {Record<string, chrome.storage.StorageChange>} changes */
function hear(changes) {
  // One that throws must not keep a change from the others.
  for (const [name, listener] of listeners) if (changes[name]) queueMicrotask(() => listener(changes[name]));
}

/**
 * @param {string} name
 * @param {Listener} listener
 */
export function onStoredChange(name, listener) {
  if (listeners.push([name, listener]) === 1) chrome.storage.local.onChanged.addListener(hear);
}
