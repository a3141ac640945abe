import assert from "node:assert/strict";
import { test } from "node:test";

import { Linter } from "eslint";

import rule from "../../scripts/eslint-browser-apis.js";

function complaints(code, file = "extension/shared/a.js") {
  const config = {
    plugins: { own: { rules: { rule } } },
    rules: { "own/rule": "error" },
    languageOptions: { globals: { Temporal: false } },
  };
  return new Linter().verify(code, config, file).map(({ message }) => message.split(",")[0]);
}

test("an API that is newer than a claimed browser is named", () => {
  assert.deepEqual(complaints("RegExp.escape?.('a')"), ["escape needs chrome 136"]);
  assert.deepEqual(complaints("a.getFloat16(0)"), ["getFloat16 needs chrome 135"]);
  assert.match(complaints("Temporal")[0], /^Temporal needs chrome/);
  assert.deepEqual(complaints("a.toSorted(); chrome.tabs.query({})"), []);
});

test("a browser's own folder is held to that browser alone", () => {
  assert.deepEqual(complaints("browser.tabs.captureTab()"), ["captureTab is not in chrome"]);
  assert.deepEqual(complaints("browser.tabs.captureTab()", "extension/background/firefox/a.js"), []);
});
