"""Puts together the services that the settings ask for."""

import sys
from functools import partial
from typing import Any

from twisted.application.service import MultiService, Service

from bbridge.core.errors import ConfigError
from bbridge.core.registry import GatewayTokens
from bbridge.service.announce import Announcer
from bbridge.service.bridge import Bridge
from bbridge.service.hangup import Hangup, reload_registry
from bbridge.service.listening import Address, Listeners
from bbridge.service.settings import Settings
from bbridge.service.stdio_agent import KeyAgent, TokenAgent
from bbridge.tools.audit import AuditLog
from bbridge.web.site import QuietSite


class Application(MultiService):
    def __init__(self, settings: Settings, reactor: Any, foreground: bool) -> None:
        super().__init__()
        self._foreground = foreground
        self._hangup = Hangup(reactor, ends_with_terminal=settings.relay is None)
        self._hangup.setServiceParent(self)
        gateway = self._add_gateway(settings, reactor)
        relay = self._add_relay(settings, reactor)
        if settings.key and settings.stdio:
            KeyAgent(settings.key, settings.stdio, reactor).setServiceParent(self)
        bridges = [bridge for bridge in (gateway, relay) if bridge]
        if settings.audit_log:
            audit = AuditLog(settings.audit_log)
            self._hangup.actions.append(audit.reopen)
            for bridge in bridges:
                bridge.pipeline.observers.append(audit)
        if settings.metrics:
            _MetricsService(settings.metrics, bridges, reactor).setServiceParent(self)
        Announcer(settings, gateway, relay).setServiceParent(self)

    def privilegedStartService(self) -> None:
        try:
            super().privilegedStartService()
        except ConfigError as error:
            if not self._foreground:
                raise  # twistd passes it to the process that started the daemon.
            print(f"bbridge: {error}", file=sys.__stderr__, flush=True)
            raise SystemExit(1) from None

    def _add_gateway(self, settings: Settings, reactor: Any) -> Bridge | None:
        if (own := settings.gateway) is None:
            return None
        tokens = GatewayTokens(own.tokens)
        open_owners = () if own.needs_bearer else tokens.owners
        bridge = Bridge(
            "gateway",
            own.addresses,
            tokens,
            settings,
            reactor,
            open_owners=open_owners,
            files_dir=own.files_dir,
            via=own.via,
        )
        bridge.setServiceParent(self)
        if settings.stdio:
            TokenAgent(bridge, own, settings.stdio, reactor).setServiceParent(self)
        return bridge

    def _add_relay(self, settings: Settings, reactor: Any) -> Bridge | None:
        if (own := settings.relay) is None:
            return None
        bridge = Bridge("relay", own.addresses, own.registry.tokens, settings, reactor)
        self._hangup.actions.append(partial(reload_registry, own.registry, bridge.board))
        bridge.setServiceParent(self)
        return bridge


class _MetricsService(Service):
    def __init__(self, address: Address, bridges: list[Bridge], reactor: Any) -> None:
        from bbridge.web.metrics import Metrics  # Its import is only paid for with --metrics.

        metrics = Metrics([bridge.gate for bridge in bridges])
        for bridge in bridges:
            bridge.pipeline.observers.append(metrics.observe)
        self._listeners = Listeners("metrics", [address], QuietSite(metrics, reactor=reactor), reactor)

    def privilegedStartService(self) -> None:
        self._listeners.start()

    def stopService(self) -> Any:
        super().stopService()
        return self._listeners.stop()
