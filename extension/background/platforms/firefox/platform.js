import { Failure } from "../../../shared/failure.js";
import { wasPosted } from "../../tab/posted-pages.js";
import { answerDialog, hearDialogs } from "./dialogs.js";
import { expectDownload } from "./downloads.js";
import { PROBE_FILE, RELAY_FILES } from "./early-hooks.js";
import { evaluate } from "./evaluate.js";
import { inspectNavigations, setPaired } from "./guard.js";
import { detach, attach, responseBody } from "./session.js";

/** @import { Platform } from "../../base/platform.js" */

/** @type {Platform["kindOfError"]} */
function kindOfError(error) {
  if (/NS_BINDING_ABORTED|2152398850/.test(error)) return "maybe moved";
  if (/NS_ERROR_ABORT|2147500036/.test(error)) return "abandoned";
  if (error.includes("Error code 2152398927")) return "http status";
  return error.startsWith("Error code") ? "unnamed" : "failed";
}

/**
 * The number is an nsresult. These are the certificate errors of NSS and of PKIX, and a wrong host name.
 * @type {Platform["isCertificateError"]}
 */
function isCertificateError(error) {
  return /^805a([13]...|2ff4)$/.test(Number(error.replace("Error code ", "")).toString(16));
}

/**
 * Firefox does not tell of a crash. A script then neither runs nor is refused, as happens to no page at rest.
 * @type {Platform["hasCrashed"]}
 */
async function hasCrashed(tabId) {
  const isAtRest = async () => (await chrome.tabs.get(tabId)).status === "complete";
  if (!(await isAtRest())) return false;
  const [ran] = await chrome.scripting.executeScript({
    target: { tabId },
    injectImmediately: true,
    func: () => 1,
  });
  return !ran && isAtRest();
}

/** Firefox asks about technical data when an add-on is installed, but not when it is loaded temporarily. */
async function withholdsName() {
  const [granted, { installType }] = await Promise.all([
    chrome.permissions.getAll(),
    chrome.management.getSelf(),
  ]);
  const { data_collection: allowed = [] } = /** @type {{data_collection?: string[]}} */ (granted);
  return installType !== "development" && !allowed.includes("technicalAndInteraction");
}

/** @type {Platform} */
export const firefox = {
  name: "firefox",
  withholdsName,
  listen(ready) {
    hearDialogs(ready);
    inspectNavigations(ready);
  },
  setPaired,
  probeFile: PROBE_FILE,
  contentFiles: RELAY_FILES,
  compilesLate: true,
  attach,
  detach,
  expectDownload,
  // A reload races with the session's own restoring, and can leave the tab blank. But only it knows of a POST.
  wake: (tabId, url) =>
    wasPosted(tabId, url) ? chrome.tabs.reload(tabId) : chrome.tabs.update(tabId, { url }),
  thaw: async () => {},
  hasCrashed,
  requireEmulation() {
    throw new Failure(
      "unsupported",
      "Firefox gives extensions no way to change one tab's size, colour scheme or medium.",
      "Use a Chromium browser for this, or ask the person to open Responsive Design Mode.",
    );
  },
  paintsOnlyInView: false,
  input: () => null,
  traverse: (tabId, step) => (step < 0 ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId)),
  async capture(tabId, { area, scale, jpegQuality }) {
    const format = jpegQuality === undefined ? "png" : "jpeg";
    const zoom = await browser.tabs.getZoom(tabId);
    const url = await browser.tabs.captureTab(tabId, {
      format,
      quality: jpegQuality,
      rect: area ?? undefined,
      scale: scale / zoom,
    });
    return url.slice(url.indexOf(",") + 1);
  },
  marksFrameTraversal: true,
  evaluate,
  answerDialog,
  responseBody,
  guardTabs: async () => {},
  patternShortfall: async () => null,
  kindOfError,
  isCertificateError,
  // A port that Firefox blocks is reported in no other way.
  errorShownBy: (url) => /^about:neterror\?e=(\w+)/.exec(url)?.[1],
};
