"""Structured log events: a name, then key=value pairs, always on one line."""

import json
import re
import time
from collections import Counter

from twisted.logger import Logger, LogLevel

_BARE = re.compile(r"[\w.:/@\[\]-]+", re.ASCII)
_LONGEST_VALUE = 400
_BURST, _BURST_SECONDS = 20, 10

_logger = Logger(namespace="bbridge")


def info(event: str, **fields: object) -> None:
    _emit(LogLevel.info, event, fields)


def warn(event: str, **fields: object) -> None:
    _emit(LogLevel.warn, event, fields)


def failure(event: str) -> None:
    """A bug of ours, with the traceback of the exception that is being handled."""
    _logger.failure(event)


class _Rationed:
    """Warnings that a stranger can cause, and so must not be able to fill the disk with."""

    def __init__(self) -> None:
        self._period_ends = 0.0
        self._seen: Counter[str] = Counter()

    def __call__(self, event: str, **fields: object) -> None:
        if (now := time.monotonic()) >= self._period_ends:
            for name, count in self._seen.items():
                if count > _BURST:
                    warn("lines_left_out", of=name, count=count - _BURST)
            self._seen.clear()
            self._period_ends = now + _BURST_SECONDS
        self._seen[event] += 1
        if self._seen[event] <= _BURST:
            warn(event, **fields)


rationed = _Rationed()


def _emit(level: LogLevel, event: str, fields: dict[str, object]) -> None:
    pairs = (f"{key}={_quoted(str(value)[:_LONGEST_VALUE])}" for key, value in fields.items())
    _logger.emit(level, "{line}", line=" ".join([event, *pairs]), event=event, fields=fields)


def _quoted(value: str) -> str:
    return value if _BARE.fullmatch(value) else json.dumps(value)
