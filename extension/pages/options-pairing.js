/** The options page's pairing form. */

import { loadSettings, saveSettings } from "../shared/settings.js";
import { isExposed, readBrowserId, readGateway, readToken, splitPairing } from "../shared/typed.js";
import { send } from "./background.js";
import { byId, field, setText, show } from "./dom.js";
import { complain, readField, say } from "./words.js";

/** @typedef {Pick<import("../shared/settings.js").Settings, "gateway" | "token" | "browserId">} Pairing */

const PARTS = ["gateway", "token", "browser-id"];

/** @param {Pairing} saved */
export function startPairingForm(saved) {
  if (PARTS.every((id) => !field(id).value)) fill(saved);
  if (!saved.gateway && document.activeElement === document.body) field("pairing").focus();

  byId("pairing-form").onsubmit = (event) => {
    event.preventDefault();
    void submit();
  };
  for (const id of ["pairing", "gateway"]) field(id).onpaste = takePaste;
  for (const id of ["pairing", ...PARTS]) field(id).addEventListener("input", () => complain(id, ""));
  field("gateway").addEventListener("input", warnIfExposed);
  byId("unpair").onclick = () => store({ gateway: "", token: "", browserId: "default" });
  byId("show-token").onclick = () => {
    const reveal = field("token").type === "password";
    field("token").type = reveal ? "text" : "password";
    setText("show-token", say(reveal ? "hideToken" : "showToken"));
  };
}

/** @param {ClipboardEvent} event */
function takePaste(event) {
  const pairing = splitPairing(event.clipboardData?.getData("text") ?? "");
  if (!pairing) return;
  event.preventDefault();
  fill(pairing);
  // The person reads the warning before the token goes out in the clear.
  if (warnIfExposed()) byId("save").focus();
  else void submit();
}

async function submit() {
  const pasted = field("pairing").value.trim();
  const whole = splitPairing(pasted || field("gateway").value);
  if (whole) {
    fill(whole);
  } else if (pasted) {
    complain("pairing", say("errorPairing"));
    field("pairing").focus();
    return;
  }

  const gateway = readField("gateway", readGateway);
  const token = readField("token", readToken);
  const browserId = readField("browser-id", readBrowserId);
  if (gateway && token && browserId) await store({ gateway, token, browserId });
  else
    PARTS.map(field)
      .find((part) => part.getAttribute("aria-invalid") === "true")
      ?.focus();
}

/** @param {Pairing} pairing */
async function store(pairing) {
  fill(pairing);
  const before = await loadSettings();
  const after = { ...before, ...pairing };
  // A change reconnects by itself. Asking too could dial the old pairing first, and replace another browser.
  if (JSON.stringify(after) === JSON.stringify(before)) send({ command: "reconnect" });
  else await saveSettings(after);
}

/** @param {Pairing} pairing */
function fill({ gateway, token, browserId }) {
  field("pairing").value = "";
  field("gateway").value = gateway;
  field("token").value = token;
  field("browser-id").value = browserId === "default" ? "" : browserId;
  for (const id of ["pairing", ...PARTS]) complain(id, "");
  warnIfExposed();
}

function warnIfExposed() {
  let exposed = false;
  try {
    exposed = isExposed(readGateway(field("gateway").value));
  } catch {
    // Half an address needs no warning; saving it says what is wrong.
  }
  show("exposed", exposed);
  return exposed;
}
