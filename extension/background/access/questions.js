/** Questions from agents. Each is kept with its answer, for an agent that comes back with the id. */

import { AGENT_RETURNS_WITHIN_MS } from "../../shared/timings.js";
import { agentId } from "./grant.js";
import { newRequestId, OpenRequest, openRequests } from "./open-requests.js";

/** @import { Question } from "../../shared/view.js" */
/** @import { Grant } from "./grant.js" */

/** @typedef {Pick<OpenRequest<Question>, "view" | "tabId" | "key" | "status" | "reason">} StoredQuestion */

// For each pairing, so that one cannot push out another's answers.
const MOST_KEPT = 50;
export const REPLACED = "You asked another question in its place.";

/** @type {Map<string, OpenRequest<Question>>} */
const questions = new Map();

function save() {
  /** @type {StoredQuestion[]} */
  const stored = [...questions.values()].map(({ view, tabId, key, status, reason }) => ({
    view,
    tabId,
    key,
    status,
    reason,
  }));
  chrome.storage.session.set({ questions: stored });
}

/** @param {Pick<StoredQuestion, "view" | "tabId" | "key">} question */
function requestFor({ view, tabId, key }) {
  return new OpenRequest(view, { tabId, key, lastsMs: AGENT_RETURNS_WITHIN_MS, onEnd: save });
}

export async function loadQuestions() {
  const { questions: stored = [] } = await chrome.storage.session.get("questions");
  for (const { status, reason, ...question } of /** @type {StoredQuestion[]} */ (stored)) {
    const request = Object.assign(requestFor(question), { status, reason });
    questions.set(request.view.id, status === "waiting" ? request.open({ withWindow: false }) : request);
  }
}

/** @param {number} tabId */
export function isAsking(tabId) {
  return openRequests().some((request) => request.tabId === tabId && request.view.kind === "question");
}

/**
 * @param {OpenRequest<Question>} question
 * @param {Pick<Grant, "pairing" | "agent" | "key">} asker
 */
function isFrom({ view: { pairing, agent }, key }, asker) {
  return pairing === asker.pairing && agentId({ agent, key }) === agentId(asker);
}

/**
 * @param {Grant} grant
 * @param {string} id
 */
export function questionOf(grant, id) {
  const question = questions.get(id);
  return question && isFrom(question, grant) ? question : undefined;
}

/** @param {Pick<Grant, "pairing" | "agent" | "key">} asker */
export function withdrawQuestionsOf(asker) {
  for (const question of questions.values()) if (isFrom(question, asker)) question.end("withdrawn", REPLACED);
}

/**
 * @param {Pick<Grant, "pairing" | "agent" | "key">} asker
 * @param {{message: string, site: string, tabId: number | null}} asked
 */
export function askPerson(asker, { message, site, tabId }) {
  const { pairing, agent, key } = asker;
  const earlier = [...questions.values()].filter(({ view }) => view.pairing === pairing);
  withdrawQuestionsOf(asker);
  const ended = earlier.filter(({ status }) => status !== "waiting");
  if (ended.length >= MOST_KEPT) questions.delete(ended[0].view.id);
  /** @type {Question} */
  const view = { kind: "question", id: newRequestId(), pairing, agent: agent ?? "", message, site };
  const question = requestFor({ view, tabId, key }).open();
  questions.set(view.id, question);
  save();
  return question;
}

/**
 * @param {string} id
 * @param {"done" | "declined"} status
 */
export function answerQuestion(id, status) {
  const asked = openRequests().find(({ view }) => view.id === id && /question|pointing/.test(view.kind));
  asked?.end(status);
}
