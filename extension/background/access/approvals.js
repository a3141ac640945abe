/** What the person's site rules ask of them, and what their answers lead to. */

import { onSettingsChanged, updateSettings, withSiteRule } from "../../shared/settings.js";
import { exactRule, isUnder } from "../../shared/sites.js";
import {
  APPROVAL_LASTS_MS,
  REFUSAL_LASTS_MS,
  SETTINGS_APPLY_WITHIN_MS,
  SITE_APPROVAL_LASTS_MS,
} from "../../shared/timings.js";
import { now } from "../base/waiting.js";
import { approveSite, forgetApprovedSites } from "./approved-sites.js";
import { askerOf } from "./grant.js";
import { updateGuard } from "./guard.js";
import { recordLateAnswer } from "./journal.js";
import { newRequestId, OpenRequest } from "./open-requests.js";

/** @import { Decision } from "../../shared/journal.js" */
/** @import { Approval, ApprovalAnswer } from "../../shared/view.js" */
/** @import { Grant } from "./grant.js" */

/** @typedef {{request: OpenRequest<Approval>, asker: string}} Pending */

/** @type {Map<string, Pending>} By subject, which is all that an answer holds for: who asks for what, and where. */
const pending = new Map();
/** @type {Map<string, {view: Approval, answer: ApprovalAnswer, until: number}>} By subject, for a call that is repeated. */
const keptAnswers = new Map();

/**
 * @param {string} subject
 * @param {Approval} view
 * @param {string} status
 */
function noteEnd(subject, view, status) {
  pending.delete(subject);
  for (const [each, { until }] of keptAnswers) if (until < now()) keptAnswers.delete(each);
  // A refusal is remembered for a while, so that an agent that retries does not ask again and again.
  if (status === "no") keptAnswers.set(subject, { view, answer: status, until: now() + REFUSAL_LASTS_MS });
  if (status === "once" && view.steps.length)
    keptAnswers.set(subject, { view, answer: status, until: now() + APPROVAL_LASTS_MS });
  recordLateAnswer(view.id, status === "withdrawn" ? "unanswered" : /** @type {Decision} */ (status));
}

/**
 * Asks the person, unless they are being asked this or have just answered it. "This time" is used up by one call.
 * @param {Grant} grant
 * @param {Pick<Approval, "site" | "host" | "steps"> & {tabId?: number, terms?: string}} asked `terms` is what
 *   the answer is tied to besides the site.
 * @param {{signal: AbortSignal, ms: number}} call
 * @returns {Promise<{answer?: ApprovalAnswer, id: string}>} With no answer if none came in time.
 */
export async function seekApproval(grant, { tabId, terms, ...shown }, call) {
  call.signal.throwIfAborted();
  const asker = askerOf(grant);
  const subject = JSON.stringify([asker, shown.site, terms]);
  const kept = keptAnswers.get(subject);
  if (kept?.answer === "once") keptAnswers.delete(subject);
  if (kept && kept.until > now()) return { answer: kept.answer, id: kept.view.id };
  const { pairing, agent, key } = grant;
  /** @type {Approval} */
  const view = {
    kind: "approval",
    id: newRequestId(),
    pairing,
    agent: agent ?? "",
    isKey: Boolean(key),
    ...shown,
  };
  const onEnd = (/** @type {string} */ status) => noteEnd(subject, view, status);
  const request =
    pending.get(subject)?.request ??
    new OpenRequest(view, { tabId, key, lastsMs: APPROVAL_LASTS_MS, onEnd }).open();
  pending.set(subject, { request, asker });
  await request.wait(call);
  call.signal.throwIfAborted();
  const {
    status,
    view: { id },
  } = request;
  if (status === "once") keptAnswers.delete(subject);
  return status === "waiting" || status === "withdrawn"
    ? { id }
    : { id, answer: /** @type {ApprovalAnswer} */ (status) };
}

/**
 * A rule is written before the request is shown as answered.
 * @param {string} id
 * @param {ApprovalAnswer} answer
 */
export async function answerApproval(id, answer) {
  const asked = [...pending.values()].find(({ request }) => request.view.id === id);
  if (!asked) return;
  const { site } = asked.request.view;
  if (answer === "always") await updateSettings((old) => withSiteRule(old, exactRule(site), "allow"));
  if (answer === "never") await updateSettings((old) => withSiteRule(old, site, "never"));
  await conclude(asked, answer);
}

/**
 * @param {Pending} asked
 * @param {ApprovalAnswer} answer "always" and "never" hold for every request about that site.
 */
async function conclude(asked, answer) {
  const isRule = answer === "always" || answer === "never";
  const answered = [...pending.values()].filter(
    (each) => each === asked || (isRule && each.request.view.site === asked.request.view.site),
  );
  if (answer === "once" || answer === "always") {
    // After "always", this only bridges the moment until the new rule is in force.
    const ms = isRule ? SETTINGS_APPLY_WITHIN_MS : SITE_APPROVAL_LASTS_MS;
    for (const { request, asker } of answered)
      if (!request.view.steps.length) approveSite({ ...request.view, asker }, ms);
    await updateGuard();
  }
  for (const { request } of answered) request.end(answer);
}

/** @param {string} pairing Its agents are paused or gone. */
export function forgetApprovals(pairing) {
  for (const [subject, { view }] of keptAnswers) if (view.pairing === pairing) keptAnswers.delete(subject);
  forgetApprovedSites(pairing);
  updateGuard();
}

/** A rule that the person sets on the options page answers what waits for it. */
export function answerFromRules() {
  onSettingsChanged(({ blockedSites, siteRules }) => {
    const isBlocked = (/** @type {Approval} */ { host }) => blockedSites.some((site) => isUnder(host, site));
    for (const [subject, { view }] of keptAnswers) if (isBlocked(view)) keptAnswers.delete(subject);
    for (const asked of [...pending.values()]) {
      const { view } = asked.request;
      const rule = siteRules[exactRule(view.site)] ?? siteRules[view.site];
      if (isBlocked(view)) conclude(asked, "never");
      else if (rule === "allow") conclude(asked, "always");
      else if (rule === "read" && view.steps.length) conclude(asked, "no");
    }
  });
}
