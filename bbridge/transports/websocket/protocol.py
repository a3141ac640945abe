"""The WebSocket that an extension dials. Until it has logged in, the limits for strangers hold."""

from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from bbridge.browsers.connection import Connection
from bbridge.core import limits
from bbridge.transports.http.access import Gatekeeper
from bbridge.transports.websocket.frames import FrameSocket
from bbridge.transports.websocket.internals import LeanProtocol


class LinkSocket(FrameSocket, LeanProtocol):  # type: ignore[misc]  # Autobahn's own bases disagree.
    _frames_before_login: int | None = 0

    @property
    def _gate(self) -> Gatekeeper:
        gate: Gatekeeper = self.factory.gate
        return gate

    def welcomed(self) -> None:
        super().welcomed()
        self._gate.anonymous.leave(self.drop)
        self._frames_before_login = None

    def connectionMade(self) -> None:
        super().connectionMade()
        self.factory.sockets.add(self)

    def onOpen(self) -> None:
        self._gate.anonymous.enter(self.drop, self.peer)
        self.connection = Connection(self._gate.board, self, self.peer)

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        if self.failedByMe and self.connection:
            reason = (
                "message too large" if self.wasMaxMessagePayloadSizeExceeded else "broken WebSocket frame"
            )
            self._gate.board.note_refusal(self.localCloseCode or 0, self.peer, reason)
            self.lose(reason)

    def onFrameBegin(self) -> None:
        super().onFrameBegin()
        if self._frames_before_login is not None:
            self._frames_before_login += 1
            if self._frames_before_login > limits.ANONYMOUS_FRAMES:
                self.dropConnection(abort=True)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.factory.sockets.discard(self)
        self._gate.anonymous.leave(self.drop)
        super().connectionLost(reason)
