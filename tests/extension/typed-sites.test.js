import assert from "node:assert/strict";
import { test } from "node:test";

import { closestRule, grantsUrl, isUnder } from "../../extension/shared/sites.js";
import { readGrantedSites, readSites, sortSites, writeSite } from "../../extension/shared/typed-sites.js";

test("a site is read however it is typed", () => {
  for (const typed of [
    "https://www.bank.test/login",
    "WWW2.Bank.Test.",
    "https:/bank.test",
    "https//bank.test",
    "https:bank.test",
    "http;//bank.test",
    "https:\\\\bank.test",
    "*://*.bank.test/*",
    "bank.test:8443/a?b=1,2;c",
    "https://bank.test/@52.3,4.9",
    "me@bank.test",
    "\ufeff“ｂａｎｋ。ｔｅｓｔ”\r\n",
    "- <https://bank.test>,",
    "1. (bank.test)",
    '["bank.test"]',
    "[My Bank](https://bank.test/)",
  ])
    assert.deepEqual(readSites(typed), ["bank.test"], typed);
});

test("each site of a list is kept once", () => {
  const typed = "Bank.test\n*.mail.test; https://bank.test/login,shop.test\tbücher.test、[::1]:80 10.0.0.2";
  const sites = ["bank.test", "mail.test", "shop.test", "xn--bcher-kva.test", "[::1]", "10.0.0.2"];
  assert.deepEqual(readSites(typed), sites);
});

test("what would close no site is refused, and named", () => {
  for (const typed of ["My Bank", "bank", "bank,test", "bank. test", "https://", "htps://bank.test", "12.5"])
    assert.throws(() => readSites(`a.test\n${typed}`), { detail: typed });
  for (const typed of ["www.bank,test", "bank.*", "chrome://settings", "file:///home", "bank..test", "银行"])
    assert.throws(() => readSites(typed), /errorSite/, typed);
  assert.deepEqual(sortSites("My Bank\nmail.test"), { sites: ["mail.test"], refused: ["My Bank"] });
});

test("a host with no dot is taken when it is plainly meant, and reads back as itself", () => {
  const sites = readSites("localhost http://intranet/ nas:5000 *.gov www.com [::1]");
  assert.deepEqual(sites, ["localhost", "intranet", "nas", "gov", "www.com", "[::1]"]);
  assert.deepEqual(readSites(sites.map(writeSite).join("\n")), sites);
});

test("a network is blocked whole, however it is typed", () => {
  for (const typed of [
    "192.168.1.0/24",
    "192.168.1.*",
    "192.168.1.77/24",
    "http://192.168.1.x/",
    "192.168.1.0/255.255.255.0",
  ])
    assert.deepEqual(readSites(typed), ["192.168.1.0/24"], typed);
  const sites = readSites("10.*,172.16.0.0/12 192.168.*.* 10.0.0.1/32 http://10.0.0.2/24");
  assert.deepEqual(sites, ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "10.0.0.1", "10.0.0.2"]);
  assert.deepEqual(readSites(sites.map(writeSite).join("\n")), sites);
  const hosts = ["172.16.0.0", "172.31.255.255", "[::ffff:ac10:1]", "172.32.0.0", "172.16.0.1.test"];
  assert.deepEqual(
    hosts.filter((host) => isUnder(host, sites[1])),
    hosts.slice(0, 3),
  );
  for (const typed of [
    "10.0.0.0/33",
    "300.*",
    "10.*.0.1",
    "[fd00::]/8",
    "fd00::/8",
    "10.0.0.1-10.0.0.9",
    "10.0.0.0/255.0.255.0",
  ])
    assert.throws(() => readSites(typed), { detail: typed });
});

test("a list that grants is no wider than what was typed", () => {
  const sites = readGrantedSites(
    "https://www.big.test/maps, localhost:3000 www.gov.uk *.shop.test a.test:80",
  );
  assert.deepEqual(sites, ["www.big.test", "localhost:3000", "www.gov.uk", "*.shop.test", "a.test:80"]);
  for (const url of [
    "https://www.big.test/",
    "http://localhost:3000/",
    "https://eu.shop.test:8/",
    "http://a.test/",
  ])
    assert.ok(grantsUrl(sites, url), url);
  for (const url of [
    "https://mail.big.test/",
    "https://big.test/",
    "http://localhost:3001/",
    "https://tax.gov.uk/",
    "https://a.test/",
  ])
    assert.ok(!grantsUrl(sites, url), url);
  assert.throws(() => readGrantedSites("10.0.0.0/8"), /errorSiteNetwork/);
});

test("an exact rule leaves the subdomains to the wider one", () => {
  const rules = { "big.test": "ask", "=big.test": "allow" };
  const found = ["big.test", "www.big.test", "mail.big.test"].map((host) =>
    closestRule(rules, `https://${host}/`),
  );
  assert.deepEqual(found, ["=big.test", "=big.test", "big.test"]);
});

test("an entry that would block other addresses than were meant is refused", () => {
  for (const typed of ["192.168.1.1-50", "192.168.001.010", "192.168.1.0 255.255.255.0"])
    assert.throws(() => readSites(typed), /errorSite/, typed);
  assert.deepEqual(readSites("192.168.1.0/24/"), ["192.168.1.0/24"]);
});
