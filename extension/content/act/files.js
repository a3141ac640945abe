/** Files into the page, and links to files. */

import { roleOf } from "../aria/roles.js";
import { elementAt } from "../dom/boxes.js";
import { firstNodesOf } from "../dom/children.js";
import { isInputOf } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { probeEventType, sendProbeEvent } from "../dom/probe.js";
import { nextFrame } from "../dom/timing.js";
import { fireDrag } from "../input/data-events.js";
import { asInput, fireChange } from "../input/events.js";
import { currentInput } from "../input/action.js";
import { armInput } from "../input/arm.js";
import { elementOf, unchangedElementOf } from "../see/refs.js";
import { openPointOn } from "../see/surfaces.js";
import { requireUncovered } from "./uncovered.js";

/** @import { WireFile } from "../../shared/probe-events.js" */

/** @param {WireFile[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const { name, mimeType, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    transfer.items.add(new File([bytes], name, { type: mimeType }));
  }
  return transfer;
}

/**
 * The input may be in no document, or in a closed shadow root, so a stand-in shows its files to the probe.
 * @param {HTMLInputElement} input
 */
function splitPathsIn(input) {
  const standIn = Object.assign(document.createElement("input"), { type: "file", files: input.files });
  dispatchEvent(new MouseEvent(probeEventType("folder"), { relatedTarget: standIn }));
}

/** @param {HTMLElement} element */
function fileInputFor(element) {
  const own = element instanceof HTMLLabelElement ? element.control : element;
  if (isInputOf(own, "file")) return own;
  const inner = firstNodesOf(element, 300).filter((node) => isInputOf(node, "file"));
  return inner.length === 1 ? inner[0] : null;
}

/**
 * How the element takes files, in the order in which to try.
 * @param {{ref: number}} args
 */
export function uploadWays({ ref }) {
  const element = unchangedElementOf(ref);
  if (fileInputFor(element)) return ["input"];
  return roleOf(element) === "button" || roleOf(element) === "link"
    ? ["chooser", "drop"]
    : ["drop", "chooser"];
}

/**
 * @param {{ref: number, files: WireFile[], chooser?: boolean}} args
 * @returns {Promise<boolean>} False if there is no input to take them.
 */
export async function setFiles({ ref, files, chooser }) {
  const input = chooser ? currentInput()?.chooser : fileInputFor(elementOf(ref));
  if (!input) return false;
  if (input.matches(":disabled"))
    throw actionFailed("The file input is disabled.", "Do what the page needs to enable it, then try again.");
  if (files.length > 1 && !input.multiple && !input.webkitdirectory)
    throw actionFailed("This input takes one file.", "Upload one file at a time.");
  armInput({});
  const named = input.webkitdirectory
    ? files.map((file) => ({ ...file, name: file.path ?? file.name }))
    : files;
  input.files = transferOf(named).files;
  if (input.webkitdirectory) splitPathsIn(input);
  await asInput(() => {
    input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    fireChange(input);
  });
  return true;
}

/**
 * @param {{ref: number, files: WireFile[]}} args
 * @returns {Promise<boolean>} Whether the page took the drop.
 */
export async function dropFiles({ ref, files }) {
  const zone = elementOf(ref);
  await requireUncovered(zone);
  const point = openPointOn(zone) ?? { x: 0, y: 0 };
  armInput({});
  sendProbeEvent("data-event", { type: "load-files", files });
  const under = () => (elementAt(point) === null ? zone : /** @type {HTMLElement} */ (elementAt(point)));
  fireDrag(under(), "dragenter", point);
  await nextFrame();
  const accepts = !fireDrag(under(), "dragover", point);
  await asInput(() => fireDrag(under(), accepts ? "drop" : "dragleave", point));
  // Pages cancel stray drops everywhere; only one that looks at the files has taken them.
  return accepts && sendProbeEvent("were-files-read");
}

/**
 * The address of an image, or of a plain link to a file that a click would only show.
 * @param {{ref: number}} args
 */
export function fileLinkOf({ ref }) {
  const element = unchangedElementOf(ref);
  const link = element.closest("a");
  if (!link)
    return element instanceof HTMLImageElement && /^https?:/.test(element.currentSrc)
      ? element.currentSrc
      : "";
  const isPlain =
    /^https?:/.test(link.href) && !link.matches("[download], [onclick], [role], [href^='#'], [href='']");
  return isPlain ? link.href : "";
}
