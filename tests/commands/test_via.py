"""The commands, with a gateway that meets its browser at a relay."""

import json

import pytest
from mcp import StdioServerParameters

from tests.deploy.servers import free_port
from tests.server.helpers import Pair
from tests.support.agent import Agent
from tests.support.gateway import TOKEN
from tests.support.via import BROWSER_ID, RELAY_TOKEN, browser_pairing, meet, relay_pairing, start_relay

PAIRING = relay_pairing("wss://relay.test/")


@pytest.fixture
def relay():
    with start_relay() as relay:
        yield relay


def test_an_extension_is_built_paired(shell):
    build = ["extension", "--browser", "chromium", "--out", "built"]
    expected = browser_pairing("wss://relay.test/")
    printed = relay_pairing(expected["gateway"], expected["token"])
    for options in (["--via", PAIRING, "--token", TOKEN], ["--gateway", printed]):
        shell.bbridge(*build, *options)
        assert json.loads((shell.home / "built" / "pairing.json").read_text()) == expected

    assert "needs --token" in shell.fails(*build, "--via", PAIRING).stderr
    assert "could read the link" in shell.fails(*build, "--via", PAIRING, "--token", RELAY_TOKEN).stderr
    assert "is for the extension" in shell.fails("doctor", "--url", printed).stderr


def test_doctor_checks_the_relay_and_the_browser_behind_it(shell, relay, start_gateway, answered):
    gateway = start_gateway("--via", relay_pairing(relay.ws_url))
    doctor = ["doctor", "--url", gateway.url, "--bearer", TOKEN]
    with meet(relay).welcomed() as browser:
        _, done = answered(browser, *doctor, result={"tabs": []})
    assert done.returncode == 0 and f"{BROWSER_ID!r} is online" in done.stdout
    advice = shell.fails(*doctor).stdout
    assert "the pairing string that the gateway prints" in advice and "`bbridge extension`" in advice
    relay.kill()
    assert "BROKEN  relay" in shell.fails(*doctor).stdout


def test_stdio_settings_lead_to_gateways_that_share_the_relay_and_take_over(shell, relay, cleanup):
    shell.env["BROWSER_BRIDGE_TOKEN"] = TOKEN
    url, pairing = f"127.0.0.1:{free_port()}", relay_pairing(relay.ws_url)
    printed = shell.bbridge("settings", "claude-desktop", "--url", url, "--via", pairing).stdout
    entry = json.loads(printed)["mcpServers"]["bbridge"]
    args = [*entry["args"], "--format", "json"]

    def launch():
        server = StdioServerParameters(command=entry["command"], args=args, env=shell.env)
        agent = cleanup.enter_context(Agent(server))
        assert agent.tools()
        return agent

    first, second = launch(), launch()
    with meet(relay).welcomed() as browser:
        assert Pair(first, browser).works() and Pair(second, browser).works()
        other = [arg.replace(BROWSER_ID, "desktop") for arg in args]
        assert "--via is" in shell.run(entry["command"], *other).stderr
        first.close()
        browser.close_code()
    with meet(relay).welcomed() as browser:
        assert Pair(second, browser).works()
