"""An MCP session is an id that the client keeps, and that goes to the browser with each call."""

from tests.support.agent import LEGACY, MODERN, Agent
from tests.support.fake_browser import FakeBrowser

from .helpers import Pair, fetch


def session_of(agent, browser):
    return Pair(agent, browser).exchange("browser_tab_list", {})[0].get("session")


def test_each_client_has_a_session_of_its_own_which_outlives_a_restart(start_gateway, cleanup):
    gateway = start_gateway()
    agents = [cleanup.enter_context(Agent(gateway, revision=each)) for each in (LEGACY, LEGACY, MODERN)]
    with FakeBrowser(gateway).welcomed() as browser:
        first, second, none = sessions = [session_of(agent, browser) for agent in agents]
    assert first and second and first != second and none is None

    gateway.terminate()
    gateway = start_gateway(port=gateway.port)

    with FakeBrowser(gateway).welcomed() as browser:
        assert [session_of(agent, browser) for agent in agents] == sessions


def test_an_address_can_name_a_session(full, join):
    pair = join(full, query="session=chat-1")
    assert session_of(pair.agent, pair.browser) == "chat-1"
    assert fetch(full, bearer=full.token, headers={"Mcp-Session-Id": "x" * 65}).status == 400
