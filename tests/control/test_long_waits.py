"""What only real time can show. Every story runs at once, in both browsers, with no page of ours open."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.conftest import BROWSERS
from tests.control.person import Person
from tests.support.agent import Agent
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.proxy import Proxy
from tests.support.replies import inner, ref
from tests.support.waiting import wait_until

PAGE = "<button onclick='this.after(`Clicked`)'>Go</button>"
each_browser = pytest.mark.parametrize("name", BROWSERS)
# Six browsers that started at once would starve the tests on other workers.
starting = threading.Lock()


@contextmanager
def scene(name, story, gateway, **pairing):
    browser_id = f"{name}-{story}"
    with ExitStack() as stack:
        proxy = stack.enter_context(Proxy(gateway.port))
        with starting:
            browser = stack.enter_context(BROWSERS[name](pairing_for(gateway, browser_id, proxy) | pairing))
        if not pairing:
            wait_until_connected(gateway, browser_id)
        for tab in browser.tabs():
            if tab.url.startswith(browser.extension_url):
                tab.close()
        yield browser, proxy, stack.enter_context(closing(Agent(gateway, browser_id=browser_id)))


def wait_for_link(agent, connected, timeout):
    def reached():
        return agent.call("browser_status")["connected"] == connected

    wait_until(reached, f"connected to be {connected}", timeout, interval=0.25)


def idle(name, gateway, url):
    with scene(name, "idle", gateway) as (_, proxy, agent):
        button = ref(agent.call("browser_navigate", url=url), "Go")
        time.sleep(90)
        return inner(agent.call("browser_click", ref=button)), len(proxy.attempts)


def black_hole(name, gateway, url):
    with scene(name, "black-hole", gateway) as (_, proxy, agent):
        agent.call("browser_navigate", url=url)
        proxy.black_hole()
        began = time.monotonic()
        wait_until(lambda: proxy.attempts[1:], "the extension to dial again", 60, interval=0.25)
        wait_for_link(agent, False, 60)
        noticed_after = time.monotonic() - began
        proxy.restore()
        wait_for_link(agent, True, 45)
        return noticed_after, inner(agent.call("browser_snapshot"))


def refused_then_stopped(name, gateway, url):
    with scene(name, "refused", gateway, token="not-the-right-token") as (browser, proxy, agent):
        first, second = wait_until(lambda: proxy.attempts[1:] and proxy.attempts[:2], "a retry", 70, 0.25)
        person = Person(browser)
        person.preset(**pairing_for(gateway, f"{name}-refused"))
        wait_for_link(agent, True, 10)
        person.options.close()

        button = ref(agent.call("browser_navigate", url=url), "Go")
        browser.stop_worker()
        # Closing a tab is an event that wakes the worker at once; here only its alarm can.
        wait_for_link(agent, False, 10)
        wait_for_link(agent, True, 45)
        return second - first, button, inner(agent.call("browser_snapshot"))


@pytest.fixture(scope="module")
def outcome(gateway_with, shared_site):
    gateway, url = gateway_with("--permission", "full"), shared_site.page(PAGE)
    stories = [(story, name) for story in (idle, black_hole, refused_then_stopped) for name in BROWSERS]
    with ThreadPoolExecutor(len(stories)) as threads:
        running = {(story, name): threads.submit(story, name, gateway, url) for story, name in stories}
        yield lambda story, name: running[story, name].result()


@each_browser
def test_the_next_call_works_after_90_idle_seconds(outcome, name):
    changes, connections = outcome(idle, name)

    assert "Clicked" in changes
    assert connections == 1


@each_browser
def test_a_black_hole_is_noticed_at_both_ends_within_45_seconds_and_heals(outcome, name):
    noticed_after, snapshot = outcome(black_hole, name)

    assert noticed_after <= 45
    assert 'button "Go"' in snapshot


@each_browser
def test_a_refused_token_is_tried_again_after_30_seconds(outcome, name):
    assert outcome(refused_then_stopped, name)[0] >= 30


@each_browser
def test_a_stopped_worker_returns_unaided_with_its_tabs_and_new_refs(outcome, name):
    _, old_ref, snapshot = outcome(refused_then_stopped, name)

    assert ref(snapshot, "Go") != old_ref
