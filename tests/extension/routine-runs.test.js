import "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { mayHaveChangedSite } from "../../extension/background/routines/repeating.js";
import {
  deleteRoutinesOf,
  hasUnreadableRoutines,
  routineNamed,
  saveRoutine,
  visibleRoutines,
} from "../../extension/background/routines/store.js";

test("a step counts as a change to the site unless it only filled a field or asked for a page", () => {
  const click = (role, effect) => ({ tool: "browser_click", target: { role }, effect });
  const typing = (text) => ({ tool: "browser_type", args: { text } });
  const [fill, button, link] = [{ tool: "browser_fill" }, click("button"), click("link", { url: "/next" })];
  for (const [step, seen, expected] of [
    [fill, [], false],
    [fill, ["GET xmlhttprequest", "POST ping"], false],
    [fill, ["PUT xmlhttprequest"], true],
    [fill, ["socket"], true],
    [typing("Ash"), [], false],
    [typing("Ash\n"), [], true],
    [button, [], true],
    [button, ["GET xmlhttprequest"], true],
    [button, ["GET main_frame", "POST xmlhttprequest"], false],
    [button, ["POST xmlhttprequest", "GET main_frame"], true],
    [button, ["POST main_frame"], true],
    [click("button", { sends: true }), ["GET main_frame"], true],
    [link, [], false],
    [link, ["socket", "GET main_frame"], true],
    [click("link", { message: "Paid." }), [], true],
  ]) {
    const entries = ["POST main_frame", ...seen]
      .filter((each) => each !== "socket")
      .map((each, serial) => ({ serial, method: each.split(" ")[0], type: each.split(" ")[1] }));
    const caused = { urls: seen.includes("socket") ? ["wss://b.test/"] : [] };
    const action = { drives: true, tool: {}, mark: { serial: 0 }, state: { requests: { entries } }, caused };
    assert.equal(
      mayHaveChangedSite(step, { ...action, acted: true }),
      expected,
      JSON.stringify([step, seen]),
    );
    assert.equal(mayHaveChangedSite(step, { ...action, acted: false }), false);
  }
});

test("a damaged routine is left out and stays stored, and the others still work", async () => {
  const { stored } = chrome.storage.local;
  const grant = { pairing: "p" };
  const routine = (name) => ({ format: 1, name, steps: [{ tool: "browser_read" }] });
  const entry = (changes) => ({ owner: "token", savedAt: 1, routine: { ...routine("old"), ...changes } });
  const names = async () => (await visibleRoutines(grant)).map((each) => each.routine.name);
  const damaged = [
    null,
    { owner: "token" },
    { ...entry(), owner: 7 },
    entry({ name: "cut", steps: [null] }),
    entry({ name: "newer", format: 2 }),
  ];
  stored["routines:p"] = [...damaged, entry()];

  await saveRoutine("p", "token", routine("new"));

  assert.deepEqual(await names(), ["old", "new"]);
  assert.deepEqual(stored["routines:p"].slice(2), damaged);
  assert.ok(await hasUnreadableRoutines(grant));
  await assert.rejects(routineNamed(grant, "cut"), /steps\[0\]/);
  await assert.rejects(routineNamed(grant, "newer"), { code: "unsupported" });

  stored["routines:p"] = "not a list";
  await saveRoutine("p", "token", routine("new"));
  assert.deepEqual(await names(), ["new"]);
  await deleteRoutinesOf("p");
  assert.equal(stored["routines:p"], undefined);
});
