"""These tests have one page with the content scripts and the probe in it, and no gateway or extension.

The fixtures have the names of those one folder up, so a test can move either way. Frames, closed shadow
roots, navigations, dialogs, screenshots and batches need the whole stack. So do rich editors, since Firefox
fires `beforeinput` only for an extension's edits.
"""

import pytest

from tests.browser.conftest import Page
from tests.conftest import BROWSERS
from tests.support.in_page.page import TABS, InPageAgent


@pytest.fixture(scope="package")
def browser(browser_name):
    with BROWSERS[browser_name](with_extension=False) as bare:
        yield TABS[browser_name](bare)


@pytest.fixture
def agent(browser):
    return InPageAgent(browser)


@pytest.fixture
def visit(agent, browser, site):
    """Loads a URL, or a fragment of HTML whose scripts may push to `log`, in place of the last page."""

    def visit(content, **page):
        is_url = content.startswith("http")
        browser.load(content if is_url else site.page(f"<script>var log = []</script>{content}", **page))
        return Page(browser, agent, agent.call("browser_snapshot", maxBytes=4000))

    return visit
