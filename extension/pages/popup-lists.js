/** The popup's two lists: the agents' tabs and their latest actions. */

import { readableHost } from "../shared/punycode.js";
import { perform, send } from "./background.js";
import { outcomeLabel, timeLabel, whatOf } from "./journal-words.js";
import { make, setChildren, show } from "./dom.js";
import { showProblem } from "./notice.js";
import { closePopup } from "./popup-tab.js";
import { agentName, language, say } from "./words.js";

/** @import { Attempt } from "../shared/journal.js" */
/** @import { TabView, View } from "../shared/view.js" */

const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });
/** @type {Map<string, HTMLElement>} The rows on show, by what they were made from. Most outlast an update. */
let activityRows = new Map();

/** @param {View} view */
export function showAgentTabs(view) {
  const { tabs } = view;
  /** @param {TabView} tab */
  const headingOf = ({ agent, pairing }) =>
    pairing === null ? say("leftOver", agent ?? "") : agentName(agent ?? say("sharedByYou"), pairing, view);
  const groups = [...new Set(tabs.map(headingOf))].flatMap((heading) => [
    make("h3", { className: "clip", title: heading }, heading),
    make("ul", {}, ...tabs.filter((tab) => headingOf(tab) === heading).map(tabRow)),
  ]);
  setChildren("agent-tabs", groups.length ? groups : [make("p", { className: "muted" }, say("noAgentTabs"))]);
  show(
    "close-agent-tabs",
    tabs.some((tab) => tab.agent !== null),
  );
}

/** @param {View} view */
export function showActivity(view) {
  const before = activityRows;
  activityRows = new Map();
  const rows = [...view.running, ...view.activity].map((attempt) => {
    const who = agentName(attempt.agent || say("aSharedTab"), attempt.pairing, view);
    const key = JSON.stringify([attempt, who]);
    const row = (!activityRows.has(key) && before.get(key)) || activityRow(attempt, who);
    activityRows.set(key, row);
    return row;
  });
  setChildren("activity", rows.length ? rows : [make("li", { className: "muted" }, say("noActivity"))]);
}

/** @param {TabView} tab */
function tabRow({ id, title, url }) {
  const name = title || url;
  const showTab = make(
    "button",
    {
      id: `show-tab-${id}`,
      className: "show-tab quiet clip",
      title: url,
      onclick: () => perform({ command: "showTab", tabId: id }).then(closePopup, showProblem),
    },
    name,
  );
  const takeBack = make(
    "button",
    {
      id: `take-back-${id}`,
      className: "take-back quiet",
      onclick: () => send({ command: "takeBack", tabId: id }),
    },
    say("takeBack"),
  );
  takeBack.setAttribute("aria-label", say("takeBackNamed", name));
  return make("li", { className: "row" }, showTab, takeBack);
}

/**
 * @param {Attempt & {count?: number}} attempt
 * @param {string} who
 */
function activityRow(attempt, who) {
  const { at, site, outcome, count = 1 } = attempt;
  const where = [who, readableHost(site)].filter(Boolean).join(" · ");
  const details = make("p", { className: "muted clip", title: where }, where);
  if (outcome !== "ok") details.prepend(outcomeLabel(attempt), " · ");
  const summary = make("p", { className: "clip", title: whatOf(attempt) }, whatOf(attempt));
  const repeats = count > 1 ? [make("span", { className: "repeats muted" }, `×${count}`)] : [];
  const words = make("div", { className: "grow" }, summary, details);
  return make("li", { className: "row" }, words, ...repeats, timeLabel(at, clock));
}
