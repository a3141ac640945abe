"""SIGHUP: read the relay's registry again."""

import signal
from typing import Any

from twisted.application.service import Service

from bbridge.browsers.slots import Slots
from bbridge.core import log
from bbridge.core.errors import ConfigError
from bbridge.service.relay_registry import RelayRegistry


class RegistryReloader(Service):
    def __init__(self, registry: RelayRegistry, slots: Slots, reactor: Any) -> None:
        self._registry = registry
        self._slots = slots
        self._reactor = reactor

    def privilegedStartService(self) -> None:
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, lambda *_: self._reactor.callFromThread(self.reload))

    def reload(self) -> None:
        try:
            self._registry.load()
        except ConfigError as error:
            log.warn("registry_not_reloaded", reason=f"{error}; the old registry stays in force")
            return
        self._slots.use_registry(self._registry.tokens)
        for warning in self._registry.warnings:
            log.warn("warning", text=warning)
        log.info("registry_reloaded", browsers=len(self._registry.tokens.owners))
