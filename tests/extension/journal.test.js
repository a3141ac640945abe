import "./browser-stub.js";

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";

import {
  beginAttempt,
  clearJournal,
  loadJournal,
  MOST_ENTRIES,
  recordLateAnswer,
  record,
  recordStopped,
  runningCalls,
} from "../../extension/background/access/journal.js";
import { noteTyped, withoutTyped } from "../../extension/background/access/typed-words.js";
import { storedEntries } from "../../extension/shared/journal.js";
import { JOURNAL_WRITES_EVERY_MS, SHOWN_RUNNING_AFTER_MS } from "../../extension/shared/timings.js";
import { grantFor } from "./grants.js";

const ada = grantFor();
const facts = (target, outcome = "ok") => ({ site: "a.test", target, outcome });
const click = (target, grant = ada) => record(grant, "browser_click", facts(target));
const begin = (target) => beginAttempt(ada, "browser_click", () => [facts(target, "running")]);

async function written() {
  mock.timers.tick(JOURNAL_WRITES_EVERY_MS);
  return (await storedEntries()).map(({ site, target, count }) => `${target || site} ×${count}`);
}

mock.timers.enable({ apis: ["setTimeout"] });
beforeEach(clearJournal);

test("ordinary work keeps its order, and goes on after a restart", async () => {
  for (const target of ["Next", "Email", "Next"]) click(target);
  await written();
  await loadJournal();
  click("Next");
  assert.deepEqual(await written(), ["Next ×1", "Email ×1", "Next ×2"]);
});

test("a round that is retried without end pushes nothing out", async () => {
  click("Pay");
  for (let round = 0; round < MOST_ENTRIES; round++) {
    click("Open");
    click("Retry");
    recordStopped(ada, "https://bank.test/x?y");
  }
  const again = MOST_ENTRIES - 1;
  const expected = ["Pay ×1", "Open ×1", "Retry ×1", `Open ×${again}`, `Retry ×${again}`];
  assert.deepEqual(await written(), [...expected, `bank.test ×${MOST_ENTRIES}`]);
});

test("a flood costs only its own gateway and agent their entries", async () => {
  click("Pay");
  click("Ship", grantFor({ pairing: "work", agent: "bob" }));
  for (let number = 0; number < 2 * MOST_ENTRIES; number++) click(number, grantFor({ pairing: "work" }));
  const entries = await written();
  assert.deepEqual(entries.slice(0, 2), ["Pay ×1", "Ship ×1"]);
  assert.ok(entries.length <= MOST_ENTRIES && entries.length > MOST_ENTRIES * 0.9);
});

test("a call is in progress until it ends", async () => {
  const clicking = begin("Save");
  mock.timers.tick(SHOWN_RUNNING_AFTER_MS);
  assert.deepEqual(
    runningCalls().map(({ target, outcome }) => [target, outcome]),
    [["Save", "running"]],
  );
  clicking.end([facts("Save")]);
  assert.deepEqual([runningCalls(), await written()], [[], ["Save ×1"]]);
});

test("an input that the browser did not outlive is entered once it starts again", async () => {
  await written();
  await written();
  const earlier = await import("../../extension/background/access/journal.js?earlier");
  const [finished, cutOff] = ["Check", "Pay"].map((target) =>
    earlier.beginAttempt(ada, "browser_click", () => [facts(target, "running")]),
  );
  await finished.writeAhead();
  finished.end([facts("Check")]);
  await cutOff.writeAhead();
  // Its timers and its session storage go with it.
  await chrome.storage.session.remove(Object.keys(await chrome.storage.session.get(null)));
  mock.timers.reset();
  mock.timers.enable({ apis: ["setTimeout"] });

  await loadJournal();
  await written();
  await loadJournal();
  await written();

  const entries = (await storedEntries()).map(({ target, outcome, done }) => [target, outcome, done]);
  assert.deepEqual(entries, [
    ["Check", "ok", undefined],
    ["Pay", "interrupted", "unknown"],
  ]);
});

test("no request is shown as waiting after it was answered or lost", async () => {
  for (const request of ["answered", "lost"])
    record(ada, "browser_click", { ...facts("Pay", "approval_needed"), request });
  await written();

  recordLateAnswer("answered", "once");
  await written();
  await loadJournal();
  await written();

  assert.deepEqual(
    (await storedEntries()).map(({ decision }) => decision),
    ["once", "unanswered"],
  );
});

test("a name does not bring back what the agent typed", () => {
  const cases = [
    [[{ text: "divorce law" }], "Search for “Divorce Lawyers” nearby", "Search for … nearby"],
    [[{ value: "zurich" }], "Zürich Airport", "… Airport"],
    [[{ value: "离婚" }], "离婚律师", "…"],
    [[..."flu"].map((key) => ({ key })), "Influenza tests", "… tests"],
    [[{ value: "Please send me the report on my biopsy" }], "Send", "Send"],
    [[{ value: "Please send me the report on my biopsy" }], "Biopsy results", "… results"],
    [[{ value: "email@a.test" }, { key: "Enter" }, { text: "a" }], "Enter an email", "Enter an email"],
  ];
  for (const [at, [inputs, name, expected]] of cases.entries()) {
    const grant = grantFor({ agent: `agent ${at}` });
    for (const input of inputs) noteTyped(grant, input);
    assert.deepEqual([withoutTyped(grant, name), withoutTyped(ada, name)], [expected, name]);
  }
});
