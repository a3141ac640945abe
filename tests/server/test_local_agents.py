"""Which machines may use the agents' routes. The peers' addresses are made up, and no socket is opened."""

import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransportWithDisconnection

from bbridge.core.registry import GatewayTokens
from bbridge.service.bridge import Bridge
from bbridge.tap import Options

TOKEN = "local-token-0123456789"
OTHER_MACHINE = "203.0.113.7"
RELAY = ["--relay-token", f"default={TOKEN}", "--relay"]
UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
)


def get(args, path, peer, headers=""):
    (options := Options()).parseOptions(args if "--relay" in args else ["--token", TOKEN, *args])
    settings = options.settings
    addresses = (settings.gateway or settings.relay).addresses
    bridge = Bridge("gateway", addresses, GatewayTokens([TOKEN]), settings, Clock())
    transport = StringTransportWithDisconnection(peerAddress=IPv4Address("TCP", peer, 1))
    transport.protocol = bridge.site.buildProtocol(None)
    transport.protocol.makeConnection(transport)
    head = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n{headers}\r\n"
    transport.protocol.dataReceived(head.encode())
    return transport.value().decode()


@pytest.mark.parametrize("args", [[], ["--port", "9"], ["--mcp-auth", "none"], [*RELAY, "9"]])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/mcp/default?agent=a", "/mcp/default/keys", "/policy"])
def test_by_default_another_machine_is_refused_with_the_fix(args, path):
    answer = get(args, path, OTHER_MACHINE, "X-Forwarded-For: 127.0.0.1\r\n")
    assert answer.startswith("HTTP/1.1 403") and "--host 0.0.0.0" in answer


def test_a_trusted_proxy_does_not_make_its_clients_local():
    forwarded = f"X-Forwarded-For: {OTHER_MACHINE}\r\n"
    assert get(["--trusted-proxy", "127.0.0.1"], "/mcp", "127.0.0.1", forwarded).startswith("HTTP/1.1 403")


def test_the_socket_and_the_set_up_page_answer_everyone():
    assert get([], "/", OTHER_MACHINE, UPGRADE).startswith("HTTP/1.1 101")
    assert get([], "/", OTHER_MACHINE).startswith("HTTP/1.1 200")


@pytest.mark.parametrize(
    ("args", "peer"),
    [
        ([], "127.0.0.1"),
        ([], "::1"),
        ([], "::ffff:127.0.0.1"),
        (["--host", "0.0.0.0"], OTHER_MACHINE),
        (["--listen", "9"], OTHER_MACHINE),
        (["--listen", "tcp:9"], OTHER_MACHINE),
        ([*RELAY, "0.0.0.0:9"], OTHER_MACHINE),
    ],
)
def test_this_machine_is_served_and_so_are_others_once_a_host_is_named(args, peer):
    assert get(args, "/policy", peer).startswith("HTTP/1.1 200")
