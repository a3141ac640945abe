/**
 * The line to the probe in the page's own world. Its events are synchronous, and pass on a node that is in no
 * document, so the page can neither hear nor stop them. Those that must pass on the page's nodes have random
 * names. A probe that runs before the page's scripts keeps even the offer of the line from them.
 */

import { PROBE_ARRIVES, PROBE_OFFER } from "../../shared/probe-channel.js";

/** @import { NodeEventName, ProbeEventDetails } from "../../shared/probe-events.js" */

/** @type {any} All of this frame's content scripts share it, and the page does not. */
const world = globalThis;

function openLine() {
  const node = new Comment(crypto.getRandomValues(new Uint32Array(4)).join(""));
  const offer = () => {
    world.hasProbe = !dispatchEvent(new MouseEvent(PROBE_OFFER, { relatedTarget: node, cancelable: true }));
    if (world.hasProbe) removeEventListener(PROBE_ARRIVES, offer, true);
  };
  addEventListener(PROBE_ARRIVES, offer, true);
  offer();
  return node;
}

/** @type {Comment} */
const line = (world.probeLine ??= openLine());

export function hasProbe() {
  return world.hasProbe === true;
}

/** @param {NodeEventName} name */
export function probeEventType(name) {
  return line.data + name;
}

/**
 * @template {keyof ProbeEventDetails} Name
 * @param {Name} name
 * @param {ProbeEventDetails[Name] extends void ? [] : [ProbeEventDetails[Name]]} given
 * @returns {boolean} Whether a listener answered yes.
 */
export function sendProbeEvent(name, ...given) {
  // Firefox keeps a content script's own objects from the page's world.
  const detail = world.cloneInto ? world.cloneInto(given[0] ?? null, window) : (given[0] ?? null);
  return !line.dispatchEvent(new CustomEvent(name, { cancelable: true, detail }));
}

/**
 * @template {keyof ProbeEventDetails} Name
 * @param {Name} name
 * @param {(detail: ProbeEventDetails[Name]) => unknown} listener A true result reaches the sender.
 * @param {AddEventListenerOptions} [options]
 */
export function onProbeEvent(name, listener, options) {
  /** @param {Event} event */
  const hear = (event) =>
    listener(JSON.parse(JSON.stringify(/** @type {CustomEvent} */ (event).detail))) && event.preventDefault();
  line.addEventListener(name, hear, options);
}

/**
 * What the probe sees going on, or null if none answers.
 * @param {{loaded: boolean}} [question] `loaded`: all that this new page does counts, not only what input caused.
 */
export function pageWork(question = { loaded: false }) {
  /** @type {ProbeEventDetails["work"][]} */
  const answers = [];
  const listening = new AbortController();
  onProbeEvent("work", (work) => answers.push(work), { signal: listening.signal });
  sendProbeEvent("tell-work", question);
  listening.abort();
  return answers.at(0) ?? null;
}

/** Whether something that the input started, and that has an end, is still going on. */
export function isWorking() {
  const work = pageWork();
  return work !== null && (work.isPending || work.awaitsAnswer);
}
