import assert from "node:assert/strict";
import { test } from "node:test";

import { buildRoutine } from "../../extension/shared/routines/build.js";
import {
  matchesMessage,
  matchesUrl,
  messagePattern,
  urlPattern,
} from "../../extension/shared/routines/effects.js";
import { readRoutine, sitesOf } from "../../extension/shared/routines/format.js";
import { strayInPath, withPlaceholders, withValues } from "../../extension/shared/routines/parameters.js";
import { mendedTarget, targetFor } from "../../extension/shared/routines/targets.js";

test("an example becomes its parameter only as whole words, and a value is written for its place", () => {
  for (const [text, example, syntax, value, expected] of [
    ["Ash of Ashford", "Ash", "text", "$& {{p}}", "$& {{p}} of Ashford"],
    ["客户张三的订单", "张三", "text", "李四", "客户李四的订单"],
    ["http://127.0.0.1:1/u/1?x=10", "1", "url", "a/b?", "http://127.0.0.1:1/u/a%2Fb%3F?x=10"],
    ["https://a.test/?q=Ash+Grey&r=Ash%20Grey", "Ash Grey", "url", "A&B", "https://a.test/?q=A%26B&r=A%26B"],
    ["https://a.test/org/repo/issues", "org/repo", "url", "x y/z", "https://a.test/x%20y/z/issues"],
    ["https://acme.shop.test/acme", "acme", "url", "b", "https://b.shop.test/b"],
    ["https://shop.test/", "shop", "url", "b", "https://shop.test/"],
    ["https://a.test/x?y", "https://a.test/x", "url", "https://b.test/", "https://b.test/?y"],
    ['["bug","Ash"]', "Ash", "json", 'a"b', '["bug","a\\"b"]'],
    ["https://a.test/O%27Neil%20%26%20C%c3%b6", "O'Neil & Cö", "url", "Elm", "https://a.test/Elm"],
    ["https://a.test/?q=a%20-%20&n=20", "20", "url", "7", "https://a.test/?q=a%20-%20&n=7"],
    ["राम रामा", "राम", "text", "x", "x रामा"],
    ["/u/a\\.b$", "a.b", "regex", "c+", "/u/c\\+$"],
  ])
    assert.equal(withValues(withPlaceholders(text, { p: example }, syntax), { p: value }, syntax), expected);
});

test("an effect may differ in ids, slugs and counts, and in nothing else", () => {
  const url = urlPattern("https://a.test/c/ash-grey/order/17/?x=1", { who: "Ash Grey" });
  assert.ok(matchesUrl("https://a.test/c/birch/order/9", url, {}));
  assert.ok(
    !matchesUrl("https://a.test/login", url, {}) && !matchesUrl("https://b.test/c/b/order/9", url, {}),
  );
  const message = messagePattern("Saved Ash as #17.", { who: "Ash" });
  assert.ok(matchesMessage("Saved B*  as #9.", message, { who: "B*" }));
  assert.ok(!matchesMessage("Not saved Elm as #9.", message, { who: "Elm" }));
  assert.ok(!matchesMessage("Saved Ash as #9.", message, { who: "Elm" }));
  assert.ok(!matchesMessage(`${"aaaa ".repeat(50)}y`, `${"*a* ".repeat(50)}x`, {}));
});

test("examples that would make a routine do the same for every item are refused", () => {
  const steps = [
    { tool: "browser_navigate", tabId: 7, args: { url: "https://a.test/Ashford/1" }, effect: {} },
  ];
  assert.throws(() => buildRoutine("r", steps, { who: "Ash" }), /in none of the steps/);
  assert.throws(() => buildRoutine("r", steps, { a: "1", b: "1" }), /same example/);
  assert.deepEqual(sitesOf(buildRoutine("r", steps, { a: "1" })), ["https://a.test"]);
});

test("a malformed routine is refused with the place of its fault", () => {
  const target = { site: "https://a.test", role: "button", name: "Pay" };
  for (const [step, says] of [
    [{ tool: "browser_click" }, /steps\[0\] needs target/],
    [{ tool: "browser_click", target, args: { count: 99 } }, /args.count must be a whole number from 1 to 3/],
    [{ tool: "browser_click", target, args: { x: 1 } }, /args has no field "x"/],
    [{ tool: "browser_click", target: { ...target, row: "Ash" } }, /target.row must be a list/],
    [{ tool: "browser_press" }, /args needs key/],
    [{ tool: "constructor" }, /tool must be one of/],
    [null, /tool must be one of/],
  ])
    assert.throws(() => readRoutine({ format: 1, name: "r", steps: [step] }), says);
  for (const given of [undefined, null, [], "x", { format: 1, name: "r", steps: [] }])
    assert.throws(() => readRoutine(given), /malformed/);
});

test("a misspelt placeholder is refused, and braces that are text are not", () => {
  const typing = (text) => ({
    format: 1,
    name: "r",
    params: ["who"],
    steps: [{ tool: "browser_type", args: { text } }],
  });
  assert.throws(() => readRoutine(typing("Dear {{woh}}")), /\{\{woh\}\}, which is no parameter/);
  assert.ok(readRoutine(typing("{{greeting}} {{who}}")));
});

test("no value turns an address or a target into another one", () => {
  for (const [template, p, strays] of [
    ["https://a.test/u/{{p}}/delete", "..", "p"],
    ["https://a.test/u/{{p}}", "", "p"],
    ["https://a.test/{{p|path}}/x", "a/../b", "p"],
    ["https://a.test/u/{{p}}", "a/../b"],
    ["https://a.test/u/?next=/{{p}}", ""],
    ["{{p}}/x", "https://a.test"],
  ])
    assert.equal(strayInPath(template, { p }), strays);
  const target = { site: "https://a.test", role: "button", name: "Delete {{who}}" };
  assert.equal(targetFor(target, { who: " " }).name, "Delete {{who}}");
});

test("a repair is kept only if it still chooses each item's own element", () => {
  const place = { site: "https://a.test", role: "button" };
  const old = { ...place, name: "Remind", row: [{ text: "{{who}}" }] };
  const mended = (text, values) => {
    const traits = [{ text, depth: 1, sharedWith: [] }];
    return mendedTarget(
      old,
      { ...place, name: "Nudge", within: [], rivals: 1, isInRecord: true, traits },
      values,
      false,
    );
  };
  assert.equal(mended("ASH", { who: "Ash" }), null);
  assert.equal(mended("Ash Ltd", { who: "Ash" }), null);
  const { name, row } = mended("Ash", { note: "", payer: "Ash", who: "Ash " });
  assert.deepEqual([name, row[0].text], ["Nudge", "{{who}}"]);
});
