/** Generations, and the way from a ref to its tab and frame. */

import { Failure } from "../../shared/failure.js";

// Both are repeated in content/see/refs.js, which packs a frame's slot into each ref's number.
const REFS_PER_BLOCK = 10_000;
const FRAME_SLOTS = 1000;
// Numbers are reserved on disk in blocks, so that none repeats after a crash.
const RESERVED_AT_ONCE = 20;

/** @type {Map<number, {gen: number, slots: (number | null)[]}>} For each tab; `slots` holds frame ids. */
const generations = new Map();
/** @type {Map<number, number>} Recent generations, ended or not, with their tabs. */
const tabsByGeneration = new Map();
let lastNumber = 0;
let reservedUpTo = 0;
let reserving = Promise.resolve();

function save() {
  chrome.storage.session.set({ generations: [...generations] });
}

export async function loadGenerations() {
  const [{ generations: stored = [] }, { lastGeneration = 0 }] = await Promise.all([
    chrome.storage.session.get("generations"),
    chrome.storage.local.get("lastGeneration"),
  ]);
  for (const [tabId, generation] of /** @type {[number, {gen: number, slots: number[]}][]} */ (stored)) {
    generations.set(tabId, generation);
    tabsByGeneration.set(generation.gen, tabId);
  }
  lastNumber = reservedUpTo = Number(lastGeneration);
}

/** @param {number} tabId */
export async function startGeneration(tabId) {
  const generation = { gen: ++lastNumber, slots: /** @type {(number | null)[]} */ ([0]) };
  generations.set(tabId, generation);
  tabsByGeneration.set(generation.gen, tabId);
  if (tabsByGeneration.size > 2000) tabsByGeneration.delete([...tabsByGeneration.keys()][0]);
  save();
  if (lastNumber > reservedUpTo) {
    reservedUpTo = lastNumber + RESERVED_AT_ONCE;
    reserving = chrome.storage.local.set({ lastGeneration: reservedUpTo });
  }
  await reserving;
  return generation;
}

/** @param {number} tabId */
export function endGeneration(tabId) {
  if (generations.delete(tabId)) save();
}

/**
 * A frame's next document gets a new slot, so old refs cannot come to mean its elements.
 * @param {number} tabId
 * @param {number} frameId
 */
export function forgetFrame(tabId, frameId) {
  const slots = generations.get(tabId)?.slots;
  if (!slots?.includes(frameId)) return;
  slots[slots.indexOf(frameId)] = null;
  save();
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
export async function placeOf(tabId, frameId) {
  const known = generations.get(tabId);
  const isFull = known?.slots.length === FRAME_SLOTS && !known.slots.includes(frameId);
  const { gen, slots } = known && !isFull ? known : await startGeneration(tabId);
  if (!slots.includes(frameId)) {
    slots.push(frameId);
    save();
  }
  return { gen, slot: slots.indexOf(frameId) };
}

/** @param {number} tabId */
export function hasGeneration(tabId) {
  return generations.has(tabId);
}

/**
 * The frames that the current generation has touched.
 * @param {number} tabId
 */
export function framesInGeneration(tabId) {
  return (generations.get(tabId)?.slots ?? [0]).filter((frameId) => frameId !== null);
}

/**
 * Reads a ref, also with what followed it in a snapshot or without its "@".
 * @param {string} text
 */
export function parseRef(text) {
  const match = /^\s*@?s(\d+):e(\d+)(\s|$)/.exec(text);
  return match && { gen: Number(match[1]), number: Number(match[2]) };
}

/** @param {string | undefined} text A ref, a cursor or a locator. */
export function tabOfRef(text) {
  const gen = /^\s*@?s(\d+):/.exec(text ?? "")?.[1];
  if (gen === undefined) return null;
  const tabId = tabsByGeneration.get(Number(gen));
  if (tabId === undefined) throw staleRef();
  return tabId;
}

function staleRef() {
  const hint = 'Use the refs of the latest snapshot or reply, or a locator such as button "Save".';
  return new Failure(
    "stale_ref",
    "That ref or cursor is from an earlier snapshot or page, or from another tab.",
    hint,
  );
}

/**
 * @param {number} tabId
 * @param {number} gen
 * @param {number} slot
 */
export function frameInSlot(tabId, gen, slot) {
  const generation = generations.get(tabId);
  const frameId = generation?.gen === gen ? generation.slots[slot] : null;
  if (frameId === null || frameId === undefined) throw staleRef();
  return frameId;
}

/** @param {number} number */
export function slotOf(number) {
  return Math.floor(number / REFS_PER_BLOCK) % FRAME_SLOTS;
}
