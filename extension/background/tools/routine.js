/** browser_routine: saves recent steps as a routine, and lists, shows and deletes routines. */

import { Failure } from "../../shared/failure.js";
import { shortPageText } from "../../shared/page-text.js";
import { LIMITS } from "../../shared/protocol.js";
import { buildRoutine, problemOf, problemWords } from "../../shared/routines/build.js";
import { checkedName, readRoutine, sitesOf } from "../../shared/routines/format.js";
import { targetFrom, targetWords } from "../../shared/routines/targets.js";
import { requireTier } from "../access/grant.js";
import { isAllowed, isWeb } from "../access/sites.js";
import { badParams } from "../base/errors.js";
import { readGivenRoutine } from "../routines/given.js";
import { holdsSecret, recentSteps } from "../routines/recent.js";
import {
  deleteRoutine,
  hasUnreadableRoutines,
  ownerOf,
  routineNamed,
  saveRoutine,
  signInRoutineOf,
  visibleRoutines,
} from "../routines/store.js";

/** @import { Routine } from "../../shared/routines/types.js" */
/** @import { RoutineArgs, RoutineResult } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Caller } from "../action/action.js" */
/** @import { RecentStep } from "../routines/recent.js" */

const MOST_SHOWN = 50;
const LEFT_OUT = "A stored routine is left out, because it is damaged or needs a newer extension.";
const NO_START =
  "Its first step goes to no address, so each item starts on whatever page the current tab shows.";

/**
 * @param {RoutineArgs} args
 * @param {Grant} grant
 */
export function vetRoutine({ action }, grant) {
  if (action === "save" || action === "delete")
    requireTier(grant, "navigate-allowlist", `browser_routine's ${action}`);
}

/** @param {Grant} grant The steps on a site that the person has closed since are left out. */
function readableSteps(grant) {
  return recentSteps(grant).filter(({ url, target, effect }) =>
    [url, effect.url ?? "", target?.frame ? target.site : ""].every(
      (each) => !isWeb(each) || isAllowed(grant, each),
    ),
  );
}

/** @param {RecentStep} step */
function shownStep(step) {
  const { number, tool, target, args } = step;
  const details = Object.entries(args)
    .filter(([name]) => name !== "ref" || !target)
    .map(([name, value]) => `${name}: ${name === "files" ? value.length : JSON.stringify(value)}`);
  const words = [...(target ? [targetWords(targetFrom(target, {}) ?? target)] : []), ...details].join(", ");
  const problem = problemOf(step);
  return {
    number,
    tool,
    summary: shortPageText(words, 200),
    problem: problem ? problemWords(problem) : undefined,
  };
}

/** @param {Routine} routine */
function summaryOf(routine) {
  return { name: routine.name, params: routine.params, sites: sitesOf(routine) };
}

/**
 * @param {Grant} grant
 * @param {RoutineArgs} args
 */
function chosenSteps(grant, { last, steps: numbers }) {
  const recent = readableSteps(grant);
  const hint = "browser_routine with action: recent lists them.";
  if (last !== undefined && last > recent.length)
    throw badParams(`You have only ${recent.length} recent steps. Nothing was saved.`, hint);
  const chosen =
    numbers?.map((number) => {
      const step = recent.find((each) => each.number === number);
      if (step) return step;
      throw badParams(`You have no recent step ${number}. Nothing was saved.`, hint);
    }) ?? recent.slice(-(last ?? 0));
  const large = chosen.find(({ isTooLarge }) => isTooLarge);
  if (!large) return chosen;
  const message = `Step ${large.number} holds more than the ${LIMITS.ROUTINE_BYTES / 1024} KB that a routine may.`;
  throw new Failure("too_large", message, "Leave that step out.");
}

/**
 * @param {Grant} grant
 * @param {RoutineArgs} args
 * @returns {Routine}
 */
function routineFrom(grant, args) {
  const { name, routine, params = {} } = args;
  if ([args.last, args.steps, routine].filter((each) => each !== undefined).length !== 1)
    throw badParams(
      "To save, give one of last, steps and routine.",
      "For example, last: 4 saves your last 4 steps.",
    );
  if (routine && Object.keys(params).length)
    throw badParams("params goes with last or steps.", "A routine names its own, as {{name}} in its steps.");
  const steps = (routine ? [] : chosenSteps(grant, args)).map((step) => ({
    ...step,
    secretParam: Object.keys(params).find((each) => params[each] === step.secret),
  }));
  const built = routine
    ? readGivenRoutine({ ...routine, name: name ?? routine.name })
    : buildRoutine(checkedName(name), steps, params);
  const at = built.steps.findIndex((step) => holdsSecret({ ...step.args, files: undefined }));
  // What a page said may hold a secret that became known only later.
  for (const { effect } of built.steps) if (holdsSecret(effect?.message)) delete effect?.message;
  if (at < 0) return built;
  throw badParams(
    `Step ${steps[at]?.number ?? at + 1} holds a secret or a credential, which is never part of a routine. Nothing was saved.`,
    "Make that value a parameter, or leave the step out.",
  );
}

/**
 * @param {Grant} grant
 * @param {string} name
 */
async function requireOwn(grant, name) {
  const found = (await visibleRoutines(grant)).find(({ routine }) => routine.name === name);
  if (found?.owner !== "person") return;
  const hint = "Only they can change it, on the options page. You can save a copy under another name.";
  throw new Failure("permission_denied", "That routine is the person's.", hint);
}

/**
 * @param {Caller} caller
 * @param {RoutineArgs} args
 * @returns {Promise<RoutineResult>}
 */
export async function manageRoutines({ grant }, args) {
  if (args.action === "recent") return { recent: readableSteps(grant).slice(-MOST_SHOWN).map(shownStep) };
  if (args.action === "list")
    return {
      routines: (await visibleRoutines(grant)).map(({ routine }) => summaryOf(routine)),
      note: (await hasUnreadableRoutines(grant)) ? LEFT_OUT : undefined,
    };
  if (args.action === "save") {
    const built = routineFrom(grant, args);
    const routine = readRoutine({ ...built, signIn: args.signIn ?? built.signIn });
    await signInRoutineOf(grant, routine);
    await requireOwn(grant, routine.name);
    await saveRoutine(grant.pairing, ownerOf(grant), routine, args);
    const hasStart = routine.steps[0].args?.url !== undefined && routine.steps[0].tool !== "browser_wait";
    return { saved: summaryOf(routine), note: hasStart ? undefined : NO_START };
  }
  const { routine } = await routineNamed(grant, checkedName(args.name));
  if (args.action === "show") return { routine };
  await requireOwn(grant, routine.name);
  await deleteRoutine(grant.pairing, ownerOf(grant), routine.name);
  return { deleted: true };
}
