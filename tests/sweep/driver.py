"""Uses the controls of a scene, and has the oracles judge each reply."""

import random
import re
import time
from collections import Counter
from dataclasses import dataclass, field

from tests.support.agent import ToolFailed
from tests.support.oracle import interactive_nodes
from tests.support.replies import controls, picture

from . import oracles

USABLE = {
    "button", "checkbox", "clickable", "combobox", "link", "menuitem", "menuitemcheckbox", "option", "radio",
    "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
}  # fmt: skip
UNUSABLE_STATES = {"disabled", "inert", "out of view"}
# These would take an application away from the other scenes.
DESTRUCTIVE = re.compile(r"(Sign|Log) Out|Shut Down|(Delete|Transfer|Archive) This", re.I)
SNAPSHOT_BYTES = 100_000
LONGEST_BUSY_SECONDS = 20


@dataclass
class Tally:
    actions: int = 0
    errors: list = field(default_factory=list)
    doubts: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    asked: Counter = field(default_factory=Counter)
    """How often each oracle was asked."""


class Driver:
    """One agent in one tab."""

    def __init__(self, agent, browser, seed=0, rest_seconds=1):
        self.agent, self.seed, self.rest_seconds = agent, seed, rest_seconds
        self.tab = browser.tab(agent.call("browser_tab_open")["tabId"])

    def run(self, scene, most_controls):
        """A calendar has 42 days and a list may have hundreds of options, so not all controls are used."""
        self.scene, self.name, self.tally = scene, f"{scene.subject} {scene.name}", Tally()
        self.open()
        if self.tab.browser.name == "chromium":
            self.judge(oracles.tree_agrees, self.lasting_nodes(), self.now)
        fills, rows = self.tab.evaluate("[window.scene?.fills ?? [], window.scene?.rows ?? null]")
        if rows:
            self.judge(oracles.table_holds, self.call("table", "the rows") or {}, rows)
            self.now = self.look()
        for number, (target, value, wanted) in enumerate(fills, 1):
            self.fill(target, value, wanted)
            if number < len(fills) or most_controls:
                self.open()
        self.use_controls(most_controls)
        return self.tally

    def open(self):
        if not (reply := self.call("navigate", "the scene", url=self.scene.url)):
            raise AssertionError(self.evidence)
        if reply.get("dialog"):
            reply = self.call("dialog", "to leave", accept=True) or {"busy": True}
        if self.scene.script:
            self.tab.evaluate(f"void ({self.scene.script})")
        self.watch(reply)

    def lasting_nodes(self):
        """The controls that Chromium's accessibility tree has both before and after a new look."""
        earlier, self.now, later = interactive_nodes(self.tab), self.look(), interactive_nodes(self.tab)
        return [node for node in earlier if node in later]

    def usable(self):
        return {
            (each.role, each.name): each.ref
            for each in controls(self.now.snapshot)
            if each.role in USABLE
            and not UNUSABLE_STATES & set(each.states)
            and not DESTRUCTIVE.search(each.name)
            and not (each.role == "link" and each.name in self.now.truth["foreign"])
        }

    def use_controls(self, most):
        choices, used, earlier = random.Random(f"{self.seed} {self.name}"), set(), {}
        for _ in range(most):
            shown, page = self.usable(), self.now.truth["page"]
            if not (unused := [each for each in shown if each not in used]):
                break
            # What has just opened is on top.
            target = choices.choice([each for each in unused if each not in earlier] or unused)
            used.add(target)
            earlier = shown
            for tool in ("hover", "click"):
                ref = self.usable().get(target)
                if ref and self.act(tool, "{} {!r}".format(*target), ref=ref) is None:
                    self.act("press", "Escape", key="Escape")
                    break
            if self.now.truth["page"] != page:
                self.open()
                earlier = {}

    def fill(self, target, value, wanted):
        before, (role, _, name) = self.now, target.partition(" ")
        found = [
            each
            for each in controls(before.snapshot)
            if each.role == role and name in f"{each.name} {each.value}"
        ]
        if not found:
            return self.tally.faults.append(f"{self.name}: the snapshot has no {target}")
        reply = self.act("fill", repr(value), ref=found[0].ref, value=value)
        # A form is sent after its last field has been left.
        self.agent.call("browser_click", x=5, y=5)
        self.now = self.look()
        self.judge(oracles.fill_holds, reply, wanted, before, self.now)

    def call(self, tool, what, **args):
        """The reply, or None for an error."""
        self.step = f"{self.name}, {tool} {what}"
        self.tally.actions += 1
        try:
            self.evidence = reply = self.agent.call(f"browser_{tool}", **args)
        except ToolFailed as failure:
            self.evidence = f"{failure.code}: {failure.message}"
            self.tally.errors.append(f"{self.step}: {self.evidence}")
            return None
        if reply.get("busy") or reply.get("verified") is False:
            self.tally.doubts.append(f"{self.step}: {reply.get('note', 'busy')}")
        return reply

    def act(self, tool, what, **args):
        before = self.now
        reply = self.call(tool, what, **args)
        if reply and reply.get("dialog"):
            reply = self.call("dialog", f"after {tool} {what}", accept=True)
        if reply is None:
            self.now = self.look()
            return None
        self.watch(reply)
        self.judge(oracles.unchanged, reply, before, self.now)
        self.judge(oracles.came_and_went, reply, before, self.now)
        self.judge(oracles.picture_agrees, before, self.now)
        return reply

    def watch(self, reply):
        just_after = self.tab.evaluate(oracles.TRUTH)
        time.sleep(self.rest_seconds)
        if reply.get("busy"):
            self.wait_for_rest()
        self.now = self.look()
        self.judge(oracles.at_rest, reply, just_after, self.now)
        self.judge(oracles.text_agrees, self.now)

    def wait_for_rest(self):
        """As an agent that was told `busy` would, so that the next action is not blamed for the rest."""
        earlier = None
        for _ in range(LONGEST_BUSY_SECONDS // 2):
            if earlier == (earlier := self.tab.evaluate(oracles.TRUTH)):
                return
            time.sleep(2)

    def look(self):
        """A page that is still changing is read again, since the parts of a look are compared."""
        truth = self.tab.evaluate(oracles.TRUTH)
        for _ in range(5):
            snapshot = self.agent.call("browser_snapshot", maxBytes=SNAPSHOT_BYTES)
            look = oracles.Look(truth, snapshot, picture(self.agent, jpegQuality=60)[0])
            if (
                not any(oracles.text_agrees(look))
                or (truth := self.tab.evaluate(oracles.TRUTH)) == look.truth
            ):
                break
        return look

    def judge(self, oracle, *args):
        self.tally.asked[oracle.__name__] += 1
        for fault in oracle(*args):
            evidence = (
                self.now.snapshot if oracle in (oracles.text_agrees, oracles.tree_agrees) else self.evidence
            )
            self.tally.faults.append(f"{oracle.__name__}: {self.step}: {fault}\n    {str(evidence)[:4000]}")
