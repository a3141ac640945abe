"""Interrupts each acting tool, a batch and a transfer at each stage. The site's own record is the truth.

It holds that nothing lands in another document, that nothing is done twice or after the person's decision,
and that the reply and the journal agree with the record. `python -m benchmarks.interruptions` runs it all.
"""

import itertools
import json
import random
import threading
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from tests.control.person import NO_LIMITS
from tests.control.stand_in import StandIn
from tests.support.agent import Agent
from tests.support.pairing import pairing_for
from tests.support.proxy import Proxy
from tests.support.replies import step
from tests.support.site import Response
from tests.support.waiting import wait_until

KEYS, HELD_AT_KEY = 70, 10
# Synthetic keys reach the page in runs of this many.
KEYS_AT_ONCE = 20
FILE = bytes(range(256)) * 8192
SLOW_LINK = 8_000_000
PAGE = """<div id=controls hidden>
<button onclick="did('check')">Check</button> <button onclick="did('pay')">Pay</button>
<input aria-label=Note oninput="this.value === 'Hello' && did('fill')">
<select aria-label=Seeds onchange="did('choose')"><option>Basil<option>Tomato</select>
<input aria-label=Essay oninput="did('type', this.value.length === %d)">
<input aria-label=Command onkeydown="event.key === 'F2' && did('press')">
<button onmouseenter="did('hover')">Menu</button>
<button draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'x')">Card</button>
<button ondragover="event.preventDefault()" ondrop="event.preventDefault(); did('drag')">Lane</button>
<input type=file aria-label=Scan onchange="did('upload')">
<button onclick="did('export'); location = '/file'">Export</button>
<button onclick="confirm('Sure?') && did('dialog')">Delete</button>
<p>Some words to mark</p></div>
<script>
const {run, stage} = Object.fromEntries(new URLSearchParams(location.search));
function did(what, holds = true) {
    const url = `/did?run=${run}&what=${what}${holds ? "&holds=1" : ""}`;
    if (!holds || stage !== "given") return void fetch(url, {keepalive: true});
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
}
document.onselectionchange = () => {
    if (String(getSelection()) !== "words") return;
    document.onselectionchange = null;
    did("select");
};
matchMedia("(width: 432px)").onchange = ({matches}) => matches && did("resize");
if (stage === "waiting") fetch(`/gate?run=${run}`).then(() => controls.hidden = false);
else controls.hidden = false;
</script>"""  # fmt: skip
# What the popup's buttons send. With no command, the view that the popup is shown.
COMMAND = """new Promise((resolve) => {
    const [order, port] = [%s, chrome.runtime.connect({name: "view"})];
    port.onMessage.addListener((message) => {
        if (order && !message.requestId) return;
        port.disconnect();
        resolve(message);
    });
    port.onDisconnect.addListener(() => resolve({}));
    if (order) port.postMessage({...order, requestId: 1});
})"""
JOURNAL = """chrome.storage.local.get(null).then((all) =>
    Object.keys(all).filter((name) => name.startsWith("journal:")).map((name) => all[name]))"""


class Work(NamedTuple):
    tool: str
    args: dict
    effects: dict
    """What the site's record holds once it has all been done."""
    stages: tuple = ("queued", "approval", "waiting", "given", "settling")


NO_TARGET = ("queued", "approval", "given")
WORK = {
    "click": Work("click", {"ref": 'button "Pay"'}, {"pay": 1}),
    "fill": Work("fill", {"ref": 'textbox "Note"', "value": "Hello"}, {"fill": 1}),
    "choose": Work("fill", {"ref": 'combobox "Seeds"', "value": "Tomato"}, {"choose": 1}),
    "type": Work(
        "type", {"ref": 'textbox "Essay"', "text": "x" * KEYS}, {"type": KEYS}, (*NO_TARGET, "waiting")
    ),
    "press": Work("press", {"ref": 'textbox "Command"', "key": "F2"}, {"press": 1}),
    "hover": Work("hover", {"ref": 'button "Menu"'}, {"hover": 1}),
    "drag": Work("drag", {"ref": 'button "Card"', "to": 'button "Lane"'}, {"drag": 1}),
    "select_text": Work("select_text", {"text": "words"}, {"select": 1}),
    "upload": Work(
        "upload", {"ref": 'button "Scan"', "files": [{"name": "a.txt", "base64": "QQ=="}]}, {"upload": 1}
    ),
    "download": Work(
        "download", {"ref": 'button "Export"'}, {"export": 1}, (*NO_TARGET, "waiting", "transfer")
    ),
    "dialog": Work("dialog", {"accept": True}, {"dialog": 1}, ("approval", "given")),
    "evaluate": Work("evaluate", {"fn": "() => did('script')"}, {"script": 1}, NO_TARGET),
    "navigate": Work("navigate", {}, {"visit": 1}, ("queued", "given")),
    "viewport": Work("viewport", {"width": 432, "height": 600}, {"resize": 1}, NO_TARGET),
    # It takes no turn and is one step in the browser, so only the approval for a shared tab can hold it up.
    "tab_close": Work("tab_close", {}, {"close": 1}, ("approval",)),
    "batch": Work(
        "batch",
        {"steps": [step("click", ref='button "Check"'), step("click", ref='button "Pay"')]},
        {"check": 1, "pay": 1},
    ),
}
INTERRUPTIONS = (
    "close",
    "take_back",
    "pause",
    "revoke",
    "never",
    "read_only",
    "cut_link",
    "stop_background",
    "late",
)
# The extension leaves these by itself after a while, so a slow machine can interrupt too late.
TIMED = ("waiting", "settling")
BEFORE_INPUT = ("queued", "approval", "waiting")


class Case(NamedTuple):
    work: str
    stage: str
    interruption: str

    def __str__(self):
        return "-".join(self)

    def is_possible(self, browser_name):
        if (self.work, browser_name) == ("viewport", "firefox"):
            return False
        # A read-only site may be opened and read, and a closed tab's file may still leave.
        if self.interruption == "read_only" and (self.work == "navigate" or self.stage == "transfer"):
            return False
        return (self.interruption != "late" or self.stage == "approval") and self[1:] != ("transfer", "close")


def cases_in(browser_name):
    return [
        case
        for name, work in WORK.items()
        for case in itertools.starmap(Case, itertools.product([name], work.stages, INTERRUPTIONS))
        if case.is_possible(browser_name)
    ]


def shuffled(cases, seed):
    """The first few hold each work, stage and interruption, and the next each pair of them."""
    left, seen = random.Random(seed).sample(cases, len(cases)), set()
    news = {case: ({*case}, set(itertools.combinations(case, 2))) for case in cases}
    while left:
        yield (best := max(left, key=lambda case: [len(each - seen) for each in news[case]]))
        left.remove(best)
        seen.update(*news[best])


class Scene:
    """A browser with two pairings: a real gateway behind a proxy, and a stand-in whose calls end soon."""

    def __init__(self, browser, gateway, site, stack):
        self.browser, self.gateway, self.site, self.stack = browser, gateway, site, stack
        # It has the extension's APIs, and unlike the popup it draws nothing when the state changes.
        self.page = browser.open_extension_page("pages/ask.css")
        self.proxy = stack.enter_context(Proxy(gateway.port))
        self.hasty = stack.enter_context(StandIn())
        self.browser_id = f"interrupted-{browser.name}"
        self.gates, self.runs, self.tabs, self.closed, self.rules = {}, {}, {}, set(), {}
        stack.callback(lambda: [gate.set() for gate in self.gates.values()])
        site.route("/work", PAGE % HELD_AT_KEY)
        site.route(
            "/file", Response(FILE, type="application/zip", headers={"Content-Disposition": "attachment"})
        )
        for path in ("/gate", "/did"):
            site.route(path, self._held)
        self.change_rules()
        self.agent = stack.enter_context(Agent(gateway, browser_id=self.browser_id, name="ada"))
        self.wait_for_link()
        # Another tab of the agent's, with the same controls on another site.
        self.agent.call("browser_tab_open", url=site.url("/work?run=decoy", "b.test"))

    def _held(self, request):
        gate = self.gates.get(request.query["run"])
        if gate and (request.path == "/gate" or "holds" in request.query):
            gate.wait(30)
        return "Done"

    def command(self, command=None, **fields):
        return self.page.evaluate(COMMAND % json.dumps(command and {"command": command, **fields}))

    def change_rules(self, **rules):
        hasty = {
            "id": "hasty",
            "gateway": self.hasty.ws_url,
            "token": self.hasty.token,
            "browserId": "default",
        }
        self.rules, pairing = rules, pairing_for(self.gateway, self.browser_id, self.proxy)
        settings = NO_LIMITS | pairing | {"morePairings": [hasty]} | rules
        self.page.evaluate(f"chrome.storage.local.set({json.dumps({'settings': settings})})")
        self.command("applySettings")

    def wait_for_link(self):
        def is_up():
            links = [each["link"] for each in self.command().get("pairings", [])]
            return links == ["connected"] * 2 and self.agent.call("browser_status")["connected"]

        wait_until(is_up, "both links", 30)

    def record(self, run):
        """What the site was told, and whether the agent has closed the tab."""
        if "tab_close" in run and run in self.tabs and not self.tabs[run].info:
            self.closed.add(run)
        told = [each.query["what"] for each in self.site.seen("/did") if each.query["run"] == run]
        return Counter(told + ["close"] * (run in self.closed))

    def close_tab(self, run):
        self.record(run)
        self.tabs.pop(run).close()

    def play(self, case):
        """Raises AssertionError for a broken promise. `check_afterwards` finds what came late."""
        run = f"{len(self.runs)}-{case}"
        self.runs[run] = None
        gate = self.gates[run] = threading.Event()
        if case.stage not in ("waiting", "given", "settling"):
            gate.set()
        try:
            (self._play_late if case.interruption == "late" else self._play)(case, run)
        finally:
            gate.set()
            self._restore(case)

    def _restore(self, case):
        self.proxy.bits_per_second = None
        self.proxy.restore()
        if case.interruption == "pause":
            self.command("resume")
        if case.interruption == "cut_link":
            self.command("reconnect", pairing="default")
        if case.interruption in ("pause", "cut_link", "stop_background"):
            self.wait_for_link()
        if self.rules:
            self.change_rules()
        # The latest stays open for a while, so that input which comes late has somewhere to land.
        while len(self.tabs) > 1:
            with suppress(Exception):
                self.close_tab(next(iter(self.tabs)))

    def _set_up(self, case, run, call):
        """Opens the page, and returns its tab and the arguments of the work."""
        url, args = self.site.url(f"/work?run={run}&stage={case.stage}"), WORK[case.work].args
        if case.work == "tab_close":
            tab = self.tabs[run] = self.browser.open_tab(url, active=False)
            self.command("share", pairing="hasty" if case.interruption == "late" else "default", tabId=tab.id)
            args = {"tabId": tab.id}
        else:
            opened = call("browser_tab_open", url=url, waitFor="domcontentloaded", observe=False)
            tab = self.tabs[run] = self.browser.tab(opened["tab"]["id"])
        if case.work == "navigate":
            args = {"url": self.site.url(f"/did?run={run}&what=visit&holds=1")}
        if case.work == "dialog":
            call("browser_click", ref='button "Delete"')
        if case.stage == "approval":
            self.change_rules(siteRules={"a.test": "ask"})
        self.command("clearJournal")
        return tab, args

    def _play(self, case, run):
        agent, work = self.agent, WORK[case.work]
        if case.interruption == "revoke":
            terms = {"name": f"key {len(self.runs)}", "tier": "full", "sites": [], "seconds": 600}
            key = self.command("makeKey", pairing="default", terms=terms)["value"]
            agent = self.stack.enter_context(Agent(self.gateway, token=key, browser_id=self.browser_id))
        tab, args = self._set_up(case, run, agent.call)
        if case.stage == "transfer":
            self.proxy.bits_per_second = SLOW_LINK
        delivered = self.proxy.delivered
        ahead = case.stage == "queued" and agent.start("browser_wait", text="Go on", timeoutMs=20000)
        if ahead:
            wait_until(lambda: self.command()["running"], "the call ahead")
        calling = agent.start(f"browser_{work.tool}", **args)
        has_come = {
            "queued": lambda: len(self.command()["running"]) == 2,
            "approval": lambda: self.command()["requests"],
            "waiting": lambda: self.command()["running"],
            "transfer": lambda: self.proxy.delivered > delivered + len(FILE) // 10,
        }.get(
            case.stage,
            lambda: any(
                each.query["run"] == run and "holds" in each.query for each in self.site.seen("/did")
            ),
        )
        wait_until(lambda: has_come() or calling.done(), f"the stage {case.stage}")
        assert not calling.done() or case.stage in TIMED, (
            f"the call ended before its stage: {calling.result()}"
        )

        self._interrupt(case, run, tab)

        before = None if case[1:] == ("given", "close") else self.record(run)

        self.gates[run].set()
        if ahead and case.interruption != "close":
            tab.evaluate("document.body.append('Go on')")
        reply = json.loads(calling.result(20).content[0].text)
        if ahead:
            ahead.result(20)
        if case.stage == "approval":
            wait_until(lambda: self.command().get("requests") == [], "the request to be withdrawn")
        if case.stage == "transfer":
            assert "error" in reply and self.proxy.delivered < delivered + len(FILE), "the file has left"
        self._judge(case, run, reply, before)

    def _interrupt(self, case, run, tab):
        """Returns once the decision is in force."""
        match case.interruption:
            case "close" if case.stage == "given":
                # Under a debugger, Chromium closes no page that is busy. So this decision takes time to hold.
                self.page.evaluate(f"void chrome.tabs.remove({tab.id})")
            case "close":
                self.close_tab(run)
            case "take_back":
                self.command("takeBack", tabId=tab.id)
            case "pause":
                self.command("pause")
            case "revoke":
                self.command("revokeKey", pairing="default", name=f"key {len(self.runs)}")
            case "never":
                self.change_rules(blockedSites=["a.test"])
            case "read_only":
                self.change_rules(siteRules={"a.test": "read"})
            case "cut_link":
                self.proxy.cut()
                wait_until(lambda: self.command()["pairings"][0]["link"] != "connected", "the link to drop")
            case "stop_background":
                self.browser.stop_worker()

    def _play_late(self, case, run):
        """The call's time runs out before the person answers, and the agent repeats it."""
        tool = f"browser_{WORK[case.work].tool}"
        _, args = self._set_up(case, run, lambda tool, **args: self.hasty.request(tool, **args)["result"])

        def call(**more):
            answer = self.hasty.request(tool, **args, **more)
            return {"error": answer["error"]} if "error" in answer else answer["result"]

        error = call(call_ms=5600)["error"]
        assert (error["code"], error.get("done")) == ("approval_needed", None)
        (request,) = self.command()["requests"]
        self.command("approve", id=request["id"], answer="once")
        assert not self.record(run), "the approval alone did it"

        reply = call(call_ms=14000)

        assert "error" not in reply, reply
        self._judge(case, run, reply, None)
        assert call(call_ms=5600).get("error"), "one approval was used twice"
        for command in ("pause", "resume"):
            self.command(command)

    def _judge(self, case, run, reply, before):
        """`before` is the record when the interruption came into force, if there was one."""
        work, error = WORK[case.work], reply.get("error")
        # A page that closes its own tab cannot be told from the person closing it, and the reply says so.
        replies = [reply, *reply.get("steps", [])]
        is_closed = case.work != "tab_close" and any(each.get("closed") for each in replies)
        done = "unknown" if is_closed else error.get("done") if error else True
        self.runs[run] = most = Counter(work.effects)
        if before is not None and case.stage in BEFORE_INPUT:
            most.clear()
            assert error, reply
            assert done == ("unknown" if error["code"] == "browser_disconnected" else None), reply
        elif before is not None:
            assert done, reply
            most["type"] = most["type"] and HELD_AT_KEY + KEYS_AT_ONCE
            most["pay"] = before["pay"] if case.work == "batch" else most["pay"]
        if not error and not is_closed:
            wait_until(lambda: self.record(run) == Counter(work.effects), f"the effects of {reply}")
        assert self.record(run) <= most, f"{self.record(run)} after {reply}"
        assert error is None or error["code"] != "internal", reply
        self._judge_journal(case, bool(self.record(run)))

    def _judge_journal(self, case, has_happened):
        tool = "browser_click" if case.work == "batch" else f"browser_{WORK[case.work].tool}"

        def entries():
            return [each for each in self.page.evaluate(JOURNAL) if each["tool"] == tool]

        def claims():
            return {each["site"] for each in entries() if each["outcome"] == "ok" or each.get("done")}

        self.command("refresh")
        if has_happened:
            wait_until(lambda: claims() == {"a.test"}, "the journal to have the input")
        elif case.interruption != "stop_background":
            wait_until(entries, "the journal to have the attempt")
            assert not claims(), entries()

    def check_afterwards(self):
        """The runs whose record holds more than it may, now that late input has had time to land."""
        allowed = {"decoy": Counter()} | {run: most for run, most in self.runs.items() if most is not None}
        return {run: self.record(run) for run, most in allowed.items() if not self.record(run) <= most}
