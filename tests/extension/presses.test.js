import { openTab } from "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { hold, holdings, loadHoldings } from "../../extension/background/access/ownership.js";
import { adopt, notePress } from "../../extension/background/access/sharing.js";
import { Presses } from "../../extension/background/tab/presses.js";
import { track } from "../../extension/background/tab/registry.js";
import { grantFor } from "./grants.js";

await loadHoldings();

test("a press beyond those that an action gave, or at another time, is the person's", async ({ mock }) => {
  const [presses, at] = [new Presses(), 1_000_000];
  mock.timers.enable({ apis: ["Date"], now: at });
  await presses.whileGiving({ pointerdown: 1, keydown: 1 }, async () => {});
  const heard = [
    { type: "keydown", at: at - 60_000 },
    { type: "keydown", at: at + 60_000 },
    { type: "pointerdown", at: at + 10 },
    { type: "pointerdown", at: at + 10 },
  ];
  assert.deepEqual(
    heard.map((press) => presses.hear(press)),
    [true, true, false, true],
  );
});

test("a context menu can open a tab long after a click can", () => {
  const mayOpen = (type) => {
    const presses = new Presses();
    presses.hear({ type, at: Date.now() - 3000 });
    return presses.mayHaveOpened();
  };
  assert.deepEqual(["pointerdown", "contextmenu"].map(mayOpen), [false, true]);
});

test("a tab that the page has asked for is not from a context menu", () => {
  const [opener, url] = [openTab("https://shop.test/"), "https://shop.test/help"];
  hold(opener, "opened", grantFor(), "https://shop.test/");
  const { presses } = track(opener);
  presses.hear({ type: "contextmenu", at: Date.now() - 3000 });
  presses.noteTabRequest(url);

  const isAdopted = (url) => {
    const popup = openTab("about:blank");
    adopt(popup, opener, { url });
    return holdings.has(popup);
  };
  assert.deepEqual(["https://shop.test/other", url].map(isAdopted), [false, true]);
});

test("a press on the page before opens no tab", () => {
  const presses = new Presses();
  presses.hear({ type: "contextmenu", at: Date.now() });
  presses.leavePage();
  assert.equal(presses.mayHaveOpened(), false);
});

test("a tab is the person's even if their press is heard of after it", () => {
  const [opener, popup, at] = [openTab("https://shop.test/"), openTab("about:blank"), Date.now()];
  hold(opener, "opened", grantFor(), "https://shop.test/");
  const state = track(opener);
  adopt(popup, opener);

  notePress(state, { type: "keydown", at: at + 60_000 });
  assert.equal(holdings.has(popup), true);
  notePress(state, { type: "keydown", at });
  assert.equal(holdings.has(popup), false);
});
