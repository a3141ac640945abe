/** Takes a page's place when it is newer than the background, whose views it may not understand. */

import { make } from "./dom.js";
import { say } from "./words.js";

export function askToReload() {
  if (document.getElementById("reload")) return;
  const onclick = () => chrome.runtime.reload();
  document.body.replaceChildren(
    make(
      "main",
      { id: "reload", role: "alert" },
      make("h1", {}, say("reloadTitle")),
      make("p", {}, say("reloadHelp")),
      make("button", { className: "primary", type: "button", onclick }, say("reloadNow")),
    ),
  );
}
