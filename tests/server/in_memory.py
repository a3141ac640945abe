"""A gateway's parts on a fake clock, with no socket."""

import json

from twisted.internet.task import Clock
from zope.interface import implementer

from bbridge.browsers.connection import Connection
from bbridge.browsers.switchboard import Switchboard
from bbridge.core.channel import Initiator, Kind
from bbridge.core.interfaces import IFrameSocket
from bbridge.core.policy import Policy, Tier
from bbridge.core.registry import GatewayTokens
from bbridge.core.signing import Signer

TOKEN = "in-memory-token-0123456789"


@implementer(IFrameSocket)
class Socket:
    """Both the gateway's socket and the browser at its far end, which logs in when it is asked to."""

    def __init__(self, board, address="127.0.0.1"):
        self.congested = False
        self.peer_close = None, ""
        self.sent = []
        self.close_code = None
        self.channel = None
        self.connection = Connection(board, self, address)

    def shake_hands(self, token=TOKEN, browser_id="default"):
        self._initiator = Initiator(token, browser_id)
        self.connection.receive(self._initiator.hello())

    def say(self, **message):
        for record in self.channel.seal(json.dumps(message).encode()):
            self.connection.receive(record)

    def send(self, frame):
        if frame == b'{"type":"refused"}':
            self.close_code = 4003
        elif not self.channel:
            self.channel = self._initiator.accept(frame)
        elif opened := self.channel.open(frame):
            self.arrived(*opened)

    def arrived(self, kind, content):
        self.sent.append(json.loads(content) if kind is Kind.JSON else content)

    def throttle(self, source):
        pass

    def welcomed(self):
        pass

    def hang_up(self, code, reason):
        self.close_code = code


def new_board(registry=None):
    return Switchboard(
        "gateway", registry or GatewayTokens([TOKEN]), Policy(Tier.FULL), Clock(), Signer(lambda: b"s" * 32)
    )


def connect(board, token=TOKEN, browser_id="default", address="127.0.0.1", **fields):
    """The link, or None if the browser was refused, and the socket."""
    socket = Socket(board, address)
    socket.shake_hands(token, browser_id)
    if socket.channel:
        socket.say(type="login", auth=token, **fields)
    return socket.connection.link, socket
