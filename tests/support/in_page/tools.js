/** Runs the extension's own tools on this page. page.py loads it into an isolated world and calls `harness`. */

import { askTest, nextQuestion, tabId } from "./one-tab.js";

import { hold } from "../../../extension/background/access/ownership.js";
import { platform } from "../../../extension/background/base/platform.js";
import { Calls } from "../../../extension/background/gateway/calls.js";
import { hearNotices } from "../../../extension/background/page/notices.js";
import { inputFor } from "../../../extension/background/platforms/chromium/input.js";
import { sessions } from "../../../extension/background/platforms/chromium/session.js";
import { grantFor } from "../../extension/grants.js";

const isChromium = "dom" in globalThis.chrome;
sessions.set(tabId, { attached: isChromium });
Object.assign(platform, {
  name: isChromium ? "chromium" : "firefox",
  contentFiles: [],
  input: inputFor,
  hasCrashed: async () => false,
});
hearNotices();

const grant = grantFor();
hold(tabId, "opened", grant, location.href);
const calls = new Calls(() => grant);

globalThis.harness = {
  call(method, params) {
    const send = (reply) => Boolean(askTest({ reply }));
    calls
      .serve({ id: 1, method, params: { tabId, ...params }, agent: grant.agent }, send)
      .catch((error) => send({ crash: `${error}\n${error.stack}` }));
    return nextQuestion();
  },
  answer: nextQuestion,
};
