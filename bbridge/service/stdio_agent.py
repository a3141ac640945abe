"""--stdio: serve the agent that started us, through our own port or through the bbridge that holds it."""

import asyncio
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning
from twisted.internet.task import LoopingCall

from bbridge.core import log
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.tokens import fingerprint, new_session
from bbridge.service.bridge import Bridge
from bbridge.service.listening import PortTaken
from bbridge.service.settings import GatewaySettings, KeySettings, StdioSettings
from bbridge.tools.pipeline import Caller
from bbridge.tools.present import Reply, present
from bbridge.transports.mcp.server import Context, build_server, run_call
from bbridge.transports.stdio.forward import Credential, HolderGone, PortHolder
from bbridge.transports.stdio.server import StdioServer, claim_stdout

_TRY_PORT_SECONDS = 0.2
_RECONNECT_SECONDS = 4  # After a take-over, how long calls wait for the browser to come across.
_DRAIN_SECONDS = 0.5  # Clients kill a server that outlives its stdin by 2 s.
_ATTEMPTS = 3


class StdioAgent(Service):
    """Serves stdin until it closes. A subclass says where the calls go."""

    def __init__(self, owner: str, stdio: StdioSettings, holder: PortHolder | None, reactor: Any) -> None:
        self._reactor = reactor
        self._caller = Caller(owner, stdio.browser_id, stdio.agent, stdio.options, session=new_session())
        self._holder = holder
        self._server = StdioServer(build_server(self._call), claim_stdout(), reactor)
        self._serving: asyncio.Task[None] | None = None

    def startService(self) -> None:
        super().startService()
        self._reactor.callLater(0, self._serve)  # By then the event loop runs.

    def _serve(self) -> None:
        self._serving = asyncio.create_task(self._server.run())
        self._serving.add_done_callback(self._input_ended)

    def _input_ended(self, serving: asyncio.Task[None]) -> None:
        try:
            serving.result()
        except Exception as error:
            log.failure("stdio_failed")
            self._reactor.addSystemEventTrigger("after", "shutdown", _exit_with, error)
        with suppress(ReactorNotRunning):
            self._reactor.stop()

    async def _call(self, context: Context, name: str, arguments: Mapping[str, Any]) -> Reply:
        try:
            reply = await self._route(name, arguments)
        except ConfigError as error:
            hint = "Try again; if it keeps failing, pass the message on to the person."
            reply = present({"error": ToolError("browser_disconnected", f"Nothing was sent: {error}.", hint)})
        return reply.formatted(self._caller.options, self._caller.agent)

    async def _route(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        raise NotImplementedError

    def _forward(self, holder: PortHolder, name: str, arguments: Mapping[str, Any]) -> asyncio.Future[Reply]:
        call = Deferred.fromCoroutine(holder.call(self._reactor, self._caller, name, arguments))
        return call.asFuture(asyncio.get_running_loop())


class TokenAgent(StdioAgent):
    """Has a gateway of its own, which takes the port whenever that is free."""

    def __init__(self, bridge: Bridge, gateway: GatewaySettings, stdio: StdioSettings, reactor: Any) -> None:
        token, address = gateway.tokens[0], gateway.addresses[0]
        holder = None
        if address.port and len(gateway.addresses) == 1:
            holder = PortHolder(address.host, address.port, Credential.of_token(token), bridge.shared_policy)
            bridge.listen_at_start = False
        super().__init__(fingerprint(token), stdio, holder, reactor)
        self._bridge = bridge
        self._watch = LoopingCall(self._take_over)

    def privilegedStartService(self) -> None:
        if self._holder is None:
            return
        for _ in range(_ATTEMPTS):  # The holder may exit between the two steps.
            with suppress(PortTaken):
                self._bridge.listen()
                return
            with suppress(HolderGone):
                self._holder.policy()
                log.info("forwarding", agent=self._caller.agent, reason="another bbridge holds the port")
                self._watch.start(_TRY_PORT_SECONDS, now=False)
                return
        self._bridge.listen()

    def stopService(self) -> None:
        super().stopService()
        if self._watch.running:
            self._watch.stop()

    def _input_ended(self, serving: asyncio.Task[None]) -> None:
        self._bridge.drain_seconds = _DRAIN_SECONDS
        super()._input_ended(serving)

    def _take_over(self) -> None:
        with suppress(ConfigError):
            self._bridge.listen()
            self._watch.stop()
            self._bridge.pipeline.expect_browsers(_RECONNECT_SECONDS)

    async def _route(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        for _ in range(_ATTEMPTS):
            if self._watch.running:
                self._take_over()
            if self._holder is None or not self._watch.running:
                return await run_call(self._bridge.pipeline, self._caller, name, arguments)
            try:
                return await self._forward(self._holder, name, arguments)
            except HolderGone:
                await asyncio.sleep(0.05)
        raise ConfigError("the gateway's port is changing hands")


class KeyAgent(StdioAgent):
    """Only forwards: with no token, it cannot be a gateway."""

    _holder: PortHolder

    def __init__(self, own: KeySettings, stdio: StdioSettings, reactor: Any) -> None:
        super().__init__("", stdio, PortHolder(own.host, own.port, Credential.of_key(own.key), None), reactor)
        self._port = own.port

    def privilegedStartService(self) -> None:
        with suppress(HolderGone):  # The gateway may be started later.
            self._holder.policy()

    async def _route(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        try:
            return await self._forward(self._holder, name, arguments)
        except HolderGone:
            raise ConfigError(f"no gateway is on port {self._port}; start it with `bbridge serve`") from None


def _exit_with(error: Exception) -> None:
    """The reactor swallows SystemExit, and twistd has no other way to set the exit status."""
    print(
        f"bbridge: MCP on stdin and stdout failed with {type(error).__name__}.",
        file=sys.__stderr__,
        flush=True,
    )
    os._exit(1)
