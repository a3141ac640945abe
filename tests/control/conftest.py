"""One browser of each kind, which each test pairs with the gateway that it needs."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache

import pytest

from tests.conftest import BROWSERS
from tests.control.person import Person
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected

browser_numbers = itertools.count(1)

WINDOWS = {
    # Full screen has no tab strip to draw as these tests open, group and close tabs.
    "chromium": {"window": (1000, 1000), "flags": ["--start-fullscreen", "--screen-info={1000x1000}"]},
    # Tall enough for the whole options page: Firefox can misplace a click that follows a scroll.
    "firefox": {"window": (1000, 3600)},
}


@pytest.fixture(scope="package")
def gateway_with():
    """The running gateway with those options; tests that stop one start their own."""
    with ExitStack() as stack:

        @cache
        def gateway_with(*options):
            gateway = Gateway(*options)
            stack.callback(gateway.stop)
            return gateway

        yield gateway_with


@pytest.fixture(scope="package")
def shared_person(browser_name):
    with BROWSERS[browser_name](**WINDOWS[browser_name]) as browser:
        first_run = browser.find_tab("options.html")
        browser.open_tab()
        first_run.close()
        person = Person(browser)
        assert person.options != person.popup
        yield person


@pytest.fixture
def person(shared_person):
    browser = shared_person.browser
    before = browser.tabs()
    browser.background_errors()
    yield shared_person
    if shared_person.popup.evaluate("document.querySelector('#status').dataset.light") == "paused":
        shared_person.resume()
    for tab in browser.tabs():
        if tab not in before:
            tab.close()
    shared_person.preset(gateway="")
    shared_person.sees_link("unpaired")
    # Firefox logs each failed dial as an error of the script that made it.
    assert [error for error in browser.background_errors() if " ws://" not in error] == []


@pytest.fixture
def browser(person):
    return person.browser


@pytest.fixture
def connect(person, gateway_with, start_agent):
    """Pairs the person's browser with a gateway that has those options, and returns an agent there."""

    def connect(*options, gateway=None, via=None):
        gateway, browser_id = gateway or gateway_with(*options), f"browser-{next(browser_numbers)}"
        person.preset(**pairing_for(gateway, browser_id, via))
        wait_until_connected(gateway, browser_id)
        # The page's controls move when it shows the link, and a click in that moment would miss.
        person.options.wait_for("document.querySelector('#status').dataset.link === 'connected'")
        agent = start_agent(gateway, browser_id=browser_id, name="ada")
        agent.colleague = lambda name: start_agent(gateway, browser_id=browser_id, name=name)
        return agent

    return connect


@pytest.fixture
def agent(connect):
    return connect("--permission", "full")


@pytest.fixture
def visit(browser):
    """An agent opens a URL; returns the tab."""
    return lambda agent, url: browser.tab(agent.call("browser_tab_open", url=url)["tab"]["id"])


@pytest.fixture
def meanwhile():
    """Runs a call on another thread, and returns its Future."""
    with ThreadPoolExecutor() as threads:
        yield threads.submit
