import assert from "node:assert/strict";
import { test } from "node:test";

import { Navigation } from "../../extension/background/tab/navigation.js";
import { BEGINNING, Timeline } from "../../extension/background/tab/timeline.js";

const [A, B] = ["https://a.test/", "https://b.test/"];

function headingFor(url, duringAction = false) {
  const navigation = new Navigation(new Timeline());
  navigation.start(url, duringAction);
  return navigation;
}

test("a page is requested, committed, parsed and loaded", () => {
  const navigation = headingFor(A);
  const phases = [navigation.phase];
  for (const step of [
    () => navigation.commit(),
    () => navigation.reach("parsed"),
    () => navigation.reach("loaded"),
  ]) {
    step();
    phases.push(navigation.phase);
  }
  assert.deepEqual(phases, ["requested", "committed", "parsed", "loaded"]);
  assert.deepEqual(
    [navigation.startedSince(BEGINNING), navigation.hasCommitted, navigation.isUnseen],
    [true, true, true],
  );
});

test("the old page's load does not end the wait for the next", () => {
  const navigation = headingFor(A);
  navigation.reach("loaded");
  assert.equal(navigation.phase, "requested");
});

test("a move within the document ends only the navigation that asked for it", () => {
  const navigation = headingFor(`${A}#top`);
  navigation.moveWithin(`${A}#other`, false);
  assert.equal(navigation.phase, "requested");
  navigation.moveWithin(`${A}#top`, false);
  assert.deepEqual(
    [navigation.phase, navigation.hasCommitted, navigation.arrivedSince(BEGINNING)],
    ["loaded", false, true],
  );
});

test("a redirect belongs to the navigation, and an earlier address does not", () => {
  const navigation = headingFor(A);
  assert.equal(navigation.supersedes(B), true);
  navigation.request(B);
  assert.equal(navigation.supersedes(B), false);
});

test("a navigation is overtaken by another, but not by its own second start", () => {
  const navigation = headingFor(A);
  navigation.request(B);
  navigation.start(A, false);
  assert.equal(navigation.hasOvertaken(B), false);
  navigation.start(B, false);
  assert.deepEqual([navigation.hasOvertaken(A), navigation.hasOvertaken(B)], [true, false]);
});

test("a navigation that is given up leaves the page, whose status is not the answer's", () => {
  const navigation = headingFor(A);
  navigation.respond(200);
  navigation.commit();
  assert.deepEqual([navigation.pageStatus, navigation.isAbandoned], [200, false]);
  navigation.start(B, false);
  navigation.respond(204);
  navigation.moveWithin(`${A}?tick`, false);
  navigation.abandon();
  assert.deepEqual([navigation.pageStatus, navigation.isAbandoned], [undefined, true]);
});

test("an error lasts until the next start", () => {
  const navigation = headingFor(A);
  navigation.fail("net::ERR_FAILED");
  assert.deepEqual([navigation.phase, navigation.error], ["loaded", "net::ERR_FAILED"]);
  navigation.start(B, false);
  assert.equal(navigation.error, null);
});

test("a page that sends the tab on follows the agent only while it loads", () => {
  const navigation = headingFor(A, true);
  navigation.commit();
  navigation.start(B, false);
  assert.equal(navigation.byAgent, true);
  navigation.commit();
  navigation.reach("loaded");
  navigation.start(A, false);
  assert.equal(navigation.byAgent, false);
});

test("each navigation is reported as blocked once", () => {
  const navigation = headingFor(A);
  assert.deepEqual([navigation.block(), navigation.block()], [false, true]);
  navigation.start(A, false);
  assert.equal(navigation.block(), false);
});
