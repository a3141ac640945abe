import { expectOwnLoad } from "../../access/guard.js";
import { capture, drawFrame, print } from "./capture.js";
import { answerDialog, hearDialogs } from "./dialogs.js";
import { evaluate } from "./evaluate.js";
import { hearDebugger, responseBody } from "./events.js";
import { findAllFrames } from "./frames.js";
import { expectDownload, guardSandboxedOpener, guardTabs, hearBlocks } from "./guard.js";
import { inputFor } from "./input.js";
import { patternShortfall } from "./rules.js";
import { followArrivals, prepareWorkers } from "./service-workers.js";
import { detach, attach, PROBE_FILE, requireEmulation, thaw, traverse } from "./session.js";
import { avoidWarnings } from "./warnings.js";

/** @import { Platform } from "../../base/platform.js" */

/** @type {Platform} */
export const chromium = {
  name: "chromium",
  listen(ready) {
    hearDebugger(ready);
    hearDialogs();
    hearBlocks(ready);
    followArrivals();
    avoidWarnings();
  },
  probeFile: PROBE_FILE,
  contentFiles: ["/content/chromium/dialogs.js"],
  compilesLate: false,
  async attach(tabId, tab, options) {
    await attach(tabId, tab, options);
    if (tab) await prepareWorkers(tabId, tab.url);
  },
  detach,
  wake(tabId) {
    expectOwnLoad(tabId);
    return chrome.tabs.reload(tabId);
  },
  prepareLoad: prepareWorkers,
  drawFrame,
  thaw,
  requireEmulation,
  async hasCrashed(tabId) {
    const { status, discarded } = await chrome.tabs.get(tabId);
    return status === "unloaded" && !discarded;
  },
  paintsOnlyInView: true,
  input: inputFor,
  traverse,
  marksFrameTraversal: false,
  capture,
  print,
  evaluate,
  answerDialog,
  responseBody,
  findAllFrames,
  guardTabs,
  expectDownload,
  guardSandboxedOpener,
  patternShortfall,
  kindOfError(error) {
    if (error.includes("ERR_ABORTED")) return "abandoned";
    return error.includes("HTTP_RESPONSE_CODE_FAILURE") ? "http status" : "failed";
  },
  isCertificateError: (error) => error.includes("ERR_CERT"),
  errorShownBy: () => undefined,
};
