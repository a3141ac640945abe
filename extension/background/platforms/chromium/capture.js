import { Failure } from "../../../shared/failure.js";
import { CAPTURE_STALLED_AFTER_MS, LONGEST_PAGE_SLEEP_MS } from "../../../shared/timings.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";
import { isAttached, isUndrawn, send, whyDetached } from "./session.js";

/** @import { Platform } from "../../base/platform.js" */

/** @param {number} tabId */
function forceFrame(tabId) {
  return send(tabId, "Page.captureScreenshot", { format: "jpeg", quality: 1, optimizeForSpeed: true }).catch(
    ignore,
  );
}

/**
 * A background tab may never draw the frame that a capture waits for. Forcing a frame ends the wait, but with a
 * blank picture, so that one is discarded.
 * @param {number} tabId
 * @param {object} options
 * @returns {Promise<string>}
 */
async function captureWith(tabId, options) {
  const take = () => send(tabId, "Page.captureScreenshot", { ...options, optimizeForSpeed: true });
  const first = take();
  const prompt = await within(first, CAPTURE_STALLED_AFTER_MS, null);
  if (prompt) return prompt.data;
  await Promise.all([forceFrame(tabId), first]);
  return (await take()).data;
}

/** @type {Platform["capture"]} */
export async function capture(tabId, { area, viewport, scale, pixelRatio, jpegQuality }) {
  const format =
    jpegQuality === undefined
      ? { format: /** @type {const} */ ("png") }
      : { format: /** @type {const} */ ("jpeg"), quality: jpegQuality };
  if (isUndrawn(tabId)) {
    throw new Failure(
      "screenshot_failed",
      "The browser unloaded this tab to save memory, and draws it again only once it is shown.",
      "Bring it forward with browser_tab_select, or open its address in a new tab.",
    );
  }
  if (!isAttached(tabId)) return captureIfInFront(tabId, area, format);
  if (!area) return captureWith(tabId, format);
  const isInView =
    area.x >= viewport.x &&
    area.y >= viewport.y &&
    area.x + area.width <= viewport.x + viewport.width &&
    area.y + area.height <= viewport.y + viewport.height;
  // A clip is measured before the page's zoom, and `scale` comes on top of the screen's own.
  const zoom = await chrome.tabs.getZoom(tabId);
  const clip = {
    x: area.x * zoom,
    y: area.y * zoom,
    width: area.width * zoom,
    height: area.height * zoom,
    scale: scale / pixelRatio,
  };
  return captureWith(tabId, { ...format, clip, captureBeyondViewport: !isInView });
}

/**
 * Without the debugger, only what the window shows can be pictured, and that must not be another tab.
 * @param {number} tabId
 * @param {Box | null} area
 * @param {{format: "png" | "jpeg", quality?: number}} format
 */
async function captureIfInFront(tabId, area, format) {
  const { active, windowId } = await chrome.tabs.get(tabId);
  const url = active && !area ? await chrome.tabs.captureVisibleTab(windowId, format) : null;
  if (url && (await chrome.tabs.get(tabId)).active) return url.slice(url.indexOf(",") + 1);
  throw new Failure(
    "screenshot_failed",
    whyDetached(tabId),
    "Bring the tab forward with browser_tab_select and picture its viewport, or reload it.",
  );
}

/** @type {Set<number>} */
const drawing = new Set();

/**
 * A hidden page gets no frames, and so no scroll events or animation frames. A picture gives it one.
 * @type {NonNullable<Platform["drawFrame"]>}
 */
export async function drawFrame(tabId) {
  if (!isAttached(tabId) || isUndrawn(tabId) || drawing.has(tabId)) return;
  drawing.add(tabId);
  const drawn = forceFrame(tabId).then(() => drawing.delete(tabId));
  await within(drawn, LONGEST_PAGE_SLEEP_MS, null);
}

/** @param {number} tabId */
export async function print(tabId) {
  if (!isAttached(tabId))
    throw new Failure("page_action_failed", whyDetached(tabId), "Reload the tab, or use browser_screenshot.");
  // Tags would add text that is not drawn, such as labels.
  const options = { printBackground: true, preferCSSPageSize: true, generateTaggedPDF: false };
  return (await send(tabId, "Page.printToPDF", options)).data;
}
