"""Real gateway processes with a stand-in for the extension. Each test gets a browser id of its own."""

import itertools

import psutil
import pytest
from hypothesis import HealthCheck, settings

from tests.support.agent import Agent
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import Gateway

from .helpers import OTHER_TOKEN, Pair

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MEMORY_CAP = 2 * 1024**3
numbers = itertools.count(1)


@pytest.fixture(scope="package")
def files_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="package")
def audit_file(tmp_path_factory):
    return tmp_path_factory.mktemp("audit") / "audit.jsonl"


@pytest.fixture(scope="package")
def full(files_dir, audit_file):
    """A gateway with everything on, under a cap on its address space."""
    options = {"--permission": "full", "--token": OTHER_TOKEN, "--files-dir": files_dir, "--metrics": 0}
    options |= {"--audit-log": audit_file, "--trusted-proxy": "127.0.0.1"}
    with Gateway(*itertools.chain(*options.items())) as gateway:
        psutil.Process(gateway.process.pid).rlimit(psutil.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        yield gateway
    assert "Traceback" not in gateway.log()


@pytest.fixture
def browser_id():
    return f"browser-{next(numbers)}"


@pytest.fixture
def join(cleanup, browser_id):
    """Connects a stand-in browser and an agent for it."""

    def connect(gateway, browser_id=browser_id, token=None, hello=None, **agent_options):
        browser = cleanup.enter_context(FakeBrowser(gateway, token, browser_id, **hello or {})).welcomed()
        return Pair(cleanup.enter_context(Agent(gateway, token, browser_id, **agent_options)), browser)

    return connect


@pytest.fixture
def pair(join, full):
    return join(full)
