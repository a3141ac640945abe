"""Firefox reports a navigation from both the old page's process and the new one's. Either can be late."""

import os
import signal
import threading

import pytest

from tests.support.replies import inner

pytestmark = pytest.mark.limit("chromium", reason="one process reports all of a navigation")


class Process:
    def __init__(self, tab):
        self.id = tab.browser.process_of(tab.id)

    def hold(self):
        os.kill(self.id, signal.SIGSTOP)

    def resume(self):
        os.kill(self.id, signal.SIGCONT)


@pytest.fixture
def process_of(browser, cleanup):
    def find(tab):
        process = Process(tab)
        cleanup.callback(process.resume)
        return process

    return find


def test_late_word_from_the_old_process_does_not_end_the_new_page(agent, visit, site, process_of):
    old = process_of(visit("Start", host="e.test"))
    picture = site.slow("/picture", None, host="f.test")
    site.route("/arrived", lambda _: old.resume())
    page = f'Still loading <img src="{picture}"><script>fetch("/arrived")</script>'
    url = site.route("/next", lambda _: old.hold() or page, host="f.test")

    assert agent.call("browser_navigate", url=url, timeoutMs=4000)["status"] == "timeout"


def test_a_new_process_that_is_slow_to_take_the_page_is_awaited(agent, visit, site, browser, process_of):
    new = process_of(browser.open_tab(site.page("Neighbour", host="f.test"), active=False))
    visit("Start", host="e.test")

    def answer(_):
        new.hold()
        threading.Timer(5, new.resume).start()
        return "Arrived"

    reply = agent.call("browser_navigate", url=site.route("/next", answer, host="f.test"))

    assert (reply["url"], inner(reply)) == (site.url("/next", "f.test"), "Arrived")


def test_a_frame_that_does_not_answer_makes_the_reply_busy(agent, visit, site, browser, process_of):
    hung = process_of(browser.open_tab(site.page("Neighbour", host="f.test"), active=False))
    frame = site.page("Framed", host="f.test")
    page = visit(f'<button>Go</button><iframe src="{frame}"></iframe>', host="e.test")
    assert "Framed" in inner(page.shown)

    hung.hold()

    assert agent.call("browser_click", ref=page.ref("Go"), observe=False)["busy"] is True


def test_a_hung_tab_on_another_site_does_not_hold_up_a_navigation(agent, visit, site, browser, process_of):
    hung = process_of(browser.open_tab(site.page("Neighbour", host="f.test"), active=False))
    visit("Start", host="e.test")
    url = site.page("<script>console.log('first script')</script>Arrived", host="e.test")

    hung.hold()

    assert inner(agent.call("browser_navigate", url=url)) == "Arrived"
    assert "first script" in str(agent.call("browser_console"))
