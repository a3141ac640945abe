import { openTab } from "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";
import { domainToASCII } from "node:url";

import { makeGrant } from "../../extension/background/access/grant.js";
import { KeyStore } from "../../extension/background/access/key-store.js";
import { hold, release } from "../../extension/background/access/ownership.js";
import { decisionsWritten, hasUnsavedDecisions } from "../../extension/background/base/decisions.js";
import { closeTabs } from "../../extension/background/base/tabs.js";
import { readableHost } from "../../extension/shared/punycode.js";

const { local, session } = chrome.storage;
const isFull = () => Promise.reject(new Error("No space left on device"));
const terms = (name) => ({ name, tier: "full", sites: [], seconds: 3600 });

async function loadedKeys() {
  const keys = new KeyStore("default", () => {});
  await keys.load("holder");
  return keys;
}

test("on a full disk a revocation is reported, outlives the background, and is written later", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const keys = await loadedKeys();
  for (const name of ["revoked", "kept"]) await keys.add(terms(name));
  const full = t.mock.method(local, "set", isFull);

  await assert.rejects(
    keys.remove(({ name }) => name === "revoked"),
    /may return when the browser restarts/,
  );
  await assert.rejects(keys.add(terms("new")), /No key was made/);

  assert.deepEqual(
    (await loadedKeys()).standing.map(({ name }) => name),
    ["kept"],
  );
  assert.ok(hasUnsavedDecisions());
  full.mock.restore();
  t.mock.timers.tick(3000);
  await decisionsWritten();
  assert.deepEqual(
    local.stored["keys:default"].keys.map(({ name }) => name),
    ["kept"],
  );
  assert.ok(!hasUnsavedDecisions() && !("unsaved:keys:default" in session.stored));
});

test("the blocked sites are not stored with each tab, and a tab that is taken back never returns", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const blockedSites = Array.from({ length: 20_000 }, (_, at) => `site-${at}.test`);
  const grant = makeGrant("default", null, { ceiling: "full", ownTabsOnly: true, blockedSites });
  for (const tabId of [1, 2]) hold(tabId, "shared", grant, "https://a.test/");
  assert.ok(JSON.stringify(session.stored.holdings).length < 2000);

  t.mock.method(session, "set", isFull);
  release(1);
  await decisionsWritten();

  assert.ok(hasUnsavedDecisions() && !session.stored.holdings);
});

test("closing the browser's last tabs opens another first", async () => {
  const done = [];
  Object.assign(chrome.tabs, { create: () => done.push("create"), remove: () => done.push("remove") });
  const tabs = [openTab("https://a.test/"), openTab("https://b.test/")];
  await closeTabs(tabs.slice(1));
  await closeTabs(tabs);
  assert.deepEqual(done, ["remove", "create", "remove"]);
});

test("a host is shown as people write it", () => {
  for (const host of ["bücher.test", "www.例子.测试", "пример.рф", "straße-ü.de", "उदाहरण.भारत", "a.test"])
    assert.equal(readableHost(domainToASCII(host)), host);
  for (const host of ["xn--zzzzzzzzzzzz9.test", "xn--ls8h.test"]) assert.equal(readableHost(host), host);
});
