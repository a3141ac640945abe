import assert from "node:assert/strict";
import { test } from "node:test";

import { stepsFrom } from "../../extension/shared/routines/recorded-steps.js";
import { endedPairings } from "../../extension/shared/settings.js";

const SITE = "https://shop.example";

const click = (at, more = {}) => ({
  kind: "step",
  at,
  step: { tool: "browser_click", args: { ref: "" }, ...more },
});
const arrival = (at, path, cause = "link") => ({
  kind: "arrived",
  at,
  url: SITE + path,
  cause,
  isNewDocument: true,
});

/** The steps after the first, each as its tool or address, and its effect. */
function stepsAfter(...events) {
  const all = [{ kind: "start", at: 0, url: `${SITE}/list` }, ...events].map((each) => ({
    tabId: 1,
    ...each,
  }));
  const steps = stepsFrom(all).map(({ tool, args, effect }) => [args.url ?? tool.slice(8), effect]);
  return JSON.parse(JSON.stringify(steps.slice(1)));
}

test("an effect belongs to the step before it in time, whichever is told first", () => {
  const events = [click(100), { kind: "sent", at: 150 }, arrival(300, "/done?id=1"), click(900)];
  const expected = [
    ["click", { url: `${SITE}/done`, sends: true }],
    ["click", {}],
  ];
  assert.deepEqual(stepsAfter(...events), expected);
  assert.deepEqual(stepsAfter(...events.toReversed()), expected);
});

test("a poll, the next page's request and a count are no effects", () => {
  assert.deepEqual(stepsAfter(click(100), { kind: "sent", at: 9000 }), [["click", {}]]);
  assert.deepEqual(stepsAfter(click(100), arrival(200, "/next"), { kind: "sent", at: 300 }), [
    ["click", { url: `${SITE}/next` }],
  ]);
  assert.deepEqual(stepsAfter(click(100), { kind: "message", at: 200, text: "3 chosen" }), [["click", {}]]);
});

test("only the person's own navigation is a step, with the address as they gave it", () => {
  const entered = { kind: "entered", at: 100, url: `${SITE}/short` };
  for (const cause of ["typed", "link"])
    assert.deepEqual(stepsAfter(entered, arrival(200, "/long", cause)), [[`${SITE}/short`, {}]]);
  assert.deepEqual(stepsAfter(arrival(200, "/before", "history")), [[`${SITE}/before`, {}]]);
  assert.deepEqual(stepsAfter({ kind: "script-traversal", at: 100 }, arrival(200, "/before", "history")), []);
  assert.deepEqual(stepsAfter(arrival(200, "/elsewhere")), []);
});

test("a click on plain text is a step only if something follows", () => {
  const idle = click(100, { needsEffect: true });
  assert.deepEqual(stepsAfter(idle), []);
  assert.deepEqual(stepsAfter(idle, { kind: "changed", at: 150, isVisible: false }), [["click", {}]]);
  assert.deepEqual(stepsAfter(idle, { kind: "changed", at: 150, isVisible: true }), [
    ["click", { changes: true }],
  ]);
});

test("a tab that opens only for a file makes a download, and a stray dialog makes no step", () => {
  const opened = { kind: "opened", at: 150, tabId: 2, openerId: 1 };
  assert.deepEqual(stepsAfter(click(100), opened, { kind: "download", at: 200, tabId: 2 }), [
    ["download", {}],
  ]);
  const dialog = { kind: "dialog", at: 100, type: "alert", message: "Hello" };
  assert.deepEqual(stepsAfter(dialog, click(200, { tool: "browser_dialog" })), []);
});

test("a sign-in ends with its code, and the job starts where it led", () => {
  const secret = (at, more) => click(at, { tool: "browser_fill", isSecret: true, ...more });
  const events = [
    { kind: "start", at: 0, url: `${SITE}/login` },
    secret(100, { loginPart: "password", isOnLoginPage: true }),
    click(200),
    { kind: "sent", at: 210 },
    arrival(300, "/code"),
    secret(400, { loginPart: "code" }),
    arrival(500, "/home"),
    click(600),
  ].map((each) => ({ tabId: 1, ...each }));
  const job = stepsFrom(events).filter(({ isSignIn }) => !isSignIn);
  assert.deepEqual(
    job.map(({ tool, args }) => args.url ?? tool),
    [`${SITE}/home`, "browser_click"],
  );
  assert.ok(stepsFrom(events.slice(0, -1)).every(({ isSignIn }) => !isSignIn));
});

test("a pairing ends when it is removed or given to another gateway, not when it moves or is renewed", () => {
  const old = { id: "one", gateway: "ws://a", token: "t" };
  const ended = (...pairings) => endedPairings({ pairings: [old] }, { pairings });
  for (const change of [{ gateway: "ws://b" }, { token: "u" }])
    assert.deepEqual(ended({ ...old, ...change }), []);
  for (const change of [{ gateway: "" }, { gateway: "ws://b", token: "u" }, { id: "two" }])
    assert.deepEqual(ended({ ...old, ...change }), ["one"]);
});
