import { StubEvent } from "./browser-stub.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { watchView } from "../../extension/pages/background.js";
import { BUILD } from "../../extension/shared/build.js";
import { PAGE_REDIAL_MS } from "../../extension/shared/timings.js";

test("a page whose window has closed takes no more views and does not dial again", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const port = { onMessage: new StubEvent(), onDisconnect: new StubEvent() };
  const connect = (chrome.runtime.connect = context.mock.fn(() => port));
  globalThis.window = { closed: false };
  const views = [];
  watchView((view) => views.push(view));

  port.onMessage.fire({ number: 1, build: BUILD });
  globalThis.window.closed = true;
  port.onMessage.fire({ number: 2, build: BUILD });
  port.onDisconnect.fire();
  context.mock.timers.tick(PAGE_REDIAL_MS);

  assert.deepEqual(views, [{ number: 1, build: BUILD }]);
  assert.equal(connect.mock.callCount(), 1);
});
