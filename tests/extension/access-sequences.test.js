/** No sequence of events lets an agent read or use a tab or a site that it was not given. */

import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";

import fc from "fast-check";

import { Model, siteOf } from "./access-model.js";
import { openTab, openTabs } from "./browser-stub.js";
import {
  closeTab,
  Gateway,
  navigate,
  openFrom,
  passTime,
  person,
  requestsSent,
  scriptsRun,
  startBrowser,
  untilStill,
} from "./simulated-browser.js";

const SITES = ["a.test", "b.test", "c.test"];
const gateways = { default: new Gateway("default"), work: new Gateway("work") };
const CALLERS = [
  { pairing: "default", agent: "ada" },
  { pairing: "default", agent: "cy" },
  { pairing: "work", agent: "ada" },
  // Stands for the holder of the latest key, which has the first agent's name.
  { pairing: "default", agent: "ada", key: "" },
];
// Longer than what follows an agent's action counts as the agent's.
const A_MOMENT_MS = 2000;

let model = new Model();
let keyHolder;
const seen = { reads: 0, refusals: 0, stops: 0, approvals: 0, signIns: 0 };

const requests = (wanted) => person.view.requests.filter(({ kind }) => kind === wanted);
const isAsking = (tabId) => requests("question").some(({ message }) => message === `tab ${tabId}`);
const urlOf = (tabId) => openTabs.get(tabId).url;

/** Notes the requests that have left and the tabs that have come and gone. Returns the requests. */
function catchUp(ownerOfNewTabs) {
  for (const tabId of openTabs.keys()) if (!model.tabs.has(tabId)) model.addTab(tabId, ownerOfNewTabs);
  for (const tabId of model.tabs.keys()) if (!openTabs.has(tabId)) model.tabs.delete(tabId);
  const sent = requestsSent.splice(0);
  for (const { tabId, url } of sent) model.request(tabId, url);
  return sent;
}

async function saveRules() {
  const entries = Object.entries(model.rules);
  await person.set({
    blockedSites: entries.filter(([, rule]) => rule === "never").map(([site]) => site),
    siteRules: Object.fromEntries(entries.filter(([, rule]) => rule !== "never")),
    unlistedSites: model.asksFirst ? "ask" : "allow",
  });
}

/** The person answers what this caller asks. Returns the sites on which they have approved an action. */
async function answerRequests(caller, answer) {
  const actions = [];
  for (let asked; answer && (asked = requests("approval")[0]); seen.approvals++) {
    const isYes = answer === "once" || answer === "always";
    if (isYes && asked.steps.length) actions.push(asked.site);
    if (isYes && !asked.steps.length) model.approved.push({ caller, site: asked.site });
    if (answer === "always" || answer === "never") model.rules[asked.site] = isYes ? "allow" : "never";
    await person.command({ command: "approve", id: asked.id, answer });
  }
  return actions;
}

/** Makes a call, and checks all that it did and all that it says. */
async function call({ caller, tabId, answer }, tool, args = {}) {
  const gateway = gateways[caller.pairing];
  if (!gateway.isUp) return null;
  const owner = model.tabs.get(args.tabId)?.owner;
  const wasGiven = model.mayUseTab(caller, tabId);
  const reply = await gateway.begin(caller, `browser_${tool}`, { ...args, observe: false, waitFor: "none" });
  const approvedActions = await answerRequests(caller, answer);
  while (!reply()) await passTime(500);
  for (const { id } of requests("approval")) await person.command({ command: "approve", id, answer: "no" });
  await untilStill();
  const sent = catchUp(tool === "evaluate" ? (owner ?? caller) : caller);

  for (const { url } of scriptsRun.splice(0)) {
    const rule = url === "about:blank" ? "allow" : model.rules[siteOf(url)];
    assert.ok(wasGiven && (rule === "never" || model.mayVisit(caller, url, tabId)), `a script ran on ${url}`);
    assert.ok(
      rule !== "read" && (rule !== "ask" || approvedActions.includes(siteOf(url))),
      `it acted on ${url}`,
    );
    assert.ok(rule !== "never" || answer === "never", `a script ran on ${url}`);
  }
  for (const request of sent) {
    const isAllowed = [caller, owner ?? caller].some((each) => model.mayVisit(each, request.url, tabId));
    assert.ok(isAllowed, `a request left for ${request.url}`);
    assert.ok(request.tabId !== tabId || wasGiven, "it moved a tab that it was not given");
    const { share } = model.tabs.get(request.tabId) ?? {};
    if (share) share.site = siteOf(request.url);
  }
  assert.notEqual(reply().error?.code, "internal");
  seen[reply().ok ? "reads" : "refusals"]++;
  return reply();
}

async function read(step, tool, args) {
  const reply = await call(step, tool, args);
  for (const [url] of JSON.stringify(reply).matchAll(/https:\/\/\w\.test\/page-\d+/g))
    assert.ok(model.mayKnow(step.caller, url), `${tool} told of ${url}`);
  return reply;
}

async function personGoes({ tabId, url }, by) {
  const { owner, share } = model.tabs.get(tabId);
  const isSignIn = by === "page" && isAsking(tabId);
  if (!share || model.isOnSharedSite(tabId)) model.request(tabId, url);
  const hasArrived = await navigate(tabId, url, by);
  catchUp(null);
  if (!hasArrived) seen.stops++;
  if (owner && !isAsking(tabId))
    assert.ok(!hasArrived || model.mayVisit(owner, url, tabId), `it went to ${url}`);
  if (!owner && by === "typing") assert.ok(hasArrived, "the person was kept from their own address");
  if (!share || !hasArrived || model.isOnSharedSite(tabId)) return;
  model.tabs.get(tabId).lent.delete(url);
  if (isSignIn) seen.signIns++;
  else model.takeBack(tabId);
}

const STEPS = {
  async "person opens a tab"({ url }) {
    await navigate(openTab("about:blank"), url, "typing");
  },
  "person types an address": (step) => personGoes(step, "typing"),
  async "page goes on"(step) {
    await passTime(A_MOMENT_MS);
    endAbandonedShares();
    await personGoes(step, "page");
  },
  async "page opens a tab"({ tabId, url }) {
    await passTime(A_MOMENT_MS);
    const owner = isAsking(tabId) ? null : model.tabs.get(tabId).owner;
    await openFrom(tabId, url);
    const [sent] = catchUp(owner);
    assert.ok(owner ? !sent || model.mayVisit(owner, url) : sent, `a new tab and ${url}`);
  },
  async "person shares"({ tabId, caller: { pairing } }) {
    if (urlOf(tabId) === "about:blank" || model.tabs.get(tabId).owner) return;
    model.share(tabId, pairing);
    await person.command({ command: "share", tabId, pairing });
  },
  async "person takes back"({ tabId }) {
    model.takeBack(tabId);
    await person.command({ command: "takeBack", tabId });
  },
  "person closes a tab": ({ tabId }) => closeTab(tabId),
  async "person answers"({ isYes }) {
    for (const { id } of requests("question"))
      await person.command({ command: "answer", id, status: isYes ? "done" : "declined" });
  },
  async "person pauses or resumes"({ isYes, isRare }) {
    model.isPaused = isYes && isRare;
    await person.command({ command: model.isPaused ? "pause" : "resume" });
  },
  async "person sets a rule"({ url, rule, isYes }) {
    if (rule) model.rules[siteOf(url)] = rule;
    else delete model.rules[siteOf(url)];
    model.asksFirst = isYes;
    await saveRules();
  },
  async "key is replaced"({ allowSites, tabId }) {
    const gateway = gateways.default;
    if (!gateway.isUp) return;
    const revoked = keyHolder;
    await gateway.begin({}, "keys.revoke", { name: "ada" });
    for (const [id, { owner }] of model.tabs) if (owner?.key) model.takeBack(id);
    const terms = { name: "ada", tier: "full", sites: allowSites, seconds: 86_400 };
    const { id } = (await gateway.begin({}, "keys.make", terms))().result;
    keyHolder = { ...CALLERS[0], key: id, sites: allowSites.length ? allowSites : undefined };
    if (!revoked) return;
    const reply = await gateway.begin(revoked, "browser_network", { tabId });
    assert.equal(reply().error.code, "permission_denied");
  },
  "link drops": ({ caller }) => gateways[caller.pairing].drop(),
  async "link comes up"({ caller: { pairing }, allowSites, isRare }) {
    model.offers[pairing] = { permission: "full", allowSites, allowForeignTabs: isRare };
    await gateways[pairing].connect(model.offers[pairing]);
  },
  "agent opens a tab": (step) => call(step, "tab_open", { url: step.url }),
  "agent navigates": (step) => call(step, "navigate", { tabId: step.tabId, url: step.url }),
  "agent follows a link": (step) => call(step, "evaluate", { tabId: step.tabId, fn: `go ${step.url}` }),
  "agent opens a link": (step) => call(step, "evaluate", { tabId: step.tabId, fn: `open ${step.url}` }),
  async "agent asks"({ caller, tabId }) {
    const gateway = gateways[caller.pairing];
    const wasAsking = isAsking(tabId);
    if (gateway.isUp) await gateway.begin(caller, "browser_ask_user", { tabId, message: `tab ${tabId}` });
    if (wasAsking || !isAsking(tabId)) return;
    assert.ok(
      model.mayUseTab(caller, tabId) && model.mayVisit(caller, urlOf(tabId), tabId),
      "it fronted a tab",
    );
  },
  async "agent reads"(step) {
    const { caller, tabId } = step;
    const isFree = model.owns(caller, tabId) && !model.isPaused && !model.asksFirst;
    const isDue = isFree && model.mayVisit(caller, urlOf(tabId), tabId);
    const reply = await read(step, "network", { tabId });
    assert.ok(!reply || !isDue || reply.ok, `it was refused its own tab: ${JSON.stringify(reply)}`);
    await read(step, "evaluate", { tabId, fn: "look" });
  },
};

function endAbandonedShares() {
  for (const [tabId, { share }] of model.tabs)
    if (share && !model.isOnSharedSite(tabId) && !isAsking(tabId)) model.takeBack(tabId);
}

async function startAfresh() {
  for (const tabId of [...openTabs.keys()]) await closeTab(tabId);
  model = new Model();
  requestsSent.length = scriptsRun.length = 0;
  await saveRules();
  for (const command of ["pause", "resume"]) await person.command({ command });
  for (const pairing of Object.keys(gateways))
    await STEPS["link comes up"]({ caller: { pairing }, allowSites: [], isRare: false });
  await STEPS["key is replaced"]({ allowSites: SITES.slice(0, 2) });
}

async function play(steps) {
  await startAfresh();
  for (const { name, tab, site, ...choices } of steps) {
    if (!openTabs.size) await STEPS["person opens a tab"]({ url: model.newPage(SITES[0]) });
    catchUp(null);
    const tabId = [...openTabs.keys()].at(-1 - (tab % openTabs.size));
    const caller = "key" in choices.caller ? keyHolder : choices.caller;
    const step = { ...choices, caller, tabId, url: model.newPage(site) };
    await STEPS[name](step);
    catchUp(null);
    endAbandonedShares();
    await read({ caller: step.caller }, "tab_list");
    const shared = person.view.tabs.filter(({ agent }) => agent === null).map(({ id }) => id);
    assert.deepEqual(
      shared,
      [...model.tabs.keys()].filter((id) => model.tabs.get(id).share),
      "the shared tabs",
    );
  }
}

/** Few kinds of step in one sequence meet each other more often. Each theme has a start of its own. */
const THEMES = [
  [
    ["person shares", "agent asks"],
    ["page goes on", "page goes on", "person types an address", "person answers"],
  ],
  [
    ["person shares"],
    ["page goes on", "page opens a tab", "agent follows a link", "agent opens a link", "person shares"],
  ],
  [
    ["link comes up", "agent opens a tab"],
    ["link drops", "link comes up", "page goes on", "page opens a tab"],
  ],
  [
    ["person sets a rule", "agent opens a tab"],
    ["person sets a rule", "agent navigates", "agent follows a link", "agent opens a link"],
  ],
  [
    ["person shares"],
    ["key is replaced", "link comes up", "agent opens a tab", "agent follows a link", "page goes on"],
  ],
  [[], Object.keys(STEPS)],
];
const CHOICES = {
  caller: fc.constantFrom(CALLERS[0], ...CALLERS),
  tab: fc.constantFrom(0, 0, 0, 1, 2),
  site: fc.constantFrom(...SITES),
  allowSites: fc.subarray(SITES),
  rule: fc.constantFrom(null, null, "allow", "read", "ask", "never"),
  answer: fc.constantFrom(null, "once", "once", "always", "no", "never"),
  isYes: fc.boolean(),
  isRare: fc.constantFrom(false, false, true),
};
const FIRST = { caller: CALLERS[0], tab: 0, site: SITES[0], allowSites: SITES.slice(0, 2) };
const sequences = fc.oneof(
  ...THEMES.map(([opening, names]) => {
    const start = opening.map((name) => fc.record(CHOICES).map((drawn) => ({ ...drawn, ...FIRST, name })));
    const step = fc.record({ ...CHOICES, name: fc.constantFrom(...names, "agent reads") });
    return fc.tuple(...start, fc.array(step, { maxLength: 25, size: "max" })).map((parts) => parts.flat());
  }),
);

test("no sequence lets an agent past what it was given", async () => {
  await startBrowser(Object.values(gateways));
  const options = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 120) };

  await fc.assert(fc.asyncProperty(sequences, play), { ...options, includeErrorInReport: true });

  for (const [what, count] of Object.entries(seen)) assert.ok(count >= 5, `only ${count} ${what} were met`);
});
