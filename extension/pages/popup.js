/** The toolbar popup: what agents are doing, and the means to stop them. */

import { send, watchView } from "./background.js";
import { byId, holdWhilePressed, setChildren, setText, show } from "./dom.js";
import { showActivity, showAgentTabs } from "./popup-lists.js";
import { showThisTab, thisTab } from "./popup-tab.js";
import { questionCard } from "./question.js";
import { showStatus } from "./status.js";
import { say, translatePage } from "./words.js";

/** @typedef {import("../shared/view.js").View} View */

/** @type {View | undefined} */
let current;

translatePage();
const released = holdWhilePressed();
watchView(async (view) => {
  const tab = await thisTab();
  await released();
  render(view, tab);
});

byId("open-settings").onclick = byId("pair").onclick = () => chrome.runtime.openOptionsPage();
byId("reconnect").onclick = () => send({ command: "reconnect" });
byId("close-agent-tabs").onclick = () => send({ command: "closeAgentTabs" });
byId("pause").onclick = () => send({ command: current?.paused ? "resume" : "pause" });
byId("allow-hosts").onclick = () => chrome.permissions.request({ origins: ["<all_urls>"] });
// The background follows only the agents' tabs.
for (const event of [chrome.tabs.onActivated, chrome.tabs.onUpdated]) {
  event.addListener(() => send({ command: "refresh" }));
}
for (const { name, shortcut } of await chrome.commands.getAll()) {
  if (name === "toggle-pause" && shortcut) byId("pause").title = say("shortcut", shortcut);
}

/**
 * @param {View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
function render(view, tab) {
  current = view;
  const paired = view.link !== "unpaired";
  showStatus(view);
  showTier(view);

  show("pause", paired || view.paused);
  setText("pause", say(view.paused ? "resume" : "pause"));
  byId("pause").classList.toggle("primary", view.paused);
  show("fixes", view.link !== "connected");
  show("pair", ["unpaired", "refused", "bad_id"].includes(view.link));
  show("reconnect", paired);
  show("foreign-tabs", view.foreignTabs);
  show("host-access", !view.hostAccess);

  show("questions", view.questions.length);
  setChildren("questions", view.questions.map(questionCard));
  showThisTab(view, tab);
  show("agent-tabs-section", paired || view.tabs.length);
  showAgentTabs(view.tabs);
  show("activity-section", paired);
  showActivity(view.activity);
}

/** @param {View} view */
function showTier({ tier, offeredTier, paused }) {
  show("tier", tier && !paused);
  if (!tier) return;
  const lowered = tier === offeredTier ? "" : ` ${say("tierLowered", say(`tier_${offeredTier}`))}`;
  setText("tier-name", say(`tier_${tier}`));
  setText("tier-help", say(`tier_${tier}_help`) + lowered);
}
