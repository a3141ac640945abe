/** What the person's site rules ask of them. They answer in one window of the extension's own. */

import { Failure } from "../../shared/failure.js";
import { onSettingsChanged, updateSettings, withSiteRule } from "../../shared/settings.js";
import { exactRule } from "../../shared/sites.js";
import {
  APPROVAL_LASTS_MS,
  REFUSAL_LASTS_MS,
  SETTINGS_APPLY_WITHIN_MS,
  SITE_APPROVAL_LASTS_MS,
} from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { now, Waiters } from "../base/waiting.js";
import { approveSite, forgetApprovedSites } from "./approved-sites.js";
import { updateGuard } from "./guard.js";

/** @import { Approval, ApprovalAnswer } from "../../shared/view.js" */

/**
 * @typedef {Omit<Approval, "id"> & {asker: string, subject: string}} Request `subject` is all that an answer
 *   holds for: who asks, what is shown, and where.
 * @typedef {Request & {id: string, calls: number, verdict: Verdict, timer: ReturnType<typeof setTimeout>}} Pending
 * @typedef {"approved" | "refused" | "unanswered"} Verdict
 */

// For each pairing, so that one cannot crowd out another.
const MOST_PENDING = 8;

/** @type {Map<string, Pending>} By subject, oldest first. */
const pending = new Map();
/** @type {Map<string, {pairing: string, verdict: Verdict, until: number}>} By subject. */
const verdicts = new Map();
const answers = new Waiters();
/** @type {Promise<number | undefined> | null} */
let windowId = null;

/** @returns {Approval[]} */
export function pendingApprovals() {
  return [...pending.values()].map(({ id, pairing, agent, isKey, site, page, steps }) => ({
    id,
    pairing,
    agent,
    isKey,
    site,
    page,
    steps,
  }));
}

function changed() {
  if (pending.size && !windowId) {
    const url = chrome.runtime.getURL("pages/approve.html");
    windowId = chrome.windows
      .create({ url, type: "popup", width: 520, height: 340 })
      .then((opened) => opened?.id, ignore);
  } else if (!pending.size && windowId) {
    windowId.then((id) => chrome.windows.remove(id ?? -1)).catch(ignore);
    windowId = null;
  }
  stateChanged();
  answers.changed();
}

/**
 * @param {(request: Pending) => boolean} isMeant
 * @param {Verdict} verdict
 */
function end(isMeant, verdict) {
  for (const [subject, { until }] of verdicts) if (until < now()) verdicts.delete(subject);
  for (const asked of [...pending.values()].filter(isMeant)) {
    const { subject, pairing, timer, steps } = asked;
    asked.verdict = verdict;
    clearTimeout(timer);
    pending.delete(subject);
    // A refusal is remembered for a while, so that an agent that retries does not ask again and again.
    if (verdict === "refused") verdicts.set(subject, { pairing, verdict, until: now() + REFUSAL_LASTS_MS });
    if (verdict === "approved" && steps.length)
      verdicts.set(subject, { pairing, verdict, until: now() + APPROVAL_LASTS_MS });
  }
  changed();
}

/** @param {Request} request */
function verdictOn({ subject }) {
  const known = verdicts.get(subject);
  return known && known.until > now() ? known.verdict : "unanswered";
}

/**
 * Uses up the approval of an action, if there is one.
 * @param {Request} request
 */
export function takeApproval(request) {
  return verdictOn(request) === "approved" && verdicts.delete(request.subject);
}

/**
 * Asks, unless this is being asked or has just been refused.
 * @param {Request} request
 * @param {{signal: AbortSignal, ms: number}} call
 * @returns {Promise<Verdict>}
 */
export async function seekApproval(request, { signal, ms }) {
  const { subject } = request;
  signal.throwIfAborted();
  if (verdictOn(request) === "refused") return "refused";
  const asked = pending.get(subject) ?? add(request);
  const stop = () => answers.changed();
  signal.addEventListener("abort", stop);
  asked.calls++;
  await answers.until(() => pending.get(subject) !== asked || signal.aborted, ms);
  signal.removeEventListener("abort", stop);
  if (--asked.calls === 0 && signal.aborted) end((each) => each === asked, "unanswered");
  signal.throwIfAborted();
  return asked.verdict;
}

/** @param {Request} request */
function add(request) {
  if ([...pending.values()].filter(({ pairing }) => pairing === request.pairing).length >= MOST_PENDING)
    throw new Failure("busy", `${MOST_PENDING} approvals already wait for the person.`, "Try again later.");
  const id = crypto.randomUUID().slice(0, 8);
  const timer = setTimeout(() => end((each) => each.id === id, "unanswered"), APPROVAL_LASTS_MS);
  /** @type {Pending} */
  const asked = { ...request, id, calls: 0, timer, verdict: "unanswered" };
  pending.set(request.subject, asked);
  changed();
  return asked;
}

/**
 * @param {string} id
 * @param {ApprovalAnswer} answer
 */
export async function answerApproval(id, answer) {
  const asked = [...pending.values()].find((each) => each.id === id);
  if (!asked) return;
  if (answer === "always" || answer === "never")
    await updateSettings((old) =>
      answer === "always"
        ? withSiteRule(old, exactRule(asked.site), "allow")
        : withSiteRule(old, asked.site, "never"),
    );
  await conclude(asked, answer);
}

/**
 * @param {Pending} asked
 * @param {ApprovalAnswer} answer
 */
async function conclude(asked, answer) {
  const { site, steps } = asked;
  const isRemembered = answer === "always" || answer === "never";
  /** @param {Pending} each */
  const isAnswered = (each) => each === asked || (isRemembered && each.site === site);
  if (answer !== "once" && answer !== "always") return end(isAnswered, "refused");
  // After "always", this only bridges the moment until the new rule is in force.
  const ms = isRemembered ? SETTINGS_APPLY_WITHIN_MS : SITE_APPROVAL_LASTS_MS;
  if (!steps.length) for (const each of [...pending.values()].filter(isAnswered)) approveSite(each, ms);
  await updateGuard();
  end(isAnswered, "approved");
}

/** @param {string} pairing Its agents are paused or gone. */
export function withdrawApprovals(pairing) {
  for (const [subject, each] of verdicts) if (each.pairing === pairing) verdicts.delete(subject);
  forgetApprovedSites(pairing);
  updateGuard();
  end((each) => each.pairing === pairing, "unanswered");
}

export function hearAnswers() {
  // A rule that the person sets on the options page answers what waits for it.
  onSettingsChanged(({ blockedSites, siteRules }) => {
    for (const asked of [...pending.values()]) {
      if (blockedSites.includes(asked.site)) conclude(asked, "never");
      else if ([asked.site, exactRule(asked.site)].some((name) => siteRules[name] === "allow"))
        conclude(asked, "always");
    }
  });
  chrome.windows.onRemoved.addListener(async (closedId) => {
    const own = windowId;
    if ((await own) !== closedId || own !== windowId) return;
    windowId = null;
    end(() => true, "refused");
  });
}
