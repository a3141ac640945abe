/** The options page's logins: the list, and one form that adds, changes, unlocks or sets a new passphrase. */

import { isUnencrypted, readCodeKey, readLoginName, readLoginSite } from "../shared/logins.js";
import { InputError } from "../shared/typed.js";
import { perform, send } from "./background.js";
import { decide } from "./decisions.js";
import { byId, field, make, setText, show } from "./dom.js";
import { agentNames, chosenAgents, noteAgents, resetAgents } from "./login-agents.js";
import { showRows } from "./rows.js";
import { originLabel, showCoverage } from "./site-names.js";
import { complain, readField, say } from "./words.js";

/** @import { LoginsView, LoginView } from "../shared/logins.js" */
/** @import { Command, View } from "../shared/view.js" */

const STRONG_PASSPHRASE = 12;
const SUBMIT_LABELS = {
  add: "addLogin",
  change: "saveLogin",
  unlock: "unlock",
  passphrase: "savePassphrase",
};

/** @type {LoginsView} */
let logins = { state: "empty", all: [] };
/** @type {LoginView | "passphrase" | undefined} What the form is changing. */
let changing;
let isSubmitting = false;

function mode() {
  if (logins.state === "locked") return "unlock";
  return changing === "passphrase" ? "passphrase" : changing ? "change" : "add";
}

function changedLogin() {
  return typeof changing === "object" ? changing : undefined;
}

function choosesPassphrase() {
  return logins.state === "empty" || mode() === "passphrase";
}

export function startLogins() {
  byId("login-form").onsubmit = async (event) => {
    event.preventDefault();
    if (isSubmitting) return;
    isSubmitting = true;
    const submit = { add: saveLogin, change: saveLogin, unlock, passphrase: savePassphrase }[mode()];
    await submit().finally(() => (isSubmitting = false));
  };
  byId("login-form").oninput = ({ target }) => {
    // A confirmation holds for the site that was shown with it.
    if (target === byId("login-site")) field("login-unencrypted").checked = false;
    showForm();
  };
  byId("cancel-login").onclick = () => resetForm();
  byId("change-passphrase").onclick = () => resetForm("passphrase");
  byId("lock-logins").onclick = () => send({ command: "lockLogins" });
  byId("set-aside-logins").onclick = () => send({ command: "setAsideLogins" });
  showForm();
}

/** @param {View} view */
export function showLogins(view) {
  const isGone = changedLogin() && !view.logins.all.some(({ id }) => id === changedLogin()?.id);
  ({ logins } = view);
  noteAgents(view);
  if (isGone || (changing && logins.state !== "unlocked")) resetForm();
  showRows("login-list", logins.all.map(loginRow));
  show("logins-problem", logins.problem);
  setText("logins-problem-text", say(logins.problem === "newer" ? "loginsNewer" : "loginsDamaged"));
  for (const id of ["lock-logins", "change-passphrase"]) show(id, logins.state === "unlocked");
  showForm();
}

/**
 * @param {LoginView} login
 * @returns {import("./rows.js").Row}
 */
function loginRow(login) {
  const { id, name, site, user, hasCode, openTo, asks, allowsScripts } = login;
  const agents = agentNames(openTo);
  const terms = [
    agents.join(say("listSeparator")),
    asks && say("loginAsks"),
    allowsScripts && say("loginScripts"),
  ];
  const change = make(
    "button",
    {
      id: `change-login-${id}`,
      type: "button",
      ariaLabel: say("changeLoginNamed", name),
      // The row outlasts a change that it does not show.
      onclick: () => resetForm(logins.all.find((each) => each.id === id)),
    },
    say("changeLogin"),
  );
  return {
    title: name,
    details: [
      [originLabel(site), user, hasCode && say("loginHasCode")].filter(Boolean).join(" · "),
      agents.length
        ? terms.filter(Boolean).join(" · ")
        : make("p", { className: "error" }, say("loginForNobody")),
    ],
    controls: logins.state === "unlocked" ? [change] : [],
    remove: {
      id: `remove-login-${id}`,
      label: say("ruleRemove"),
      name: say("removeLoginNamed", name),
      run: () => decideWithUndo(say("loginRemoved", name), { command: "removeLogin", id }),
    },
  };
}

/**
 * @param {string} done
 * @param {Command} command
 */
function decideWithUndo(done, command) {
  return decide(done, async () => {
    const earlier = await perform(command);
    return earlier ? () => perform({ command: "restoreLogin", earlier }) : undefined;
  });
}

/** @param {typeof changing} [next] */
function resetForm(next) {
  changing = next;
  const login = changedLogin();
  /** @type {HTMLFormElement} */ (byId("login-form")).reset();
  for (const input of byId("login-form").querySelectorAll("[aria-invalid]")) complain(input.id, "");
  resetAgents(login?.openTo);
  if (login) {
    field("login-name").value = login.name;
    field("login-site").value = login.site;
    field("login-user").value = login.user;
    field("login-unencrypted").checked = true;
    field("login-asks").checked = login.asks;
    field("login-scripts").checked = login.allowsScripts;
  }
  showForm();
  if (next) field(login ? "login-name" : "login-passphrase").focus();
}

function showForm() {
  const login = changedLogin();
  let site = "";
  showCoverage("login-coverage", () => [say("coversOrigin", originLabel((site = typedSite())))]);
  show("login-form", !logins.problem || mode() === "unlock");
  show("login-fields", mode() === "add" || mode() === "change");
  show("login-unencrypted-choice", site && isUnencrypted(site));
  show("login-drop-code-choice", login?.hasCode);
  show("login-passphrases", choosesPassphrase() || mode() === "unlock");
  show("login-repeat-field", choosesPassphrase());
  show("cancel-login", changing);
  field("login-password").placeholder = login ? say("loginUnchanged") : "";
  field("login-code-key").placeholder = login?.hasCode ? say("loginUnchanged") : "";
  const { length } = field("login-passphrase").value;
  show("login-passphrase-short", choosesPassphrase() && length > 0 && length < STRONG_PASSPHRASE);
  setText("login-passphrase-help", say(choosesPassphrase() ? "passphraseHelp" : "loginsLocked"));
  setText("submit-login", say(SUBMIT_LABELS[mode()]));
}

function typedSite() {
  return readLoginSite(field("login-site").value);
}

function confirmedSite() {
  const site = typedSite();
  if (isUnencrypted(site) && !field("login-unencrypted").checked) throw new InputError("errorLoginSiteHttp");
  return site;
}

/** @param {string} typed */
function readPassword(typed) {
  if (!typed.trim() && !changedLogin()) throw new InputError("errorPassword");
  return typed;
}

/** @param {string} typed */
function readPassphrase(typed) {
  if (!typed) throw new InputError("errorPassphrase");
  return typed;
}

function readNewPassphrase() {
  const passphrase = readField("login-passphrase", readPassphrase);
  const repeated = readField("login-repeat", (typed) => {
    if (typed !== field("login-passphrase").value) throw new InputError("errorPassphraseRepeat");
    return typed;
  });
  return repeated === null ? null : passphrase;
}

function focusComplaint() {
  const complaints = [...byId("login-form").querySelectorAll("input")];
  complaints.find((input) => input.ariaInvalid === "true" && input.checkVisibility())?.focus();
}

async function saveLogin() {
  const id = changedLogin()?.id;
  const others = logins.all.filter((each) => each.id !== id);
  const name = readField("login-name", (typed) => readLoginName(typed, others));
  const site = readField("login-site", confirmedSite);
  const password = readField("login-password", readPassword);
  const codeKey = readField("login-code-key", readCodeKey);
  const passphrase = choosesPassphrase() ? readNewPassphrase() : undefined;
  if (!name || !site || password === null || codeKey === null || passphrase === null) return focusComplaint();
  const draft = {
    ...{ id, name, site, password },
    user: field("login-user").value.trim(),
    codeKey: codeKey ?? (field("login-drop-code").checked ? null : undefined),
    openTo: chosenAgents(),
    asks: field("login-asks").checked,
    allowsScripts: field("login-scripts").checked,
  };
  const done = say(id ? "loginChanged" : "loginAdded", name);
  if (await decideWithUndo(done, { command: "saveLogin", draft, passphrase })) resetForm();
}

async function savePassphrase() {
  const passphrase = readNewPassphrase();
  if (!passphrase) return focusComplaint();
  if (await decideWithUndo(say("passphraseChanged"), { command: "changePassphrase", passphrase }))
    resetForm();
}

async function unlock() {
  const passphrase = field("login-passphrase");
  await decide("", async () => {
    if (await perform({ command: "unlockLogins", passphrase: passphrase.value })) passphrase.value = "";
    else complain(passphrase.id, say("errorPassphraseWrong"));
    passphrase.select();
  });
}
