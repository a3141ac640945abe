"""The path of every call: authorise, coerce, send, present, audit."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from twisted.internet.defer import CancelledError
from twisted.internet.task import deferLater

from bbridge.browsers.switchboard import Switchboard
from bbridge.core import log, wire_parser
from bbridge.core.addresses import host_of
from bbridge.core.errors import ToolError
from bbridge.core.interfaces import IBrowserLink
from bbridge.core.keys import Key
from bbridge.core.reply_options import ReplyOptions
from bbridge.tools.catalog import TOOLS
from bbridge.tools.files_dir import FilesDir
from bbridge.tools.handlers import Call
from bbridge.tools.plan import Plan, plan, with_budget
from bbridge.tools.present import Reply, present
from bbridge.tools.status import status
from bbridge.tools.transfers import Transfers


@dataclass(frozen=True, slots=True)
class Caller:
    owner: str
    browser_id: str
    agent: str
    options: ReplyOptions = field(default_factory=ReplyOptions)
    key: Key | None = None
    session: str = ""
    """Each session has its own current tab."""


@dataclass(slots=True)
class CallRecord:
    """What is kept about a call. It holds no argument, page content or token."""

    service: str
    agent: str
    browser_id: str
    tool: str
    started: float
    seconds: float = 0.0
    outcome: str = "ok"
    site: str = ""
    steps: tuple[str, ...] = ()
    key: str = ""


class Pipeline:
    def __init__(self, board: Switchboard, files_dir: FilesDir | None = None) -> None:
        self.observers: list[Callable[[CallRecord], None]] = []
        self._board = board
        self._files_dir = files_dir
        self._patient_until = 0.0

    def expect_browsers(self, seconds: float) -> None:
        """For a moment, let calls wait for a browser that is known to be reconnecting."""
        self._patient_until = self._board.clock.seconds() + seconds

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Always answers, unless it is cancelled. Run it as a Deferred."""
        now = self._board.clock.seconds
        began = now()
        record = CallRecord(self._board.name, caller.agent, caller.browser_id, name, time.time())
        record.key = caller.key.name if caller.key else ""
        try:
            try:
                result = await self._run(caller, name, arguments, record)
            except ToolError as error:
                result = {"error": error}
            if failure := result.get("error"):
                record.outcome, record.site = failure.code, failure.site or record.site
            return present(result)
        except CancelledError:
            record.outcome = "cancelled"
            raise
        except Exception:
            log.failure("call_failed")
            record.outcome = "internal"
            message = "The gateway failed, so the outcome is unknown."
            return present({"error": ToolError("internal", message, done="unknown")})
        finally:
            record.seconds = now() - began
            for observer in self.observers:
                observer(record)

    async def _run(
        self, caller: Caller, name: str, arguments: Mapping[str, Any], record: CallRecord
    ) -> dict[str, Any]:
        if name in TOOLS and TOOLS[name].goes_to_url and isinstance(url := arguments.get("url"), str):
            record.site = host_of(url)
        key, granted = caller.key, self._board.policy.permission
        self._check_key(caller)
        own_status = partial(status, self._board, caller.owner, caller.browser_id, key)
        transfers = Transfers(self._files_dir, caller.options.max_bytes)
        call = Call(transfers, own_status, key is not None and granted.covers(key.tier))
        planned = plan(name, arguments, key.tier if key and call.is_key_tier else granted, call)
        if budget := caller.options.max_bytes:
            planned = with_budget(planned, budget)
        record.steps = tuple(step.tool for step in planned.steps)
        if not TOOLS[name].handler.needs_browser:
            return self._complete(planned, {}, call)
        link = await self._link(caller)
        self._check_key(caller)
        try:
            result = await link.call(
                name, planned.wire_params, caller.agent, key.id if key else "", caller.session
            )
        except ToolError as error:
            error.done = error.done if planned.gives_input else None
            raise
        if isinstance(site := result.get("site"), str) and site:
            record.site = site
        try:
            return self._complete(planned, result, call)
        except ToolError as error:
            error.done = planned.gives_input or None
            raise

    def _check_key(self, caller: Caller) -> None:
        """The key may have ended, or another extension come, since the request's headers were judged."""
        if caller.key:
            self._board.keys.check(caller.owner, caller.key)

    async def _link(self, caller: Caller) -> IBrowserLink:
        board = self._board
        if board.stopping:
            message = "The gateway is stopping; nothing was sent."
            raise ToolError("browser_disconnected", message, "Try again in a few seconds.")
        while (link := board.slots.find(caller.owner, caller.browser_id)) is None:
            if board.clock.seconds() >= self._patient_until:
                raise _offline(board, caller)
            await deferLater(board.clock, 0.05)
        return link

    def _complete(self, planned: Plan, result: dict[str, Any], call: Call) -> dict[str, Any]:
        """Add the server's part to the browser's result."""
        if (error := result.pop("error", None)) is not None:
            result["error"] = wire_parser.parse_error(error)
        steps = result.get("steps")
        if isinstance(steps, list):
            for index, (step, ran) in enumerate(zip(planned.steps, steps, strict=False)):
                if (
                    isinstance(ran, dict)
                    and ran.get("ok")
                    and not (ran.get("withheld") or ran.get("doneEarlier"))
                ):
                    try:
                        steps[index] = self._complete(step, ran, call)
                    except ToolError as failure:
                        failure.done = planned.gives_input or None
                        steps[index] = {"tool": step.tool, "ok": False}
                        result.setdefault("error", failure)
        return TOOLS[planned.tool].handler.complete(planned.params, result, call)


def _offline(board: Switchboard, caller: Caller) -> ToolError:
    browser_id, hint = caller.browser_id, ""
    if board.via and board.relay_problem:
        hint = f"Tell the person that the gateway is not connected to its relay: {board.relay_problem}."
    elif online := board.slots.ids_of(caller.owner):
        hint = f"Online with this token: {', '.join(online[:20])}. Use /mcp/<id> or --browser-id."
    return ToolError(
        "browser_disconnected", f"Browser '{browser_id}' is not connected; nothing was sent.", hint
    )
