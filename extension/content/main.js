/** Connects this document to the background. */

import { followChanges } from "./act/observe.js";
import { endAction } from "./input/action.js";
import { watchForPerson } from "./input/person.js";
import { watchSecrets } from "./input/secrets.js";
import { cancelRequests, handleRequest } from "./requests.js";

followChanges();
// A secret is known from the moment it is typed, before any switch can show it.
watchSecrets();
watchForPerson();
// The background's own listener for frames that were never read then stands down.
Object.assign(globalThis, { hasCore: true });

// Nothing may stay armed once the background has gone, or in a page that waits in the back/forward cache.
function stop() {
  cancelRequests();
  endAction();
}
addEventListener("pagehide", (event) => event.isTrusted && stop());

chrome.runtime.onConnect.addListener((port) => {
  port.onMessage.addListener((message) => handleRequest(message, (reply) => port.postMessage(reply)));
  port.onDisconnect.addListener(stop);
});
// A broadcast also reaches the frames that a restarted background has no port to.
chrome.runtime.onMessage.addListener((message) => void (message.steps && handleRequest(message, () => {})));
