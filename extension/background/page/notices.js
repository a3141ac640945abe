/** What content scripts tell the background unasked. A page can be behind any of it. */

import { LIMITS } from "../../shared/protocol.js";
import { LONGEST_PAGE_SLEEP_MS } from "../../shared/timings.js";
import { recordBlocked } from "../access/blocked.js";
import { fetchCaught } from "../access/fetch-file.js";
import { updateGuard } from "../access/guard.js";
import { isAllowedIn } from "../access/ownership.js";
import { adopt, notePress } from "../access/sharing.js";
import { isWeb } from "../access/sites.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { sleep } from "../base/waiting.js";
import { redeemTicket } from "../logins/handover.js";
import { baseName, fileName, notReadable, tooLarge } from "../tab/attachments.js";
import { noteDownload } from "../tab/downloads.js";
import { tabStates } from "../tab/registry.js";
import { keepSecret, secretsFor } from "../tab/secrets.js";
import { injectProbe } from "./inject.js";

/** @import { Notice } from "../../shared/notices.js" */
/** @import { TabState } from "../tab/state.js" */

const MOST_POPUPS_PER_ACTION = 3;

/**
 * Injects the script that a frame's core script asks for. The frame reports a failure itself.
 * @param {string} file
 * @param {chrome.runtime.MessageSender} sender
 */
async function injectOnDemand(file, { tab, frameId = 0 }) {
  if (!tab?.id || !/^content\/[\w/-]+\.js$/.test(file)) return;
  const target = { tabId: tab.id, frameIds: [frameId] };
  await chrome.scripting
    .executeScript({ target, files: [`/${file}`], injectImmediately: true })
    .catch(ignore);
}

/**
 * Opens what synthetic input would have opened, had the pop-up blocker believed it.
 * @param {TabState} opener
 * @param {string} url
 */
async function openFor(opener, url) {
  const { popups, action, tabId } = opener;
  if (!action?.isRecent || popups.since(action).length + popups.pending >= MOST_POPUPS_PER_ACTION) return;
  if (!isAllowedIn(tabId, url)) return recordBlocked(tabId, url, { isForNewTab: true });
  await popups.whileOpening(async () => {
    const { id = -1 } = await chrome.tabs.create({ url: "about:blank", active: false });
    opener.presses.noteTabRequest(url);
    adopt(id, tabId, { url });
    tabStates.get(id)?.navigation.setNewTab(true);
    await Promise.all([updateGuard(), tabStates.has(id) && platform.attach(id)]);
    await chrome.tabs.update(id, { url });
  });
}

/**
 * @param {TabState} state
 * @param {Extract<Notice, {notice: "download"}>} link A link that was kept from saving its file.
 * @param {string} maker
 */
function catchDownload(state, { url: href, name: given, mimeType = "", size = 0, data }, maker) {
  const url = href || `blob:bbridge/${crypto.randomUUID()}`;
  const name = given ? baseName(given) : fileName("", href);
  const read = async () => {
    if (isWeb(url)) return fetchCaught(state, url, name);
    if (size > LIMITS.FILE_BYTES) throw tooLarge();
    if (data === undefined) throw notReadable();
    return { url, name, mimeType, data };
  };
  noteDownload(state, { url, method: "GET", name, mimeType, maker, file: read() });
}

/**
 * @param {Notice} message
 * @param {TabState} state
 * @param {string} maker The frame's address, or its origin where that names no site.
 */
async function hear(message, state, maker) {
  if (message.notice === "open") await openFor(state, String(message.url));
  if (message.notice === "console") {
    for (const { level, parts, source: place, at, isUncaught } of message.messages) {
      state.console.log({
        level: String(level),
        parts: [...parts].map(String),
        source: String(place),
        at: Number(at),
        maker,
        isUncaught: isUncaught === true,
      });
    }
  }
  if (message.notice === "download") catchDownload(state, message, maker);
}

export function hearNotices() {
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const state = tabStates.get(sender.tab?.id ?? -1);
    const { origin = "" } = sender;
    if (message.notice === "pause")
      Promise.all([
        sleep(Math.min(Number(message.ms), LONGEST_PAGE_SLEEP_MS)),
        state && platform.drawFrame?.(state.tabId),
      ]).then(() => reply(null));
    else if (message.notice === "inject") injectOnDemand(message.file, sender).finally(() => reply(null));
    else if (message.notice === "inject-probe")
      injectProbe(sender)
        .catch(ignore)
        .then(() => reply(null));
    else if (message.notice === "login") reply(redeemTicket(message.ticket, sender));
    // The background may have stopped since the tab was last used.
    else if (message.notice === "secret") keepSecret(message.secret, origin).finally(() => reply(null));
    else if (message.notice === "find-secrets") secretsFor(origin, String(message.text)).then(reply);
    else if (state && message.notice === "press") {
      notePress(state, { type: String(message.type), at: Number(message.at) });
      reply(true);
    } else if (state)
      hear(message, state, (isWeb(sender.url ?? "") ? sender.url : sender.origin) ?? "")
        .catch(ignore)
        .then(() => reply(null));
    else reply(null);
    return true;
  });
}
