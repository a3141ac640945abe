"""Large messages in pieces, so that small ones pass between them. docs/protocol.md has the format.

extension/background/link/pieces.js is the other end.
"""

from collections import deque
from collections.abc import Callable
from itertools import chain, count

from bbridge.browsers.flow import Speed, Window
from bbridge.core import limits, wire, wire_parser
from bbridge.core.blob import Blob, base64_length
from bbridge.core.errors import ToolError
from bbridge.core.interfaces import ILinkSocket
from bbridge.core.packed_json import Attached
from bbridge.core.wire import Subject


class Transfer:
    def __init__(self, begin: wire.Begin, deadline: float) -> None:
        self.begin = begin
        self.deadline = deadline
        self.size = self.left = sum(begin.sizes)


class Outgoing(Transfer):
    def __init__(
        self, number: int, subject: Subject, text: bytes, attached: Attached, deadline: float
    ) -> None:
        sizes = [len(text), *map(len, attached.files)]
        super().__init__(wire.Begin(number, subject, sizes, attached.mark), deadline)
        chunks = chain([text], *(file.chunks for file in attached.files))
        self._chunks = deque(memoryview(chunk) for chunk in chunks)

    def take(self, size: int) -> bytes:
        wanted, parts = min(size, self.left), []
        self.left -= wanted
        while wanted:
            chunk = self._chunks.popleft()
            if len(chunk) > wanted:
                self._chunks.appendleft(chunk[wanted:])
            parts.append(chunk[:wanted])
            wanted -= len(parts[-1])
        return b"".join(parts)


class Incoming(Transfer):
    def __init__(self, begin: wire.Begin, deadline: float) -> None:
        super().__init__(begin, deadline)
        self._parts = [Blob()]

    def add(self, data: bytes) -> None:
        data = data[: self.left]
        self.left -= len(data)
        while data:
            room = self.begin.sizes[len(self._parts) - 1] - len(self._parts[-1])
            self._parts[-1].append(data[:room])
            if data := data[room:]:
                self._parts.append(Blob())

    def message(self) -> wire.Message:
        text, *files = self._parts
        return wire_parser.parse(bytes(text), Attached(self.begin.mark, files))


class Pieces:
    """One link's transfers, both ways. `failed` hears of each that is refused or cannot finish in time."""

    def __init__(
        self, socket: ILinkSocket, now: Callable[[], float], failed: Callable[[Subject, ToolError], None]
    ) -> None:
        self._socket = socket
        self._now = now
        self._failed = failed
        self._numbers = count(2, 2)  # The extension's are odd.
        self._outgoing: dict[int, Outgoing] = {}
        self._incoming: dict[int, Incoming] = {}
        self._window = Window()
        self._speed_out = self._speed_in = Speed(now())

    def send(self, subject: Subject, text: bytes, attached: Attached, deadline: float) -> None:
        if sum(transfer.size for transfer in self._outgoing.values()) > limits.LINK_BACKLOG_BYTES:
            self._failed(subject, ToolError("busy", wire.CONGESTED))
            return
        if not self._outgoing:
            self._speed_out = Speed(self._now())
        transfer = Outgoing(next(self._numbers), subject, text, attached, deadline)
        self._outgoing[transfer.begin.transfer] = transfer
        self._socket.send(wire.begin(transfer.begin))
        self._fill_window()

    def acknowledged(self) -> None:
        now = self._now()
        self._speed_out.moved(self._window.acknowledged(now), now)
        self._end_hopeless(list(self._outgoing.values()), self._speed_out)
        self._fill_window()

    def expect(self, begin: wire.Begin, deadline: float) -> None:
        if not self._incoming:
            self._speed_in = Speed(self._now())
        transfer = self._incoming[begin.transfer] = Incoming(begin, deadline)
        if begin.sizes[0] + sum(map(base64_length, begin.sizes[1:])) > limits.MESSAGE_BYTES:
            self._end(transfer, wire.message_too_large())
        elif len(self._incoming) > 2 * limits.CALLS_IN_FLIGHT:
            self._end(transfer, _too_much_at_once())

    def receive(self, piece: wire.Piece) -> wire.Message | None:
        """The message, if this piece completes it. Pieces of a transfer that has ended are dropped."""
        self._socket.send(wire.ACK)
        self._speed_in.moved(len(piece.data), self._now())
        if (transfer := self._incoming.get(piece.transfer)) is None:
            return None
        transfer.add(piece.data)
        if not transfer.left:
            return self._incoming.pop(piece.transfer).message()
        if sum(each.size - each.left for each in self._incoming.values()) > limits.LINK_BACKLOG_BYTES:
            self._end(transfer, _too_much_at_once())
        self._end_hopeless(list(self._incoming.values()), self._speed_in)
        return None

    def is_sending(self, call_id: int) -> bool:
        return any(each.begin.subject == ("request", call_id) for each in self._outgoing.values())

    def withdrawn(self, number: int) -> None:
        """The extension has ended a transfer of its own. The call stays open for another answer."""
        self._incoming.pop(number, None)

    def abort_call(self, call_id: int) -> ToolError | None:
        """End the call's transfer, if it has one, and say how far that came."""
        transfers: list[Transfer] = [*self._outgoing.values(), *self._incoming.values()]
        for transfer in transfers:
            if transfer.begin.subject in (Subject("request", call_id), Subject("result", call_id)):
                self._abort(transfer)
                speed = self._speed_out if isinstance(transfer, Outgoing) else self._speed_in
                return _too_slow("timeout", transfer, speed.average(self._now()))
        return None

    def _fill_window(self) -> None:
        now = self._now()
        while self._outgoing and (size := self._window.next_piece(now)):
            # The one nearest its end goes first, so that a screenshot does not wait for a film.
            transfer = min(self._outgoing.values(), key=lambda each: each.left)
            data = transfer.take(size)
            if not transfer.left:
                del self._outgoing[transfer.begin.transfer]
            self._window.sent(len(data), now)
            self._socket.send_piece(wire.piece(transfer.begin.transfer, data))

    def _end_hopeless(self, transfers: list[Transfer], speed: Speed) -> None:
        if rate := speed.best:
            for transfer in transfers:
                if self._now() + transfer.left / rate > transfer.deadline:
                    self._end(transfer, _too_slow("too_large", transfer, rate))

    def _end(self, transfer: Transfer, error: ToolError) -> None:
        self._abort(transfer)
        self._failed(transfer.begin.subject, error)

    def _abort(self, transfer: Transfer) -> None:
        (self._outgoing if isinstance(transfer, Outgoing) else self._incoming).pop(
            transfer.begin.transfer, None
        )
        self._socket.send(wire.abort(transfer.begin.transfer))


def _too_much_at_once() -> ToolError:
    return ToolError(
        "too_large", f"The browser is sending too much at once. {wire.CARRIED_OUT}", done="unknown"
    )


def _too_slow(code: str, transfer: Transfer, rate: float) -> ToolError:
    way = "to" if isinstance(transfer, Outgoing) else "from"
    outcome = {"request": " Nothing was done.", "result": f" {wire.CARRIED_OUT}"}
    return ToolError(
        code,
        f"The link {way} the browser moves about {rate * 8 / 1e6:,.2f} Mbit/s, too slow to carry "
        f"{transfer.size / 1e6:.1f} MB within the call's time.{outcome.get(transfer.begin.subject.type, '')}",
        f"The link is still up. At this speed, one call can move about {rate * 35 / 1e6:.1f} MB.",
        done="unknown" if transfer.begin.subject.type == "result" else None,
    )
