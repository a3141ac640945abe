"""bbridge as a contender: `bbridge mcp` over stdio, with a real browser on its link."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
from contextlib import closing

from tests.support import replies
from tests.support.agent import Agent
from tests.support.django_admin import do_the_job
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.waiting import wait_until

from .stdio_client import StdioClient


def start_bridge(browser_class, folder, stack, source=None):
    """(client, browser), connected; `stack` stops both. `source` is another checkout to run."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = secrets.token_urlsafe()
    options = ["--host", "127.0.0.1", "--port", port, "--permission", "full", "--format", "text"]
    command = [sys.executable, "-m", "bbridge", "mcp", *options]
    environment = {"BROWSER_BRIDGE_TOKEN": token, "XDG_CONFIG_HOME": str(folder)}
    client = stack.enter_context(closing(StdioClient(command, source or folder, environment)))
    pairing = {"gateway": f"ws://127.0.0.1:{port}/", "token": token, "browserId": "default"}
    built = source and source / browser_class.name
    if built:
        options = ["--browser", browser_class.name, "--out", built, "--gateway", pairing["gateway"]]
        command = [sys.executable, "-m", "bbridge", "extension", *options, f"--token={token}"]
        subprocess.run(command, cwd=source, env=os.environ | environment, check=True, capture_output=True)
    browser = stack.enter_context(browser_class(pairing, extension_dir=built))
    wait_until(
        lambda: "connected: true" in client.text("browser_status"), "the browser to connect", timeout=30
    )
    return client, browser


def start_agent(browser_class, stack, **options):
    """(agent, browser, gateway), connected over HTTP; `stack` stops all three."""
    gateway = stack.enter_context(Gateway("--permission", "full"))
    browser = stack.enter_context(browser_class(pairing_for(gateway), **options))
    wait_until_connected(gateway)
    return stack.enter_context(Agent(gateway)), browser, gateway


def field(reply, name):
    """Its value, with the lines into which a long one was broken."""
    return re.search(rf"^{name}: ?(.*(?:\n(?!\w+:|<).*)*)", reply, re.MULTILINE)[1]


def value_in(reply):
    value = field(reply, "value")
    try:
        return json.loads(value)
    except ValueError:
        return value  # A string stands bare.


class Bbridge:
    def __init__(self, client, browser, in_front):
        self.client, self.browser = client, browser
        self.name = f"{browser.name.title()}, {'foreground' if in_front else 'background'}"
        self.tab_id = int(field(client.text("browser_tab_open", active=in_front), "tabId"))

    def call(self, tool, **args):
        return self.client.text(tool, tabId=self.tab_id, **args)

    def open(self, url):
        # Like the peers', this navigation reads nothing, so that a first snapshot is really the first.
        self.call("browser_navigate", url=url, observe=False)

    def snapshot(self):
        self.seen = self.call("browser_snapshot")
        return self.seen

    def whole_page(self):
        self.seen = self.call("browser_snapshot", maxBytes=1_000_000)
        assert "truncated: true" not in self.seen
        return self.seen

    def ref(self, role, name):
        return replies.ref(self.seen, name, role)

    def click(self, ref):
        return self.call("browser_click", ref=ref)

    def fill(self, ref, value):
        self.call("browser_fill", ref=ref, value=value)

    def evaluate(self, function):
        return value_in(self.call("browser_evaluate", fn=function))

    def screenshot(self):
        return self.client.image("browser_screenshot", tabId=self.tab_id)

    def django_job(self, url):
        return do_the_job(self.call, url)

    def whole_grid(self, _last):
        table = self.call("browser_table", maxBytes=1_000_000)
        assert "complete: true" in table
        return table
