/** The toolbar popup: what agents are doing, and the means to stop them. */

import { showApprovedSites } from "./approved-sites.js";
import { perform, send, watchView } from "./background.js";
import { changePairing, decide } from "./decisions.js";
import { byId, holdWhilePressed, setChildren, setText, show } from "./dom.js";
import { showActivity, showAgentTabs } from "./popup-lists.js";
import { showPairings } from "./popup-pairings.js";
import { showPointing } from "./popup-point.js";
import { showRecording } from "./popup-record.js";
import { closePopup, showThisTab, thisTab } from "./popup-tab.js";
import { requestCard } from "./request-card.js";
import { showStatus } from "./status.js";
import { say, translatePage } from "./words.js";

/** @import { PairingView, View } from "../shared/view.js" */

/** @type {View | undefined} */
let current;

translatePage();
const released = holdWhilePressed();
watchView(async (view) => {
  const tab = await thisTab();
  await released();
  render(view, tab);
});

byId("open-settings").onclick = byId("pair").onclick = () =>
  chrome.runtime.openOptionsPage().then(closePopup);
addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && setTimeout(closePopup));
byId("share-with").onchange = () => send({ command: "refresh" });
byId("open-journal").onclick = () =>
  chrome.tabs.create({ url: chrome.runtime.getURL("pages/journal.html") }).then(closePopup);
byId("close-agent-tabs").onclick = () => decide(say("agentTabsClosed"), closeAgentTabs);
byId("pause").onclick = () => send({ command: current?.paused ? "resume" : "pause" });
byId("allow-hosts").onclick = () => chrome.permissions.request({ origins: ["<all_urls>"] });
// The background follows only the agents' tabs.
for (const event of [chrome.tabs.onActivated, chrome.tabs.onUpdated]) {
  event.addListener(() => send({ command: "refresh" }));
}
for (const { name, shortcut } of await chrome.commands.getAll()) {
  if (name === "toggle-pause" && shortcut) byId("pause").title = say("shortcut", shortcut);
}

/** Undoing it opens their pages again, as the person's own tabs. */
async function closeAgentTabs() {
  /** @type {string[]} */
  const urls = await perform({ command: "closeAgentTabs" });
  return urls.length
    ? () => Promise.all(urls.map((url) => chrome.tabs.create({ url, active: false })))
    : null;
}

/**
 * @param {View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
function render(view, tab) {
  current = view;
  const [first, second] = view.pairings;
  const paired = view.pairings.some(({ link }) => link !== "unpaired");
  show("pairings-section", second);
  if (second) showPairings(view);
  else showStatus(first, view.paused);
  showDetails(second ? undefined : first, view.paused);

  show("pause", paired || view.paused);
  setText("pause", say(view.paused ? "resume" : "pause"));
  byId("pause").classList.toggle("primary", view.paused);
  show("host-access", !view.hostAccess);
  show("unsaved", view.hasUnsaved);

  show("questions", view.requests.length);
  setChildren(
    "questions",
    view.requests.map((request) => requestCard(request, view)),
  );
  showThisTab(view, tab);
  showPointing(view, tab);
  showRecording(view, tab);
  showApprovedSites(view);
  show("agent-tabs-section", paired || view.tabs.length);
  showAgentTabs(view);
  show("activity-section", paired);
  showActivity(view);
}

/**
 * @param {PairingView | undefined} only The browser's pairing, unless it has several.
 * @param {boolean} paused
 */
function showDetails(only, paused) {
  show("fixes", only && only.link !== "connected");
  show("foreign-tabs", only?.foreignTabs);
  show("tier", only?.tier && !paused);
  if (!only) return;
  const { id, link, tier, offeredTier } = only;
  show("pair", ["unpaired", "refused", "bad_id"].includes(link));
  show("reconnect", link !== "unpaired");
  setText("reconnect", say(link === "off" ? "switchOn" : "reconnect"));
  byId("reconnect").onclick = () =>
    link === "off" ? changePairing("", id, { isOn: true }) : send({ command: "reconnect", pairing: id });
  if (!tier) return;
  const lowered = tier === offeredTier ? "" : ` ${say("tierLowered", say(`tier_${offeredTier}`))}`;
  setText("tier-name", say(`tier_${tier}`));
  setText("tier-help", say(`tier_${tier}_help`) + lowered);
}
