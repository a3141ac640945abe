import { StubEvent } from "./browser-stub.js";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Documents } from "../../extension/background/tab/document.js";
import { Timeline } from "../../extension/background/tab/timeline.js";

let ports, documents, ending;

beforeEach(() => {
  ports = [];
  documents = new Documents(1, new Timeline());
  ending = new AbortController();
  chrome.tabs.connect = () => {
    const port = { sent: [], onMessage: new StubEvent(), onDisconnect: new StubEvent() };
    port.postMessage = (message) => port.sent.push(message);
    port.disconnect = () => (port.isClosed = true);
    ports.push(port);
    return port;
  };
});

const request = (document, followUp) =>
  document.request({ steps: [["aim"]] }, { signal: ending.signal, followUp });

test("one request gets its reply and the follow-up's, and is not cancelled afterwards", async () => {
  const { reply, laterReply } = request(documents.top, [["reportClick"]]);
  const [{ id, followUp }] = ports[0].sent;

  ports[0].onMessage.fire({ id, values: ["point"] });
  ports[0].onMessage.fire({ id: followUp.id, values: ["report"] });
  ending.abort();

  assert.deepEqual([(await reply).values, (await laterReply).values], [["point"], ["report"]]);
  assert.equal(ports[0].sent.length, 1);
});

test("a follow-up that nobody waits for is cancelled in the page", () => {
  const { id } = request(documents.top, [["reportClick"]]);
  ports[0].onMessage.fire({ id, values: [] });

  ending.abort();

  assert.deepEqual(ports[0].sent[1], { id, cancel: true });
});

test("a new top document ends every frame's, and nothing more is sent to them", async () => {
  const frame = documents.in(7);
  const { reply } = request(frame);

  documents.commit(0);
  frame.post({ steps: [["finishClick"]] });

  assert.deepEqual(
    [await reply, ports[0].isClosed, ports[0].sent.length, ports.length],
    ["disconnected", true, 1, 1],
  );
  assert.throws(() => request(frame), { code: "stale_ref" });
});

test("a missing script is told from one that went away, as only the first may be sent the request again", async () => {
  const outcomes = [];
  for (const error of [
    new Error("Could not establish connection. Receiving end does not exist."),
    undefined,
  ]) {
    const { reply } = request(documents.top);
    Object.assign(ports.at(-1), { error }).onDisconnect.fire();
    outcomes.push(await reply);
  }

  assert.deepEqual(outcomes, ["no script", "disconnected"]);
});
