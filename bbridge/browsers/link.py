"""A browser that has logged in: its calls in flight, its tasks and its transfers. It does no IO."""

from functools import partial
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, fail
from zope.interface import implementer

from bbridge.browsers.pieces import Pieces
from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits, log, wire
from bbridge.core.errors import ToolError
from bbridge.core.interfaces import IBrowserLink, ILinkSocket
from bbridge.core.packed_json import Attached
from bbridge.core.wire import Subject
from bbridge.documents.pool import TaskQueue

_ARRIVAL_SECONDS = limits.BROWSER_SECONDS - 3  # What is sent must leave time to act on it.
_LOOK_FIRST = "The call is not sent again. Take a snapshot to see whether it happened before you repeat it."


@implementer(IBrowserLink)
class Link:
    def __init__(
        self, board: Switchboard, socket: ILinkSocket, owner: str, browser_id: str, login: wire.Login
    ) -> None:
        self.owner, self.browser_id = owner, browser_id
        self.client, self.state, self.instance = login.client, login.state, login.instance
        self._is_open = False
        self._board = board
        self._socket = socket
        self._last_id = 0
        self._calls: dict[int, Deferred[dict[str, Any]]] = {}
        self._tasks: TaskQueue | None = None
        self._pieces: Pieces | None = None

    @property
    def calls_in_flight(self) -> int:
        return len(self._calls)

    def open(self, address: str) -> None:
        """Welcome the browser, and take its slot."""
        self._is_open = True
        self._socket.send(self._board.welcome)
        self._board.slots.attach(self)
        log.info("browser_joined", service=self._board.name, browser=self.browser_id, address=address)

    def receive(self, message: wire.Message) -> None:
        match message:
            case wire.Answer(call_id, outcome):
                self._finish(call_id, outcome)
            case wire.Task():
                Deferred.fromCoroutine(self._run_task(message))
            case wire.Begin():
                self._expect(message)
            case wire.Piece():
                if whole := self._transfers().receive(message):
                    self.receive(whole)
            case wire.Ack():
                self._transfers().acknowledged()
            case wire.Abort(transfer):
                self._transfers().withdrawn(transfer)
            case wire.Ping():
                self._socket.send(wire.PONG)
            case wire.State(state):
                self.state = state
            case wire.Malformed(reason):
                log.rationed("malformed_message", browser=self.browser_id, reason=reason)

    def call(
        self, method: str, params: dict[str, Any], agent: str, key_id: str = "", session: str = ""
    ) -> Deferred[dict[str, Any]]:
        if not self._is_open:
            return fail(ToolError("browser_disconnected", "The browser is not connected; nothing was sent."))
        if len(self._calls) >= limits.CALLS_IN_FLIGHT:
            return fail(ToolError("busy", f"This browser already has {len(self._calls)} calls in flight."))
        if self._socket.congested:
            return fail(ToolError("busy", wire.CONGESTED))
        call_id = self._last_id = self._last_id + 1
        request = wire.request(call_id, method, params, agent, attached := Attached(), key_id, session)
        answer = self._calls[call_id] = Deferred(lambda _: self._abandon(call_id))
        seconds = limits.call_seconds(method)
        self._board.timeouts.set(answer, seconds, partial(self._expire, call_id, seconds))
        self._send(Subject("request", call_id), request, attached)
        return answer

    def close(self, code: int, reason: str) -> None:
        if self._is_open:
            self.lost(reason)
            self._socket.hang_up(code, reason)

    def lost(self, reason: str) -> None:
        """The socket is gone, or about to be."""
        if not self._is_open:
            return
        self._is_open = False
        pieces, self._pieces = self._pieces, None
        if self._tasks:
            self._tasks.cancel()
        self._board.slots.detach(self)
        self._board.keys.left(self)
        if not self._board.stopping:
            log.info("browser_left", service=self._board.name, browser=self.browser_id, reason=reason)
        for call_id in list(self._calls):
            if pieces and pieces.is_sending(call_id):
                message = f"The link to the browser ended before the call had arrived ({reason})."
                error = ToolError("browser_disconnected", f"{message} Nothing was done.")
            else:
                message = (
                    f"The link to the browser ended during the call ({reason}), so the outcome is unknown."
                )
                error = ToolError("browser_disconnected", message, _LOOK_FIRST, done="unknown")
            self._finish(call_id, error)

    def _transfers(self) -> Pieces:
        """Made on first use, as most links of a relay are idle."""
        self._pieces = self._pieces or Pieces(self._socket, self._board.clock.seconds, self._transfer_failed)
        return self._pieces

    def _send(self, subject: Subject, text: bytes, attached: Attached) -> None:
        if attached.spliced_size(text) <= limits.WHOLE_BYTES:
            self._socket.send(b"".join(attached.spliced(text)))
        else:
            self._transfers().send(subject, text, attached, self._board.clock.seconds() + _ARRIVAL_SECONDS)

    def _expect(self, begin: wire.Begin) -> None:
        if begin.subject.type == "task":
            self._transfers().expect(begin, self._board.clock.seconds() + _ARRIVAL_SECONDS)
        elif answer := self._calls.get(begin.subject.id):
            self._transfers().expect(begin, self._board.timeouts.due(answer))
        else:
            self._socket.send(wire.abort(begin.transfer))

    def _transfer_failed(self, subject: Subject, error: ToolError) -> None:
        if subject.type in ("request", "result"):
            self._finish(subject.id, error)
        else:
            self._socket.send(wire.task_result(subject.id, error))

    async def _run_task(self, task: wire.Task) -> None:
        self._tasks = self._tasks or TaskQueue(self._board.tasks)
        outcome: dict[str, Any] | ToolError
        try:
            if self._socket.congested:
                raise ToolError("busy", wire.CONGESTED)
            if quick := self._board.quick_tasks.get(task.method):
                outcome = quick(self, task.params)
            else:
                outcome = await self._tasks.start(task.method, task.params, task.size)
        except ToolError as error:
            outcome = error
        except CancelledError:
            return
        except Exception:
            log.failure("task_failed")
            outcome = ToolError("internal", "The gateway could not run the process that reads documents.")
        self._send(Subject("taskResult", task.id), wire.task_result(task.id, outcome), Attached())

    def _finish(self, call_id: int, outcome: dict[str, Any] | ToolError) -> None:
        if (answer := self._forget(call_id)) is None:
            return  # It timed out or was cancelled.
        if isinstance(outcome, ToolError):
            answer.errback(outcome)
        else:
            answer.callback(outcome)

    def _expire(self, call_id: int, seconds: int) -> None:
        message = f"The browser did not answer within {seconds} s, so the outcome is unknown."
        self._finish(
            call_id, self._cancel(call_id) or ToolError("timeout", message, _LOOK_FIRST, done="unknown")
        )

    def _abandon(self, call_id: int) -> None:
        self._forget(call_id)
        self._cancel(call_id)

    def _cancel(self, call_id: int) -> ToolError | None:
        """If its request or result was still on the way, the error that says so."""
        self._socket.send(wire.cancel(call_id))
        return self._pieces.abort_call(call_id) if self._pieces else None

    def _forget(self, call_id: int) -> Deferred[dict[str, Any]] | None:
        answer = self._calls.pop(call_id, None)
        self._board.timeouts.clear(answer)
        return answer
