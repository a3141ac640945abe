/** Work that input starts inside the browser, such as a database query. Pages show its result as they do a request's. */

import { BURST_MS, PACE_MS, SHORT_ANIMATION_MS } from "../shared/timings.js";
import { addListener, applyTo, isHidden, page, tableOf, wrap, wrapAccessor, wrapClass } from "./builtins.js";
import { causeBy, followsInput, isCaused } from "./causes.js";
import { sendProbeEvent } from "./channel.js";
import { begin, follow } from "./requests.js";
import { setTimeout } from "./timers.js";

/** @type {Record<string, any>} Each class's methods. */
const RETURNS_PROMISE = {
  __proto__: null,
  Blob: "text arrayBuffer bytes",
  Cache: "match matchAll add addAll put delete keys",
  CacheStorage: "match open has delete keys",
  Clipboard: "write writeText",
  CookieStore: "get getAll set delete",
  FileSystemDirectoryHandle: "getFileHandle getDirectoryHandle removeEntry",
  FileSystemFileHandle: "getFile createWritable",
  FontFaceSet: "load",
  HTMLImageElement: "decode",
  OffscreenCanvas: "convertToBlob",
  Permissions: "query",
  Scheduler: "postTask yield",
  StorageManager: "getDirectory estimate",
  SubtleCrypto:
    "encrypt decrypt sign verify digest generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey",
};
const PICTURE_ENDS = tableOf("load error");
const ONCE = { __proto__: null, capture: true, once: true };
const READS_FILE = tableOf("readAsText readAsDataURL readAsArrayBuffer readAsBinaryString");

/**
 * The page is given this promise in place of its own, so that a failure which it does not handle is still reported.
 * @param {Promise<unknown>} promise
 */
async function followed(promise) {
  const end = begin("local");
  try {
    return await promise;
  } finally {
    end();
  }
}

/** @type {Parameters<typeof wrap>[2]} */
function followPromise(original, self, args) {
  const promise = applyTo(original, self, args);
  // A task that is put off is a timer of any length.
  return isCaused() && !(args.length > 1 && args[1]?.delay) ? followed(promise) : promise;
}

/**
 * For a method whose result, or else whose object, tells of its work with events.
 * @param {string} ends The events that end the work.
 * @param {string} [others] Those that come before.
 * @returns {Parameters<typeof wrap>[2]}
 */
function followEvents(ends, others = "") {
  const last = tableOf(ends);
  const all = tableOf(`${ends} ${others}`);
  return (original, self, args) => {
    const result = applyTo(original, self, args);
    if (!isCaused()) return result;
    const target = result ?? self;
    try {
      for (const type in all) addListener(target, type, causeBy, true);
      const end = begin("local");
      for (const type in last) addListener(target, type, end, ONCE);
    } catch {
      // The page has put a class of its own in the place of the browser's.
    }
    return result;
  };
}

/**
 * For a method whose first argument is called when its work is done.
 * @param {number} [longest] How long that is awaited.
 * @returns {Parameters<typeof wrap>[2]}
 */
function followCallback(longest) {
  return (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function" || !isCaused()) return applyTo(original, self, args);
    sendProbeEvent("deferred");
    // A hidden page would run the timer that ends the wait too late.
    if (longest && isHidden()) return applyTo(original, self, args);
    args[0] = (/** @type {unknown} */ outcome) => (end(), callback(outcome));
    const result = applyTo(original, self, args);
    const end = begin("local");
    if (longest) setTimeout(end, longest);
    return result;
  };
}

/** @type {Parameters<typeof wrap>[2]} For work that may never end, which is not awaited. */
function noteDeferred(original, self, args) {
  if (followsInput()) sendProbeEvent("deferred");
  return applyTo(original, self, args);
}

/**
 * A picture that is in no page is loaded for its `load` event, or to tell a server something, which can take long.
 * So only one with a handler that can be seen from here is awaited to its end.
 * @type {Parameters<typeof wrap>[2]}
 */
function followPicture(original, image, args) {
  const result = applyTo(original, image, args);
  if (!isCaused()) return result;
  const end = begin("local");
  for (const type in PICTURE_ENDS) {
    addListener(image, type, causeBy, ONCE);
    addListener(image, type, end, ONCE);
  }
  const hasHandler = () => image.loading !== "lazy" && (image.onload || image.onerror);
  // By then the page has given it its handlers and its place.
  (async () => {
    await null;
    if (hasHandler()) return;
    if (image.isConnected) return end();
    sendProbeEvent("deferred");
    setTimeout(end, PACE_MS);
  })();
  return result;
}

/**
 * A script that asks for this promise goes on when the animation has ended.
 * @type {Parameters<typeof wrap>[2]}
 */
function followAnimationEnd(original, animation, args) {
  const finished = applyTo(original, animation, args);
  if (!isCaused()) return finished;
  const left = animation.effect?.getComputedTiming().endTime - animation.currentTime;
  if (animation.playState === "running" && left < SHORT_ANIMATION_MS) follow(finished, "local");
  else sendProbeEvent("deferred");
  return finished;
}

/** @type {Parameters<typeof wrap>[2]} content/act/pending.js awaits the animation itself. */
function followAnimation(original, element, args) {
  const animation = applyTo(original, element, args);
  if (isCaused()) addListener(animation, "finish", causeBy, ONCE);
  return animation;
}

export function followLocalWork() {
  for (const name in RETURNS_PROMISE)
    for (const method in tableOf(RETURNS_PROMISE[name])) wrap(page[name]?.prototype, method, followPromise);
  wrap(page, "createImageBitmap", followPromise);
  // Chromium calls a reader's listeners in the order in which they were added.
  wrapClass("FileReader", (make, args) => {
    const reader = make(args);
    addListener(reader, "load", causeBy, true);
    return reader;
  });
  const readFile = followEvents("loadend");
  for (const method in READS_FILE) wrap(page.FileReader?.prototype, method, readFile);
  wrap(page.IDBFactory?.prototype, "open", followEvents("success error blocked", "upgradeneeded"));
  wrap(page.IDBDatabase?.prototype, "transaction", followEvents("complete abort", "success error"));
  wrapAccessor(page.HTMLImageElement?.prototype, "src", "set", followPicture);
  wrapAccessor(page.Animation?.prototype, "finished", "get", followAnimationEnd);
  wrap(page.Element?.prototype, "animate", followAnimation);
  wrap(page.HTMLCanvasElement?.prototype, "toBlob", followCallback());
  wrap(page, "requestIdleCallback", followCallback(BURST_MS));
  wrap(page.AbortSignal, "timeout", noteDeferred);
  wrap(page.LockManager?.prototype, "request", noteDeferred);
  wrap(page.HTMLMediaElement?.prototype, "play", noteDeferred);
  wrap(page.BroadcastChannel?.prototype, "postMessage", noteDeferred);
}
