/**
 * A batch that gave input and then stopped for the person's approval. If the conversation sends it again before any
 * other input, it goes on from the step that stopped.
 */

import { Failure } from "../../shared/failure.js";
import { APPROVAL_LASTS_MS } from "../../shared/timings.js";
import { conversationOf } from "../access/grant.js";
import { ignore } from "../base/errors.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Done } from "../action/action.js" */
/** @import { Position } from "./sequence.js" */

/** @typedef {{at: number, done: Done, position: Position}} Stop `at` is the index of the step that stopped. */

const MOST_KEPT = 50;
// The request stays open for one such time, and its answer holds for another.
const KEPT_FOR_MS = 2 * APPROVAL_LASTS_MS;

/** @type {(Stop & {conversation: string, digest: string, url?: string, since: number})[]} */
let kept = [];

export async function loadStoppedBatches() {
  kept = /** @type {typeof kept} */ (
    (await chrome.storage.session.get("stoppedBatches")).stoppedBatches ?? []
  );
}

/** @param {unknown} batch It can hold files, which would not fit in session storage. */
async function digestOf(batch) {
  const text = JSON.stringify(batch, (_, value) =>
    value?.constructor === Object
      ? Object.entries(value)
          .filter(([name]) => !/^(observe|maxBytes|timeoutMs)$/.test(name))
          .sort(([one], [other]) => (one < other ? -1 : 1))
      : value,
  );
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join();
}

/** @param {Position} position */
async function urlAt({ tabId }) {
  return tabId === undefined ? undefined : (await chrome.tabs.get(tabId).catch(ignore))?.url;
}

/** @param {Grant} grant */
export async function forgetStoppedBatch(grant) {
  const others = kept.filter(({ conversation }) => conversation !== conversationOf(grant));
  if (others.length < kept.length) await chrome.storage.session.set({ stoppedBatches: (kept = others) });
}

/**
 * @param {Grant} grant
 * @param {unknown} batch
 * @param {Stop} stop
 */
export async function keepStoppedBatch(grant, batch, stop) {
  const [digest, url] = await Promise.all([digestOf(batch), urlAt(stop.position)]);
  const own = { ...stop, conversation: conversationOf(grant), digest, url, since: Date.now() };
  kept = [...kept.filter(({ conversation }) => conversation !== own.conversation), own].slice(-MOST_KEPT);
  await chrome.storage.session.set({ stoppedBatches: kept });
}

/**
 * Where an earlier call of this very batch stopped. Throws, once, if its tab has left that page.
 * @param {Grant} grant
 * @param {unknown} batch
 * @returns {Promise<Stop | undefined>}
 */
export async function stopOf(grant, batch) {
  const stop = kept.find(({ conversation }) => conversation === conversationOf(grant));
  if (!stop || Date.now() - stop.since > KEPT_FOR_MS || stop.digest !== (await digestOf(batch))) return;
  if (stop.url === (await urlAt(stop.position))) return stop;
  await forgetStoppedBatch(grant);
  throw new Failure(
    "page_action_failed",
    `Your earlier call of this batch got as far as step ${stop.at + 1}, and its tab has since left that page. Nothing was done again.`,
    "Take a browser_snapshot, and send only the steps that are still needed.",
  );
}
