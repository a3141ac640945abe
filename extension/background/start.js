/** Puts the background together. Listeners are added at once, as the browser wakes it only for those. */

import { loadSettings, onSettingsChanged } from "../shared/settings.js";
import { KEEP_ALIVE_MS } from "../shared/timings.js";
import { answerFromRules } from "./access/approvals.js";
import { loadApprovedSites } from "./access/approved-sites.js";
import { loadBlocked } from "./access/blocked.js";
import { loadCurrentTabs } from "./access/current-tabs.js";
import { loadGroupMarks } from "./access/group-marks.js";
import { markAgentTabs } from "./access/groups.js";
import { checkHostAccess } from "./access/host-access.js";
import { loadJournal } from "./access/journal.js";
import { adoptWindows, watchWindows } from "./access/open-requests.js";
import { loadHoldings } from "./access/ownership.js";
import { isPaused, loadPause, setPaused } from "./access/pause.js";
import { loadPointings } from "./access/pointings.js";
import { loadQuestions } from "./access/questions.js";
import { loadTypedWords } from "./access/typed-words.js";
import { watchCallers } from "./action/caller.js";
import { ignore } from "./base/errors.js";
import { platform } from "./base/platform.js";
import { onStateChange } from "./base/state-changes.js";
import { followFocus } from "./base/tabs.js";
import { loadFollowUps } from "./gateway/follow-up.js";
import { Pairings } from "./gateway/pairings.js";
import { watchSignIns } from "./gateway/sign-in.js";
import { loadStoppedBatches } from "./gateway/stopped-batches.js";
import { loadLoginTabs } from "./logins/scripts.js";
import { loadLogins } from "./logins/store.js";
import { hearNotices } from "./page/notices.js";
import { followTabs } from "./page/tab-events.js";
import { applyBuiltInPairings } from "./person/built-in-pairings.js";
import { deleteRoutinesOnUnpair } from "./person/routine-commands.js";
import { blockDraftedSites } from "./person/site-draft.js";
import { serveViews } from "./person/view.js";
import { followRecording } from "./routines/recording-tabs.js";
import { loadRecording, recordedTabs } from "./routines/recording.js";
import { loadGenerations } from "./tab/generations.js";
import { followPosts, loadPostedPages } from "./tab/posted-pages.js";
import { loadDialogs } from "./tab/registry.js";
import { loadSecrets } from "./tab/secrets.js";
import { resumePointings } from "./tools/pointing.js";

/** @import { Platform } from "./base/platform.js" */

const AT_REST = ["unpaired", "off", "replaced"];

/** @param {Pairings} pairings */
async function load(pairings) {
  await Promise.all([
    applyBuiltInPairings(),
    blockDraftedSites(),
    loadGroupMarks(),
    loadCurrentTabs().then(loadHoldings),
    loadGenerations(),
    loadDialogs(),
    loadBlocked(),
    loadApprovedSites(),
    loadSecrets(),
    loadLogins(),
    loadLoginTabs(),
    loadPostedPages(),
    loadJournal(),
    loadPause(),
    Promise.all([loadQuestions(), loadPointings()]).then(adoptWindows),
    loadFollowUps(),
    loadStoppedBatches(),
    loadTypedWords(),
    loadRecording(),
    checkHostAccess(),
  ]);
  onStateChange(markAgentTabs);
  await pairings.apply(await loadSettings());
  const notePaired = () => platform.setPaired?.(pairings.all.some(({ view }) => view.link !== "unpaired"));
  onStateChange(notePaired);
  notePaired();
  resumePointings();
}

/** @param {Platform} own */
export function start(own) {
  Object.assign(platform, own);
  const pairings = new Pairings();
  const ready = load(pairings);
  let applied = ready;
  // The settings are read anew, as a change made while loading is older than what was loaded.
  const applySettings = () =>
    (applied = applied.then(async () => pairings.apply(await loadSettings())).catch(console.error));
  onSettingsChanged(applySettings);
  followTabs(ready);
  followPosts(ready);
  followRecording(ready);
  deleteRoutinesOnUnpair();
  followFocus();
  serveViews(pairings, ready, applySettings);
  watchSignIns(pairings, ready);
  hearNotices();
  answerFromRules();
  watchWindows();
  watchCallers();
  platform.listen(ready);
  chrome.permissions.onAdded.addListener(checkHostAccess);
  chrome.permissions.onRemoved.addListener(checkHostAccess);
  chrome.commands.onCommand.addListener(() => ready.then(() => setPaused(!isPaused())));
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    await ready;
    if (reason === "install" && !pairings.all[0].view.gateway) chrome.runtime.openOptionsPage();
  });
  // These two only wake the background, which then dials by itself.
  chrome.runtime.onStartup.addListener(ignore);
  chrome.alarms.onAlarm.addListener(ignore);
  chrome.alarms.create("wake", { periodInMinutes: 0.5 });
  setInterval(() => {
    const isNeeded = recordedTabs().length || pairings.all.some(({ view }) => !AT_REST.includes(view.link));
    if (isNeeded) chrome.runtime.getPlatformInfo();
  }, KEEP_ALIVE_MS);
}
