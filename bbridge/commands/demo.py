"""Start a gateway and a throw-away browser, and do a short job on a bundled page through MCP."""

import json
import os
import re
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from twisted.internet.task import deferLater
from twisted.web.server import Site

from bbridge import client_settings
from bbridge.client.connection import Client
from bbridge.client.errors import printable
from bbridge.commands.arguments import Parser
from bbridge.commands.demo_site import SeedLibrary
from bbridge.commands.failure import CommandError
from bbridge.commands.local_browser import LocalBrowser, find_browser, has_display
from bbridge.commands.reactor import run_to_end
from bbridge.core.gateway_address import Address
from bbridge.core.shells import command_line, own_command, own_module
from bbridge.core.tokens import TOKEN_VARIABLE, agent_key, new_token
from bbridge.core.via import VIA_VARIABLE
from bbridge.tools.text_format import as_text

_START_SECONDS = 60
_STEPS: list[tuple[str, dict[str, Any]]] = [
    ("browser_fill", {"ref": 'textbox "Your name"', "value": "Ada"}),
    ("browser_fill", {"ref": 'combobox "Seeds"', "value": "Sunflower"}),
    ("browser_click", {"ref": 'checkbox "Add a sowing guide"'}),
    ("browser_click", {"ref": 'button "Reserve"'}),
    ("browser_table", {}),
]
_EXAMPLES = {"name": "Ada", "seeds": "Sunflower"}
_OTHERS = [{"name": "Grace", "seeds": "Tomato"}, {"name": "Edsger", "seeds": "Basil"}]


def run(arguments: list[str]) -> None:
    parser = Parser("demo", __doc__)
    parser.add_argument("--keep", action="store_true", help="leave both up for an agent, until Ctrl+C")
    parser.add_argument("--browser", metavar="B", help="chromium, chrome, edge, firefox, or a program's path")
    parser.add_argument("--headless", action="store_true", help="show no window, as when there is no display")
    options = parser.parse(arguments)
    program = find_browser(options.browser)
    headless = options.headless or not has_display()
    # The stack outlives the reactor, so that Ctrl+C and SIGTERM clean up too.
    with ExitStack() as stack:
        run_to_end(lambda reactor: Demo(reactor, stack, program, headless).run(options.keep))


class Demo:
    def __init__(self, reactor: Any, stack: ExitStack, program: Path, headless: bool) -> None:
        self._reactor, self._program, self._headless = reactor, program, headless
        self._token = new_token()
        self._address = stack.enter_context(_gateway(self._token))
        self._client = Client(reactor, self._address, agent_key(self._token), timeout=60)
        self._browser = LocalBrowser(reactor, program, headless)
        stack.callback(self._browser.stop)

    async def run(self, keep: bool) -> None:
        _say(f"Started a gateway at {self._address.http_url}")
        await self._start_browser()
        _say(f"Started {self._program} with the extension{', headless' if self._headless else ''}.")

        library = SeedLibrary()
        port = self._reactor.listenTCP(0, Site(library), interface="127.0.0.1").getHost().port
        await self._step("browser_tab_open", {"url": f"http://127.0.0.1:{port}/", "active": True})
        for tool, arguments in _STEPS:
            await self._step(tool, arguments)

        _say("\nNow the same job for two more people, as a routine that needs no model:")
        save = {"action": "save", "name": "reserve", "steps": [1, 2, 3, 4, 5], "params": _EXAMPLES}
        await self._step("browser_routine", save)
        await self._step("browser_run", {"name": "reserve", "each": _OTHERS})
        expected = [{**each, "guide": "on"} for each in (_EXAMPLES, *_OTHERS)]
        if library.reservations != expected:
            raise CommandError(f"the site should have received {expected}, not {library.reservations}.")
        _say(f"\nIt works: the site received {json.dumps(library.reservations)}.")

        if keep:
            await self._stay()
        else:
            _say("For your own browser, run `bbridge serve` and follow what it prints.")

    async def _start_browser(self) -> None:
        await self._browser.start({"gateway": self._address.socket_url, "token": self._token})
        deadline = self._reactor.seconds() + _START_SECONDS
        while not (await self._client.call("browser_status", {})).fields.get("connected"):
            self._browser.require_running()
            if self._reactor.seconds() > deadline:
                raise CommandError(
                    f"the extension in {self._program} did not connect in {_START_SECONDS} s. "
                    "A policy may forbid unpacked extensions; try another browser with --browser."
                )
            await deferLater(self._reactor, 0.1)

    async def _step(self, tool: str, arguments: dict[str, Any]) -> None:
        _say(f"\n> {tool} {json.dumps(arguments)}")
        result = await self._client.call(tool, arguments)
        if result.is_error:
            raise CommandError(f"{tool} failed with {printable(result.problem)}")
        _say(textwrap.indent(printable(as_text(result.fields)), "  "))
        if not self._headless:
            await deferLater(self._reactor, 1)  # Slow enough to watch.

    async def _stay(self) -> None:
        url, key = self._address.mcp_url, agent_key(self._token)
        _say(f"\nBoth stay up until Ctrl+C. Give an agent this browser:\n{client_settings.render(url, key)}")
        call = command_line([*own_command(), "call", "snapshot", "--url", url, "--bearer", key])
        _say(f"  A shell:\n    {call}")
        while self._browser.running:
            await deferLater(self._reactor, 0.5)


@contextmanager
def _gateway(token: str) -> Iterator[Address]:
    options = ["--host", "127.0.0.1", "--port", "0", "--permission", "full"]
    with tempfile.TemporaryDirectory(prefix="bbridge-gateway-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*own_module(), "serve", *options],
                env={**os.environ, TOKEN_VARIABLE: token, VIA_VARIABLE: ""},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            yield _announced_address(process, log)
        finally:
            process.terminate()
            process.wait()


def _announced_address(gateway: subprocess.Popen[bytes], log: Path) -> Address:
    deadline = time.monotonic() + _START_SECONDS
    while gateway.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"service=gateway address=(\S+)\s", log.read_text("utf-8", "replace")):
            return Address.parse(found[1])
        time.sleep(0.05)
    raise CommandError(f"the gateway did not start. It said:\n{log.read_text('utf-8', 'replace')}")


def _say(text: str) -> None:
    print(text, flush=True)
