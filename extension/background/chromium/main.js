import { start } from "../start.js";
import { capture } from "./capture.js";
import { answerDialog, evaluate, hearDebugger, responseBody } from "./events.js";
import { guardTabs, hearBlocks } from "./guard.js";
import { inputFor } from "./input.js";
import { disengage, engage, traverse } from "./session.js";

start({
  name: "chromium",
  probeFiles: [],
  contentFiles: [],
  compilesLate: false,
  engage,
  disengage,
  wake: (tabId) => chrome.tabs.reload(tabId),
  input: inputFor,
  traverse,
  capture,
  evaluate,
  answerDialog,
  responseBody,
  guardTabs,
});
hearDebugger();
hearBlocks();
