"""Fixtures for every test that needs a real browser. Each such test runs once for each browser."""

import gc
import itertools
import signal
from contextlib import ExitStack

import pytest

from tests.support.agent import Agent
from tests.support.chromium import Chromium
from tests.support.django_admin import DjangoAdmin
from tests.support.firefox import Firefox
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.site import Site

BROWSERS = {"chromium": Chromium, "firefox": Firefox}
agent_numbers = itertools.count(1)

LONGEST_FIRST = ("control", "browser", "in_page", "packaging", "deploy", "compatibility")
PROCESS_FIXTURES = {"browser_name", "cleanup", "full", "relay", "shared_gateway", "shell"}


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and so would the programs that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "limit(browser, reason): that browser cannot do what the test needs")
    config.addinivalue_line("markers", "once(browser): other tests run its browser-specific parts in both")
    config.addinivalue_line("markers", "one_tab: the module's tests take turns in one tab")
    config.addinivalue_line("markers", "own_tab: in such a module, this test needs a new tab")
    config.addinivalue_line("markers", "unit: set on each test that needs no running process")


def _browser_of(item):
    return item.callspec.params.get("browser_name") if hasattr(item, "callspec") else None


def _is_repeat(item):
    return any(once.args[0] != _browser_of(item) for once in item.iter_markers("once"))


def _group_of(item, running_in):
    """Tests that share a browser or a module's fixtures go to one worker.

    The two longest folders are halved, so that the workers finish at about the same time.
    """
    folder, module = item.path.parent.name, item.path.stem
    if running_in and folder in LONGEST_FIRST[:2]:
        return f"{folder}-{running_in}-{1 if module < 'test_p' else 2}"
    return f"{folder}-{running_in or module}"


def _start_order(item):
    """Long groups start first, so that the short ones fill the time at the end."""
    folder = item.path.parent.name
    return LONGEST_FIRST.index(folder) if folder in LONGEST_FIRST else len(LONGEST_FIRST)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if not _is_repeat(item)]
    for item in items:
        running_in = _browser_of(item)
        item.add_marker(pytest.mark.xdist_group(_group_of(item, running_in)))
        if item.path.parent.name in ("server", "commands") and PROCESS_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.unit)
        for limit in item.iter_markers("limit"):
            if limit.args[0] == running_in:
                item.add_marker(pytest.mark.skip(reason=f"{running_in}: {limit.kwargs['reason']}"))
    result = yield
    # Without workers, pytest's own order starts the fewest browsers.
    if hasattr(config, "workerinput"):
        items.sort(key=_start_order)
    return result


def pytest_collection_finish():
    # The modules and the collected tests stay to the end, so the garbage collector need not walk them.
    gc.freeze()


@pytest.fixture(autouse=True)
def checked_replies(request, monkeypatch):
    """A stand-in browser says what a test tells it to, but a real one must keep to the declared results."""
    monkeypatch.setattr(Agent, "checks_replies", "browser_name" in request.fixturenames)


@pytest.fixture(scope="session", params=BROWSERS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="session")
def shared_gateway():
    gateway = Gateway("--permission", "full")
    yield gateway
    gateway.stop()


@pytest.fixture(scope="session")
def shared_browser(browser_name, shared_gateway):
    with BROWSERS[browser_name](pairing_for(shared_gateway, browser_name)) as browser:
        wait_until_connected(shared_gateway, browser_name)
        yield browser


@pytest.fixture(scope="session")
def shared_site():
    site = Site()
    yield site
    site.stop()


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.reset()


@pytest.fixture
def browser(shared_browser):
    """The shared browser. Tabs that a test or its agents open are closed after it."""
    before = shared_browser.tabs()
    yield shared_browser
    for tab in shared_browser.tabs():
        if tab not in before:
            tab.close()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_agent(cleanup):
    def start(gateway, **options):
        agent = Agent(gateway, **options)
        cleanup.callback(agent.close)
        return agent

    return start


@pytest.fixture
def new_agent(start_agent, shared_gateway, browser):
    """Makes agents for the shared browser, each under a name that owns nothing yet."""

    def new(**options):
        name = f"agent-{next(agent_numbers)}"
        agent = start_agent(shared_gateway, browser_id=browser.name, name=name, **options)
        agent.name = name
        return agent

    return new


@pytest.fixture
def agent(new_agent):
    return new_agent()


@pytest.fixture
def start_gateway(cleanup):
    def start(*args, **options):
        gateway = Gateway(*args, **options)
        cleanup.callback(gateway.stop)
        return gateway

    return start


@pytest.fixture
def start_browser(browser_name, cleanup):
    """Starts a browser of the test's own; given a gateway, it is paired and connected on return."""

    def start(gateway=None, browser_id="default", pairing=None, **options):
        pairing = pairing or (gateway and pairing_for(gateway, browser_id))
        browser = cleanup.enter_context(BROWSERS[browser_name](pairing, **options))
        if gateway:
            wait_until_connected(gateway, browser_id)
        return browser

    return start


@pytest.fixture(scope="session")
def django_process():
    admin = DjangoAdmin()
    yield admin
    admin.stop()


@pytest.fixture
def django(django_process):
    django_process.reset()
    return django_process
