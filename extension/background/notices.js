/** What content scripts tell the background unasked. A page can be behind any of it. */

import { baseName, fileName, noteDownload, LARGEST_DOWNLOAD, tooLarge } from "./downloads.js";
import { ignore } from "./errors.js";
import { recordBlocked, updateGuard } from "./guard.js";
import { platform } from "./platform.js";
import { isAllowed } from "./policy.js";
import { noteSecret } from "./secrets.js";
import { adopt } from "./sharing.js";
import { sleep } from "./waiting.js";
import { since, watches, watchOf } from "./watch.js";

const MOST_POPUPS_PER_ACTION = 3;

/**
 * Opens what synthetic input would have opened, had the pop-up blocker believed it.
 * @param {import("./watch.js").Watch} opener
 * @param {string} url
 */
async function openFor(opener, url) {
  const opened = since(opener.opened, { serial: opener.actionSerial }).length + opener.opening;
  if (opener.recentActor() === null || opened >= MOST_POPUPS_PER_ACTION) return;
  if (!isAllowed(url)) return recordBlocked(opener.tabId, url);
  opener.opening++;
  try {
    const { id = -1 } = await chrome.tabs.create({ url: "about:blank", active: false });
    watchOf(id).isNewborn = true;
    adopt(id, opener.tabId);
    await Promise.all([updateGuard(), platform.engage(watchOf(id))]);
    await chrome.tabs.update(id, { url });
  } finally {
    opener.opening--;
    opener.changed();
  }
}

/**
 * @param {any} message
 * @param {import("./watch.js").Watch} watch
 * @param {string} source The frame's URL.
 */
async function hear(message, watch, source) {
  if (message.notice === "open") await openFor(watch, String(message.url));
  if (message.notice === "secret")
    noteSecret(watch, String(message.field), String(message.value).slice(0, 500).toWellFormed());
  if (message.notice === "console" && (isAllowed(source) || !/^https?:/.test(source))) {
    for (const { level, parts, source: place, at } of message.messages) {
      watch.log({
        level: String(level),
        parts: [...parts].map(String),
        source: String(place),
        at: Number(at),
      });
    }
  }
  if (message.notice === "download") {
    const { url, name, mimeType = "", size = 0, data } = message;
    const content = size > LARGEST_DOWNLOAD ? Promise.reject(tooLarge()) : Promise.resolve(data ?? null);
    content.catch(ignore);
    const address = url || `blob:bbridge/${crypto.randomUUID()}`;
    noteDownload(watch, {
      url: address,
      method: "GET",
      name: name ? baseName(name) : fileName("", url),
      mimeType,
      data: content,
    });
  }
}

export function hearNotices() {
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const watch = watches.get(sender.tab?.id ?? -1);
    if (message.notice === "pause") sleep(Math.min(Number(message.ms), 1000)).then(() => reply(null));
    else if (watch)
      hear(message, watch, sender.url ?? "")
        .catch(ignore)
        .then(() => reply(null));
    else reply(null);
    return true;
  });
}
