/** The review page: the person turns a recording into a routine. */

import { buildRoutine } from "../shared/routines/build.js";
import { checkedName } from "../shared/routines/format.js";
import { InputError } from "../shared/typed.js";
import { perform, watchView } from "./background.js";
import { decide } from "./decisions.js";
import { byId, field, make, setChildren, setText, show } from "./dom.js";
import { showProblem } from "./notice.js";
import { readLogin, resetLogin, showLogin, usesLogin, withLogin } from "./review-login.js";
import { examples, readExamples, resetParams, showParams, startParams } from "./review-params.js";
import { effectWords, problemWith, stepWords } from "./review-words.js";
import { readField, say, translatePage } from "./words.js";

/** @import { PersonStep } from "../shared/routines/recording.js" */
/** @import { StoredRoutine } from "../shared/routines/types.js" */
/** @import { View } from "../shared/view.js" */

const form = /** @type {HTMLFormElement} */ (byId("review"));
/** @type {View} */
let view;
/** The recording whose steps are shown. */
let shownId = "";
/** @type {PersonStep[]} */
let recorded = [];
/** @type {Set<number>} The steps that the person has unticked. */
const dropped = new Set();
/** @type {{name: string, gateway: string} | undefined} */
let saved;
let isSaving = false;

translatePage();
startParams(render);
watchView(async (latest) => {
  view = latest;
  const { recording } = view;
  if (recording && !recording.isOn && recording.id !== shownId) {
    shownId = recording.id;
    await perform({ command: "recordedSteps" }).then(reset, showProblem);
  }
  render();
});
form.oninput = ({ target }) => {
  const { id, checked } = /** @type {HTMLInputElement} */ (target);
  if (id.startsWith("keep-")) dropped[checked ? "delete" : "add"](Number(id.slice("keep-".length)));
  if (id === "name" || id === "pairing") offerReplacing(false);
  setText("problem", "");
  render();
};
form.onsubmit = async (event) => {
  event.preventDefault();
  if (isSaving) return;
  isSaving = true;
  await decide("", save).finally(() => (isSaving = false));
  [...form.querySelectorAll("input")]
    .find((each) => each.ariaInvalid === "true" && each.checkVisibility())
    ?.focus();
};
byId("discard").onclick = () =>
  decide(say("recordingDiscarded"), async () => {
    const recording = await perform({ command: "discardRecording" });
    return recording && (() => perform({ command: "restoreRecording", recording }));
  });

/** @param {PersonStep[]} steps */
function reset(steps) {
  [recorded, saved] = [steps, undefined];
  dropped.clear();
  form.reset();
  resetParams(steps.filter(({ isSignIn }) => !isSignIn));
  resetLogin(steps);
  const rows = steps.map((_, at) =>
    make(
      "li",
      { id: `step-${at}` },
      make(
        "label",
        { className: "choice" },
        make("input", { id: `keep-${at}`, type: "checkbox" }),
        make("span", { className: "number" }, `${at + 1}.`),
        make("span", { id: `step-words-${at}`, className: "grow" }),
      ),
    ),
  );
  byId("steps").replaceChildren(...rows);
}

/** Each step, with its number and whether it is kept. One in a tab that no kept step opens cannot be. */
function reviewed() {
  /** @type {(number | undefined)[]} */
  const tabs = [];
  return recorded.map(withLogin).map((step, at) => {
    const hasTab = !tabs.length || tabs.includes(step.tabId) || step.args.url !== undefined;
    const own = step.isSignIn && !usesLogin() ? say("problem_signIn") : problemWith(step);
    const problem = own || (hasTab ? "" : say("problem_tab"));
    const isKept = !problem && !dropped.has(at);
    if (isKept) tabs.push(step.tabId, step.effect.opensTab);
    return { ...step, number: at + 1, problem, isKept };
  });
}

function chosenPairing() {
  return view.pairings.find(({ id }) => id === field("pairing").value);
}

function showPairings() {
  const paired = view.pairings.filter(({ link }) => link !== "unpaired");
  const chosen = paired.find((each) => each === chosenPairing()) ?? paired[0];
  setChildren(
    "pairing",
    paired.map(({ id, name }) => make("option", { value: id }, name)),
  );
  field("pairing").value = chosen?.id ?? "";
}

function render() {
  const { recording } = view;
  const isReady = recording && !recording.isOn && recorded.length;
  show("review", isReady);
  show("nothing", !isReady);
  const state = recording?.isOn ? "recording" : saved ? "routineSaved" : "noRecording";
  setText("nothing-title", say(state, saved?.name ?? ""));
  setText("nothing-help", say(`${state}Help`, saved?.gateway ?? ""));
  if (!isReady) return;
  show("full", recording.isFull);
  showPairings();
  showLogin(view.logins, chosenPairing());
  const steps = reviewed();
  showParams(steps.filter(({ isKept, isSignIn }) => isKept && !isSignIn));
  const values = examples();
  for (const [at, step] of steps.entries()) {
    Object.assign(field(`keep-${at}`), { checked: step.isKept, disabled: Boolean(step.problem) });
    byId(`step-${at}`).classList.toggle("dropped", !step.isKept);
    setChildren(`step-words-${at}`, [
      make("span", { className: "words" }, ...stepWords(step, step.isSignIn ? {} : values)),
      make(
        "span",
        { className: step.problem ? "error" : "muted" },
        step.problem || (step.isSignIn ? say("onlyToSignIn") : effectWords(step)),
      ),
    ]);
  }
}

/** @param {boolean} isOffered */
function offerReplacing(isOffered) {
  show("replace-choice", isOffered);
  if (!isOffered) field("replace").checked = false;
}

/** @param {string} name A job's. Names have at most 64 characters. */
function signInName(name) {
  return say("signInRoutine", [...name].slice(0, 50).join(""));
}

/** @param {StoredRoutine[]} stored */
function readName(stored) {
  return readField("name", (typed) => {
    let name;
    try {
      name = checkedName(typed);
    } catch {
      throw new InputError("errorRoutineName");
    }
    const names = [name, ...(chosenSteps()[0]?.isSignIn ? [signInName(name)] : [])];
    const isTaken = stored.some(({ owner, routine }) => owner === "person" && names.includes(routine.name));
    offerReplacing(isTaken);
    if (isTaken && !field("replace").checked) throw new InputError("errorRoutineTaken", name);
    return name;
  });
}

/** The steps to save, with the one that reads the result. */
function chosenSteps() {
  /** @type {PersonStep[]} */
  const steps = reviewed().filter(({ isKept }) => isKept);
  const [last, tool] = [steps.at(-1), field("output").value];
  if (last && !last.isSignIn && tool)
    steps.push({ tool, tabId: last.effect.opensTab ?? last.tabId, args: {}, effect: {} });
  return steps;
}

async function save() {
  const pairing = chosenPairing();
  if (!pairing) return setText("problem", say("errorNoPairing"));
  const name = readName(await perform({ command: "listRoutines", pairing: pairing.id }));
  const [values, saveLogin] = [readExamples(), readLogin(pairing)];
  const [signInSteps, steps] = [true, false].map((isWanted) =>
    chosenSteps().filter(({ isSignIn = false }) => isSignIn === isWanted),
  );
  if (!steps.length) setText("problem", say("errorNoSteps"));
  if (!name || !values || !saveLogin || !steps.length) return;
  const signIn = signInSteps.length ? [buildRoutine(signInName(name), signInSteps, {})] : [];
  const job = { ...buildRoutine(name, steps, values), signIn: signIn[0]?.name };
  if (!(await saveLogin())) return;
  for (const routine of [...signIn, job])
    await perform({ command: "saveRoutine", pairing: pairing.id, routine });
  saved = { name, gateway: pairing.name };
  await perform({ command: "discardRecording" });
  form.reset();
  byId("nothing-title").focus();
}
