/** The tab that each conversation's calls go to when they name none. It never moves to another tab by itself. */

import { Failure } from "../../shared/failure.js";
import { HOW_TO_GET_A_TAB, notOwned } from "./decide.js";
import { conversationOf } from "./grant.js";
import { holdings, mayUse, nextMoment, onRelease, onReleaseOfPairing, presentId } from "./ownership.js";

/** @import { Grant } from "./grant.js" */

/**
 * @typedef {object} Choice
 * @property {number} tabId
 * @property {boolean} [followsActive] It was used only because it was the person's active tab.
 * @property {number} [lostAt] When the tab closed or was taken back.
 * @property {boolean} [isTold] The agent knows of the loss.
 * @property {Choice} [previous] The choice before, to return to if this tab fails to open.
 */

const MOST_CONVERSATIONS = 1000;

/** @type {Map<string, Choice>} The least recently chosen first. */
const choices = new Map();

function save() {
  chrome.storage.session.set({ currentTabs: [...choices] });
}

/**
 * @param {Grant} grant
 * @param {Choice | undefined} choice
 */
function setChoice(grant, choice) {
  choices.delete(conversationOf(grant));
  if (choice) choices.set(conversationOf(grant), choice);
  if (choices.size > MOST_CONVERSATIONS) choices.delete([...choices.keys()][0]);
  save();
}

export async function loadCurrentTabs() {
  const { currentTabs = [] } = await chrome.storage.session.get("currentTabs");
  for (const [name, choice] of /** @type {[string, Choice][]} */ (currentTabs)) choices.set(name, choice);
}

onRelease((tabId, { formerIds = [] }) => {
  const all = [...choices.values()].flatMap((choice) => [choice, choice.previous ?? []].flat());
  for (const choice of all)
    if (choice.tabId === tabId || formerIds.includes(choice.tabId))
      Object.assign(choice, { tabId, lostAt: nextMoment() });
  save();
});

onReleaseOfPairing((pairing) => {
  for (const name of choices.keys()) if (JSON.parse(name)[0] === pairing) choices.delete(name);
  save();
});

/**
 * @param {Grant} grant
 * @param {number} since
 */
function lastSharedSince(grant, since) {
  const shared = [...holdings].filter(
    ([tabId, holding]) => holding.kind === "shared" && holding.since > since && mayUse(grant, tabId),
  );
  return shared.sort(([, one], [, other]) => other.since - one.since)[0]?.[0] ?? null;
}

/**
 * The choice, if its tab is gone. One that the person has shared again is not.
 * @param {Grant} grant
 */
function lostChoice(grant) {
  const choice = choices.get(conversationOf(grant));
  if (!choice) return null;
  const holding = holdings.get(presentId(choice.tabId));
  if (choice.lostAt !== undefined) return holding?.kind === "shared" ? null : choice;
  return holding || choice.followsActive ? null : choice;
}

/**
 * The tab that the conversation last opened, selected, navigated or took up. With none, the one shared last.
 * After a loss, only a share that is newer than the loss counts.
 * @param {Grant} grant
 */
export function currentTabOf(grant) {
  const choice = choices.get(conversationOf(grant));
  const lost = lostChoice(grant);
  if (lost) return lost.isTold ? lastSharedSince(grant, lost.lostAt ?? 0) : null;
  return choice && !choice.followsActive ? presentId(choice.tabId) : lastSharedSince(grant, 0);
}

/**
 * @param {Grant} grant
 * @param {number} tabId
 * @param {boolean} [followsActive]
 */
export function makeCurrent(grant, tabId, followsActive = false) {
  const last = choices.get(conversationOf(grant));
  if (last?.tabId === tabId && last.lostAt === undefined && last.followsActive === followsActive) return;
  setChoice(grant, { tabId, followsActive, previous: last && { ...last, previous: undefined } });
}

/**
 * The agent was never told of this tab, so its current one stays what it was.
 * @param {Grant} grant
 * @param {number} tabId
 */
export function undoCurrent(grant, tabId) {
  const choice = choices.get(conversationOf(grant));
  if (choice?.tabId === tabId) setChoice(grant, choice.previous);
}

/**
 * The agent has closed a tab itself, and needs no error to learn of it.
 * @param {Grant} grant
 * @param {number} tabId
 */
export function noteOwnClose(grant, tabId) {
  const choice = choices.get(conversationOf(grant));
  if (!choice || presentId(choice.tabId) !== tabId) return;
  setChoice(grant, choice.followsActive ? undefined : { tabId, lostAt: nextMoment(), isTold: true });
}

/**
 * Throws if the current tab is gone: the first time in any case, and later only for a call that needs a tab.
 * @param {Grant} grant
 * @param {boolean} needsTab
 */
export async function requireCurrentTabKept(grant, needsTab) {
  const lost = lostChoice(grant);
  if (!lost || (lost.isTold && (!needsTab || currentTabOf(grant) !== null))) return;
  const { tabId, isTold, lostAt = nextMoment() } = lost;
  const isOpen = await chrome.tabs.get(tabId).then(Boolean, () => false);
  const cause = `Your current tab, ${tabId}, ${isOpen ? "was taken back" : "has closed"}.`;
  if (isTold) throw notOwned(`${cause} You have chosen no other.`);
  // Not before now, so that calls which arrived together all fail.
  if (lostChoice(grant) === lost)
    setChoice(grant, lost.followsActive ? undefined : { tabId, lostAt, isTold: true });
  const shared = currentTabOf(grant);
  const hint =
    shared === null
      ? `Choose another with browser_tab_list and browser_tab_select. ${HOW_TO_GET_A_TAB}`
      : `The person has since shared tab ${shared}, which is now your current one. Look at it before you act.`;
  throw new Failure(isOpen ? "tab_not_owned" : "tab_not_found", `${cause} Nothing was done.`, hint);
}
