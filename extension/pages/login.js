/** The small window in which the person unlocks their logins, or approves a sign-in with one. */

import { APPROVAL_ARMED_AFTER_MS } from "../shared/timings.js";
import { perform, send, watchView } from "./background.js";
import { decide } from "./decisions.js";
import { byId, field, setText, show } from "./dom.js";
import { fitWindow } from "./fit-window.js";
import { askerName } from "./request-card.js";
import { originLabel } from "./site-names.js";
import { complain, say, translatePage } from "./words.js";

const id = new URLSearchParams(location.search).get("id") ?? "";

let isLocked = false;
let isArmed = false;

/** @param {boolean} isOn */
function setArmed(isOn) {
  isArmed = isOn;
  for (const answer of ["no", "once"]) byId(answer).setAttribute("aria-disabled", String(!isOn));
}

async function allow() {
  const passphrase = field("passphrase").value;
  if (!isLocked || (await perform({ command: "unlockLogins", passphrase })))
    return void (await perform({ command: "answerLogin", id, answer: "once" }));
  complain("passphrase", say("errorPassphraseWrong"));
  field("passphrase").select();
}

function refuse() {
  if (isArmed) send({ command: "answerLogin", id, answer: "no" });
}

translatePage();
// A click or a key that was meant for another window must answer nothing. No control takes the focus either.
setArmed(false);
setTimeout(setArmed, APPROVAL_ARMED_AFTER_MS, true);
byId("no").onclick = refuse;
byId("once").onclick = byId("unlock-form").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  if (isArmed) void decide("", allow);
};
addEventListener("resize", fitWindow);
addEventListener("keydown", ({ key }) => key === "Escape" && refuse());
watchView((view) => {
  const request = view.requests.filter((each) => each.kind === "login").find((each) => each.id === id);
  isLocked = view.logins.state === "locked";
  show("answers", request);
  show("unlock-form", request && isLocked);
  setText(
    "asker",
    request ? say("loginRequest", askerName(request, view), request.name) : say("approveGone"),
  );
  setText("site", request ? originLabel(request.site) : "");
  setText("meaning", request ? say(isLocked ? "loginRequestLocked" : "loginRequestAsks") : "");
  setText("once", say(!isLocked ? "approveOnce" : request?.asks ? "unlockAndAllow" : "unlock"));
  void fitWindow();
});
