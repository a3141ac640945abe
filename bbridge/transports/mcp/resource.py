"""/mcp: MCP's streamable HTTP transport. A session is only an id that the client sends back."""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from mcp import MCPError
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from bbridge.core import limits, log
from bbridge.core.blob import Blob
from bbridge.core.json_limits import json_excess
from bbridge.core.packed_json import Attached
from bbridge.core.tokens import new_session
from bbridge.tools.pipeline import Caller, Pipeline
from bbridge.tools.present import Reply
from bbridge.tools.transfers import is_upload
from bbridge.transports.http.access import header
from bbridge.transports.http.channel import Request
from bbridge.transports.http.refusal import too_large
from bbridge.transports.mcp.asgi import Exchange
from bbridge.transports.mcp.batches import BATCH_REVISIONS, answer_batch, batch_of, cancelled_id
from bbridge.transports.mcp.plain_calls import PlainCall, plain_call
from bbridge.transports.mcp.server import Context, build_server, run_call

_REQUEST_CANCELLED = -32800


@dataclass(frozen=True, slots=True)
class Posted:
    """Who sent a request, the files that were taken out of it, and how a file is written in its response."""

    caller: Caller
    uploads: Attached
    write_file: Callable[[Blob], str]


class McpResource(Resource):
    isLeaf = True

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__()
        self.mcp_server = build_server(self._call_for_package)
        self.exchanges: set[asyncio.Task[None]] = set()
        self._pipeline = pipeline
        self._calls: dict[tuple[Caller, object], list[asyncio.Future[Reply]]] = {}
        # A reply is one JSON body: no tool streams, and clients cap an SSE event below a download's size.
        self._manager = StreamableHTTPSessionManager(
            self.mcp_server, stateless=True, json_response=True, max_request_body_size=limits.MESSAGE_BYTES
        )
        self._running: asyncio.Task[None] | None = None
        self._ready = asyncio.Event()

    def render(self, request: Request) -> int:
        body, caller = request.packer.take_text(), request.admission.caller
        assert caller is not None
        if excess := json_excess(body):
            request.channel.refuse(too_large(f"The request is refused: {excess}."))
            return NOT_DONE_YET
        revision = header(request.requestHeaders, b"MCP-Protocol-Version")
        batch = batch_of(body) if revision in ("", *BATCH_REVISIONS) else None
        self._honour_cancellation(caller, body)
        self._running = self._running or asyncio.create_task(self._run_manager())
        request.notifyFinish().addCallbacks(lambda _: _log_if_malformed(request), lambda _: None)
        if _is_initialize(body):
            request.setHeader("Mcp-Session-Id", new_session())
        call = plain_call(request, body)
        downloads = Attached()
        # A batch counts the bytes of its replies, so its files are written out at once.
        posted = Posted(caller, request.packer.attached, Blob.base64 if batch else downloads.add)
        application = partial(self._answer, posted, call) if call else self._handle
        if batch:
            application = partial(answer_batch, batch, self._handle)
        task = Exchange(request, body, downloads).start(application, {"posted": posted})
        self.exchanges.add(task)
        task.add_done_callback(self.exchanges.discard)
        return NOT_DONE_YET

    async def close(self) -> None:
        tasks = [*self.exchanges, *([self._running] if self._running else [])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _handle(self, *asgi: Any) -> None:
        await self._ready.wait()
        await self._manager.handle_request(*asgi)

    async def _run_manager(self) -> None:
        async with self._manager.run():
            self._ready.set()
            await asyncio.Event().wait()

    async def _answer(self, posted: Posted, call: PlainCall, *asgi: Any) -> None:
        try:
            reply = await self._call(posted, call.id, call.name, call.arguments)
        except MCPError as error:
            await call.response(error={"code": error.code, "message": error.message})(*asgi)
        else:
            await call.response(result=reply.to_mcp())(*asgi)

    async def _call_for_package(self, context: Context, name: str, arguments: Mapping[str, Any]) -> Reply:
        assert context.request is not None
        return await self._call(context.request.scope["state"]["posted"], context.request_id, name, arguments)

    async def _call(self, posted: Posted, id_: object, name: str, arguments: Mapping[str, Any]) -> Reply:
        reply = await self._run(posted.caller, id_, name, posted.uploads.restore(arguments, is_upload))
        return reply.with_files(posted.write_file)

    async def _run(self, caller: Caller, id_: object, name: str, arguments: Mapping[str, Any]) -> Reply:
        call = run_call(self._pipeline, caller, name, arguments)
        if call.done():
            return call.result().formatted(caller.options, caller.agent)
        same_id = self._calls.setdefault((caller, id_), [])
        same_id.append(call)
        try:
            await asyncio.wait([call])
        finally:
            call.cancel()
            same_id.remove(call)
            if not same_id:
                del self._calls[caller, id_]
        if call.cancelled():
            raise MCPError(code=_REQUEST_CANCELLED, message="Request cancelled")
        return call.result().formatted(caller.options, caller.agent)

    def _honour_cancellation(self, caller: Caller, body: bytes) -> None:
        """Clients before 2026-07-28 cancel with a notification, and leave the response open.

        The package keeps no sessions, so it cannot tell which request is meant. The caller and the request's
        id tell, unless two clients with one agent name and no session have the same id in flight.
        """
        if len(body) < limits.ANONYMOUS_BYTES and b"cancelled" in body:
            with suppress(ValueError):
                for id_ in map(cancelled_id, batch_of(body) or [json.loads(body)]):
                    if id_ is not None and len(calls := self._calls.get((caller, id_), [])) == 1:
                        calls[0].cancel()


def _is_initialize(body: bytes) -> bool:
    if b'"initialize"' in body:
        with suppress(ValueError, AttributeError):
            return bool(json.loads(body).get("method") == "initialize")
    return False


def _log_if_malformed(request: Request) -> None:
    if request.code == 400:
        log.rationed("malformed_request", address=request.client_address, reason="not a valid MCP message")
