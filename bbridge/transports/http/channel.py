"""An HTTP connection that is judged, and limited, before a request's body is read.

Twisted Web buffers a whole body before any resource sees it, so this has to happen in the channel.
"""

from io import BytesIO
from typing import Any

from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from twisted.web import http, server

from bbridge.core import limits
from bbridge.core.packed_json import Packer
from bbridge.transports.http.access import Admission, Gatekeeper, Route, header
from bbridge.transports.http.clients import UNIX
from bbridge.transports.http.internals import InspectableChannel
from bbridge.transports.http.refusal import Refusal, busy, too_large

_LINGER_SECONDS, _LINGER_LIMIT_SECONDS = 0.25, 5


class Request(server.Request):
    admission: Admission
    client_address: str
    channel: Any
    packer: Packer
    """It has the body of an MCP request, in place of `content`."""

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()  # Twisted would put a large body in a temporary file.
        self.packer = Packer()

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        if self.channel.make_room(self.content.tell() + self.packer.size + len(data)):
            (self.packer if self.admission.route is Route.MCP else self.content).write(data)


class Channel(InspectableChannel):
    transport: Any

    def __init__(self, gate: Gatekeeper) -> None:
        super().__init__()
        self._gate = gate
        self._peer = UNIX
        self._owner: str | None = None  # Whose token the last request showed.
        self._body_limit = 0
        self._held = 0
        self._timeouts = gate.board.timeouts
        self._refused_at: float | None = None

    def connectionMade(self) -> None:
        super().connectionMade()
        gate = self._gate
        self._peer = getattr(self.transport.getPeer(), "host", UNIX)
        address = None if gate.proxies.trusts(self._peer) else gate.proxies.client_address(self._peer)
        if address and not gate.anonymous.has_room(address):
            self._refuse(busy("Too many connections from this address have not logged in."), address)
            self.loseConnection()
            return
        gate.anonymous.enter(self.drop, address)
        self._close_after(limits.HEADER_SECONDS)

    def dataReceived(self, data: bytes) -> None:
        if self._refused_at is None:
            super().dataReceived(data)
        elif self._gate.board.clock.seconds() < self._refused_at + _LINGER_LIMIT_SECONDS:
            self._close_after(_LINGER_SECONDS)

    def lineReceived(self, line: bytes) -> None:
        if self._refused_at is None:
            if self._owner and not self.requests:  # The next request begins on a kept-alive connection.
                self._close_after(limits.HEADER_SECONDS)
            super().lineReceived(line)

    def allHeadersReceived(self) -> None:
        gate, request = self._gate, self.requests[-1]
        forwarded_for = header(request.requestHeaders, b"X-Forwarded-For")
        request.client_address = gate.proxies.client_address(self._peer, forwarded_for)
        verdict = gate.admit(self.target, request.requestHeaders, request.client_address)
        if isinstance(verdict, Refusal):
            self.refuse(verdict)
            return
        request.admission = verdict
        if verdict.caller and not self._belong_to(verdict.caller.owner):
            self.refuse(busy(f"This token has {limits.TOKEN_CONNECTIONS} connections open."))
            return
        self._body_limit = limits.MESSAGE_BYTES if verdict.route is Route.MCP else limits.ANONYMOUS_BYTES
        if self.make_room(self.length or 0):
            super().allHeadersReceived()

    def rawDataReceived(self, data: bytes) -> None:
        if self._refused_at is None:
            if self._owner and not self.is_answering:
                self._close_after(limits.STALL_SECONDS)
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:
        if self._refused_at is None:
            self._timeouts.clear(self)
            super().allContentReceived()

    def requestDone(self, request: http.Request) -> None:
        self._release_bytes()
        assert isinstance(request, Request)
        if request.admission.route is not Route.MCP and self.is_backed_up:
            # Twisted would answer thousands of pipelined requests in one go, and buffer every answer.
            self.persistent = False
        if self._refused_at is None:
            self._close_after(limits.KEEP_ALIVE_SECONDS if self._owner else limits.HEADER_SECONDS)
            super().requestDone(request)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.release()
        super().connectionLost(reason)

    def make_room(self, body_bytes: int) -> bool:
        """Whether the request's body may grow to this size. If not, the request has been refused."""
        if self._refused_at is not None:
            return False
        if body_bytes > self._body_limit:
            self.refuse(too_large(f"A request's body is limited to {self._body_limit:,} bytes."))
        elif body_bytes > self._held and not self.hold(body_bytes - self._held):
            self.refuse(busy("This token has too many large transfers under way."))
        return self._refused_at is None

    def hold(self, size: int) -> bool:
        """Count bytes against the token's share of memory, until the request is done."""
        if self._owner:
            if not self._gate.buffers.take(self._owner, size):
                return False
            self._held += size
        return True

    def refuse(self, refusal: Refusal) -> None:
        self._refuse(refusal, self.requests[-1].client_address)

    def drop(self) -> None:
        self.transport.abortConnection()

    def release(self) -> None:
        """Give back all that this connection holds: it is closed, or is now a WebSocket."""
        self._timeouts.clear(self)
        self._release_bytes()
        self._gate.anonymous.leave(self.drop)
        if self._owner:
            self._gate.connections.give_back(self._owner, 1)
            self._owner = None

    def _belong_to(self, owner: str) -> bool:
        if owner != self._owner:
            if not self._gate.connections.take(owner, 1):
                return False
            self.release()
            self._owner = owner
        self._close_after(limits.STALL_SECONDS)
        return True

    def _refuse(self, refusal: Refusal, address: str) -> None:
        # Closing with input unread resets the connection, which can cost the client this answer. So input
        # is thrown away until it pauses.
        self._gate.board.note_refusal(refusal.status, address, refusal.message)
        self._refused_at = self._gate.board.clock.seconds()
        self._release_bytes()
        self.transport.write(refusal.response(self._gate.cors_headers))
        self._close_after(_LINGER_SECONDS)

    def _release_bytes(self) -> None:
        if self._owner and self._held:
            self._gate.buffers.give_back(self._owner, self._held)
        self._held = 0

    def _close_after(self, seconds: float) -> None:
        self._timeouts.set(self, seconds, self._close)

    def _close(self) -> None:
        self._timeouts.set(self, limits.STALL_SECONDS, self.drop)  # It may never read what is left.
        self.loseConnection()
