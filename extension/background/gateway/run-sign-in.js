/** The routine with which a run signs in again when it meets a login page. */

import { Failure } from "../../shared/failure.js";
import { readRoutine } from "../../shared/routines/format.js";
import { wireError } from "../base/errors.js";
import { OtherEffect } from "../routines/effect-check.js";
import { signInRoutineOf } from "../routines/store.js";
import { goesToUrl, RunItem } from "./run-item.js";

/** @import { Routine } from "../../shared/routines/types.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Caller } from "../action/caller.js" */

// These stop a sign-in without the site having refused it.
const INTERRUPTS = /^(paused|timeout|browser_disconnected|tab_not_found|tab_not_owned)$/;

export class RunSignIn {
  /** Until an item is done again. Repeated tries with a wrong password would lock the account. */
  isTried = false;
  #routine;

  /** @param {Routine} routine */
  constructor(routine) {
    this.#routine = routine;
    // Sites return to the page that was asked for, not to the recorded one. The item shows whether it has worked.
    const last = routine.steps[routine.steps.length - 1];
    if (last.effect) last.effect = { ...last.effect, url: undefined, message: undefined };
  }

  /**
   * @param {Grant} grant
   * @param {Routine} routine The run's.
   */
  static async of(grant, routine) {
    const stored = await signInRoutineOf(grant, routine);
    // With neither an address nor a target, the first step would take whatever page the sign-in ends on.
    const [first] = routine.steps;
    if (!goesToUrl(first) && !first.target) return undefined;
    return stored && new RunSignIn(readRoutine(stored.routine));
  }

  /** @param {RunItem} item */
  owns(item) {
    return item.routine === this.#routine;
  }

  /** @param {RunItem} stopped The item that met the login page. The sign-in has its tab and its values. */
  begin({ index, values, tabs, step }) {
    this.isTried = true;
    const item = new RunItem(this.#routine, index, values, tabs.get(step.tab ?? 1));
    item.prepare();
    return item;
  }

  /**
   * Whether the site has let it in before its last step, as when it asks for no code this time.
   * @param {Caller} caller
   * @param {RunItem} item The sign-in's own.
   * @param {unknown} thrown
   */
  async hasEndedEarly(caller, item, thrown) {
    return (
      thrown instanceof OtherEffect && Boolean(item.step.effect?.sends) && !(await item.showsLogin(caller))
    );
  }

  /**
   * The error of the item for which the sign-in was tried.
   * @param {RunItem} item The sign-in's own.
   * @param {unknown} thrown
   */
  errorFor({ at, step }, thrown) {
    const { code, message, hint, pageText } = wireError(thrown);
    this.isTried = !INTERRUPTS.test(code);
    const what = step.tool.slice("browser_".length);
    const failure = new Failure(
      this.isTried ? "login_needed" : code,
      `The site shows a login page, and the sign-in routine stopped at its step ${at + 1} (${what}): ${message}`,
      this.isTried ? "Have the person log in, with browser_ask_user. Then call browser_run with run." : hint,
      { pageText },
    );
    return { ...wireError(failure), step: 1 };
  }
}
