/** Each conversation's latest steps, from which it can save a routine. They are kept in memory only. */

import { pageText, withoutInvisible } from "../../shared/page-text.js";
import { LIMITS, STEP_ARGUMENTS } from "../../shared/protocol.js";
import { conversationOf } from "../access/grant.js";
import { onReleaseOfPairing } from "../access/ownership.js";
import { effectOf, messageOf } from "./observe.js";

/** @import { RecordedStep } from "../../shared/routines/types.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action, Step } from "../action/action.js" */

/**
 * @typedef {RecordedStep & {number: number, url: string, fileUrl?: string, isTooLarge?: boolean, secret?: string}}
 *   RecentStep `url` is the page that it was on, and `fileUrl` the download that it began. `secret` is never shown; it
 *   only tells which parameter an example means.
 */

const MOST_CONVERSATIONS = 50;
const NOT_RECORDED = ["tabId", "observe", "maxBytes", "active"];

/** @type {Map<string, RecentStep[]>} The least recently active first. */
const recent = new Map();

onReleaseOfPairing((pairing) => {
  for (const name of recent.keys()) if (JSON.parse(name)[0] === pairing) recent.delete(name);
});

/** @param {Grant} grant */
export function recentSteps(grant) {
  return recent.get(conversationOf(grant)) ?? [];
}

/**
 * Whether a string in the value holds a known secret, or a credential in an address.
 * @param {unknown} value
 * @returns {boolean}
 */
export function holdsSecret(value) {
  if (typeof value === "string") {
    const literal = value.replace(/\{\{.*?\}\}/g, "");
    return pageText(literal) !== withoutInvisible(literal);
  }
  return typeof value === "object" && value !== null && Object.values(value).some(holdsSecret);
}

/**
 * @param {Step} step
 * @param {Action[]} actions Those that carried it out.
 * @param {Record<string, any>} result
 */
export function noteStep({ tool, args: given, targets }, actions, result) {
  if (targets || !Object.hasOwn(STEP_ARGUMENTS, tool) || given.cursor !== undefined) return;
  const [{ grant, descriptions, tab }] = actions;
  const steps = recentSteps(grant);
  const last = steps.at(-1);
  const [target, to, focus] = [given.ref, given.to, "focus"].map((key) => descriptions.get(key));
  const args = Object.fromEntries(Object.entries(given).filter(([name]) => !NOT_RECORDED.includes(name)));
  const typed = { browser_fill: "value", browser_type: "text", browser_press: "key" }[tool];
  const isTyping = typed && args[typed] && (typed !== "key" || /^(Shift\+)?.$/u.test(args.key));
  const isSecret = Boolean(isTyping && ((target ?? focus)?.isSecret || holdsSecret(args[typed])));
  if (isSecret && typed) delete args[typed];
  // The file of the step before has another address for each item.
  const isCaught =
    tool === "browser_download" && args.url !== undefined && pageText(args.url) === last?.fileUrl;
  if (isCaught) delete args.url;
  const isTooLarge = JSON.stringify(args).length > LIMITS.ROUTINE_BYTES;
  steps.push({
    number: (last?.number ?? 0) + 1,
    tool,
    tabId: (isCaught ? last?.tabId : result.tabId) ?? last?.tabId ?? -1,
    url: tab?.url ?? "",
    args: isTooLarge ? {} : args,
    ...{ target, to, focus, isSecret, isTooLarge },
    secret: isSecret && typed && typed !== "key" ? given[typed] : undefined,
    effect: effectOf(actions, result),
    fileUrl: result.download && pageText(result.download.url),
  });
  recent.delete(conversationOf(grant));
  recent.set(conversationOf(grant), steps.slice(-LIMITS.ROUTINE_STEPS));
  if (recent.size > MOST_CONVERSATIONS) recent.delete([...recent.keys()][0]);
}

/**
 * A batch tells what changed only at its end. An alert or a status there is the message of a last step that sent
 * something.
 * @param {Grant} grant
 * @param {string} tool The last step's.
 * @param {Record<string, any>} report
 */
export function noteBatchReport(grant, tool, report) {
  const last = recentSteps(grant).at(-1);
  if (last?.tool === tool && last.effect.sends) last.effect.message ??= messageOf(report);
}
