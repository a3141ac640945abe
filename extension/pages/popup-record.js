/** The popup's Record, and the recording that is going on or waits for its review. */

import { perform } from "./background.js";
import { decide } from "./decisions.js";
import { byId, setText, show } from "./dom.js";
import { closePopup } from "./popup-tab.js";
import { say } from "./words.js";

/** @import { Command, View } from "../shared/view.js" */

/** @param {Command} command The popup then gets out of the way. */
function performAndClose(command) {
  return decide("", () => perform(command).then(closePopup));
}

/**
 * @param {View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
export function showRecording(
  { recording },
  { id: tabId = -1, url = "" } = /** @type {chrome.tabs.Tab} */ ({}),
) {
  show("record", !recording && /^https?:/.test(url));
  byId("record").title = say("recordHelp");
  byId("record").onclick = () => performAndClose({ command: "startRecording", tabId });
  show("recording", recording);
  if (!recording) return;
  const { isOn, steps } = recording;
  byId("recording").dataset.light = isOn ? "recording" : "";
  byId("recording").dataset.steps = String(steps);
  setText("recording-title", say(isOn ? "recording" : "recordingWaits"));
  setText("recording-steps", say("stepCount", steps));
  setText("review-recording", say(isOn ? "stopRecording" : "reviewRecording"));
  byId("review-recording").onclick = () => performAndClose({ command: "reviewRecording" });
}
