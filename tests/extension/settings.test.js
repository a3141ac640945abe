import "./browser-stub.js";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { applyBuiltInPairings } from "../../extension/background/person/built-in-pairings.js";
import { blockDraftedSites } from "../../extension/background/person/site-draft.js";
import { ruleNameFor, undone } from "../../extension/shared/settings-changes.js";
import { loadSettings, updateSettings, withPairing, withSiteRule } from "../../extension/shared/settings.js";
import { readEntries } from "../../extension/shared/typed-sites.js";
import { laterVersion } from "../../extension/shared/versions.js";

const updatePairing = (id, change) => updateSettings((settings) => withPairing(settings, id, change));
const { local } = chrome.storage;
const [HOME, WORK, CI] = ["home", "work", "ci"].map((host) => ({
  gateway: `ws://${host}/`,
  token: `${host}-token`,
  browserId: "laptop",
}));
const LIMITS = { ceiling: "read-only", ownTabsOnly: true, blockedSites: ["bank.test"] };

async function startWithBuild(first, ...more) {
  globalThis.fetch = async () => Response.json({ ...first, more });
  await applyBuiltInPairings();
  return (await loadSettings()).pairings.map(({ token, ceiling }) => `${token} ${ceiling}`);
}

beforeEach(() => local.remove(Object.keys(local.stored)));

test("what release 1.0 stored is the first pairing, and is whole after the next save", async () => {
  const old = { ...HOME, ...LIMITS };
  await local.set({ settings: { ...old, format: 1 } });
  const { pairings, blockedSites } = await loadSettings();
  assert.deepEqual(pairings, [
    {
      id: "default",
      name: "",
      ...HOME,
      ceiling: "read-only",
      ownTabsOnly: true,
      unlistedSites: "allow",
      isOn: true,
    },
  ]);
  assert.deepEqual(blockedSites, ["bank.test"]);

  await startWithBuild(WORK);
  const saved = await loadSettings();
  assert.deepEqual([saved.pairings[0], saved.blockedSites], [pairings[0], blockedSites]);
});

test("the limits that release 1.1 kept for all pairings hold for each", async () => {
  await local.set({
    settings: { ...HOME, ownTabsOnly: true, unlistedSites: "ask", morePairings: [{ id: "2", ...WORK }] },
  });
  await updatePairing("default", { ownTabsOnly: false, unlistedSites: "allow" });
  const limits = (await loadSettings()).pairings.map((each) => `${each.ownTabsOnly} ${each.unlistedSites}`);
  assert.deepEqual(limits, ["false allow", "true ask"]);
});

test("a stored www. entry closes its whole site", async () => {
  await local.set({ settings: { blockedSites: ["www.bank.test", "bank.test", "intranet"] } });
  assert.deepEqual((await loadSettings()).blockedSites, ["bank.test", "intranet"]);
});

test("a pairing that 1.0 applied does not undo what the person typed since", async () => {
  await local.set({ settings: { ...WORK, ...LIMITS }, appliedPairing: JSON.stringify(HOME) });
  assert.deepEqual(await startWithBuild(HOME), ["work-token read-only"]);
});

test("a new build renews its own pairings, and each keeps its ceiling", async () => {
  assert.deepEqual(await startWithBuild(HOME, WORK), ["home-token full", "work-token full"]);
  await updatePairing("default", { ceiling: "read-only" });
  const renewed = { ...HOME, token: "new" };
  assert.deepEqual(await startWithBuild(WORK, renewed), ["new read-only", "work-token full"]);
  assert.deepEqual(await startWithBuild(renewed, CI), ["new read-only", "ci-token full"]);
});

test("a built-in pairing that the person removed stays away", async () => {
  await startWithBuild(HOME, WORK);
  await updateSettings((settings) => ({ ...settings, pairings: settings.pairings.slice(1) }));
  assert.deepEqual(await startWithBuild(HOME, WORK), ["work-token full"]);
});

test("changes made at once are all kept", async () => {
  await Promise.all([updatePairing("default", { name: "Home" }), updatePairing("default", { isOn: false })]);
  const [{ name, isOn }] = (await loadSettings()).pairings;
  assert.deepEqual([name, isOn], ["Home", false]);
});

test("a draft only adds sites, and is kept while it has a mistake", async () => {
  await local.set({ settings: LIMITS, sitesDraft: "mail.test\nMy Shop" });
  await blockDraftedSites();
  assert.deepEqual((await loadSettings()).blockedSites, ["bank.test", "mail.test"]);
  assert.equal(local.stored.sitesDraft, "mail.test\nMy Shop");
});

test("only a later version counts as newer", () => {
  const offered = ["1.10.0", "2.0.0<b>", "1.9.0", "1.2.5", undefined, {}];
  assert.deepEqual(
    offered.map((version) => laterVersion(version, "1.9.0")),
    ["1.10.0", "2.0.0", null, null, null, null],
  );
});

test("undoing a change keeps those that were made since", async () => {
  await startWithBuild(HOME, WORK);
  await updateSettings((old) => withSiteRule(old, "bank.test", "never"));
  const change = await updateSettings((old) => ({
    ...withSiteRule(old, "bank.test", "allow"),
    pairings: old.pairings.slice(1),
  }));
  await updateSettings((old) =>
    withPairing(withSiteRule(old, "mail.test", "never"), old.pairings[0].id, { name: "Work" }),
  );

  const { pairings, blockedSites, siteRules } = undone(await loadSettings(), change);

  assert.deepEqual(
    pairings.map(({ token, name }) => `${token} ${name}`),
    ["home-token ", "work-token Work"],
  );
  assert.deepEqual([blockedSites, siteRules], [["mail.test", "bank.test"], {}]);
});

test("blocking a host with www. can be undone", async () => {
  const change = await updateSettings((old) => withSiteRule(old, "=www.b.test", "never"));
  assert.deepEqual(undone(await loadSettings(), change).blockedSites, []);
});

test("a typed rule opens nothing but what was typed", async () => {
  const empty = await loadSettings();
  const name = (settings, typed, rule) => ruleNameFor({ ...empty, ...settings }, readEntries(typed)[0], rule);
  assert.equal(name({}, "www.b.test", "read"), "b.test");
  for (const settings of [
    { blockedSites: ["b.test"] },
    { siteRules: { "b.test": "read" } },
    { pairings: [{ unlistedSites: "ask" }] },
  ])
    assert.equal(name(settings, "www.b.test", "ask"), "www.b.test");
  const allowed = ["www.b.test", "*.b.test", "localhost:3000"].map((typed) => name({}, typed, "allow"));
  assert.deepEqual(allowed, ["=www.b.test", "b.test", "=localhost:3000"]);
  const restricted = withSiteRule({ ...empty, siteRules: { "=b.test": "allow" } }, "b.test", "read");
  assert.deepEqual(restricted.siteRules, { "b.test": "read" });
});
