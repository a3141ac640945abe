import "./browser-stub.js";

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { Link } from "../../extension/background/link/link.js";
import { CLOSE_CODES } from "../../extension/shared/protocol.js";
import { PING_EVERY_MS, PONG_WITHIN_MS, REDIAL_AFTER_REFUSAL_MS } from "../../extension/shared/timings.js";
import { encryptWithoutThreads, GatewaySocket, idle, until } from "./gateway-socket.js";

const ADDRESS = { gateway: "ws://127.0.0.1:1/", token: "token", browserId: "default" };
const HANDLERS = { login: () => ({}), up() {}, down() {}, message: (message) => heard.push(message) };
const HOUR = 3_600_000;
let sockets, heard;

encryptWithoutThreads();
globalThis.WebSocket = class extends GatewaySocket {
  constructor(url) {
    super(url);
    sockets.push(this);
  }
};

beforeEach(async () => {
  [sockets, heard] = [[], []];
  await chrome.storage.local.remove("proven");
  mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
});
afterEach(() => mock.reset());

function pass(ms) {
  for (let passed = 0; passed < ms; passed += 1000) mock.timers.tick(1000);
}

function stepDate(ms) {
  const date = Date.now() + ms;
  mock.method(Date, "now", () => date);
}

function dialling() {
  const link = new Link("default", HANDLERS);
  link.reconnect(ADDRESS);
  return link;
}

async function connected(provenToken = ADDRESS.token) {
  const link = dialling();
  await sockets.at(-1).welcome(ADDRESS.token, {}, provenToken);
  heard.length = 0;
  return link;
}

async function closeWith(close) {
  sockets.at(-1).onclose(close);
  await idle();
}

test("pieces keep the link up without a pong, and silence ends it, whatever the date does", async () => {
  const link = await connected();
  for (const step of [60_000, -HOUR, HOUR, -HOUR]) {
    stepDate(step);
    pass(PONG_WITHIN_MS - 1000);
    sockets[0].deliver(sockets[0].record(1, new Uint8Array(100)));
    await idle();
  }
  assert.deepEqual([link.state, sockets.length], ["connected", 1]);

  pass(PING_EVERY_MS + PONG_WITHIN_MS);
  assert.equal(link.state, "lost");
});

test("a refused link dials again in time after a restart of the background, with the date set back", async () => {
  const stopped = await connected();
  await closeWith({ code: CLOSE_CODES.TRY_LATER });
  stopped.hangUp();
  stepDate(-HOUR);

  const link = new Link("default", HANDLERS);
  await link.resume(ADDRESS);
  assert.deepEqual([link.state, sockets.length], ["throttled", 1]);
  pass(REDIAL_AFTER_REFUSAL_MS);
  assert.equal(sockets.length, 2);
});

test("each login of one link names the same instance, and another link's does not", async () => {
  await connected();
  await closeWith({ code: CLOSE_CODES.GOING_AWAY });
  pass(1000);
  await sockets[1].welcome(ADDRESS.token);
  await connected();

  const [first, second, other] = sockets.map((socket) => socket.messages[0].instance);
  assert.equal(second, first);
  assert.notEqual(other, first);
});

const IMPOSTORS = {
  "a welcome in the clear": async (socket) => {
    socket.onopen();
    socket.deliver(JSON.stringify({ type: "welcome", policy: { permission: "full" } }));
  },
  "the hello sent back": async (socket) => {
    socket.onopen();
    await until(() => socket.frames.length);
    socket.deliver(socket.frames[0]);
  },
  "another token": (socket) => socket.shakeHands("another"),
  "a proof of another token": (socket) => socket.shakeHands(ADDRESS.token, "another"),
};

for (const [name, pose] of Object.entries(IMPOSTORS)) {
  test(`a program that answers with ${name} gets only the hello`, async () => {
    const link = dialling();
    await pose(sockets[0]);
    await until(() => link.state !== "connecting");

    assert.deepEqual([link.state, sockets[0].frames.length, heard], ["unproven", 1, []]);
    assert.deepEqual(Object.keys(JSON.parse(sockets[0].frames[0])), ["type", "proto", "browserId", "noise"]);
  });
}

test("once a gateway has given the proof, the fingerprint alone is refused, until the person pairs anew", async () => {
  (await connected(null)).hangUp();
  (await connected()).hangUp();
  const link = new Link("default", HANDLERS);
  await link.resume(ADDRESS);
  await sockets[2].shakeHands(ADDRESS.token, null);
  await until(() => link.state === "unproven");
  assert.equal(sockets[2].frames.length, 1);

  link.forgetProof();
  link.reconnect();
  await sockets[3].welcome(ADDRESS.token, {}, null);
  assert.equal(link.state, "connected");
});

test("a strict token is never shown without the proof, not even at the first connection", async () => {
  const token = "0000000000000000000000000000000000000000210b2645";
  const link = new Link("default", HANDLERS);
  link.reconnect({ ...ADDRESS, token });
  await sockets[0].shakeHands(token, null);
  await until(() => link.state === "unproven");
  assert.equal(sockets[0].frames.length, 1);

  link.reconnect();
  await sockets[1].welcome(token, {}, token);
  assert.equal(link.state, "connected");
});

const flipped = (record) => new Uint8Array(record).map((byte, at) => (at === 5 ? byte ^ 1 : byte)).buffer;
const TAMPERINGS = {
  altered: ([one, two, three]) => [one, flipped(two), three],
  repeated: ([one, two]) => [one, one, two],
  dropped: ([one, , three]) => [one, three],
  reordered: ([one, two, three]) => [one, three, two],
  added: ([one, two]) => [one, '{"type":"request","id":9}', two],
};

for (const [name, tamper] of Object.entries(TAMPERINGS)) {
  test(`a record that is ${name} ends the link, and nothing after it is obeyed`, async () => {
    const link = await connected();
    const records = [1, 2, 3].map((id) => sockets[0].record(0, JSON.stringify({ type: "request", id })));
    for (const record of tamper(records)) sockets[0].deliver(record);
    await idle();

    assert.deepEqual([link.state, heard], ["lost", [{ type: "request", id: 1 }]]);
  });
}

test("only an encrypted close says that the browser was replaced", async () => {
  const link = await connected();
  await closeWith({ code: CLOSE_CODES.REPLACED });
  assert.equal(link.state, "lost");

  pass(1000);
  await sockets[1].welcome(ADDRESS.token);
  sockets[1].say({ type: "close", code: CLOSE_CODES.REPLACED });
  await closeWith({ code: 1006 });
  assert.equal(link.state, "replaced");
});

test("a mismatch says which end is the older", async () => {
  for (const [protocol, state] of Object.entries({ 4: "old_gateway", 6: "incompatible" })) {
    const link = dialling();
    await closeWith({
      code: CLOSE_CODES.PROTOCOL_MISMATCH,
      reason: `this gateway speaks protocol ${protocol}`,
    });
    assert.equal(link.state, state);
  }
});

test("a refused socket stays open until the next attempt has an answer, or the pairing changes", async () => {
  const link = dialling();
  for (const count of [1, 2]) {
    sockets.at(-1).onopen();
    sockets.at(-1).deliver('{"type":"refused"}');
    await until(() => link.retryAt);
    assert.deepEqual([link.state, sockets.length], ["refused", count]);
    if (count === 1) pass(REDIAL_AFTER_REFUSAL_MS);
    assert.deepEqual([sockets[0].isClosed, sockets[1].isClosed], [count === 2, false]);
  }
  link.reconnect({ ...ADDRESS, browserId: "other" });
  assert.ok(sockets[1].isClosed);
});
