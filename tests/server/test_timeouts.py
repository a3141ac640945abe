"""Every timeout, on a fake clock."""

import pytest
import pytest_twisted
from twisted.internet.address import IPv4Address
from twisted.internet.testing import StringTransportWithDisconnection
from twisted.web.resource import Resource
from websockets.frames import Frame, Opcode
from zope.interface.verify import verifyObject

from bbridge.core import limits, wire
from bbridge.core.channel import Initiator
from bbridge.core.errors import ToolError
from bbridge.core.interfaces import IBrowserLink, IFrameSocket, ILinkSocket, ITokenRegistry
from bbridge.core.registry import GatewayTokens, RelayTokens
from bbridge.transports.http.access import Gatekeeper
from bbridge.transports.http.clients import AnonymousConnections, Proxies
from bbridge.web.site import BridgeSite

from .helpers import request_head
from .in_memory import TOKEN, Socket, connect, new_board

PING = b'{"type":"ping"}'
PONG_FRAME_BYTES = 2 + 1 + len(wire.PONG) + 16
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class Mcp(Resource):
    def render(self, request):
        return b"{}"


@pytest.fixture
def board():
    return new_board()


@pytest.fixture
def gate(board):
    return Gatekeeper(board, None, Proxies())


@pytest.fixture
def transport(gate):
    transport = StringTransportWithDisconnection(peerAddress=IPv4Address("TCP", "127.0.0.1", 1))
    transport.protocol = BridgeSite(gate, Mcp(), {}).buildProtocol(None)
    transport.protocol.makeConnection(transport)
    return transport


def wait(board, seconds):
    board.clock.pump([0.5] * int(seconds * 2))


async def error_code(call):
    assert call.called
    with pytest.raises(ToolError) as failure:
        await call
    return failure.value.code


def framed(*payloads):
    return b"".join(Frame(Opcode.BINARY, payload).serialize(mask=True) for payload in payloads)


def log_in(transport):
    transport.protocol.dataReceived(UPGRADE)
    transport.clear()
    initiator = Initiator(TOKEN, "default")
    transport.protocol.dataReceived(framed(initiator.hello()))
    reply = transport.value()
    channel = initiator.accept(reply[2 : 2 + reply[1]])
    transport.protocol.dataReceived(framed(*channel.seal(b'{"type":"login","auth":"%s"}' % TOKEN.encode())))
    transport.clear()
    return channel


def test_the_seams_keep_their_interfaces(board, transport):
    transport.protocol.dataReceived(UPGRADE)
    assert verifyObject(IFrameSocket, transport.protocol)
    assert verifyObject(ILinkSocket, transport.protocol.connection)
    assert verifyObject(IBrowserLink, connect(board)[0])
    assert verifyObject(ITokenRegistry, GatewayTokens([TOKEN]))
    assert verifyObject(ITokenRegistry, RelayTokens({}))


def test_a_login_must_come_in_time(board):
    slow, silent, half_way = Socket(board), Socket(board), Socket(board)
    slow.shake_hands()
    wait(board, limits.HELLO_SECONDS - 0.5)
    half_way.shake_hands()
    slow.say(type="login", auth=TOKEN)
    wait(board, 0.5)
    assert (slow.close_code, silent.close_code, half_way.close_code) == (None, 4001, 4001)


@pytest_twisted.ensureDeferred
async def test_each_call_has_its_own_deadline_and_the_browser_is_told(board):
    link, socket = connect(board)
    first = link.call("first", {}, "a")
    wait(board, 10)
    second = link.call("second", {}, "a")
    wait(board, limits.CALL_SECONDS - 10.5)
    assert not first.called

    wait(board, 0.5)
    assert await error_code(first) == "timeout" and not second.called
    assert socket.sent[-1] == {"type": "cancel", "id": 1}

    link.receive(wire.Answer(1, {"late": True}))
    link.receive(wire.Answer(2, {"late": False}))
    assert await second == {"late": False}
    assert (link.calls_in_flight, len(board.timeouts)) == (0, 0)


@pytest_twisted.ensureDeferred
async def test_a_run_has_time_for_50_s_of_steps_and_ends_before_clients_give_up(board):
    link, socket = connect(board)
    run = link.call("browser_run", {}, "a")
    assert socket.sent[-1]["timeoutMs"] == 58_000
    wait(board, 58.5)
    assert not run.called

    wait(board, 1)
    assert await error_code(run) == "timeout"


def test_dripping_headers_does_not_buy_time(board, gate, transport):
    transport.protocol.dataReceived(b"GET /healthz HTTP/1.1\r\n")
    for _ in range(limits.HEADER_SECONDS):
        assert transport.connected
        transport.protocol.dataReceived(b"X-Slow: 1\r\n")
        wait(board, 1)
    assert not transport.connected
    assert (len(gate.anonymous), len(board.timeouts)) == (0, 0)


def test_a_slow_body_may_go_on_but_not_stall(board, transport):
    transport.protocol.dataReceived(request_head("/mcp", TOKEN, 100))
    for _ in range(5):
        wait(board, limits.STALL_SECONDS - 1)
        transport.protocol.dataReceived(b"x")
    assert transport.connected
    wait(board, limits.STALL_SECONDS)
    assert not transport.connected


def test_an_agents_idle_connection_is_kept_for_a_while(board, transport):
    transport.protocol.dataReceived(f"GET /mcp HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
    wait(board, limits.KEEP_ALIVE_SECONDS - 1)
    assert transport.connected and transport.value().startswith(b"HTTP/1.1 200")
    wait(board, 1)
    assert not transport.connected


@pytest_twisted.ensureDeferred
async def test_a_half_open_link_is_probed_and_then_reaped(board, transport):
    channel = log_in(transport)
    for _ in range(5):
        wait(board, 20)
        transport.protocol.dataReceived(framed(*channel.seal(PING)))
    (link,) = board.slots
    call = link.call("browser_click", {}, "a")
    transport.clear()

    wait(board, limits.SILENCE_SECONDS - 1)
    assert transport.connected and transport.value().startswith(Frame(Opcode.PING, b"").serialize(mask=False))
    wait(board, 3)

    assert not transport.connected and list(board.slots) == []
    assert await error_code(call) == "browser_disconnected"


def test_a_flood_of_frames_is_answered_in_turns(board, transport):
    channel = log_in(transport)

    transport.protocol.dataReceived(framed(*(channel.seal(PING)[0] for _ in range(1000))))

    assert 0 < len(transport.value()) / PONG_FRAME_BYTES < 50 and transport.producerState == "paused"
    board.clock.pump([0.01] * 50)
    assert len(transport.value()) / PONG_FRAME_BYTES == 1000 and transport.producerState == "producing"


def test_a_lock_ends_with_its_window(board):
    codes = [connect(board, "wrong")[1].close_code for _ in range(limits.FAILED_LOGINS + 1)]
    assert codes == [4003] * limits.FAILED_LOGINS + [1013]
    wait(board, limits.FAILED_LOGIN_WINDOW - 1)
    assert connect(board)[1].close_code == 1013
    wait(board, 1)
    assert connect(board)[1].close_code is None


def test_when_strangers_are_too_many_the_oldest_make_room():
    anonymous, dropped = AnonymousConnections(), []
    for number in range(3 * limits.ANONYMOUS_CONNECTIONS):
        anonymous.enter(lambda number=number: dropped.append(number), f"address {number % 100}")
    assert dropped == list(range(2 * limits.ANONYMOUS_CONNECTIONS))
    assert len(anonymous) == limits.ANONYMOUS_CONNECTIONS
