/** Chromium's rules, read as the browser reads them: those of one grant never decide for another's tab. */

import "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";

import { hostOf, isAllowed, isUnder } from "../../extension/background/access/sites.js";
import {
  omissionIn,
  patternShortfall,
  rulesFor,
} from "../../extension/background/platforms/chromium/rules.js";
import { grantFor } from "./grants.js";

const HOSTS = ["a.test", "sub.a.test", "b.test", "c.test"];
const [PERSONS_TAB, NEW_TAB] = [100, 101];

function matches(condition, { tabId, url, from }) {
  const { tabIds, excludedTabIds, initiatorDomains, requestDomains, excludedRequestDomains } = condition;
  const covers = (domains, host) => domains.some((domain) => isUnder(host, domain));
  return (
    (!tabIds || tabIds.includes(tabId)) &&
    !excludedTabIds?.includes(tabId) &&
    (!initiatorDomains || covers(initiatorDomains, from)) &&
    (!requestDomains || covers(requestDomains, hostOf(url))) &&
    !covers(excludedRequestDomains ?? [], hostOf(url)) &&
    (!condition.urlFilter?.startsWith("||") || hostOf(url).startsWith(condition.urlFilter.slice(2))) &&
    new RegExp(condition.regexFilter ?? "").test(url)
  );
}

function leaves(rules, request) {
  const [winner] = rules.filter(([, , condition]) => matches(condition, request)).sort((a, b) => b[1] - a[1]);
  return winner?.[0] !== "block";
}

const anyGroup = fc.record({
  hosts: fc.subarray(HOSTS, { minLength: 1 }),
  offer: fc.record({
    allowSites: fc.subarray([...HOSTS, "*.a.test", "b.test:3000", "*.a.test:443"]),
    allowUrls: fc.subarray(["^https://c\\.test/", "/page$"]),
  }),
  key: fc.option(
    fc.record({
      sites: fc.subarray([...HOSTS, "*.a.test", "*.sub.a.test", "10.0.1.7:3000", "10.0.1.7:443"]),
    }),
    {
      nil: undefined,
    },
  ),
  limits: fc.record({
    blockedSites: fc.subarray([...HOSTS, "10.0.0.0/23", "10.0.1.4/30", "10.0.2.0/24"], { maxLength: 1 }),
    siteRules: fc.constantFrom(
      {},
      { "a.test": "read" },
      { "b.test": "allow" },
      { "=a.test": "allow", "=b.test:3000": "allow" },
    ),
    unlistedSites: fc.constantFrom("allow", "allow", "ask"),
  }),
});

test("each tab obeys its own grant, the person's none, and a new tab its opener's at least", () => {
  const holds = (drawn) => {
    const groups = drawn.map((each, at) => ({
      ...each,
      grant: grantFor(each),
      tabIds: [at],
      listFits: true,
    }));
    const rules = rulesFor(groups, [...groups.keys(), PERSONS_TAB]);
    for (const url of [...HOSTS, "deep.sub.a.test", "www.a.test", "10.0.1.7"].flatMap((host) => [
      ...[":3000", ":300", ":30001", ""].map((port) => `http://${host}${port}/`),
      `https://${host}/`,
      `https://${host}/page`,
    ])) {
      for (const [tabId, { grant, hosts }] of groups.entries()) {
        for (const from of hosts) {
          assert.equal(leaves(rules, { tabId, url, from }), isAllowed(grant, url), url);
          assert.ok(leaves(rules, { tabId: PERSONS_TAB, url, from }), url);
          assert.ok(isAllowed(grant, url) || !leaves(rules, { tabId: NEW_TAB, url, from }), url);
        }
      }
    }
  };
  fc.assert(fc.property(fc.array(anyGroup, { minLength: 1, maxLength: 3 }), holds), {
    seed: 1,
    numRuns: 200,
  });
});

test("a list that the browser would refuse is left out, so that the blocked sites stay", async () => {
  chrome.declarativeNetRequest = { isRegexSupported: async () => ({ isSupported: true }) };
  const many = Array.from({ length: 1001 }, (_, at) => `host-${at}.test`);

  for (const allowSites of [["*.bücher.test"], ["*."], many])
    assert.ok(await patternShortfall({ allowUrls: [], allowSites }), allowSites[0]);
  assert.equal(await patternShortfall({ allowUrls: ["."], allowSites: ["*.a.test", "[::1]"] }), null);
});

test("ports and networks that the rules leave out are told", () => {
  const hosts = (count) => Array.from({ length: count }, (_, at) => `host-${at}.test:3000`);
  const networks = (count) => Array.from({ length: count }, (_, at) => `10.${at >> 8}.${at % 256}.0/24`);
  const omission = (terms) => omissionIn([{ grant: grantFor(terms) }]);

  assert.equal(omission({ key: { sites: hosts(8) }, limits: { blockedSites: networks(500) } }), null);
  assert.match(omission({ key: { sites: hosts(12) } }), /too many/);
  assert.match(omission({ limits: { blockedSites: networks(501) } }), /too many/);
});
