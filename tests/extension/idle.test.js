/** The extension stays out of the way when no agent is at work. */

import assert from "node:assert/strict";
import { before, test } from "node:test";

import { TAB_IDLE_MS } from "../../extension/shared/timings.js";
import { openTab } from "./browser-stub.js";
import { Gateway, navigate, passTime, person, startBrowser } from "./simulated-browser.js";

const gateway = new Gateway("default");

before(() => startBrowser([gateway]));

test("a shared tab's pages get the core script only while an agent uses the tab", async (t) => {
  const { mock } = t.mock.method(chrome.scripting, "executeScript");
  await gateway.connect({ permission: "read-only" });
  const tabId = openTab("https://a.test/");
  await person.command({ command: "share", tabId, pairing: "default" });
  const isInjectedAt = async (path) => {
    mock.resetCalls();
    await navigate(tabId, `https://a.test/${path}`, "page");
    return mock.calls.some(({ arguments: [{ files }] }) => files);
  };

  assert.equal(await isInjectedAt("shared"), false);
  assert.ok((await gateway.begin({ agent: "ada" }, "browser_console", { tabId }))().result);
  assert.equal(await isInjectedAt("in-use"), true);
  await passTime(TAB_IDLE_MS);
  assert.equal(await isInjectedAt("idle"), false);
});

test("Firefox holds navigations only while there is a pairing", async () => {
  const request = { tabId: 99, frameId: 0, type: "main_frame", method: "GET", url: "https://b.test/" };
  const isHeld = async () => (await chrome.webRequest.onBeforeRequest.fire(request)).some(Boolean);

  assert.equal(await isHeld(), true);
  await person.set({ gateway: "", token: "" });
  assert.equal(await isHeld(), false);
  await person.set(gateway.settings);
  assert.equal(await isHeld(), true);
});
