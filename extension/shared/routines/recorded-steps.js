/** Turns the events of a recording into steps, each with the effect that followed it. */

import { MASK } from "../page-text.js";
import { RECORDED_MESSAGE_WITHIN_MS, RECORDED_REQUEST_WITHIN_MS } from "../timings.js";
import { originAndPath } from "./effects.js";

/** @import { InputStep, PersonStep, RecordingEvent } from "./recording.js" */
/** @import { Effect } from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {InputStep} step
 * @property {number} tabId
 * @property {number} at
 * @property {string} url Where its tab was.
 * @property {Effect} effect
 * @property {boolean} [hasLeftPage]
 * @property {"markup" | "visible"} [change]
 *
 * @typedef {object} Tab
 * @property {string} url Empty until a new tab has its first page.
 * @property {string} [entered] The address that was asked for, before any redirect.
 * @property {boolean} [isScriptTraversing]
 */

export const RECORDER_PORT = "recorder";

const HAS_EFFECTS = /^browser_(click|press|dialog|drag|upload)$/;

/**
 * @param {Entry} entry
 * @param {RecordingEvent} event
 * @param {Tab} tab The event's.
 */
function noteEffect(entry, event, tab) {
  const { effect } = entry;
  const [isOwnTab, after] = [event.tabId === entry.tabId, event.at - entry.at];
  if (event.kind === "opened" && event.openerId === entry.tabId) effect.opensTab ??= event.tabId;
  if (event.kind === "dialog" && isOwnTab)
    Object.assign(effect, { dialog: event.type, message: event.message });
  const isEmptyNewTab = event.tabId === effect.opensTab && !tab.url;
  if (event.kind === "download" && !tab.entered && (isOwnTab || isEmptyNewTab)) {
    effect.download = true;
    if (isEmptyNewTab) delete effect.opensTab;
  }
  if (!isOwnTab || effect.dialog) return;
  if (event.kind === "arrived") {
    effect.url = originAndPath(event.url) === originAndPath(entry.url) ? undefined : originAndPath(event.url);
    entry.hasLeftPage ||= event.isNewDocument;
    entry.change = "visible";
  }
  if (event.kind === "sent" && !entry.hasLeftPage && after <= RECORDED_REQUEST_WITHIN_MS) effect.sends = true;
  if (event.kind === "message" && after <= RECORDED_MESSAGE_WITHIN_MS) effect.message = event.text;
  if (event.kind === "changed") entry.change = event.isVisible ? "visible" : (entry.change ?? "markup");
}

/**
 * The address that the person went to, or undefined if a page or a step took the tab there.
 * @param {Extract<RecordingEvent, {kind: "arrived"}>} arrival
 * @param {Tab} tab
 */
function addressChosen({ url, cause }, tab) {
  if (!tab.url || url === tab.url) return undefined;
  if (cause === "history") return tab.isScriptTraversing ? undefined : url;
  // Firefox can call a typed address a link.
  return cause === "typed" ? (tab.entered ?? url) : cause === "link" ? tab.entered : undefined;
}

/**
 * @param {Entry} entry
 * @returns {PersonStep[]}
 */
function finished({ step: { needsEffect, ...step }, tabId, effect: seen, change }) {
  const { dialog, opensTab, download, sends } = seen;
  // What held a secret cannot be compared.
  const [url, message] = [seen.url, seen.message].map((text) => (text?.includes(MASK) ? undefined : text));
  // A status line that changes with nothing sent is a count or a hint, which differs from item to item.
  const all = { url, sends, download, opensTab, dialog, message: sends || dialog ? message : undefined };
  const effect = HAS_EFFECTS.test(step.tool) ? all : dialog ? { dialog, message } : {};
  const hasEffect = Object.values(effect).some(Boolean);
  if (needsEffect && !hasEffect && !change) return [];
  const isPlainClick = step.tool === "browser_click" && Object.keys(step.args).length === 1;
  if (download && isPlainClick && !dialog && !opensTab)
    return [{ ...step, tabId, tool: "browser_download", effect: sends ? { sends } : {} }];
  // The browser's own menu cannot be replayed, and this is what "Open in new tab" does.
  const args = opensTab && step.args.button === "right" ? { ...step.args, button: "middle" } : step.args;
  const changes = !hasEffect && change === "visible" && HAS_EFFECTS.test(step.tool);
  const own = { ...step, args, tabId, effect: changes ? { changes } : effect };
  return "download" in effect && download
    ? [own, { tool: "browser_download", tabId, args: {}, effect: {} }]
    : [own];
}

/**
 * How many entries at the start are a sign-in: up to its password or code, and what sends that from the same page.
 * @param {Entry[]} entries
 */
function lengthOfSignIn(entries) {
  const password = entries.findIndex(({ step }) => step.isOnLoginPage);
  // One request may send the user's name. After more, the site has asked for the password in the middle of the job.
  if (password < 0 || entries.slice(0, password).filter(({ effect }) => effect.sends).length > 1) return 0;
  /** @param {number} secret */
  const endAfter = (secret) => {
    const isLater = (/** @type {Entry} */ { url }, /** @type {number} */ at) =>
      at > secret && (url !== entries[secret].url || entries[at - 1].effect.sends);
    const end = entries.findIndex(isLater);
    return end < 0 ? entries.length : end;
  };
  const end = endAfter(password);
  const code = entries.slice(end, end + 2).findIndex(({ step }) => step.loginPart === "code");
  return code < 0 ? end : endAfter(end + code);
}

/**
 * A run signs in only when it has to, so the job after a sign-in gets a start of its own.
 * @param {Entry[]} entries
 * @returns {PersonStep[]}
 */
function withSignInMarked(entries) {
  const length = lengthOfSignIn(entries);
  const [signIn, job] = [entries.slice(0, length), entries.slice(length)].map((part) =>
    part.flatMap(finished),
  );
  if (!signIn.length || !job.length) return [...signIn, ...job];
  const { tabId, url } = entries[length];
  const start = job[0].args.url ? [] : [{ tool: "browser_navigate", tabId, args: { url }, effect: {} }];
  return [...signIn.map((step) => ({ ...step, isSignIn: true })), ...start, ...job];
}

/**
 * Pages and the browser tell of things with different delays, so the events are put in order first.
 * @param {RecordingEvent[]} events
 * @returns {PersonStep[]}
 */
export function stepsFrom(events) {
  /** @type {Entry[]} */
  const entries = [];
  /** @type {Map<number, Tab>} */
  const tabs = new Map();
  for (const event of events.toSorted((a, b) => a.at - b.at)) {
    const { tabId, at } = event;
    const tab = tabs.get(tabId) ?? { url: "" };
    const last = entries.at(-1);
    const add = (/** @type {InputStep} */ step) =>
      entries.push({ step, tabId, at, url: tab.url, effect: {} });
    tabs.set(tabId, tab);
    if (event.kind === "step") {
      // A dialog that a page raises by itself belongs to no step.
      const isStray = event.step?.tool === "browser_dialog" && !last?.effect.dialog;
      if (event.step && !isStray) add(event.step);
      if (event.step) tabs.set(tabId, { url: tab.url });
    } else if (event.kind === "entered") {
      if (tab.url) tab.entered = event.url;
    } else if (event.kind === "script-traversal") {
      tab.isScriptTraversing = true;
    } else if (event.kind === "start" || event.kind === "arrived") {
      const url = event.kind === "arrived" ? addressChosen(event, tab) : event.url;
      if (url) add({ tool: "browser_navigate", args: { url } });
      else if (last) noteEffect(last, event, tab);
      tabs.set(tabId, { url: event.url });
    } else if (last && !(event.kind === "dialog" && last.step.tool === "browser_navigate")) {
      noteEffect(last, event, tab);
    }
  }
  return withSignInMarked(entries);
}
