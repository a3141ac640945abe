import { openTab, StubEvent } from "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { capture } from "../../extension/background/platforms/chromium/capture.js";
import { attach } from "../../extension/background/platforms/chromium/session.js";

test("a capture that stalls is ended with a forced frame, and its blank picture is not returned", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let [count, endStall] = [0, undefined];
  const captures = [
    () => new Promise((resolve) => (endStall = () => resolve({ data: "blank" }))),
    () => (endStall(), { data: "forced" }),
    () => ({ data: "page" }),
  ];
  chrome.debugger = {
    onEvent: new StubEvent(),
    attach: async () => {},
    sendCommand: async (_, method) => (method === "Page.captureScreenshot" ? captures[count++]() : {}),
  };
  const tabId = openTab("https://a.test/");
  await attach(tabId);

  const picture = capture(tabId, {});
  t.mock.timers.tick(2000);

  assert.equal(await picture, "page");
});
