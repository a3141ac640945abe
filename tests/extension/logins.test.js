import "./browser-stub.js";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { withKey } from "../../extension/background/access/grant.js";
import { listedLogins, loginNamed, notePairingSubjects } from "../../extension/background/logins/access.js";
import { redeemTicket, withTicket } from "../../extension/background/logins/handover.js";
import * as store from "../../extension/background/logins/store.js";
import { codeAt } from "../../extension/background/logins/totp.js";
import {
  isUnencrypted,
  keySubject,
  pairingSubject,
  readCodeKey,
  readLoginSite,
} from "../../extension/shared/logins.js";
import { grantFor } from "./grants.js";

const { local, session } = chrome.storage;
const PASSPHRASE = "correct hörse battery";
const KEY = "JBSWY3DPEHPK3PXP";
const navigator = { ...grantFor(), tier: "navigate-allowlist" };
const pairing = { id: navigator.pairing, gateway: "ws://gateway.test/", browserId: "default" };
const GITEA = {
  name: "gitea",
  site: "https://git.test",
  user: "ada",
  password: "Tr0ub4dor&3",
  codeKey: readCodeKey(KEY),
  openTo: [pairingSubject(pairing)],
};

await store.loadLogins();
await store.saveLogin(GITEA, PASSPHRASE);
await store.saveLogin({
  ...GITEA,
  name: "shop",
  site: "https://shop.test",
  password: "other",
  codeKey: null,
});
const saved = structuredClone({ logins: local.stored.logins, loginKey: session.stored.loginKey });

beforeEach(async () => {
  await local.set({ logins: saved.logins });
  await session.set({ loginKey: saved.loginKey });
  await store.loadLogins();
  notePairingSubjects([pairing]);
});

async function restartBrowser() {
  await session.remove("loginKey");
  await store.loadLogins();
}

async function passwords() {
  return Promise.all(store.allLogins().map(async (login) => (await store.secretsOf(login))?.password));
}

test("codes match the test vectors of RFC 6238", async () => {
  const seed = "GEZDGNBVGY3TQOJQ";
  const secrets = {
    SHA1: seed.repeat(2),
    SHA256: `${seed.repeat(3)}GEZA====`,
    SHA512: `${seed.repeat(6)}GEZDGNA=`,
  };
  for (const [seconds, ...codes] of [
    [59, "94287082", "46119246", "90693936"],
    [1111111109, "07081804", "68084774", "25091201"],
    [1111111111, "14050471", "67062674", "99943326"],
    [1234567890, "89005924", "91819424", "93441116"],
    [2000000000, "69279037", "90698825", "38618901"],
    [20000000000, "65353130", "77737706", "47863826"],
  ])
    for (const [at, [algorithm, secret]] of Object.entries(secrets).entries()) {
      const key = readCodeKey(`otpauth://totp/Example:ada?secret=${secret}&algorithm=${algorithm}&digits=8`);
      assert.equal(await codeAt(key, seconds * 1000), codes[at]);
    }
});

test("an authenticator key is taken as people have it", () => {
  const plain = { secret: KEY, hash: "SHA-1", digits: 6, period: 30 };
  for (const typed of [
    " jbsw y3dp ehpk 3pxp ",
    "JBSW-Y3DP-EHPK-3PXP====",
    `“${KEY}”`,
    `otpauth://totp/Gitea%20(git.test):ada?algorithm=SHA1&amp;digits=6&amp;issuer=Gitea&amp;secret=${KEY}`,
  ])
    assert.deepEqual(readCodeKey(typed), plain, typed);
  assert.equal(readCodeKey(`otpauth://totp/a?secret=${KEY}&period=60`).period, 60);
  assert.equal(readCodeKey("  "), undefined);
  for (const [typed, message] of [
    ["123 456", "errorCodeKeyIsCode"],
    ["JBSWY3DPEHPK3PX1", "errorCodeKey"],
    ["otpauth://totp/ada?issuer=x", "errorCodeKey"],
    [`otpauth://hotp/ada?secret=${KEY}&counter=1`, "errorCodeKeyKind"],
    [`otpauth://totp/ada?secret=${KEY}&algorithm=MD5`, "errorCodeKeyKind"],
    ["otpauth-migration://offline?data=abc", "errorCodeKeyKind"],
  ])
    assert.throws(() => readCodeKey(typed), { message }, typed);
});

test("a site is one exact origin, however it is pasted", () => {
  for (const [typed, site] of [
    ["Git.Example.com", "https://git.example.com"],
    [" <https://www.example.com:443/user/login?next=/#top> ", "https://www.example.com"],
    ["[Sign in](https://example.com:8443/login).", "https://example.com:8443"],
    ["https//example.com", "https://example.com"],
    ["https://ada:word@bücher.example/", "https://xn--bcher-kva.example"],
    ["localhost:3000/user/login", "http://localhost:3000"],
    ["[::1]:3000", "http://[::1]:3000"],
    ["192.168.1.5:3000", "https://192.168.1.5:3000"],
    ["http://nas", "http://nas"],
  ])
    assert.equal(readLoginSite(typed), site);
  for (const typed of [
    "",
    "gitea",
    "*.example.com",
    "ada@example.com",
    "a.test b.test",
    "a.test,b.test",
    "ftp://a.test",
  ])
    assert.throws(() => readLoginSite(typed), /errorLoginSite/, typed);
  const sites = [
    "http://127.0.0.1:1",
    "http://a.localhost",
    "https://a.test",
    "http://a.test",
    "http://127.0.0.1.a.test",
  ];
  assert.deepEqual(sites.map(isUnencrypted), [false, false, false, true, true]);
});

test("the disk holds no secret, and only the right passphrase unlocks it", async () => {
  const onDisk = JSON.stringify(local.stored);
  for (const secret of [GITEA.password, KEY, PASSPHRASE, saved.loginKey.key])
    assert.ok(!onDisk.includes(secret));
  await restartBrowser();

  assert.equal(await store.unlock("wrong"), false);
  await assert.rejects(store.saveLogin({ ...GITEA, name: "third" }, "wrong"), /locked/);
  assert.deepEqual([await passwords(), JSON.stringify(local.stored)], [[undefined, undefined], onDisk]);
  assert.equal(await store.unlock(PASSPHRASE.normalize("NFD")), true);
  assert.deepEqual(await passwords(), [GITEA.password, "other"]);
});

test("a login that was altered on disk does not decrypt, and the others still do", async () => {
  local.stored.logins.logins[0].site = "https://elsewhere.test";
  local.stored.logins.check = "damaged";
  await restartBrowser();

  assert.equal(await store.unlock(PASSPHRASE), true);
  assert.deepEqual(await passwords(), [undefined, "other"]);
  await assert.rejects(store.changePassphrase("another"), /gitea is damaged/);
  await store.saveLogin({ ...GITEA, id: store.allLogins()[0].id });
  assert.deepEqual(await passwords(), [GITEA.password, "other"]);
});

test("a store that cannot be read is never written over", async () => {
  const [whole] = saved.logins.logins;
  for (const [stored, problem, left] of [
    ["garbage", "damaged", 0],
    [{ ...saved.logins, logins: [whole, { name: 7 }] }, "damaged", 1],
    [{ format: 2 }, "newer", 0],
  ]) {
    await local.set({ logins: stored });
    await store.loadLogins();

    assert.equal(store.loginsView().problem, problem);
    await assert.rejects(store.saveLogin({ ...GITEA, name: "new" }, "phrase"), /cannot be read/);
    assert.deepEqual(local.stored.logins, stored);
    await store.setAsideLogins();
    assert.deepEqual(
      Object.entries(local.stored).findLast(([name]) => name.includes("set-aside"))[1],
      stored,
    );
    assert.deepEqual([store.loginsView().problem, store.allLogins().length], [undefined, left]);
  }
});

test("a change keeps what was not retyped, and a failed write changes nothing", async (t) => {
  const [{ id }] = store.allLogins();
  const earlier = await store.saveLogin({ id, name: "Git", site: "git.test", user: "grace", openTo: [] });
  assert.deepEqual(await store.secretsOf(store.allLogins()[0]), {
    password: GITEA.password,
    codeKey: GITEA.codeKey,
  });
  await store.restoreLogin(earlier);
  await store.changePassphrase("another");
  t.mock.method(local, "set", () => Promise.reject(new Error("The disk is full.")));

  await assert.rejects(store.removeLogin(id), /full/);
  await restartBrowser();
  assert.equal(await store.unlock("another"), true);
  assert.deepEqual(await passwords(), ["other", GITEA.password]);
});

test("an agent knows only the logins that are open to it", async () => {
  const key = { id: "k1", name: "night", tier: "navigate-allowlist", sites: [] };
  const shopKey = { ...key, id: "k2", sites: ["shop.test"] };
  const scripter = { ...navigator, tier: "full" };
  const agents = (grant) => listedLogins(grant, [key, shopKey]).map((login) => login.agents);

  assert.equal(loginNamed(navigator, " Gitea:CODE").part, "code");
  assert.throws(() => loginNamed(navigator, "shop:code"), { code: "bad_params" });
  assert.throws(() => loginNamed(scripter, "gitea"), { code: "permission_denied" });
  assert.deepEqual(agents(scripter), [["k1"], ["k1", "k2"]]);
  assert.deepEqual(agents({ ...navigator, tier: "read-only" }), []);
  assert.deepEqual(agents({ ...navigator, blockedSites: ["git.test"] }), [[null, "k1", "k2"]]);

  await store.saveLogin({ ...GITEA, id: store.allLogins()[0].id, openTo: [keySubject(key)] });
  assert.equal(loginNamed(withKey(navigator, key), "gitea").login.user, "ada");
  for (const other of [navigator, withKey(navigator, { ...key, id: "k3" })])
    assert.throws(() => loginNamed(other, "gitea"), { code: "bad_params" });
  notePairingSubjects([{ ...pairing, gateway: "ws://another.test/" }]);
  assert.throws(() => loginNamed(navigator, "shop"), { code: "bad_params" });
});

test("a value is handed over once, to its own frame and origin", async () => {
  const offer = {
    tabId: 1,
    frameId: 2,
    origin: "https://git.test",
    value: "word",
    signal: new AbortController().signal,
  };
  const sender = { tab: { id: 1 }, frameId: 2, origin: offer.origin };
  const redeem = (...senders) =>
    withTicket(offer, async (ticket) => senders.map((each) => redeemTicket(ticket, each)));

  assert.deepEqual(await redeem(sender, sender), ["word", null]);
  for (const other of [
    { origin: "https://git.test:8443" },
    { origin: "null" },
    { frameId: 0 },
    { tab: { id: 3 } },
  ])
    assert.deepEqual(await redeem({ ...sender, ...other }), [null]);
});
