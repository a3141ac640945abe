"""Pages for an agent to visit: fragments of HTML, npm widgets and a Django admin."""

import subprocess

import pytest

from tests.support import replies
from tests.support.agent import Agent
from tests.support.browser import Tab
from tests.support.site import ROOT


class Page(Tab):
    """An agent's tab. `shown` is what the agent last saw; the rest of Tab reads the truth."""

    def __init__(self, browser, agent, shown):
        super().__init__(browser, shown["tabId"])
        self.agent, self.shown = agent, shown

    def snapshot(self, **args):
        self.shown = self.agent.call("browser_snapshot", tabId=self.id, **args)
        return replies.inner(self.shown)

    def ref(self, name, role=None):
        return replies.ref(self.shown, name, role)

    @property
    def log(self):
        return self.evaluate("log")


@pytest.fixture(scope="module")
def module_tab(request, shared_browser, shared_gateway):
    """For a module marked `one_tab`: an agent and its tab. A new tab costs more than most tests do."""
    if not request.node.get_closest_marker("one_tab"):
        yield None
        return
    with Agent(shared_gateway, browser_id=shared_browser.name, name=request.path.stem) as agent:
        tab = shared_browser.tab(agent.call("browser_tab_open")["tabId"])
        yield agent, tab
    tab.close()


@pytest.fixture
def agent(request, module_tab, new_agent):
    shares_tab = module_tab and not request.node.get_closest_marker("own_tab")
    return module_tab[0] if shares_tab and "visit" in request.fixturenames else new_agent()


@pytest.fixture
def visit(agent, browser, site, module_tab):
    """The agent opens a URL, or a fragment of HTML whose scripts may push to `log`."""
    spare = [module_tab[1]] if module_tab and agent is module_tab[0] else []

    def visit(content, active=False, **page):
        is_url = content.startswith("http")
        url = content if is_url else site.page(f"<script>var log = []</script>{content}", **page)
        if spare and not active:
            return Page(browser, agent, agent.call("browser_navigate", url=url, tabId=spare.pop().id))
        return Page(browser, agent, agent.call("browser_tab_open", url=url, active=active))

    browser.background_errors()
    yield visit
    assert browser.background_errors() == []


@pytest.fixture(scope="session")
def bundles(tmp_path_factory, shared_site):
    folder = tmp_path_factory.mktemp("bundles")
    sources = (ROOT / "tests" / "pages" / "widgets").glob("*.js")
    esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
    subprocess.run([esbuild, *sources, "--bundle", "--minify", f"--outdir={folder}"], check=True)
    shared_site.folders["/bundles/"] = folder


@pytest.fixture
def widget(visit, site, bundles):
    return lambda page: visit(site.url(f"/widgets/{page}"))
