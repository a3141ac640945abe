"""Pages for an agent to visit: fragments of HTML, npm widgets and a Django admin."""

import subprocess

import pytest

from tests.support import replies
from tests.support.browser import Tab
from tests.support.django_admin import DjangoAdmin
from tests.support.site import ROOT


class Page(Tab):
    """An agent's tab. `shown` is what the agent last saw; the rest of Tab reads the truth."""

    def __init__(self, browser, agent, shown):
        super().__init__(browser, shown["tab"]["id"])
        self.agent, self.shown = agent, shown

    def snapshot(self, **args):
        self.shown = self.agent.call("browser_snapshot", tabId=self.id, **args)
        return replies.inner(self.shown)

    def ref(self, name, role=None):
        return replies.ref(self.shown, name, role)

    @property
    def log(self):
        return self.evaluate("log")


@pytest.fixture
def visit(agent, browser, site):
    """The agent opens a URL, or a fragment of HTML whose scripts may push to `log`."""

    def visit(content, active=False, **page):
        is_url = content.startswith("http")
        url = content if is_url else site.page(f"<script>var log = []</script>{content}", **page)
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


@pytest.fixture(scope="session")
def django_process():
    admin = DjangoAdmin()
    yield admin
    admin.stop()


@pytest.fixture
def django(django_process):
    django_process.reset()
    return django_process
