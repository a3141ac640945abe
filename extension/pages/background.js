/** A page's line to the background. */

import { BUILD } from "../shared/build.js";
import { PAGE_REDIAL_MS } from "../shared/timings.js";
import { VIEW_PORT } from "../shared/view.js";

/** @import { Command, Reply, View } from "../shared/view.js" */

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {(view: View) => void} */
let onView = () => {};
/** @type {Map<number, (reply: Omit<Reply, "requestId">) => void>} */
const awaited = new Map();
let lastRequest = 0;

/** @param {typeof onView} listener Gets the whole view now and after every change. */
export function watchView(listener) {
  onView = listener;
  dial();
}

/** @param {Command} command The person is told if it fails. */
export function send(command) {
  if (command.command === "refresh") dial().postMessage(command);
  else perform(command).catch(async (error) => (await import("./notice.js")).showProblem(error));
}

/**
 * Resolves once what a command changes is stored, and rejects if it fails.
 * @param {Command} command
 */
export async function perform(command) {
  const { value, problem } = await request(command);
  if (problem) throw new Error(problem);
  return value;
}

/**
 * Sends a command, and waits for what comes of it.
 * @param {Command} command
 * @returns {Promise<Omit<Reply, "requestId">>}
 */
function request(command) {
  dial().postMessage({ ...command, requestId: ++lastRequest });
  return new Promise((resolve) => awaited.set(lastRequest, resolve));
}

/** @param {View | Reply} message */
function receive(message) {
  // Firefox can still deliver to a window that has just closed, where setting a timer throws.
  if (window.closed) return;
  if (!("requestId" in message))
    return message.build === BUILD
      ? onView(message)
      : import("./reload.js").then(({ askToReload }) => askToReload());
  awaited.get(message.requestId)?.(message);
  awaited.delete(message.requestId);
}

function dial() {
  if (port) return port;
  port = chrome.runtime.connect({ name: VIEW_PORT });
  port.onMessage.addListener(receive);
  // The browser may stop the background at any time; connecting starts it again.
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = null;
    for (const requestId of awaited.keys()) receive({ requestId, problem: "The extension was restarted." });
    if (!window.closed) setTimeout(dial, PAGE_REDIAL_MS);
  });
  return port;
}
