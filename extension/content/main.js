/** Answers the background. The only content script that runs anything when it loads. */

import { Failure } from "../shared/failure.js";
import { followChanges, noteBriefMessages, takeMeanwhile } from "./act/watch.js";
import { noteRequest } from "./dom/loading.js";
import { flushMutations, watchRoot } from "./dom/mutations.js";
import { takePromptNotes } from "./dom/prompts.js";
import { learnSecrets } from "./dom/secret-fields.js";
import { fetchSecrets } from "./dom/secret-text.js";
import { untilSecretsTold } from "./dom/secret-values.js";
import { clip, collapseSpace, escapeRefs } from "./dom/strings.js";
import { watchSecrets } from "./input/secrets.js";
import { OPERATIONS } from "./operations.js";
import { enterGeneration } from "./see/refs.js";

/**
 * Runs operations one after another, so that one message does the work of several.
 * @param {{steps: [keyof typeof OPERATIONS, any][], gen: number, slot: number, secrets?: number,
 *   isCutOff?: boolean}} message
 */
async function perform({ steps, gen, slot, secrets = 0, isCutOff }) {
  try {
    enterGeneration(gen, slot);
    if (isCutOff !== undefined) noteRequest(isCutOff);
    watchRoot(document);
    watchSecrets();
    const values = [];
    for (const [operation, args] of steps) {
      flushMutations();
      learnSecrets();
      if (secrets) await fetchSecrets(secrets);
      noteBriefMessages();
      values.push((await OPERATIONS[operation](args ?? {})) ?? null);
    }
    await untilSecretsTold();
    return { values };
  } catch (error) {
    if (error instanceof Failure) return { error: { ...error, message: error.message } };
    const pageText = escapeRefs(
      clip(collapseSpace(`${error} ${/** @type {Error} */ (error).stack ?? ""}`), 500),
    );
    return {
      error: {
        code: "internal",
        message: "bbridge failed inside the page.",
        hint: "Take a new browser_snapshot.",
        pageText,
      },
    };
  }
}

followChanges();
// A secret is known from the moment it is typed, before any switch can show it.
watchSecrets();
chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if (!message.steps) return false;
  // The background judges each answer by the document that gave it.
  perform(message).then(async (answer) =>
    // Nobody hears the answer to a message with no generation.
    reply({
      ...answer,
      meanwhile: message.gen ? takeMeanwhile() : [],
      notes: message.gen ? await takePromptNotes() : [],
      href: location.href,
      origin: self.origin,
      children: window.length,
    }),
  );
  return true;
});
