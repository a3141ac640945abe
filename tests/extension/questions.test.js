import "./browser-stub.js";

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { withdrawRequests } from "../../extension/background/access/open-requests.js";
import { answerQuestion, askPerson, questionOf } from "../../extension/background/access/questions.js";
import { AGENT_RETURNS_WITHIN_MS } from "../../extension/shared/timings.js";

const ask = async (agent = "ada", pairing = "home") =>
  askPerson({ pairing, agent }, { message: "?", site: "", tabId: null });

/** One call's wait, which ends after a second, or at once with an error's code. */
async function wait(question, { code, knowsId = true } = {}) {
  const call = new AbortController();
  const waiting = question.wait({ signal: call.signal, ms: 1000, outlastsLink: knowsId });
  if (code) call.abort({ code });
  else mock.timers.tick(1000);
  await waiting;
  return question.status;
}

beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
afterEach(() => {
  withdrawRequests(() => true, "The test is over.");
  mock.timers.reset();
});

test("a question lasts while its agent keeps calling, and ends when it has left", async () => {
  const question = await ask();
  for (let turn = 0; turn < 3; turn++) {
    assert.equal(await wait(question), "waiting");
    mock.timers.tick(AGENT_RETURNS_WITHIN_MS - 1);
  }
  mock.timers.tick(1);
  answerQuestion(question.view.id, "done");
  assert.equal(question.status, "withdrawn");
});

test("only an agent that has the id can come back after a lost link", async () => {
  assert.equal(await wait(await ask(), { code: "browser_disconnected" }), "waiting");
  assert.equal(await wait(await ask(), { code: "browser_disconnected", knowsId: false }), "withdrawn");
  assert.equal(await wait(await ask(), { code: "timeout" }), "withdrawn");
});

test("a second question replaces that agent's first, and not its namesake's", async () => {
  const [first, namesakes, second] = await Promise.all([ask(), ask("ada", "work"), ask()]);
  assert.deepEqual([first.status, namesakes.status, second.status], ["withdrawn", "waiting", "waiting"]);
  assert.equal(questionOf({ pairing: "work", agent: "ada" }, second.view.id), undefined);
});

test("a gateway with many agents cannot fill the screen, or stop another's question", async () => {
  for (let number = 0; number < 8; number++) await ask(`agent ${number}`);
  await assert.rejects(ask(), { code: "busy" });
  assert.equal((await ask("ada", "work")).status, "waiting");
});
