/** What the extension's pages can do with logins. No command gives a password or a key back. */

import { answerLoginRequest, unlockLogins } from "./requests.js";
import { changePassphrase, lock, removeLogin, restoreLogin, saveLogin, setAsideLogins } from "./store.js";

/** @param {import("../../shared/logins.js").LoginCommand} order */
export function runLoginCommand(order) {
  switch (order.command) {
    case "saveLogin":
      return saveLogin(order.draft, order.passphrase);
    case "removeLogin":
      return removeLogin(order.id);
    case "restoreLogin":
      return restoreLogin(order.earlier);
    case "unlockLogins":
      return unlockLogins(order.passphrase);
    case "lockLogins":
      return lock();
    case "changePassphrase":
      return changePassphrase(order.passphrase);
    case "setAsideLogins":
      return setAsideLogins();
    case "answerLogin":
      return answerLoginRequest(order.id, order.answer);
  }
}
