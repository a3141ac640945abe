/** The person's recording. It is kept in `storage.session`, which outlasts a stop of the background. */

import { pageText } from "../../shared/page-text.js";
import { LIMITS } from "../../shared/protocol.js";
import { stepsFrom } from "../../shared/routines/recorded-steps.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { bringForward } from "../base/tabs.js";
import { holdsSecret } from "./recent.js";

/** @import { PersonStep, Recording, RecordingEvent, RecordingView } from "../../shared/routines/recording.js" */

const MOST_EVENTS = 5000;
const REVIEW_PAGE = "pages/review.html";

/** @type {Recording | null} */
let recording = null;
let isSaveDue = false;
/** @type {Promise<unknown>} */
let lastSave = Promise.resolve();

export async function loadRecording() {
  const stored = await chrome.storage.session.get("recording");
  recording = /** @type {Recording | undefined} */ (stored.recording) ?? null;
}

/** @returns {readonly number[]} */
export function recordedTabs() {
  return recording?.tabs ?? [];
}

/** Changes that come during a write share the next one. */
function save() {
  stateChanged();
  if (isSaveDue) return lastSave;
  isSaveDue = true;
  return (lastSave = lastSave.then(() => {
    isSaveDue = false;
    return chrome.storage.session.set({ recording }).catch(() => void stopRecording({ isFull: true }));
  }));
}

/**
 * @param {number} tabId
 * @param {string} url
 */
export function beginRecording(tabId, url) {
  if (recording) throw new Error("There is a recording already. Save or discard it first.");
  recording = { id: crypto.randomUUID(), tabs: [tabId], events: [] };
  noteEvent({ kind: "start", at: Date.now(), tabId, url });
  return save();
}

/**
 * A value can also be known as a secret from another page, or become known later.
 * @param {RecordingEvent} event
 * @returns {RecordingEvent}
 */
function withoutSecrets(event) {
  if ("url" in event) return { ...event, url: pageText(event.url) };
  if (event.kind === "message") return { ...event, text: pageText(event.text) };
  if (event.kind === "dialog") return { ...event, message: pageText(event.message) };
  if (event.kind !== "step" || !event.step) return event;
  const { value, text, ...args } = event.step.args;
  const isSecret = event.step.isSecret || holdsSecret([value, text]);
  return isSecret ? { ...event, step: { ...event.step, args, isSecret } } : event;
}

/** @param {RecordingEvent} event Only those of a recorded tab count. */
export function noteEvent(event) {
  if (!recording?.tabs.includes(event.tabId)) return;
  const { events } = recording;
  const at = events.findLastIndex(({ id, tabId }) => id && id === event.id && tabId === event.tabId);
  events[at < 0 ? events.length : at] = withoutSecrets(event);
  const isFull =
    events.length >= MOST_EVENTS ||
    (event.kind === "step" && stepsFrom(events).length >= LIMITS.ROUTINE_STEPS);
  void (isFull ? stopRecording({ isFull }) : save());
}

/**
 * @param {number} tabId
 * @param {number} openerId
 * @param {number} at
 */
export function addTab(tabId, openerId, at) {
  recording?.tabs.push(tabId);
  noteEvent({ kind: "opened", at, tabId, openerId });
}

/** @param {number} tabId One that has closed. */
export function removeTab(tabId) {
  if (!recording?.tabs.includes(tabId)) return;
  if (recording.tabs.length === 1) return stopRecording();
  recording.tabs = recording.tabs.filter((each) => each !== tabId);
  return save();
}

/** Stops it, and opens its review. */
export async function stopRecording({ isFull = false } = {}) {
  if (!recording?.tabs.length) return;
  recording = { ...recording, tabs: [], events: recording.events.map(withoutSecrets), isFull };
  await save();
  // The last window may be closing.
  await showReview().catch(ignore);
}

export async function showReview() {
  const url = chrome.runtime.getURL(REVIEW_PAGE);
  const open = (await chrome.tabs.query({})).find((tab) => tab.url === url);
  await bringForward((open ?? (await chrome.tabs.create({ url }))).id ?? -1);
}

/** @returns {Promise<Recording | null>} What `restoreRecording` needs to undo it. */
export async function discardRecording() {
  const discarded = recording && { ...recording, tabs: [] };
  recording = null;
  await save();
  return discarded;
}

/** @param {Recording} discarded */
export async function restoreRecording(discarded) {
  if (recording) throw new Error("Another recording has begun since.");
  recording = discarded;
  await save();
}

/** @returns {PersonStep[]} */
export function recordedSteps() {
  return stepsFrom(recording?.events.map(withoutSecrets) ?? []);
}

/** @returns {RecordingView | null} */
export function recordingView() {
  if (!recording) return null;
  const { id, tabs, events, isFull = false } = recording;
  return { id, isOn: tabs.length > 0, steps: stepsFrom(events).length, isFull };
}
