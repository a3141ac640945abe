"""SIGHUP: open the audit log anew, and read the relay's registry again."""

import os
import signal
from collections.abc import Callable
from typing import Any

from twisted.application.service import Service

from bbridge.browsers.switchboard import Switchboard
from bbridge.core import log
from bbridge.core.errors import ConfigError
from bbridge.service.relay_registry import RelayRegistry

_STDERR = 2


class Hangup(Service):
    """With `ends_with_terminal`, the SIGHUP of a terminal that closes still stops the process."""

    def __init__(self, reactor: Any, ends_with_terminal: bool) -> None:
        self.actions: list[Callable[[], None]] = []
        self._reactor = reactor
        self._ends_with_terminal = ends_with_terminal
        self._had_terminal = False

    def privilegedStartService(self) -> None:
        self._had_terminal = os.isatty(_STDERR)
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, lambda *_: self._reactor.callFromThread(self._received))

    def _received(self) -> None:
        if self._ends_with_terminal and self._had_terminal and not os.isatty(_STDERR):
            signal.raise_signal(signal.SIGTERM)
            return
        log.info("hangup")
        for action in self.actions:
            action()


def reload_registry(registry: RelayRegistry, board: Switchboard) -> None:
    try:
        registry.load()
    except ConfigError as error:
        log.warn("registry_not_reloaded", reason=f"{error}; the old registry stays in force")
        return
    board.slots.use_registry(registry.tokens)
    board.matcher.use_registry(registry.tokens)
    for warning in registry.warnings:
        log.warn("warning", text=warning)
    log.info("registry_reloaded", browsers=len(registry.tokens.owners))
