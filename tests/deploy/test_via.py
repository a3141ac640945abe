"""A gateway with --via and a stand-in browser, through the shipped proxy files and over TLS."""

import base64
import random
from contextlib import suppress

import pytest
from websockets.exceptions import WebSocketException

from tests.deploy.servers import free_port, start_caddy, start_haproxy, start_nginx
from tests.server.helpers import Pair
from tests.support.via import BROWSER_ID, at_relay, matched, relay_pairing, start_relay
from tests.support.waiting import wait_until


@pytest.fixture
def through(certificate, start_gateway, start_agent, cleanup):
    """Starts a gateway that dials this address. Returns a function that connects a browser to it there."""

    def start(url):
        env = {"SSL_CERT_FILE": str(certificate.authority)}
        gateway = start_gateway("--via", relay_pairing(url), "--permission", "full", env=env)
        options = certificate.socket_options()

        def connect():
            with suppress(WebSocketException):  # The proxy has yet to see that a relay is down.
                browser = at_relay(f"{url}?browserId={BROWSER_ID}", "browser", "b", socket_options=options)
                matched(cleanup.enter_context(browser)).log_in(gateway.token, BROWSER_ID)
                return Pair(start_agent(gateway), browser.welcomed())

        return lambda: wait_until(connect, "the relay to match the two", 20, interval=0.2)

    return start


@pytest.mark.parametrize(("start_proxy", "prefix"), [(start_caddy, ""), (start_nginx, "/bbridge")])
def test_a_file_passes_a_proxy(shell, certificate, cleanup, through, start_proxy, prefix):
    port, relay = free_port(), cleanup.enter_context(start_relay("--trusted-proxy", "127.0.0.1"))
    start_proxy(shell, certificate, port, relay.port, prefix)
    pair = through(f"wss://localhost:{port}{prefix}/")()

    file = {"name": "a.bin", "base64": base64.b64encode(random.Random(0).randbytes(2_000_000)).decode()}
    assert pair.sent("browser_upload", ref="r", files=[file])["files"][0]["base64"] == file["base64"]


def test_both_ends_move_to_another_relay_behind_haproxy(shell, certificate, cleanup, through):
    port, relays = free_port(), [cleanup.enter_context(start_relay()) for _ in range(3)]
    start_haproxy(shell, certificate, port, [relay.port for relay in relays])
    connect = through(f"wss://localhost:{port}/")
    assert connect().works()

    next(relay for relay in relays if "via_matched" in relay.log()).kill()

    assert connect().works()


def test_a_relay_with_an_unknown_certificate_is_named(shell, certificate, cleanup, start_gateway):
    port = free_port()
    start_caddy(shell, certificate, port, free_port())
    gateway = start_gateway("--via", relay_pairing(f"wss://localhost:{port}/"))
    wait_until(lambda: "certificate is not trusted" in gateway.log(), "the gateway to name the cause")
