/** How long Chromium holds a file that is still arriving. */

import assert from "node:assert/strict";
import { mock, test } from "node:test";

import { FILE_UNAWAITED_MS, TAB_IDLE_MS } from "../../extension/shared/timings.js";
import { openTab } from "./browser-stub.js";
import { Gateway, passTime, person, startBrowser } from "./simulated-browser.js";

const { platform } = await import("../../extension/background/base/platform.js");
const { catchDownload } = await import("../../extension/background/platforms/chromium/downloads.js");
const { grantOn } = await import("../../extension/background/access/ownership.js");
const { tabStates } = await import("../../extension/background/tab/registry.js");

test("a slow file lasts while calls wait for it, and is given up when none does", async () => {
  const gateway = new Gateway("default");
  await startBrowser([gateway]);
  await gateway.connect({ permission: "full" });
  const [tabId, url] = [openTab("https://a.test/"), "https://a.test/export"];
  await person.command({ command: "share", tabId, pairing: "default" });
  const call = (tool, args) => gateway.begin({ agent: "ada" }, tool, { tabId, ...args });
  await call("browser_console");
  const [state, sent, detach] = [tabStates.get(tabId), [], mock.method(platform, "detach")];
  chrome.debugger = { sendCommand: (_, method) => (sent.push(method), new Promise(() => {})) };
  state.action = { isRecent: true, agent: "ada", serial: 0, grant: { ...grantOn(tabId), agent: "ada" } };
  const responseHeaders = [{ name: "Content-Type", value: "text/csv" }];
  await catchDownload(state, { request: { url, method: "POST" }, responseStatusCode: 200, responseHeaders });

  for (let waited = 0; waited <= TAB_IDLE_MS; waited += FILE_UNAWAITED_MS) {
    const answer = await call("browser_download", { url });
    await passTime(FILE_UNAWAITED_MS);
    assert.deepEqual([answer().error.code, answer().error.pageText], ["timeout", url]);
  }
  assert.deepEqual([sent, detach.mock.callCount()], [["Fetch.getResponseBody"], 0]);

  await passTime(10_000);
  assert.equal(sent.at(-1), "Fetch.failRequest");
});
