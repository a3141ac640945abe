"""Playwright MCP and chrome-devtools-mcp, each driven in the fewest calls that it allows."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from bbridge.commands.local_browser import CHROMIUM_FLAGS
from tests.support.chromium import LOOPBACK_ONLY
from tests.support.django_admin import NEW_USER, PASSWORD

from .stdio_client import StdioClient

HERE = Path(__file__).parent
PROGRAMS = HERE / "node_modules" / ".bin"
VERSIONS = json.loads((HERE / "package.json").read_text())["dependencies"]
FLAGS = [*CHROMIUM_FLAGS, LOOPBACK_ONLY, "--disable-gpu", *(["--no-sandbox"] if os.geteuid() == 0 else [])]


def install():
    installed = HERE / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (HERE / "package-lock.json").stat().st_mtime:
        subprocess.run(["npm", "ci", "--ignore-scripts", "--silent"], cwd=HERE, check=True)


class Peer:
    """What the two have in common. `seen` is the latest snapshot of the current page."""

    seen = ""

    def ref(self, role, name, after=""):
        pattern = self.ELEMENT.format(role=role, name=re.escape(name))
        return self._look_for(f"{re.escape(after)}(?s:.*?){pattern}" if after else pattern)[1]

    def whole_page(self):
        return self.snapshot()

    def django_job(self, url):
        self.open(url)
        self.fill_form({("textbox", "Username:"): "admin", ("textbox", "Password:"): PASSWORD})
        self.click(self.ref("button", "Log in"))
        self.click(self.ref("link", "Add", after='link "Users"'))
        self.fill_form(
            {
                ("textbox", "Username:"): NEW_USER["username"],
                ("textbox", "Password:"): NEW_USER["password"],
                ("textbox", "Password confirmation:"): NEW_USER["password"],
            }
        )
        self.click(self.ref("button", "Save"))
        self.fill_form({("textbox", "Email address:"): NEW_USER["email"]})
        self.click(self.ref("button", "Save"))
        self.click(self.ref("link", "No", after="By active"))
        select_all = ("checkbox", "Select all objects on this page for an action")
        self.fill_form({select_all: "true", ("combobox", "Action:"): "Delete selected users"})
        self.click(self.ref("button", "Go"))
        self.click(self.ref("button", "Yes, I’m sure"))
        return self._look_for("Successfully deleted").string

    def _look_for(self, pattern):
        """With settling off, a snapshot may come before the page has it: then look again."""
        for _ in range(20):
            if match := re.search(pattern, self.seen):
                return match
            self.snapshot()
        raise AssertionError(f"{self.name} never showed {pattern}:\n{self.seen[:3000]}")


class Playwright(Peer):
    name = f"Playwright MCP {VERSIONS['@playwright/mcp']}"
    ELEMENT = r'{role} "{name} ?"[^\n]*?\[ref=(\w+)\]'

    def __init__(self, folder, viewport):
        config = folder / "playwright.json"
        config.write_text(json.dumps({"browser": {"launchOptions": {"args": FLAGS}}}))
        fastest = "--headless --isolated --timeout-settle 0 --snapshot-mode none --codegen none"
        browser = ["--executable-path", shutil.which("chromium"), "--config", config]
        size = ["--viewport-size", "{}x{}".format(*viewport)]
        self.client = StdioClient([PROGRAMS / "playwright-mcp", *fastest.split(), *browser, *size], folder)

    def open(self, url):
        self.client.text("browser_navigate", url=url)
        self.seen = ""

    def snapshot(self):
        self.seen = self.client.text("browser_snapshot")
        return self.seen

    def click(self, ref):
        self.client.text("browser_click", target=ref)
        return self.snapshot()

    def fill(self, ref, value):
        self.client.text("browser_type", target=ref, text=value)

    def fill_form(self, values):
        fields = [
            {"target": self.ref(role, name), "name": name, "type": role, "value": value}
            for (role, name), value in values.items()
        ]
        self.client.text("browser_fill_form", fields=fields)

    def evaluate(self, function):
        return json.loads(self.client.text("browser_evaluate", function=function).split("\n")[1])

    def screenshot(self):
        return self.client.image("browser_take_screenshot", type="png", scale="css")


class DevTools(Peer):
    name = f"chrome-devtools-mcp {VERSIONS['chrome-devtools-mcp']}"
    ELEMENT = r'uid=(\w+) {role} "{name} ?"'

    def __init__(self, folder, viewport):
        options = "--headless --isolated --no-usage-statistics --no-performance-crux --no-pageIdRouting"
        browser = ["--executablePath", shutil.which("chromium"), *(f"--chromeArg={flag}" for flag in FLAGS)]
        size = ["--viewport", "{}x{}".format(*viewport)]
        command = [PROGRAMS / "chrome-devtools-mcp", *options.split(), *browser, *size]
        self.client = StdioClient(command, folder, env={"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"})

    def open(self, url):
        self.client.text("navigate_page", url=url)
        self.seen = ""

    def snapshot(self):
        self.seen = self.client.text("take_snapshot")
        return self.seen

    def click(self, ref):
        self.seen = self.client.text("click", uid=ref, includeSnapshot=True)
        return self.seen

    def fill(self, ref, value):
        self.client.text("fill", uid=ref, value=value)

    def fill_form(self, values):
        elements = [{"uid": self.ref(*target), "value": value} for target, value in values.items()]
        self.client.text("fill_form", elements=elements)

    def evaluate(self, function):
        reply = self.client.text("evaluate_script", function=function, waitForStableDom=False)
        return json.loads(reply.split("\n")[2])

    def screenshot(self):
        return self.client.image("take_screenshot", format="png")
