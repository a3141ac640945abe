import { start } from "../start.js";
import { answerDialog, hearDialogs } from "./dialogs.js";
import { evaluate } from "./evaluate.js";
import { guardTabs } from "./guard.js";
import { disengage, engage, HOOK_FILES, RELAY_FILES, responseBody } from "./session.js";

start({
  name: "firefox",
  probeFiles: HOOK_FILES,
  contentFiles: RELAY_FILES,
  compilesLate: true,
  engage,
  disengage,
  // A reload races with the session's own restoring, and can leave the tab blank.
  wake: (tabId, url) => chrome.tabs.update(tabId, { url }),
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
  evaluate,
  answerDialog,
  responseBody,
  guardTabs,
});
hearDialogs();
