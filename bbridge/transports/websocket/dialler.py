"""The gateway's part of --via: it keeps a socket waiting at the relay, and serves the browser that comes."""

import json
import random
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.internet.error import ConnectionDone
from twisted.internet.protocol import connectionDone
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure

from bbridge.browsers.connection import Connection
from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits, log, wire
from bbridge.core.channel import Channel, Initiator, MessageTooLargeError
from bbridge.core.noise import NoiseError
from bbridge.core.tokens import is_strict
from bbridge.core.via import Via
from bbridge.core.wire import Close
from bbridge.transports.http.endpoint import endpoint_for
from bbridge.transports.websocket.frames import FrameSocket
from bbridge.transports.websocket.internals import LeanProtocol

_SWEEP_SECONDS = 2
_FIRST_REDIAL_SECONDS, _LONGEST_REDIAL_SECONDS = 0.25, 5
_REFUSALS: dict[object, str] = {
    Close.TOKEN_REFUSED: "it refuses the token or the browser id. Give --via the whole string, in quotes",
    Close.PROTOCOL_MISMATCH: "it speaks another protocol. Update the relay and this gateway to one release",
    Close.REPLACED: "another gateway has this browser id there. Stop it, or restart this one to take over",
    Close.TRY_LATER: "it has had too many failed logins or connections from here. That ends within a minute",
}
_NOT_THE_RELAY = "what answers there does not prove that it knows the token. Check the address in --via"


class RelaySocket(FrameSocket, WebSocketClientProtocol):  # type: ignore[misc]
    """Logs in at the relay and waits. From the match on, it is a browser's connection like any other."""

    log: Any = LeanProtocol.log

    def __init__(self, dialler: "Dialler") -> None:
        super().__init__()
        self.problem = ""
        self._dialler = dialler
        self._initiator = Initiator(dialler.via.relay_token, dialler.via.browser_id)
        self._channel: Channel | None = None
        self._is_matched = False

    def onOpen(self) -> None:
        self.sendMessage(self._initiator.hello())

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self._is_matched:
            super().onMessage(payload, isBinary)
        elif payload == wire.REFUSED:
            self._give_up(_REFUSALS[Close.TOKEN_REFUSED])
        elif not self.problem:
            try:
                if self._channel is None:
                    self._channel = self._initiator.accept(payload)
                elif opened := self._channel.open(payload):
                    self._hear(self._channel, json.loads(opened[1]))
            except (NoiseError, MessageTooLargeError, ValueError, RecursionError):
                self._give_up(_NOT_THE_RELAY)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self.problem = self.problem or _REFUSALS.get(self.peer_close[0]) or self._cause(reason)
        self._dialler.closed(self)

    def _hear(self, channel: Channel, message: object) -> None:
        dialler = self._dialler
        match message:
            case {"type": "proof", "proof": str(proof)} if self._initiator.is_proof(channel, proof):
                dialler.needs_proof = True
                self._log_in(channel)
            case {"type": "proof", "proof": None} if not dialler.needs_proof:
                self._log_in(channel)
            case {"type": "waiting"}:
                dialler.admitted()
            case {"type": "matched"}:
                self._is_matched = True
                self.connection = Connection(dialler.board, self, "relay")
                dialler.admitted()
                dialler.matched()
            case {"type": "close", "code": Close.NO_HELLO}:
                self._give_up("it is a gateway, and --via needs a relay")
            case {"type": "close", "code": int(code)}:
                self._give_up(_REFUSALS.get(code, "it has closed the connection"))
            case {"type": "proof"}:
                self._give_up(_NOT_THE_RELAY)

    def _log_in(self, channel: Channel) -> None:
        for record in channel.seal(self._dialler.login()):
            self.send(record)

    def _give_up(self, problem: str) -> None:
        self.problem = problem
        self.drop()

    def _cause(self, reason: Failure) -> str:
        if self.wasNotCleanReason and "upgrade" in self.wasNotCleanReason:
            return f"{self.wasNotCleanReason}. Check the address, and that the relay runs behind its proxy"
        return "it has closed the connection" if reason.check(ConnectionDone) else _unreachable(reason)


class Dialler:
    def __init__(self, via: Via, board: Switchboard, on_admitted: Callable[[], None]) -> None:
        self.via, self.board = via, board
        self.sockets: set[RelaySocket] = set()
        self.needs_proof = is_strict(via.relay_token)
        self._on_admitted = on_admitted
        self._clock: Any = board.clock
        self._endpoint = endpoint_for(self._clock, via.relay)
        self._factory = WebSocketClientFactory(via.place, useragent="bbridge", reactor=self._clock)
        self._factory.noisy = False
        self._factory.protocol = partial(RelaySocket, self)  # type: ignore[assignment]
        self._factory.setProtocolOptions(
            maxMessagePayloadSize=limits.ANONYMOUS_BYTES,
            openHandshakeTimeout=limits.HELLO_SECONDS,
            closeHandshakeTimeout=2,
        )
        self._instance = secrets.token_hex(16)
        self._takes_over = True
        self._failures = 0
        self._waiting: RelaySocket | None = None
        self._sweep = LoopingCall(self._check_sockets)
        self._sweep.clock = self._clock

    def start(self) -> None:
        self._sweep.start(_SWEEP_SECONDS, now=False)
        self._dial()

    def stop(self) -> None:
        """Takes no more browsers. The links that there are stay open."""
        self._sweep.stop()
        if self._waiting:
            self._waiting.drop()

    def login(self) -> bytes:
        return wire.via_login(self.via.relay_token, self._instance, self._takes_over)

    def admitted(self) -> None:
        self._takes_over, self._failures = False, 0
        if self.board.relay_problem:
            self.board.relay_problem = ""
            log.info("relay_joined", relay=self.via.relay.socket_url, browser=self.via.browser_id)
            self._on_admitted()

    def matched(self) -> None:
        self._waiting = None
        self._dial()

    def closed(self, socket: RelaySocket) -> None:
        self.sockets.discard(socket)
        if socket is self._waiting:
            self._waiting = None
            self._failed(socket.problem)

    def _dial(self) -> None:
        if not self._sweep.running:
            return
        if len(self.sockets) >= limits.VIA_SOCKETS:  # A relay cannot make us open sockets without end.
            self._clock.callLater(_FIRST_REDIAL_SECONDS, self._dial)
            return
        connecting = self._endpoint.connect(self._factory)
        connecting.addTimeout(limits.HELLO_SECONDS, self._clock)
        connecting.addCallbacks(self._connected, lambda failure: self._failed(_unreachable(failure)))

    def _connected(self, socket: Any) -> None:
        self.sockets.add(socket)
        self._waiting = socket
        if not self._sweep.running:
            socket.drop()

    def _failed(self, problem: str) -> None:
        if not self._sweep.running:
            return
        if problem != self.board.relay_problem:
            log.rationed("relay_problem", relay=self.via.relay.socket_url, reason=problem)
        self.board.relay_problem = problem
        self._failures = min(self._failures + 1, 10)
        longest = min(_FIRST_REDIAL_SECONDS * 2**self._failures, _LONGEST_REDIAL_SECONDS)
        # The jitter keeps a relay's gateways from all coming back in the same instant.
        self._clock.callLater(longest * random.uniform(0.5, 1), self._dial)

    def _check_sockets(self) -> None:
        for socket in list(self.sockets):
            socket.check_alive(self._clock.seconds())


def _unreachable(failure: Failure) -> str:
    cause = failure.getErrorMessage().rstrip(".") or "no answer"
    if "certificate" in cause.lower():
        return f"its certificate is not trusted ({cause}). For a private authority, set SSL_CERT_FILE"
    return f"it cannot be reached ({cause}). Check the address in --via, and that the relay is running"
