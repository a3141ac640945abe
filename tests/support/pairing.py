"""Joining a test's browser to a test's gateway."""

from contextlib import closing

from .agent import Agent
from .waiting import wait_until


def pairing_for(gateway, browser_id="default", via=None):
    """The content of pairing.json; `via` is a Proxy that stands between the two."""
    return {"gateway": (via or gateway).ws_url, "token": gateway.token, "browserId": browser_id}


def wait_until_connected(gateway, browser_id="default", timeout=30):
    with closing(Agent(gateway, browser_id=browser_id)) as agent:
        wait_until(lambda: agent.call("browser_status")["connected"], "the browser to connect", timeout)
