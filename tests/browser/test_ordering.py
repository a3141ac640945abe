"""Calls on one tab take turns, tabs run side by side, and an abandoned action never happens."""

import http.client
import json
import threading

import pytest

from tests.support.agent import ToolFailed, parsed
from tests.support.waiting import wait_until

BUTTON = "<button id='target' onclick=\"log.push('clicked')\">Target</button>"


@pytest.fixture
def hold(agent, site):
    """Keeps a tab busy with a call until the returned function is called."""
    gate = threading.Event()
    site.route("/gate", lambda _: str(gate.wait(20)))

    def hold(page):
        fn = "async () => { await fetch('/gate'); log.push('released') }"
        call = agent.start("browser_evaluate", tabId=page.id, fn=fn)
        wait_until(lambda: site.seen("/gate"), "the call to start")
        return lambda: (gate.set(), parsed(call.result()))

    yield hold
    gate.set()


@pytest.fixture
def send_click(shared_gateway, browser, agent, cleanup):
    """Sends a click without waiting for its answer, and returns the connection."""

    def send(page):
        call = {"name": "browser_click", "arguments": {"ref": page.ref("Target")}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        headers = {
            "Authorization": f"Bearer {shared_gateway.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2025-11-25",
        }
        connection = http.client.HTTPConnection("127.0.0.1", shared_gateway.port, timeout=20)
        cleanup.callback(connection.close)
        connection.request("POST", f"/mcp/{browser.name}?agent={agent.name}", body, headers)
        agent.call("browser_tab_list")  # The link keeps order, so by now the click has reached the browser.
        return connection

    return send


def test_a_call_waits_for_the_one_before_it_on_the_same_tab(visit, hold, send_click):
    page = visit(BUTTON)
    release = hold(page)
    connection = send_click(page)

    release()
    connection.getresponse().read()

    assert page.log == ["released", "clicked"]


def test_a_busy_tab_does_not_hold_up_another(agent, visit, hold):
    busy, free = visit(BUTTON), visit(BUTTON)
    release = hold(busy)

    agent.call("browser_click", ref=free.ref("Target"))

    assert (free.log, busy.log) == (["clicked"], [])
    release()


def test_a_cancelled_call_that_was_queued_never_happens(agent, visit, hold, send_click):
    page = visit(BUTTON)
    release = hold(page)

    send_click(page).close()
    agent.call("browser_tab_list")
    release()

    assert agent.call("browser_evaluate", fn="() => log")["value"] == ["released"]


def test_a_cancelled_call_that_was_waiting_for_its_target_never_happens(agent, visit, send_click):
    page = visit(BUTTON)
    page.evaluate("target.disabled = true")

    send_click(page).close()
    agent.call("browser_tab_list")
    page.evaluate("target.disabled = false")

    assert agent.call("browser_evaluate", fn="() => log")["value"] == []


def test_an_action_that_gave_up_does_not_happen_later(agent, visit):
    page = visit(f"{BUTTON}<button onclick='target.disabled = false'>Enable</button>")
    page.evaluate("target.disabled = true")
    agent.fails("browser_click", ref=page.ref("Target"))

    agent.call("browser_click", ref=page.ref("Enable"))

    assert agent.call("browser_evaluate", fn="() => log")["value"] == []


def test_typing_from_overlapping_calls_is_not_interleaved(agent, visit):
    page = visit('<input id="field" aria-label="Field">')

    calls = [agent.start("browser_type", ref=page.ref("Field"), text=c * 10) for c in "abc"]
    for call in calls:
        parsed(call.result())

    typed = page.value("#field")
    assert sorted(typed[at : at + 10] for at in range(0, len(typed), 10)) == ["a" * 10, "b" * 10, "c" * 10]


def test_closing_a_tab_ends_the_call_that_is_running_in_it(agent, visit, site):
    page = visit(BUTTON)
    site.slow("/never", None)
    call = agent.start("browser_evaluate", fn="() => fetch('/never')")
    wait_until(lambda: site.seen("/never"), "the call to start")

    page.close()

    with pytest.raises(ToolFailed, match=r"^(tab_not_found|page_action_failed):"):
        parsed(call.result())
