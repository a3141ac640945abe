"""One tab of a bare browser, and an agent whose tools run inside its page."""

import json
import subprocess
from functools import cache
from pathlib import Path

from mcp.types import CallToolResult

from bbridge.core.errors import ToolError
from bbridge.core.wire_parser import parse_error
from bbridge.extension_build import extension_files
from bbridge.tools.catalog import TOOLS
from bbridge.tools.present import present
from tests.support.agent import Agent
from tests.support.declared import check_reply
from tests.support.remote import RemoteError
from tests.support.site import ROOT
from tests.support.waiting import wait_until

WORLD = "bbridge"
DRAWN = """new Promise((resolve) => {
    const draw = () => requestAnimationFrame(() => setTimeout(resolve));
    document.readyState === "complete" ? draw() : addEventListener("load", draw);
})"""


@cache
def _tools_script():
    command = [ROOT / "node_modules/.bin/esbuild", Path(__file__).with_name("tools.js"), "--bundle"]
    options = ["--minify-whitespace", "--define:chrome=backgroundChrome", "--log-level=error"]
    return subprocess.check_output([*command, *options], encoding="utf-8")


class BareTab:
    """Subclasses speak the browser's protocol. It stands in for a Browser, as far as Tab needs one."""

    def __init__(self, browser):
        self._browser, self.name, self.remote = browser, browser.name, browser.remote
        self.files = extension_files(browser.name)
        self._start(self.files[f"probe/{browser.name}/main.js"].decode())

    def load(self, url):
        self._navigate_to(url)
        self.isolated(f"{_tools_script()};{DRAWN}")
        self.inject("/content.js")

    def inject(self, file):
        self.isolated(self.files[file.removeprefix("/")].decode())


class ChromiumTab(BareTab):
    def send(self, method, params=None):
        return self.remote.send(method, params, session=self._session, timeout=60)

    def isolated(self, expression):
        return self._run(expression, contextId=self._world)

    def _evaluate(self, _tab_id, expression, _frame):
        return self._run(expression)

    def _run(self, expression, **where):
        options = {"awaitPromise": True, "returnByValue": True, **where}
        reply = self.send("Runtime.evaluate", {"expression": expression, **options})
        if "exceptionDetails" in reply:
            raise RemoteError(reply["exceptionDetails"].get("exception", {}).get("description"))
        return reply["result"].get("value")

    def _start(self, probe):
        target = self.remote.send("Target.createTarget", {"url": "about:blank"})
        self._session = self.remote.send("Target.attachToTarget", target | {"flatten": True})["sessionId"]
        self.send("Page.enable")
        self.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        self.send("Page.addScriptToEvaluateOnNewDocument", {"source": probe})

    def _navigate_to(self, url):
        self.remote.events.clear()
        frame = self.send("Page.navigate", {"url": url})["frameId"]

        def has_committed():
            return any(event["method"] == "Page.frameNavigated" for event in list(self.remote.events))

        wait_until(has_committed, "the page to arrive", interval=0.002)
        world = self.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": WORLD})
        self._world = world["executionContextId"]


class FirefoxTab(BareTab):
    def isolated(self, expression):
        return self._browser._run(self._context, expression, sandbox=WORLD)

    def _evaluate(self, _tab_id, expression, _frame):
        return self._browser._run(self._context, expression)

    def _start(self, probe):
        self._context = self.remote.send("browsingContext.create", {"type": "tab"})["context"]
        preload = {"functionDeclaration": f"() => {{{probe}}}", "contexts": [self._context]}
        self.remote.send("script.addPreloadScript", preload)

    def _navigate_to(self, url):
        self.remote.send(
            "browsingContext.navigate", {"context": self._context, "url": url, "wait": "complete"}
        )


TABS = {"chromium": ChromiumTab, "firefox": FirefoxTab}


class InPageAgent(Agent):
    """Arguments and replies pass the gateway's own coercion and presentation, in this process."""

    def __init__(self, tab):
        self._tab = tab

    def raw(self, tool, /, **args):
        try:
            result = self._run(tool, TOOLS[tool].coerce(args))
        except ToolError as error:
            result = {"error": error}
        reply = present(result)
        check_reply(tool, json.loads(reply.content[0]["text"]))
        return CallToolResult.model_validate(reply.to_mcp())

    def _run(self, tool, params):
        """Starts the tool, and does what the page asks for until it has the reply."""
        script = f"harness.call({json.dumps(tool)}, {json.dumps(params)})"
        while "reply" not in (asked := json.loads(self._tab.isolated(script))):
            if "file" in asked:
                answer = self._tab.inject(asked["file"])
            else:
                answer = self._tab.send(asked["method"], asked.get("params"))
            script = f"harness.answer({asked['id']}, {json.dumps(answer)})"
        reply = asked["reply"]
        assert "crash" not in reply, reply["crash"]
        if not reply["ok"]:
            raise parse_error(reply["error"])
        return reply["result"]
