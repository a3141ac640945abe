import { openTab, openTabs } from "./browser-stub.js";

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";

import {
  currentTabOf,
  makeCurrent,
  noteOwnClose,
  undoCurrent,
} from "../../extension/background/access/current-tabs.js";
import * as ownership from "../../extension/background/access/ownership.js";
import { adopt, reviewShare, share } from "../../extension/background/access/sharing.js";
import { chooseTab } from "../../extension/background/access/tabs.js";
import { grantFor } from "./grants.js";

const { hold, holdings, loadHoldings, mayUse, release } = ownership;
const PAGE = "https://shop.test/cart";
const [ada, cy] = [grantFor(), grantFor({ agent: "cy" })];
await loadHoldings();

function opened(grant) {
  const tabId = openTab(PAGE);
  hold(tabId, "opened", grant, PAGE);
  makeCurrent(grant, tabId);
  return tabId;
}

async function shared() {
  const tabId = openTab(PAGE);
  await share(tabId, ada);
  return tabId;
}

afterEach(() => [...holdings.keys()].forEach(release));

let sessions = 0;
const inNewSession = (grant) => ({ ...grant, session: String(++sessions) });
const forPage = (grant) => chooseTab(grant, {}, { orActive: true });
const forAddress = (grant) => chooseTab(grant, {}, { orActive: false, leaves: true });

test("each agent, and each of its sessions, has a current tab of its own", () => {
  const callers = [ada, inNewSession(ada), cy];
  const tabs = callers.map(opened);
  assert.deepEqual(callers.map(currentTabOf), tabs);
  assert.deepEqual([mayUse(callers[1], tabs[0]), currentTabOf(inNewSession(ada))], [true, null]);
});

for (const [loss, code] of [
  ["closed", "tab_not_found"],
  ["taken back", "tab_not_owned"],
]) {
  test(`a current tab that was ${loss} is told of once, and no other takes its place`, async () => {
    const caller = { ...inNewSession(ada), foreignTabs: true };
    const [, , last] = [await shared(), opened(caller), opened(caller)];
    if (loss === "closed") openTabs.delete(last);
    release(last);

    const together = [forAddress(caller), forAddress(caller)];
    await Promise.all(together.map((call) => assert.rejects(call, { code, message: new RegExp(loss) })));
    await assert.rejects(forPage(caller), { code: "tab_not_owned" });
    assert.equal(await forAddress(caller), null);
    const fresh = await shared();
    assert.equal(await forPage(caller), fresh);
  });
}

test("a new gateway's agents are not told of the last one's tabs", async () => {
  opened(ada);
  ownership.releaseAllOf(ada.pairing);
  assert.equal(await forAddress(ada), null);
});

test("a tab that is shared again is still the current one", async () => {
  const [caller, tabId] = [inNewSession(ada), await shared()];
  await forPage(caller);
  release(tabId);
  await share(tabId, ada);
  assert.equal(await forPage(caller), tabId);
});

test("an agent that closed its own tab opens the next with no error", async () => {
  const caller = inNewSession(ada);
  const [, last] = [opened(caller), opened(caller)];
  noteOwnClose(caller, last);
  release(last);
  assert.equal(await forAddress(caller), null);
  await assert.rejects(forPage(caller), { code: "tab_not_owned" });
});

test("a tab that fails to open leaves the current one as it was", async () => {
  const caller = inNewSession(ada);
  const [first, failed] = [opened(caller), opened(caller)];
  undoCurrent(caller, failed);
  release(failed);
  assert.equal(await forPage(caller), first);
});

test("a shared tab is left for another address only if it is named", async () => {
  const [caller, tabId] = [inNewSession(ada), await shared()];
  assert.deepEqual([await forPage(caller), await forAddress(caller)], [tabId, null]);
  assert.equal(await chooseTab(caller, { tabId }, { orActive: false, leaves: true }), tabId);
});

test("a discarded tab keeps its owner under its new id", () => {
  const [before, after] = [opened(ada), openTab(PAGE)];
  ownership.renumber(after, before);
  assert.equal(ownership.presentId(before), after);
  assert.deepEqual([mayUse(ada, after), mayUse(cy, after)], [true, false]);
});

test("a tab that closed while the background slept is released", async () => {
  const [kept, closed] = [opened(ada), opened(ada)];
  openTabs.delete(closed);
  await loadHoldings();
  assert.deepEqual([...holdings.keys()], [kept]);
});

test("a new grant reaches the tabs of its pairing and no others", () => {
  const [home, work] = [opened(ada), opened(grantFor({ pairing: "work" }))];
  ownership.regrant(grantFor({ agent: null, limits: { blockedSites: ["shop.test"] } }));
  assert.deepEqual([ownership.isAllowedIn(home, PAGE), ownership.isAllowedIn(work, PAGE)], [false, true]);
  assert.equal(mayUse(ada, home), true);
});

test("a pop-up goes to the agent whose tab opened it", () => {
  const [opener, popup] = [opened(ada), openTab("about:blank")];
  adopt(popup, opener);
  assert.deepEqual([mayUse(ada, popup), mayUse(cy, popup)], [true, false]);
});

test("a share lasts on its site", async () => {
  const tabId = await shared();
  reviewShare({ tabId, url: "https://www.shop.test/pay" });
  assert.equal(mayUse(cy, tabId), true);
});

for (const [name, step] of Object.entries({
  "a link to another site": { url: "https://bank.test/" },
  "a typed address": { url: "https://bank.test/", transitionType: "typed" },
  "going back to before it": { url: "https://shop.test/orders", transitionQualifiers: ["forward_back"] },
})) {
  test(`a share ends with ${name}`, async () => {
    const tabId = await shared();
    reviewShare({ tabId, ...step });
    assert.equal(mayUse(ada, tabId), false);
  });
}

test("the browser's own pages cannot be shared", async () => {
  const tabId = openTab("chrome://settings/");
  await share(tabId, ada);
  assert.equal(mayUse(ada, tabId), false);
});
