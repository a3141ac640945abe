"""One gateway or relay as a Twisted service. The two differ only in what they are given."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits, log
from bbridge.core.interfaces import ITokenRegistry
from bbridge.core.signing import Signer
from bbridge.core.via import Via
from bbridge.core.wire import Close
from bbridge.service.listening import Address, Listeners
from bbridge.service.settings import Settings
from bbridge.tools.files_dir import FilesDir
from bbridge.tools.pipeline import Pipeline
from bbridge.transports.http.access import Gatekeeper
from bbridge.transports.mcp.resource import McpResource
from bbridge.web.site import BridgeSite

if TYPE_CHECKING:
    from bbridge.transports.websocket.dialler import Dialler

_GOODBYE_SECONDS = 0.5
_MEETING_SECONDS = 5  # How long calls wait for the browser while the gateway joins its relay.


class Bridge(Service):
    def __init__(
        self,
        name: str,
        addresses: list[Address],
        registry: ITokenRegistry,
        settings: Settings,
        reactor: Any,
        *,
        open_owners: tuple[str, ...] = (),
        files_dir: Path | None = None,
        via: Via | None = None,
    ) -> None:
        self.setName(name)
        self.board = Switchboard(name, registry, settings.policy, reactor, Signer(settings.secret))
        self.board.via = via
        self._dialler: Dialler | None = None
        self.gate = Gatekeeper(
            self.board,
            settings.public_url,
            settings.proxies,
            open_owners,
            settings.has_oauth,
            local_agents_only=all(address.is_default_host for address in addresses),
        )
        self.pipeline = Pipeline(self.board, FilesDir(files_dir) if files_dir else None)
        self.drain_seconds: float = limits.DRAIN_SECONDS
        self.listen_at_start = True
        self.shared_policy = settings.policy.to_wire() | {
            "allowUrls": sorted(settings.policy.allow_urls),
            "allowSites": sorted(settings.policy.allow_sites),
        }
        if name == "gateway":  # A relay's users have no business knowing its paths.
            for key, path in (("filesDir", files_dir), ("auditLog", settings.audit_log)):
                self.shared_policy[key] = str(path) if path else None
            self.shared_policy["via"] = via.place if via else None
        self.mcp = McpResource(self.pipeline)
        self.site = BridgeSite(self.gate, self.mcp, self.shared_policy)
        self.listeners = Listeners(name, addresses, self.site, reactor)

    def privilegedStartService(self) -> None:
        if self.listen_at_start:
            self.listen()

    def listen(self) -> None:
        """Take the port, and with it the place at the relay. Raises ConfigError."""
        self.listeners.start()
        if via := self.board.via:
            self.pipeline.expect_browsers(_MEETING_SECONDS)
            self.board.clock.callLater(0, self._dial, via)  # By then twistd has become a daemon.

    def _dial(self, via: Via) -> None:
        from bbridge.transports.websocket.dialler import Dialler  # Autobahn is slow to import.

        if not self.board.stopping:
            self._dialler = Dialler(via, self.board, partial(self.pipeline.expect_browsers, _MEETING_SECONDS))
            self._dialler.start()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        """Let calls in flight finish, then tell the extensions to reconnect."""
        self.board.stopping = True
        if self._dialler:
            self._dialler.stop()
        await self.listeners.stop()
        links = list(self.board.slots)
        log.info("stopping", service=self.name, browsers=len(links))
        await self._until(lambda: not any(link.calls_in_flight for link in links), self.drain_seconds)
        for link in links:
            link.close(Close.GOING_AWAY, "the gateway is stopping")
        for peer in self.board.matcher:
            self.board.matcher.close(peer, Close.GOING_AWAY, "the relay is stopping")
        await self._until(
            lambda: not self.mcp.exchanges and not self.site.sockets.open_count, _GOODBYE_SECONDS
        )
        await Deferred.fromFuture(asyncio.ensure_future(self.mcp.close()))

    async def _until(self, condition: Callable[[], bool], seconds: float) -> None:
        clock = self.board.clock
        deadline = clock.seconds() + seconds
        while True:
            await deferLater(clock, 0.02)  # Also lets what was just written leave.
            if condition() or clock.seconds() >= deadline:
                return
