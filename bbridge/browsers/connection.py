"""One socket's frames: the handshake, the login, and then a link's messages in encrypted records.

It does no IO, and does not know which side dialled.
"""

from collections.abc import Callable
from functools import partial

from zope.interface import implementer

from bbridge.browsers.link import Link
from bbridge.browsers.matcher import Peer
from bbridge.browsers.refused import Refusal
from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits, wire, wire_parser
from bbridge.core.channel import Channel, Kind, MessageTooLargeError
from bbridge.core.interfaces import IFrameSocket, ILinkSocket
from bbridge.core.noise import NoiseError
from bbridge.core.wire import Close


@implementer(ILinkSocket)
class Connection:
    def __init__(self, board: Switchboard, socket: IFrameSocket, address: str) -> None:
        self.link: Link | None = None
        self._peer: Peer | None = None
        self._board = board
        self._socket = socket
        self._address = address
        self._owner = self._browser_id = ""
        self._channel: Channel | None = None
        self._refusal: Refusal | None = None
        self._read: Callable[[bytes], None] | None = self._read_hello
        too_late = Refusal(Close.NO_HELLO, f"no login within {limits.HELLO_SECONDS} s")
        board.timeouts.set(self, limits.HELLO_SECONDS, partial(self._refuse, too_late))

    def receive(self, frame: bytes) -> None:
        """One whole WebSocket message, text or binary."""
        try:
            if self._read:
                self._read(frame)
        except NoiseError:
            self._refuse(Refusal(Close.BAD_RECORD, "a message was altered, repeated or dropped on the way"))
        except MessageTooLargeError:
            self._refuse(Refusal(Close.TOO_LARGE, "message too large"))

    def lost(self, reason: str) -> None:
        """The socket is gone, or about to be."""
        self._read = self._channel = None
        self._board.timeouts.clear(self)
        if self._refusal:
            self._board.refused.withdraw(self._browser_id, self._refusal)
        if self.link:
            self.link.lost(reason)
        if self._peer:
            self._board.matcher.leave(self._peer)

    @property
    def congested(self) -> bool:
        return self._socket.congested

    def send(self, message: bytes, kind: Kind = Kind.JSON) -> None:
        for record in self._channel.seal(message, kind) if self._channel else ():
            self._socket.send(record)

    def send_piece(self, piece: bytes) -> None:
        self.send(piece, Kind.PIECE)

    def hang_up(self, code: int, reason: str) -> None:
        self.send(wire.close(code, reason))  # Anybody on the path could forge the socket's own close code.
        self.lost(reason)
        self._socket.hang_up(code, reason)

    def _read_hello(self, frame: bytes) -> None:
        hello = wire_parser.parse(frame)
        if not isinstance(hello, wire.Hello):
            self._refuse(Refusal(Close.NO_HELLO, "expected a hello first"))
            return
        self._browser_id = hello.browser_id
        verdict = self._board.judge_hello(hello, self._address)
        if isinstance(verdict, Refusal):
            self._refuse(verdict)
            return
        reply, channel = verdict.reply()
        self._owner, self._channel, self._read = verdict.owner, channel, partial(self._read_record, channel)
        self._socket.send(reply)
        key = self._board.slots.registry.proof_key_of(verdict.owner)
        self.send(wire.proof(channel.proof(key) if key else None))

    def _read_record(self, channel: Channel, record: bytes) -> None:
        if (opened := channel.open(record)) is None:
            return
        kind, content = opened
        message = wire_parser.parse_piece(content) if kind is Kind.PIECE else wire_parser.parse(content)
        if self.link:
            self.link.receive(message)
        elif not isinstance(message, wire.Login):
            self._refuse(Refusal(Close.NO_HELLO, "expected a login"))
        elif refusal := self._board.judge_login(message, self._owner, self._browser_id, self._address):
            self._refuse(refusal)
        else:
            self._board.timeouts.clear(self)
            self._socket.welcomed()
            self._admit(message)

    def _admit(self, login: wire.Login) -> None:
        if not login.via:
            self.link = Link(self._board, self, self._owner, self._browser_id, login)
            self.link.open(self._address)
        elif self._board.name == "relay" and login.via in ("browser", "gateway"):
            identity = (login.via, self._owner, self._browser_id, login.instance)
            self._peer = Peer(*identity, self._socket, self.send, self.hang_up)
            self._read = self._peer.receive
            self._board.matcher.join(self._peer, login.takes_over)
        else:
            self._refuse(Refusal(Close.NO_HELLO, "only a relay matches a browser with a gateway"))

    def _refuse(self, refusal: Refusal) -> None:
        code, reason = refusal
        self._board.note_refusal(code, self._address, reason)
        if code is Close.TOKEN_REFUSED and not self._channel:
            # The extension keeps this socket until it tries again, so its end shows that the browser has
            # stopped or dials elsewhere, and browser_status stops blaming the token.
            self._read, self._refusal = None, refusal
            self._socket.send(wire.REFUSED)
            self._board.timeouts.set(self, limits.REFUSED_SECONDS, partial(self.hang_up, code, reason))
        else:
            self.hang_up(code, reason)
