"""--via, with a real relay and real gateways, and a stand-in for the extension."""

import base64
import os
import signal
import threading
from contextlib import suppress

import pytest
from twisted.python.usage import UsageError
from websockets.exceptions import ConnectionClosed

from bbridge.core.tokens import agent_key, fingerprint, new_strict_token
from bbridge.tap import Options
from tests.support.agent import parsed
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import TOKEN, Gateway
from tests.support.via import (
    BROWSER_ID,
    RELAY_TOKEN,
    at_relay,
    browser_pairing,
    matched,
    meet,
    relay_pairing,
)
from tests.support.waiting import wait_until

from .helpers import Pair, metric, resident_bytes
from .in_memory import TOKEN as BOARD_TOKEN
from .in_memory import Socket, new_board

PAIRING = relay_pairing("wss://relay.test/")


@pytest.fixture(scope="module")
def shared_relay(tmp_path_factory):
    (registry := tmp_path_factory.mktemp("via") / "tokens").write_text(f"{BROWSER_ID}={RELAY_TOKEN}\n")
    with Gateway("--relay", 0, "--relay-tokens", registry, "--metrics", 0, token=None) as relay:
        relay.registry = registry
        yield relay
    assert all(secret not in relay.log() for secret in (TOKEN, RELAY_TOKEN, "Traceback"))


@pytest.fixture
def relay(shared_relay):
    wait_until(lambda: metric(shared_relay, "bbridge_via_sockets") == 0, "the last test's sockets to close")
    return shared_relay


@pytest.fixture
def via(relay, start_gateway):
    started = []

    def start(*args, pairing=None):
        env = {"BROWSER_BRIDGE_VIA": pairing or relay_pairing(relay.ws_url)}
        started.append(start_gateway(*args, env=env))
        wait_until(lambda: "relay_" in started[-1].log(), "the gateway to dial")
        return started[-1]

    yield start
    assert all(secret not in each.log() for each in started for secret in (TOKEN, RELAY_TOKEN, "Traceback"))


def problem(agent):
    return agent.call("browser_status")["via"].get("problem", "")


def test_the_gateway_serves_the_browser_and_the_relay_cannot(relay, via, start_agent, cleanup, tmp_path):
    gateway = via("--permission", "full", "--files-dir", tmp_path, "--audit-log", tmp_path / "audit")
    browser = cleanup.enter_context(meet(relay)).welcomed()
    assert browser.is_proven and browser.welcome["policy"]["permission"] == "full"
    pair = Pair(start_agent(gateway), browser)
    assert pair.works() and Pair(start_agent(gateway, browser_id=BROWSER_ID), browser).works()
    status = pair.agent.call("browser_status")
    assert (status["browserId"], status["via"]) == (BROWSER_ID, {"relay": relay.ws_url})

    (tmp_path / "large.bin").write_bytes(content := os.urandom(3_000_000))
    (file,) = pair.sent("browser_upload", ref="r", files=[{"path": "large.bin"}])["files"]
    assert base64.b64decode(file["base64"]) == content
    assert "browser_upload" in (tmp_path / "audit").read_text()

    relays_own = start_agent(relay, token=RELAY_TOKEN, browser_id=BROWSER_ID)
    assert relays_own.fails("browser_tab_list").code == "browser_disconnected"
    browser.sync()

    for token in (RELAY_TOKEN, agent_key(TOKEN)):
        with meet(relay, token, instance="an impostor") as impostor:
            assert impostor.close_code() == 4003
    assert pair.works()

    with meet(relay, instance="another profile").welcomed() as second:
        assert browser.receive()["code"] == 4005
        assert Pair(pair.agent, second).works()


def test_each_of_the_three_can_restart(relay, via, start_agent, cleanup):
    waiting = cleanup.enter_context(at_relay(relay, "browser", "a browser"))
    assert waiting.receive() == {"type": "waiting"}
    gateway = via()
    agent = start_agent(gateway)
    matched(waiting).log_in(TOKEN, BROWSER_ID)
    assert Pair(agent, waiting.welcomed()).works()

    def returns():
        browser = cleanup.enter_context(meet(relay)).welcomed()
        assert Pair(agent, browser).works()
        return browser

    waiting.close()
    browser = returns()

    call = agent.start("browser_tab_list")
    browser.receive()
    relay.kill()
    assert "outcome is unknown" in call.result(10).content[0].text
    wait_until(lambda: "cannot be reached" in problem(agent), "the gateway to name the cause")
    relay.start()
    browser = returns()

    gateway.kill()
    assert browser.close_code() == 1001
    gateway.start()
    browser = returns()

    call = agent.start("browser_snapshot")
    request = browser.receive()
    gateway.process.terminate()
    wait_until(lambda: "stopping" in gateway.log(), "the gateway to drain")
    browser.answer(request, {"gen": 1})
    assert parsed(call.result(10)) == {"gen": 1}


def test_the_later_gateway_gets_the_browser_until_it_stops(relay, via, start_agent, cleanup):
    first = start_agent(via())
    browser = cleanup.enter_context(meet(relay)).welcomed()
    later = via()
    assert browser.close_code() == 1001
    browser = cleanup.enter_context(meet(relay)).welcomed()
    wait_until(lambda: "another gateway" in problem(first), "the first gateway to name the cause")
    assert Pair(start_agent(later), browser).works()

    later.terminate()
    assert Pair(first, cleanup.enter_context(meet(relay)).welcomed()).works()


@pytest.mark.parametrize("says", ["refuses the token", "it is a gateway", "404"])
def test_a_wrong_pairing_is_named(relay, full, via, start_agent, says):
    pairing = {
        "refuses the token": relay_pairing(relay.ws_url, browser_id="default"),
        "it is a gateway": relay_pairing(full.ws_url, token="another-token-0123456789"),
        "404": relay_pairing(f"{relay.ws_url}wrong/"),
    }[says]
    gateway = via(pairing=pairing)
    assert says in problem(start_agent(gateway)) and says in gateway.log()


def test_a_strict_token_is_not_shown_to_a_relay_that_has_only_its_fingerprint(start_gateway, tmp_path):
    token = new_strict_token()
    (tmp_path / "tokens").write_text(f"{BROWSER_ID}=sha256:{fingerprint(token)}")
    impostor = start_gateway("--relay", 0, "--relay-tokens", tmp_path / "tokens", token=None)
    gateway = start_gateway("--via", relay_pairing(impostor.ws_url, token))
    wait_until(lambda: "does not prove" in gateway.log(), "the gateway to name the cause")


def test_only_the_token_gets_a_place_at_the_relay(relay):
    for role in ("gateway", "browser"):
        with at_relay(relay, role, "x", token=agent_key(RELAY_TOKEN)) as impostor:
            assert impostor.close_code() == 4003


def test_one_id_holds_few_sockets_and_a_reload_closes_them(relay, cleanup):
    browsers = [cleanup.enter_context(at_relay(relay, "browser", str(number))) for number in range(8)]
    assert [each.receive()["type"] for each in browsers] == ["waiting"] * 8
    with at_relay(relay, "browser", "one more") as refused:
        assert refused.close_code() == 1013
    gateway = matched(cleanup.enter_context(at_relay(relay, "gateway", "g")))
    direct = cleanup.enter_context(FakeBrowser(relay, RELAY_TOKEN, BROWSER_ID)).welcomed()

    def reload(content):
        before = relay.log().count("registry_reloaded")
        relay.registry.write_text(content)
        relay.process.send_signal(signal.SIGHUP)
        wait_until(lambda: relay.log().count("registry_reloaded") > before, "the reload")

    cleanup.callback(reload, relay.registry.read_text())
    reload("# nobody")
    assert {each.close_code() for each in (direct, matched(browsers[0]), *browsers[1:])} <= {4003, 1001}
    assert gateway.close_code() in (4003, 1001)


def test_a_slow_reader_slows_the_sender_and_fills_no_memory(relay, cleanup):
    sender = cleanup.enter_context(at_relay(relay, "gateway", "g"))
    reader = matched(cleanup.enter_context(at_relay(relay, "browser", "b", socket_options={"max_queue": 1})))
    matched(sender)
    before, count, sent = resident_bytes(relay), 2000, []

    def send_all():
        with suppress(ConnectionClosed):
            for number in range(count):
                sender.socket.send(number.to_bytes(4) * 15_000)
                sent.append(number)

    threading.Thread(target=send_all, daemon=True).start()
    seen = []
    wait_until(lambda: seen.append(len(sent)) or seen[-3:] == [seen[-1] or None] * 3, "a stall", interval=0.2)

    assert len(sent) < count / 2 and resident_bytes(relay) - before < 10_000_000
    assert all(reader.socket.recv(10) == number.to_bytes(4) * 15_000 for number in range(count))


def test_a_socket_that_waits_hears_from_the_relay_and_is_not_timed_out():
    board = new_board()
    board.name = "relay"
    (socket := Socket(board)).shake_hands()
    socket.say(type="login", auth=BOARD_TOKEN, via="browser")
    board.clock.pump([1] * 61)
    assert socket.sent[1:] == [{"type": "waiting"}] * 4 and socket.close_code is None
    socket.connection.lost("closed")
    assert len(board.timeouts) == 0 and list(board.matcher) == []


def settings(*args):
    (options := Options()).parseOptions(args)
    return options.settings


def test_with_via_the_gateway_is_on_loopback_and_stdio_uses_its_browser():
    found = settings("--token", TOKEN, "--via", PAIRING, "--stdio")
    assert (found.gateway.addresses[0].host, found.stdio.browser_id) == ("127.0.0.1", BROWSER_ID)
    assert settings(
        "--token", TOKEN, "--via", PAIRING, "--listen", "[::1]:9", "--listen", "unix:socket"
    ).gateway


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["--token", RELAY_TOKEN, "--via", PAIRING], "the relay could read the link"),
        (["--token", TOKEN, "--via", "wss://relay.test/"], "the relay's pairing string"),
        (["--token", TOKEN, "--via", RELAY_TOKEN], "the relay's pairing string"),
        (
            ["--token", TOKEN, "--via", relay_pairing("wss://r.test/", browser_pairing("")["token"])],
            "extension",
        ),
        (["--token", TOKEN, "--via", PAIRING, "--host", "0.0.0.0"], "loopback only"),
        (["--token", TOKEN, "--via", PAIRING, "--listen", "tcp:9"], "loopback only"),
        (["--token", PAIRING], "this is a pairing string"),
        (["--relay", "0", "--relay-token", f"a={TOKEN}", "--via", PAIRING], "is for the gateway"),
    ],
)
def test_a_mistake_is_named_without_a_token(args, says):
    with pytest.raises(UsageError, match=says) as refusal:
        settings(*args)
    assert RELAY_TOKEN not in str(refusal.value) and TOKEN not in str(refusal.value)
