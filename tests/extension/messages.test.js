import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";

import { Messages } from "../../extension/background/link/messages.js";
import { pack } from "../../extension/background/link/packing.js";
import { Pieces } from "../../extension/background/link/pieces.js";
import { SendWindow } from "../../extension/background/link/send-window.js";
import { FLOW, LIMITS } from "../../extension/shared/protocol.js";

const FILE = randomBytes(400_001).toString("base64");

/** Two ends of one connection. Frames wait in `queue` until `flush`. */
function connection() {
  const queue = [];
  const received = [];
  const near = new Messages((frame) => queue.push([far, frame]));
  const far = new Messages((frame) => queue.push([near, frame]));
  function flush() {
    let bytes = 0;
    for (const [end, frame] of queue) {
      bytes += frame.length;
      const message = end.receive(frame.buffer ?? frame);
      if (message) received.push(message);
    }
    queue.length = 0;
    return bytes;
  }
  return { near, queue, received, flush };
}

test("a file travels as bytes, and small messages and smaller files pass it", () => {
  const { near, received, flush } = connection();
  const large = { type: "task", id: 1, params: { data: FILE } };
  const smaller = { type: "result", id: 2, result: { text: "é".repeat(70_000) } };
  for (const message of [large, smaller, { type: "ping" }]) near.send(message);

  assert.ok(flush() < 550_000);
  assert.deepEqual(received, [{ type: "ping" }, smaller, large]);
});

test("a page's value that only looks like a file arrives unchanged", () => {
  const digits = FILE.slice(0, 80_000);
  for (const ending of ["Q", "QR==", "QQ==QQ==", "QQ\n=", "\ud800abc", "QUI=", "    QUJD"]) {
    const { near, received, flush } = connection();
    const message = { type: "result", id: 1, result: { value: { data: digits + ending } } };
    near.send(message);
    flush();
    assert.deepEqual(received, [message]);
  }
});

test("an aborted transfer sends no more", () => {
  const { near, received, flush } = connection();
  near.send({ type: "result", id: 1, result: { data: FILE } });
  near.receive(JSON.stringify({ type: "abort", transfer: 1 }));

  assert.ok(flush() < 1.2 * FLOW.FIRST_WINDOW_BYTES);
  assert.deepEqual(received, []);
});

test("a transfer that its sender stops sends no more, and the receiver drops what it has", async () => {
  const { near, received, flush } = connection();
  const controller = new AbortController();
  const sending = near.send({ type: "result", id: 1, result: { data: FILE } }, controller.signal);
  controller.abort();

  assert.ok(flush() < 1.2 * FLOW.FIRST_WINDOW_BYTES);
  assert.deepEqual([await sending, received], [false, []]);
});

test("a message past the limit in bytes is not sent", () => {
  const { near, queue } = connection();
  assert.equal(near.send({ text: "é".repeat(LIMITS.MESSAGE_BYTES / 2) }), null);
  assert.deepEqual(queue, []);
});

test("the time that a request took to arrive is taken from its call", () => {
  let now = 0;
  const frames = [];
  const request = { type: "request", id: 1, timeoutMs: 45_000 };
  new Pieces((frame) => frames.push(frame)).send(request, pack(request));
  const receiver = new Pieces(
    () => {},
    () => now,
  );
  receiver.control(JSON.parse(frames[0]));
  now = 20_000;
  assert.equal(receiver.receive(frames[1].buffer).timeoutMs, 25_000);
});

for (const [bytesPerMs, size] of [
  [125, 2_500_000],
  [1250, 25_000_000],
]) {
  test(`the window fills a link of ${bytesPerMs / 125} Mbit/s and keeps its queue short`, () => {
    const window = new SendWindow();
    const acks = [];
    let [now, sent, busyUntil] = [0, 0, 0];
    while (sent < size) {
      for (let piece; (piece = window.nextPiece(now)); sent += piece) {
        window.sent(piece, now);
        busyUntil = Math.max(busyUntil, now) + piece / bytesPerMs;
        acks.push(busyUntil + 200);
        assert.ok(busyUntil - now < 1500);
      }
      window.acknowledged((now = acks.shift()));
    }
    assert.ok(busyUntil < (1.1 * sent) / bytesPerMs);
  });
}
