"""bbridge against itself: a slow link, larger pages, the gateway alone, and tabs that no agent owns.

Each function yields rows of (what, measured, result).
"""

import http.client
import json
import secrets
import statistics
import threading
import time
from collections import defaultdict
from contextlib import closing, suppress

from websockets.exceptions import ConnectionClosed

from tests.support.agent import Agent
from tests.support.chromium import Chromium
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import Gateway
from tests.support.proxy import Proxy
from tests.support.replies import inner, ref, step
from tests.support.waiting import wait_until

from .timing import Samples, interleave, milliseconds
from .work import LAID_OUT, SMALL_PAGE

ROUND_TRIP_MS = 100
SMALL, LARGE = 1000, 10_000


def slow_link(world, rounds=10):
    token = secrets.token_urlsafe()
    options = ["--relay", "0", "--relay-token", f"default={token}", "--permission", "full"]
    relay = world.stack.enter_context(Gateway(*options, token=None))
    proxy = world.stack.enter_context(Proxy(relay.port))
    with Chromium({"gateway": proxy.ws_url, "token": token}), Agent(relay, token) as agent:
        wait_until(lambda: agent.call("browser_status")["connected"], "the browser to connect", timeout=30)
        button = ref(agent.call("browser_navigate", url=world.site.page(SMALL_PAGE)), "Add one")
        clicks = 0

        def work(samples, delay_ms, steps):
            nonlocal clicks
            batch = [step("click", ref=button)] * steps
            tool, args = (
                ("browser_batch", {"steps": batch}) if steps > 1 else ("browser_click", {"ref": button})
            )
            while True:
                proxy.round_trip = delay_ms / 1000
                with samples.timing(agent):
                    reply = agent.call(tool, **args)
                clicks += steps
                assert f"Count {clicks}." in inner(reply)
                yield

        for what, steps in {"a click": 1, "a batch of ten clicks": 10}.items():
            near, far = Samples(), Samples()
            interleave([work(near, 0, steps), work(far, ROUND_TRIP_MS, steps)], rounds)
            yield (
                f"{what.capitalize()} through a relay that is {ROUND_TRIP_MS} ms away",
                f"{milliseconds(near.median())} → {milliseconds(far.median())}",
                f"{(far.median() - near.median()) / ROUND_TRIP_MS:.2f} round trips more",
            )


def growth(world, rounds=3):
    def work(ours, rows, samples):
        cells = "".join(f'<tr><td>{n}<td>In stock<td><a href="#{n}">Item {n}</a>' for n in range(rows))
        url = world.site.page(f"{SMALL_PAGE}<table>{cells}</table>")
        while True:
            ours.open(url)
            ours.evaluate(LAID_OUT)
            with samples["first"].timing(ours.client):
                assert '"Item 0"' in ours.snapshot()
            with samples["whole"].timing(ours.client):
                assert f'"Item {rows - 1}"' in ours.whole_page()
            button = ours.ref("button", "Add one")
            with samples["click"].timing(ours.client):
                assert "Count 1." in ours.click(button)
            yield

    for ours in world.foreground:
        small, large = defaultdict(Samples), defaultdict(Samples)
        interleave([work(ours, SMALL, small), work(ours, LARGE, large)], rounds)
        browser = ours.browser.name.title()
        for key, what in [("whole", "reading it whole"), ("first", "a first snapshot")]:
            before, after = small[key].median(), large[key].median()
            measured = f"{milliseconds(before)} → {milliseconds(after)}"
            factor = f"{after / before:.2f} times as long"
            yield f"{browser}, a page ten times as large: {what}", measured, factor
        before, after = small["click"].median(), large["click"].median()
        yield (
            f"{browser}, a page ten times as large: a click",
            f"{milliseconds(before)} → {milliseconds(after)}",
            f"{after / large['whole'].median():.2f} of reading it whole",
        )


def gateway_share(world, rounds=500):
    """An upper bound: a whole call over HTTP, with a bare client and a browser that answers at once."""
    gateway = world.stack.enter_context(Gateway("--permission", "full"))
    params = {"name": "browser_evaluate", "arguments": {"fn": "() => 42"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
    headers = {
        "Authorization": f"Bearer {gateway.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
    }
    times = []
    with FakeBrowser(gateway).welcomed() as link:
        threading.Thread(target=_answer_at_once, args=(link,), daemon=True).start()
        with closing(http.client.HTTPConnection("127.0.0.1", gateway.port)) as connection:
            for _ in range(rounds):
                start = time.perf_counter()
                connection.request("POST", "/mcp", body, headers)
                reply = connection.getresponse().read()
                times.append((time.perf_counter() - start) * 1000)
                assert rb"\"value\":42" in reply, reply
    median = statistics.median(times)
    yield "The gateway's share of a call", f"{rounds} calls over HTTP", f"{median:.2f} ms"


def _answer_at_once(link):
    with suppress(ConnectionClosed):
        while True:
            link.answer(link.receive(), {"tabId": 1, "value": 42})


def unowned_tab(world, rounds=None):
    """Counts the extension's scripts that DevTools finds in two tabs on one page."""
    for ours in world.foreground:
        if isinstance(browser := ours.browser, Chromium):
            url = world.site.page(SMALL_PAGE)
            ours.open(url)
            ours.snapshot()
            persons = browser.open_tab(url, active=False)
            owned, unowned = (_our_scripts(browser, tab_id) for tab_id in (ours.tab_id, persons.id))
            persons.close()
            assert owned, "The count misses scripts that are there"
            yield (
                "Our scripts in a tab that no agent owns",
                f"{owned} in an owned tab",
                f"{unowned} scripts",
            )


def _our_scripts(browser, tab_id):
    browser.remote.events.clear()
    with browser.session(tab_id) as send:
        send("Debugger.enable")
    scripts = [e["params"] for e in list(browser.remote.events) if e["method"] == "Debugger.scriptParsed"]
    return sum(script["url"].startswith(browser.extension_url) for script in scripts)


COSTS = {"delay": slow_link, "growth": growth, "gateway": gateway_share, "unowned": unowned_tab}
