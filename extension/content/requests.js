/** Runs the background's requests in this document. shared/port-messages.d.ts describes them. */

import { Failure } from "../shared/failure.js";
import { noteBriefMessages, takeMeanwhile } from "./act/observe.js";
import { noteRequest } from "./dom/loading.js";
import { flushMutations, watchRoot } from "./dom/mutations.js";
import { notify } from "./dom/notify.js";
import { hasProbe } from "./dom/probe.js";
import { takePromptNotes } from "./dom/prompts.js";
import { learnSecrets } from "./dom/secret-fields.js";
import { fetchSecrets } from "./dom/secret-text.js";
import { untilSecretsTold } from "./dom/secret-values.js";
import { clip, collapseSpace, escapeRefs } from "./dom/strings.js";
import { currentInput } from "./input/action.js";
import { watchForPerson } from "./input/person.js";
import { watchSecrets } from "./input/secrets.js";
import { OPERATIONS } from "./operations.js";
import { enterGeneration } from "./see/refs.js";

/** @import { PageReply, PageRequest, RequestUpdate, WireStep } from "../shared/port-messages.js" */
/** @import { Context } from "./input/action.js" */

/** @type {Map<number, Context & {controller: AbortController}>} */
const running = new Map();
/** @type {Promise<unknown>} Requests wait for the probe, and for the last message that gets no reply. */
let lastPost = hasProbe() ? Promise.resolve() : notify({ notice: "inject-probe" }).catch(() => {});

/** @param {number} [secrets] */
async function beforeReading(secrets) {
  flushMutations();
  learnSecrets();
  if (secrets) await fetchSecrets(secrets);
  noteBriefMessages();
}

/** @param {unknown} error */
function describeError(error) {
  if (error instanceof Failure) return { ...error, message: error.message };
  return {
    code: "internal",
    message: "bbridge failed inside the page.",
    hint: "Take a new browser_snapshot.",
    pageText: escapeRefs(clip(collapseSpace(`${error} ${/** @type {Error} */ (error).stack ?? ""}`), 500)),
  };
}

/**
 * Runs operations one after another, so that one message does the work of several.
 * @param {WireStep[]} steps
 * @param {Context} context
 */
async function runSteps(steps, context) {
  watchRoot(document);
  watchSecrets();
  watchForPerson();
  const values = [];
  for (const [name, args] of steps) {
    await context.beforeReading();
    context.signal.throwIfAborted();
    /** @type {(args: any, context: Context) => unknown} */
    const operation = OPERATIONS[/** @type {keyof typeof OPERATIONS} */ (name)];
    values.push((await operation(args ?? {}, context)) ?? null);
  }
  await untilSecretsTold();
  return values;
}

/**
 * @param {number} id
 * @param {WireStep[]} steps
 * @param {Context} context
 * @param {(reply: PageReply) => void} send
 * @returns {Promise<boolean>} Whether all steps succeeded.
 */
async function answer(id, steps, context, send) {
  const outcome = await runSteps(steps, context).then(
    (values) => ({ values }),
    (error) => ({ error: describeError(error) }),
  );
  const notes = context.signal.aborted ? [] : await takePromptNotes();
  if (context.signal.aborted) return false;
  const source = { href: location.href, origin: self.origin, children: window.length };
  send({ id, ...outcome, ...source, notes, meanwhile: takeMeanwhile(), isArmed: currentInput() !== null });
  return "values" in outcome;
}

/**
 * @param {PageRequest | RequestUpdate} message
 * @param {(reply: PageReply) => void} send
 */
export async function handleRequest(message, send) {
  if (!("steps" in message)) {
    const context = running.get(message.id);
    if ("cancel" in message) context?.controller.abort();
    else if (context) context.network = message.network;
    return;
  }
  const { id, steps, gen = 0, slot = 0, secrets, isCutOff, waitMs = 0, network, followUp } = message;
  enterGeneration(gen, slot);
  if (isCutOff !== undefined) noteRequest(isCutOff);
  const controller = new AbortController();
  const context = {
    controller,
    signal: controller.signal,
    readyBy: performance.now() + waitMs,
    network,
    beforeReading: () => beforeReading(secrets),
  };
  if (id === undefined)
    return void (lastPost = lastPost.then(() => runSteps(steps, context)).catch(() => {}));
  running.set(id, context);
  try {
    await lastPost;
    if ((await answer(id, steps, context, send)) && followUp)
      await answer(followUp.id, followUp.steps, context, send);
  } finally {
    running.delete(id);
  }
}

export function cancelRequests() {
  for (const { controller } of running.values()) controller.abort();
}
