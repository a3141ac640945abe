import assert from "node:assert/strict";
import { test } from "node:test";

import {
  browserIdIn,
  readGateway,
  readToken,
  splitPairing,
  tokenReadings,
} from "../../extension/shared/typed.js";

test("a gateway's address is read as people type it", () => {
  for (const typed of ["box", " box:17833 ", "http://box:17833/mcp", "“box：17833”", "box : 17833"])
    assert.equal(readGateway(typed), "ws://box:17833/", typed);
  assert.equal(readGateway("https://relay.test/team/mcp/laptop"), "wss://relay.test/team/");
  assert.equal(readGateway("relay.test:443"), "wss://relay.test/");
});

test("a wrong address gets its own reason", () => {
  for (const [typed, message] of Object.entries({
    "": "errorAddressEmpty",
    "ftp://box": "errorAddressScheme",
    "box:99999": "errorAddressPort",
    "0.0.0.0:17833": "errorAddressAny",
    "ws://ada:x@box": "errorAddressUser",
  }))
    assert.throws(() => readGateway(typed), { message });
});

test("a pairing string is found in a copied line", () => {
  assert.deepEqual(splitPairing("Paste: ws://box:17833/#token=a+b&id=laptop now"), {
    gateway: "ws://box:17833/",
    token: "a+b",
    browserId: "laptop",
  });
  assert.equal(splitPairing("box:17833"), null);
});

test("a token may come with its header's word, but is not an agent key", () => {
  assert.equal(readToken(" Bearer abc "), "abc");
  assert.throws(() => readToken(`bba_${"0".repeat(64)}`), { message: "errorTokenAgentKey" });
});

test("a pairing string is read out of the sentence around it", () => {
  for (const typed of [
    "Use ws://box/#token=abc&id=laptop.",
    "(ws://box/#token=abc&id=laptop), then",
    "[ws://box/#token=abc&amp;id=laptop]",
    "配对：ws://box/#token=abc&id=laptop。然后",
    "“ws://box/#token=a\u200bbc&id=laptop”",
  ])
    assert.deepEqual(splitPairing(typed), { gateway: "ws://box/", token: "abc", browserId: "laptop" }, typed);
  for (const typed of ["ws://box:9/.", "box:9.", "ws:/box:9", "http//box:9"])
    assert.equal(readGateway(typed), "ws://box:9/", typed);
});

test("a token with punctuation around it has two readings", () => {
  for (const typed of ["abc.", '"abc"', "(abc),", "token=abc", "--token abc", "abc。"])
    assert.deepEqual(tokenReadings(typed), ["abc", typed]);
  for (const typed of ["a.b+c/==", "-a_b-", "..."]) assert.deepEqual(tokenReadings(typed), [typed]);
});

test("a pairing string is read wherever a line break or a Markdown link has got into it", () => {
  const token = "0123456789abcdef".repeat(3);
  const whole = `ws://box.lan:17833/#token=${token}&id=my_laptop`;
  const typed = [
    `[${whole}](${whole})`,
    `See [the pairing](<${whole}>).`,
    `[ws://box.lan:17833/#token=0123…](${whole} "pair")`,
    whole.replace("_", "\\_"),
    `${whole}\nThanks`,
    `${whole}\nthen open the popup`,
    `Open http://box.lan:17833/ and paste\n${whole}`,
    whole.replace("89ab", "89 ab"),
    whole.match(/.{1,20}/g).join("\n"),
  ];
  for (let at = 5; at < whole.length; at++)
    for (const gap of ["\n", "\r\n   ", "\n> "])
      typed.push(`Paste ${whole.slice(0, at)}${gap}${whole.slice(at)}\nin there`);
  for (const text of typed)
    assert.deepEqual(
      splitPairing(text),
      { gateway: "ws://box.lan:17833/", token, browserId: "my_laptop" },
      text,
    );
  for (const after of ["\nbye", "\nface", " a"])
    assert.equal(splitPairing(`ws://box/#token=${token}${after}`).token, token);
  assert.equal(readToken(token.replace("89", "8 9")), token);
});

test("an MCP URL names its browser", () => {
  for (const typed of [
    "https://host/mcp/laptop",
    "“host:9/bridge/mcp/laptop/”",
    "https://host/mcp/laptop?agent=a",
  ])
    assert.equal(browserIdIn(typed), "laptop", typed);
  assert.equal(browserIdIn("https://host/mcp"), "");
  assert.equal(splitPairing("https://host/mcp/laptop#token=abc").browserId, "laptop");
});

test("a wrapped pairing string for --via keeps both halves of its token", () => {
  const token = `bbv_${"a1".repeat(24)}.${"b2".repeat(24)}`;
  const whole = `wss://relay.test/#token=${token}`;
  for (let at = 6; at < whole.length; at++)
    assert.equal(splitPairing(`${whole.slice(0, at)}\n${whole.slice(at)}`).token, token, String(at));
});

test("a token after an encoded # never becomes a part of the address, and a port alone is no address", () => {
  const typed = "wss://r.test/%23token=abc&id=laptop";
  assert.deepEqual(splitPairing(typed), { gateway: "wss://r.test/", token: "abc", browserId: "laptop" });
  assert.equal(readGateway(typed), "wss://r.test/");
  assert.throws(() => readGateway("17833"), /errorAddressShape/);
});
