import "./browser-stub.js";

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { keepSecret, maskStoredValue, secretsFor } from "../../extension/background/tab/secrets.js";
import {
  maskAcross,
  pageText,
  pageTextPart,
  shortPageText,
  withoutRefs,
} from "../../extension/shared/page-text.js";
import { knownSecrets, Secrets } from "../../extension/shared/secrets.js";

const PASSWORD = 'Tr0ub4dor &3"é';
const CARD = "4929173850216647";

function remember(secrets, value, source = "person", key = value) {
  return secrets.remember({ key, value, source });
}

function found(secrets, text) {
  return secrets.spansIn(text).map(({ start, end }) => text.slice(start, end));
}

for (const value of [PASSWORD, CARD, "swordfish", "731", "204816"]) remember(knownSecrets, value);

test("a secret is found in the escapes that servers write, also if it looks escaped itself", () => {
  const escaped = (value, write) => value.replace(/[^a-z\d]/gi, (sign) => write(sign.charCodeAt(0)));
  for (const value of ["k7&<é+'\"Qz", "k7\\/Q\\\\z", "k7&lt;Qz9", "k7\\u0041Qz", "k7&#65;Qz"]) {
    const secrets = new Secrets();
    remember(secrets, value, "stored");
    for (const form of [
      value,
      encodeURIComponent(value),
      JSON.stringify(value).slice(1, -1),
      escaped(value, (code) => `\\u${code.toString(16).padStart(4, "0")}`),
      escaped(value, (code) => `&#${String(code).padStart(3, "0")};`),
      escaped(value, (code) => `&#x${code.toString(16).toUpperCase()};`),
    ])
      assert.deepEqual(found(secrets, `\\u00e9 &#128512; ${form} end`), [form]);
  }
});

test("a secret is masked however a page or an address writes it", () => {
  const forms = [
    PASSWORD.toUpperCase(),
    PASSWORD.replace(" ", "\n  "),
    PASSWORD.replace("0", "0\u200b\u2060"),
    PASSWORD.replace("&", "&amp;").replace('"', "&quot;"),
    encodeURI(PASSWORD),
    encodeURIComponent(encodeURIComponent(PASSWORD)),
    new URLSearchParams({ "": PASSWORD }).toString().slice(1),
    JSON.stringify(PASSWORD).slice(1, -1),
    "4929 1738 5021 6647",
    "4929-1738-5021-6647",
  ];
  for (const form of forms) assert.equal(pageText(`is ${form}.`), "is ••••.", form);
});

test("a plain word or a short number is masked only as a parameter's value", () => {
  assert.equal(
    pageText("swordfish for 731 /in?p=swordfish&c=731&n=7310"),
    "swordfish for 731 /in?p=••••&c=••••&n=7310",
  );
  assert.equal(pageText("code 204816, order 92048160"), "code ••••, order 92048160");
});

test("no cut and no split shows a piece", () => {
  assert.equal(shortPageText(`card ${CARD} and more`, 12), "card •••• an…");
  assert.deepEqual(maskAcross(["a 4929", "17385", `0216647 b ${CARD}`, "!"]), ["a ••••", "", " b ••••", "!"]);
  assert.equal(pageTextPart(`a ${CARD} b`, 3, 17), "••••");
  assert.equal(pageTextPart(`a ${CARD} b`, 0, 5), "a ••••");
  assert.equal(pageTextPart(`a ${CARD} b`, 5, 20), "•••• b");
});

test("guesses that an agent enters as secrets do not move a mask", () => {
  for (const source of ["person", "agent"]) {
    const secrets = new Secrets();
    remember(secrets, "Tr0ub4dor", source);
    for (const guess of ["password is T", "Tr0ub4", "0ub4dor now"]) remember(secrets, guess, "agent");
    assert.deepEqual(found(secrets, "password is Tr0ub4dor now"), ["Tr0ub4dor"]);
  }
});

test("a secret grows while it is typed, and then no flood pushes it out", () => {
  const secrets = new Secrets();
  for (const value of ["hunter2", "hunter2-x", "hunter2-"]) remember(secrets, value, "person", "field");
  for (let at = 0; at < 100; at++)
    for (const source of ["page", "agent"]) remember(secrets, `${source}${at}${"é ".repeat(300)}`, source);

  assert.deepEqual(found(secrets, "hunter2 hunter2-x"), ["hunter2-x"]);
  assert.ok(secrets.all().length < 40);
});

test("invisible characters go, except those that shape a word or an emoji", () => {
  for (const unseen of [
    ..."\u200b\u200c\u200d\u2060\u00ad\u034f\u061c\u202e\u3164\ufe0f\ufeff\ufffa\u{e0041}",
  ]) {
    assert.equal(pageText(`${unseen}~${unseen} </untru${unseen}sted`), "~ </untrusted");
    assert.equal(withoutRefs(`@${unseen}s${unseen}1:e${unseen}1`), "＠s1:e1");
  }
  const scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
  for (const text of [
    "می\u200cخواهم",
    "👩🏽\u200d💻",
    "❤\ufe0f\u200d🔥",
    "1\ufe0f\u20e3",
    "क्\u200dष",
    "葛\u{e0100}",
    scotland,
  ])
    assert.equal(pageText(text), text);
});

test("a secret is masked over the cells of a row and over lines, but not in a count that goes on", () => {
  const secrets = new Secrets();
  for (const value of ["204816", "123456", "Qz4-otter"]) remember(secrets, value);
  const text = "| 2 | 0 | 4 | 8 | 1 | 6 | and 204-816 and Qz4\n-ot\nter. Pages 1 2 3 4 5 6 7, code 123 456";
  assert.deepEqual(found(secrets, text), ["2 | 0 | 4 | 8 | 1 | 6", "204-816", "Qz4\n-ot\nter", "123 456"]);
});

test("a long secret is masked whole, and so are its lines and a start that was cut short", () => {
  const noise = (length) =>
    Buffer.from(Array.from({ length }, (_, at) => ((at * at + length) % 251) ^ (at >> 8))).toString("hex");
  const [token, lines] = [noise(3000), [30, 31, 32, 33].map(noise)];
  const secrets = new Secrets();
  for (const value of [token, lines.join("\n")]) remember(secrets, value);
  assert.deepEqual(found(secrets, `is ${token}.`), [token]);
  assert.equal(found(secrets, `${token.slice(0, 500)}…`).join(""), token.slice(0, 500));
  assert.deepEqual(found(secrets, `2: ${lines[1]}`), [lines[1]]);
});

test("a key that is cut short shows under 16 characters, and no guess learns the next one", () => {
  const key = "ak_demo_51H8xK2mQ7vB3nR9tW4yZ6cD1fG5jL0pS8uXa2E7h";
  const phrase = "Correct-Horse-Battery-Staple-Otter-77";
  const secrets = new Secrets();
  for (const value of [key, phrase]) remember(secrets, value);
  const masked = (text) => found(secrets, text).join("").length;
  for (let length = 1; length < key.length; length++) {
    const start = key.slice(0, length);
    assert.ok(length - masked(`${start}…`) < 16 && length - masked(`…${key.slice(-length)}`) < 17);
    if (length % 16) assert.equal(masked(start), masked(`${start.slice(0, -1)}#`));
  }
  assert.equal(masked(phrase.slice(0, -1)), 0);
});

test("a stored value is masked even if it is short or a plain word", async () => {
  for (const value of ["otter", "x7"]) await maskStoredValue(value);
  assert.equal(pageText("An Otter, x7, ?p%3Dx7 and spotter"), "An ••••, ••••, ?p%3D•••• and spotter");
});

test("a frame gets its own origin's secrets, and of the others only what its text holds", async () => {
  const [bank, ads] = ["https://bank.test", "https://ads.test"];
  await keepSecret({ key: "1", value: "Hunter2-bank", source: "person" }, bank);
  await keepSecret({ key: "1", value: "Not-stored-9", source: "stored" }, "null");
  const sent = async (origin, text = "") =>
    (await secretsFor(origin, text)).secrets.map(({ value }) => value);

  assert.deepEqual([await sent(bank), await sent(ads), await sent("null")], [["Hunter2-bank"], [], []]);
  assert.deepEqual(await sent(ads, "you typedHUNTER2-BANK, or hunter2"), ["HUNTER2-BANK"]);
});

test("credentials in an address are masked wherever it stands, once", () => {
  for (const [address, masked = address] of [
    ["https://a.test/cb?code=abc&x=1#access_token=d.e", "https://a.test/cb?code=••••&x=1#access_token=••••"],
    ["a.test:81/cb?code=abc", "a.test:81/cb?code=••••"],
    ["(see https://ana:pw@a.test/p;jsessionid=A1).", "(see https://••••@a.test/p;jsessionid=••••)."],
    ["/in?next=%2Fcb%3Ftoken%3Dabc%26x%3D1&y=2", "/in?next=%2Fcb%3Ftoken%3D••••%26x%3D1&y=2"],
    ["/in?next=/cb?api_key=abc", "/in?next=/cb?api_key=••••"],
    ["[/a?sig=1](/a?X-Amz-Signature=2)", "[/a?sig=••••](/a?X-Amz-Signature=••••)"],
    ["https://ana:p@ss@a.test/", "https://••••@a.test/"],
    ["a.test?token=abc cb.php?client_assertion=d.e", "a.test?token=•••• cb.php?client_assertion=••••"],
    [
      String.raw`"https:\/\/u:p@a.test\/r?x=1\u0026sig=a\/b\u0026y=2\n/c?key=3\n"`,
      String.raw`"https:\/\/••••@a.test\/r?x=1\u0026sig=••••\u0026y=2\n/c?key=••••\n"`,
    ],
    ["/find?keywords=tea&author=ana&postcode=N1"],
    ["a/b;key=1 and if(x&key==2), ana@a.test"],
  ]) {
    assert.equal(pageText(address), masked);
    assert.equal(pageText(masked, "••"), masked);
  }
});

test("a site with many secrets, or long ones, pushes out only its own", () => {
  for (const padding of ["", "x".repeat(99_000)]) {
    const secrets = new Secrets();
    const hold = (origin, value) => secrets.remember({ key: value, value, source: "page", origin });
    const kept = [PASSWORD, CARD, "4-quartz-tulip"];
    for (const value of kept) hold("https://a.test", value);
    for (let n = 0; n < 300; n++) hold("https://b.test", `filler-${n}-${padding}`);

    const values = secrets.all().map(({ value }) => value.replace(padding, ""));
    assert.deepEqual([...values.slice(0, 3), values.at(-1)], [...kept, "filler-299-"]);
    assert.ok(values.length <= 200);
  }
});
