"""Pause stops agents at once, and for as long as the person likes."""

import pytest

from tests.control.person import Person
from tests.support.replies import step
from tests.support.waiting import wait_until

PAGE = "<button onclick='document.title = `touched`'>Go</button>"


def is_paused(agent):
    return agent.call("browser_status")["paused"]


def test_pause_stops_work_in_flight_and_refuses_more_until_resumed(agent, person, visit, site, meanwhile):
    tab = visit(agent, site.page(PAGE))
    steps = [
        step("evaluate", fn="() => fetch('/started')"),
        step("wait", text="Now", timeoutMs=40_000),
        step("click", ref="button"),
    ]
    batch = meanwhile(agent.colleague("ada").fails, "browser_batch", steps=steps)
    wait_until(lambda: site.seen("/started"), "the batch to start")

    person.pause()

    assert batch.result(20).code == "paused"
    assert agent.fails("browser_snapshot").code == agent.fails("browser_tab_list").code == "paused"
    assert is_paused(agent)
    tab.evaluate("document.body.append('Now')")
    person.resume()
    assert agent.call("browser_snapshot")["title"] == "Test page"


@pytest.mark.limit("firefox", reason="it has no debugger for extensions")
def test_pause_lets_go_of_the_debugger(agent, person, browser, visit, site):
    tab = visit(agent, site.page(PAGE))
    agent.call("browser_click", ref="button")
    attached = f"chrome.debugger.getTargets().then((all) => all.find((t) => t.tabId === {tab.id}).attached)"
    assert browser.as_person(attached)

    person.pause()

    wait_until(lambda: not browser.as_person(attached), "the debugger to let go")


def test_the_browser_s_own_controls_pause_and_a_restart_does_not_resume(
    gateway_with, start_browser, start_agent, browser_name, site
):
    gateway, browser_id = gateway_with("--permission", "full"), f"headed-{browser_name}"
    browser = start_browser(gateway, browser_id, headed=True)
    agent = start_agent(gateway, browser_id=browser_id)
    agent.call("browser_tab_open", url=site.page(PAGE), active=True)
    browser.display.xdotool("mousemove", 600, 600, "click", 1)

    for paused in (True, False):
        browser.display.xdotool("key", "alt+shift+k")
        wait_until(lambda: is_paused(agent) == paused, "the shortcut to work")  # noqa: B023

    if browser_name == "chromium":
        agent.call("browser_click", ref="button")
        cancel_debugging_bar(browser, agent)
    else:
        Person(browser).pause()

    browser.restart()
    wait_until(lambda: agent.call("browser_status")["connected"], "the browser to return", 30)
    assert agent.fails("browser_tab_list").code == "paused"


def cancel_debugging_bar(browser, agent):
    """Clicks the bar's close button, at the right end of the strip just above the page."""

    def clicked_and_paused():
        x, y = browser.active_tab().evaluate("[screenX + outerWidth, screenY + outerHeight - innerHeight]")
        browser.display.xdotool("mousemove", x - 28, y - 30, "click", 1)
        return is_paused(agent)

    # The bar slides in, and ignores clicks until it has.
    wait_until(clicked_and_paused, "cancelling the bar to pause", interval=0.7)
