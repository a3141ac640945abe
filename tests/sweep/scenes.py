"""Builds the libraries' pages, and uses every control of a scene."""

import random
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.agent import ToolFailed
from tests.support.replies import controls, picture
from tests.support.site import ROOT

from . import oracles

LIBRARIES = {path.stem: path for path in sorted(Path(__file__).with_name("libraries").iterdir())}
USABLE = {
    "button", "checkbox", "clickable", "combobox", "link", "menuitem", "menuitemcheckbox", "option", "radio",
    "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
}  # fmt: skip
# A calendar has 42 days, and a list may have hundreds of options.
MOST_CONTROLS = 12
REST_SECONDS = 1
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="{0}.css">
<body style="padding: 60px"><div id="root"></div><script src="{0}.js"></script>"""


def build(libraries, folder):
    defined = [
        'process.env.NODE_ENV="production"',
        "process.env={}",
        "__VUE_OPTIONS_API__=true",
        "__VUE_PROD_DEVTOOLS__=false",
    ]
    options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error", f"--outdir={folder}"]
    for name in libraries:
        (folder / f"{name}.html").write_text(PAGE.format(name))
        (folder / f"{name}.css").touch()
    sources = [LIBRARIES[name] for name in libraries]
    esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
    subprocess.run([esbuild, *sources, *options, *(f"--define:{each}" for each in defined)], check=True)


@dataclass
class Tally:
    actions: int = 0
    errors: int = 0
    doubts: int = 0
    faults: list = field(default_factory=list)


class Sweep:
    """One agent in one tab."""

    def __init__(self, agent, browser, site, seed=0, fills_only=False):
        self.agent, self.site, self.seed, self.fills_only = agent, site, seed, fills_only
        self.tab = browser.tab(agent.call("browser_tab_open")["tabId"])

    def scenes_of(self, library):
        self.agent.call("browser_navigate", url=self.site.url(f"/sweep/{library}.html"))
        return self.tab.evaluate("scenes")

    def run(self, library, scene):
        self.url = self.site.url(f"/sweep/{library}.html?{scene}")
        self.name, self.tally, self.error = f"{library} {scene}", Tally(), ""
        self.open()
        if self.tab.browser.name == "chromium":
            self.judge("open", oracles.tree_agrees(self.tab, self.now))
        fills, rows = self.tab.evaluate("[scene.fills ?? [], scene.rows ?? null]")
        if rows:
            self.judge("table", oracles.table_holds(self.agent.call("browser_table"), rows))
        if not self.fills_only:
            self.use_controls()
        for role, value, wanted in fills:
            if self.tally.actions:
                self.open()
            self.fill(role, value, wanted)
        return self.tally

    def open(self):
        reply = self.agent.call("browser_navigate", url=self.url)
        self.watch("open", reply)

    def use_controls(self):
        choices, used = random.Random(f"{self.seed} {self.name}"), set()
        for _ in range(MOST_CONTROLS):
            shown = [each for each in controls(self.now.snapshot) if each.role in USABLE]
            unused = [each for each in shown if (each.role, each.name) not in used]
            unused = [each for each in unused if not {"disabled", "inert", "out of view"} & set(each.states)]
            if not unused:
                break
            # What opened last is on top.
            target = choices.choice(unused[-4:])
            used.add((target.role, target.name))
            for tool in ("hover", "click"):
                same = [
                    c for c in controls(self.now.snapshot) if (c.role, c.name) == (target.role, target.name)
                ]
                if same and self.act(tool, f"{target.role} {target.name!r}", ref=same[-1].ref) is None:
                    self.act("press", "Escape", key="Escape")
                    break

    def fill(self, role, value, wanted):
        before = self.now
        target = next((each for each in controls(before.snapshot) if each.role == role), None)
        if target is None:
            return self.judge("fill", [f"the snapshot has no {role}"])
        reply = self.act("fill", repr(value), ref=target.ref, value=value)
        # A form is sent after its last field has been left.
        self.agent.call("browser_click", x=5, y=5)
        self.now = self.look()
        if not (reply and "no option is chosen" in reply.get("note", "")):
            self.judge(f"fill {value!r}", oracles.fill_holds(reply, wanted, before, self.now), reply)

    def act(self, tool, what, **args):
        """The reply, or None for an error."""
        before, what = self.now, f"{tool} {what}"
        self.tally.actions += 1
        try:
            reply = self.agent.call(f"browser_{tool}", **args)
        except ToolFailed as failure:
            self.tally.errors += 1
            self.error = f"{failure.code}: {failure.message}"
            self.now = self.look()
            return None
        self.tally.doubts += bool(reply.get("busy")) or reply.get("verified") is False
        self.watch(what, reply)
        self.judge(what, oracles.unchanged(reply, before, self.now), reply)
        self.judge(what, oracles.came_and_went(reply, before, self.now), reply)
        self.judge(what, oracles.picture_agrees(before, self.now), reply)
        return reply

    def watch(self, what, reply):
        just_after = self.tab.evaluate(oracles.TRUTH)
        time.sleep(0 if self.fills_only else REST_SECONDS)
        self.now = self.look()
        self.judge(what, oracles.at_rest(reply, just_after, self.now), reply)
        self.judge(what, oracles.text_agrees(self.now), self.now.snapshot)

    def look(self):
        truth = self.tab.evaluate(oracles.TRUTH)
        return oracles.Look(
            truth, self.agent.call("browser_snapshot"), picture(self.agent, jpegQuality=60)[0]
        )

    def judge(self, what, faults, reply=None):
        evidence = reply or self.error
        self.tally.faults += [f"{self.name}, {what}: {fault}\n    {str(evidence)[:700]}" for fault in faults]
