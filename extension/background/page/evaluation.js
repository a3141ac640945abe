/** The errors that every way of running a script shares. */

import { Failure } from "../../shared/failure.js";

export function scriptTimedOut() {
  return new Failure(
    "timeout",
    "The script did not finish in time.",
    "Look for an endless loop, or a promise that never settles.",
  );
}

export class ScriptInterrupted extends Failure {
  constructor() {
    super(
      "page_action_failed",
      "The page was left before the script returned.",
      "Look at the page before you repeat it.",
    );
  }
}
