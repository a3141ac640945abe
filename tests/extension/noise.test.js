import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Handshake } from "../../extension/background/link/noise.js";

const VECTOR = JSON.parse(readFileSync(new URL("../support/noise-vector.json", import.meta.url)));
const bytes = (hex) => new Uint8Array(Buffer.from(hex, "hex"));

test("the initiator matches the published vector", async (context) => {
  const [payloads, ciphertexts] = [VECTOR.payloads.map(bytes), VECTOR.ciphertexts.map(bytes)];
  const pkcs8 = bytes(`302e020100300506032b656e04220420${VECTOR.initiatorEphemeral}`);
  context.mock.method(crypto.subtle, "generateKey", async () => ({
    privateKey: await crypto.subtle.importKey("pkcs8", pkcs8, "X25519", false, ["deriveBits"]),
    publicKey: await crypto.subtle.importKey("raw", ciphertexts[0].subarray(0, 32), "X25519", true, []),
  }));

  const handshake = await Handshake.begin(bytes(VECTOR.psk), bytes(VECTOR.prologue));
  assert.deepEqual(await handshake.write(payloads[0]), ciphertexts[0]);
  assert.deepEqual(await handshake.read(ciphertexts[1]), payloads[1]);
  assert.deepEqual(handshake.hash, bytes(VECTOR.handshakeHash));
  const { sending, receiving } = await handshake.split();
  for (const at of [2, 4]) {
    assert.deepEqual(await sending.encrypt(payloads[at]), ciphertexts[at]);
    assert.deepEqual(await receiving.decrypt(ciphertexts[at + 1]), payloads[at + 1]);
  }
});
