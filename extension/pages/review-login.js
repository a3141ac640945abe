/** The review page's offer to keep a recorded sign-in as a login. A recording has no password, so it is asked for. */

import { isUnencrypted, pairingSubject, readCodeKey, readLoginName } from "../shared/logins.js";
import { InputError } from "../shared/typed.js";
import { perform } from "./background.js";
import { field, make, setChildren, setText, show } from "./dom.js";
import { originLabel } from "./site-names.js";
import { complain, readField, say } from "./words.js";

/** @import { LoginDraft, LoginsView } from "../shared/logins.js" */
/** @import { PersonStep } from "../shared/routines/recording.js" */
/** @import { PairingView } from "../shared/view.js" */

const NEW = "new";

/** The origin of the first sign-in, or "". */
let site = "";
let hasCode = false;
/** @type {LoginsView} */
let logins = { state: "empty", all: [] };

/** @param {PersonStep} step */
function takesLogin({ isSecret, loginPart, target }) {
  return isSecret && loginPart && target?.site === site;
}

/** @param {PersonStep[]} steps */
export function resetLogin(steps) {
  const at = steps.findIndex(({ isSecret, loginPart }) => isSecret && loginPart === "password");
  site = steps[at]?.target?.site ?? "";
  hasCode = steps.some((step) => takesLogin(step) && step.loginPart === "code");
  show("sign-in", site);
  if (!site) return;
  const user = steps.slice(0, at).findLast(({ args, target }) => args.value && target?.site === site);
  field("login-name").value = new URL(site).hostname;
  field("login-user").value = user?.args.value ?? "";
  setText("sign-in-lead", say("reviewSignInLead", originLabel(site)));
}

function chosenLogin() {
  return logins.all.find(({ id }) => id === field("login-choice").value);
}

/**
 * @param {LoginsView} present
 * @param {PairingView | undefined} pairing
 */
export function showLogin(present, pairing) {
  logins = present;
  if (!site) return;
  const choice = field("login-choice").value;
  const own = logins.all.filter((each) => each.site === site);
  setChildren("login-choice", [
    make("option", { value: "" }, say("noLogin")),
    ...own.map(({ id, name }) => make("option", { value: id }, say("useLogin", name))),
    ...(logins.problem ? [] : [make("option", { value: NEW }, say("keepAsLogin"))]),
  ]);
  field("login-choice").value = choice === NEW || own.some(({ id }) => id === choice) ? choice : "";
  const login = chosenLogin();
  const isClosed = login && pairing && !login.openTo.includes(pairingSubject(pairing));
  const note = isClosed ? say("loginNotOpen", pairing.name) : "";
  show("login-note", note);
  setText("login-note", note);
  show("new-login", choice === NEW);
  show("login-code-field", hasCode);
  show("login-unencrypted-field", isUnencrypted(site));
  show("login-passphrases", logins.state !== "unlocked");
  show("login-repeat-field", logins.state === "empty");
  setText("login-passphrase-help", say(logins.state === "empty" ? "passphraseHelp" : "loginsLocked"));
}

export function usesLogin() {
  return Boolean(site && field("login-choice").value);
}

/**
 * The step with the chosen login's name in place of its secret, if it can have it.
 * @param {PersonStep} step
 * @returns {PersonStep}
 */
export function withLogin(step) {
  const isNew = field("login-choice").value === NEW;
  const login = isNew
    ? { name: field("login-name").value.trim() || "?", hasCode: field("login-code-key").value.trim() !== "" }
    : chosenLogin();
  if (!login || !takesLogin(step) || (step.loginPart === "code" && !login.hasCode)) return step;
  const secret = step.loginPart === "code" ? `${login.name}:code` : login.name;
  return { ...step, tool: "browser_fill", args: { ref: "", secret }, isSecret: false };
}

/**
 * @param {string} id
 * @param {string} complaint
 * @param {(typed: string) => unknown} [isRight]
 */
function required(id, complaint, isRight = Boolean) {
  return readField(id, (typed) => {
    if (isRight(typed)) return typed;
    throw new InputError(complaint);
  });
}

/**
 * Checks the new login's fields.
 * @param {PairingView} pairing
 * @returns {(() => Promise<boolean>) | null} Null after a complaint. Otherwise what stores the login, if one is to be.
 */
export function readLogin(pairing) {
  if (!site || field("login-choice").value !== NEW) return async () => true;
  const name = readField("login-name", (typed) => readLoginName(typed, logins.all));
  const password = required("login-password", "errorPassword");
  const codeKey = readField("login-code-key", readCodeKey);
  const isConfirmed = () => !isUnencrypted(site) || field("login-unencrypted").checked;
  const passphrase = logins.state === "unlocked" ? "" : required("login-passphrase", "errorPassphrase");
  const isRepeated = (/** @type {string} */ typed) =>
    logins.state !== "empty" || typed === field("login-passphrase").value;
  const checks = [
    required("login-unencrypted", "errorLoginUnconfirmed", isConfirmed),
    required("login-repeat", "errorPassphraseRepeat", isRepeated),
  ];
  if (!name || !password || codeKey === null || passphrase === null || checks.includes(null)) return null;
  field("login-name").value = name;
  /** @type {LoginDraft} */
  const draft = {
    ...{ name, site, password, codeKey },
    user: field("login-user").value.trim(),
    openTo: [pairingSubject(pairing)],
  };
  return async () => {
    if (logins.state === "locked" && !(await perform({ command: "unlockLogins", passphrase }))) {
      complain("login-passphrase", say("errorPassphraseWrong"));
      return false;
    }
    await perform({ command: "saveLogin", draft, passphrase });
    return true;
  };
}
