"""What every link's WebSocket does, whichever side dialled: back-pressure, fair turns and liveness."""

from typing import TYPE_CHECKING, Any

from twisted.internet.interfaces import IPushProducer
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from bbridge.browsers.connection import Connection
from bbridge.core import limits
from bbridge.core.interfaces import IFrameSocket

if TYPE_CHECKING:
    from autobahn.twisted.websocket import WebSocketServerProtocol as _Autobahn
else:
    _Autobahn = object

# One read can hold thousands of tiny frames. After this many steps (two a frame), others get a turn.
_STEPS_A_TURN, _REST_SECONDS = 64, 0.005


@implementer(IFrameSocket, IPushProducer)
class FrameSocket(_Autobahn):
    """A mixin that goes before Autobahn's server or client protocol. Messages go to `connection`."""

    factory: Any
    transport: Any
    connection: Connection | None = None
    _heard = 0.0
    _backlog: int | None = None  # Bytes written since the transport's buffer filled.
    _steps = 0
    _source: "FrameSocket | None" = None  # The socket whose messages are copied to this one.
    _is_throttled = False

    @property
    def congested(self) -> bool:
        return (self._backlog or 0) > limits.LINK_BACKLOG_BYTES

    @property
    def peer_close(self) -> tuple[int | None, str]:
        return self.remoteCloseCode, self.remoteCloseReason or ""

    def throttle(self, source: "FrameSocket") -> None:
        self._source = source

    def send(self, frame: bytes) -> None:
        if self.state == self.STATE_OPEN:
            self.sendMessage(frame, isBinary=True)

    def welcomed(self) -> None:
        self.maxMessagePayloadSize = limits.RECORD_BYTES

    def hang_up(self, code: int, reason: str) -> None:
        # sendClose would refuse the standard codes 1001, 1009 and 1013.
        self.sendCloseFrame(code=int(code), reasonUtf8=reason.encode()[:123])

    def drop(self) -> None:
        self.transport.abortConnection()

    def check_alive(self, now: float) -> None:
        if self._is_throttled:  # It is we who do not listen.
            self._heard = now
        silence = now - self._heard
        if silence >= limits.SILENCE_SECONDS:
            self.lose(f"silent for {limits.SILENCE_SECONDS} s")
            self.drop()
        elif silence >= limits.PROBE_SECONDS and self.state == self.STATE_OPEN:
            self.sendPing()  # The browser answers this itself, even if the extension's timers are late.

    def lose(self, reason: str) -> None:
        connection, self.connection = self.connection, None
        if connection:
            connection.lost(reason)

    def connectionMade(self) -> None:
        self._heard = self.factory.reactor.seconds()
        super().connectionMade()
        self.transport.registerProducer(self, True)

    def dataReceived(self, data: bytes) -> None:
        self._heard = self.factory.reactor.seconds()
        self._steps = 0
        super().dataReceived(data)

    def processData(self) -> bool:
        self._steps += 1
        if self._steps > _STEPS_A_TURN:
            self.transport.pauseProducing()
            self.factory.reactor.callLater(_REST_SECONDS, self._next_turn)
            return False
        return bool(super().processData())

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.connection:
            self.connection.receive(payload)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.lose("connection closed")
        self._throttle_source(False)
        self._source = None
        super().connectionLost(reason)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        super().sendData(data, sync, chopsize)
        if self._backlog is not None:
            self._backlog += len(data)
            if self.congested:  # Or its pings alone would grow the buffer for ever.
                self.transport.pauseProducing()

    def pauseProducing(self) -> None:
        self._backlog = self._backlog or 0
        self._throttle_source(True)

    def resumeProducing(self) -> None:
        was_congested, self._backlog = self.congested, None
        if was_congested:
            self._resume_reading()
        self._throttle_source(False)

    def stopProducing(self) -> None:
        """connectionLost follows."""

    def _throttle_source(self, is_on: bool) -> None:
        if (source := self._source) and source._is_throttled != is_on and source.state != self.STATE_CLOSED:
            source._is_throttled = is_on
            if is_on:
                source.transport.pauseProducing()
            else:
                source._resume_reading()

    def _resume_reading(self) -> None:
        if not (self.congested or self._is_throttled or self._steps > _STEPS_A_TURN):
            self.transport.resumeProducing()

    def _next_turn(self) -> None:
        if self.state != self.STATE_CLOSED:
            self._steps = 0
            self._resume_reading()
            self.dataReceived(b"")
