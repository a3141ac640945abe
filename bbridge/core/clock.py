"""Keeps the reactor's time from following the system's clock when that is set."""

import time
from typing import Any


def use_monotonic_time(reactor: Any) -> None:
    """Make `reactor.seconds()` and all timers count time that has passed. Use time.time() for dates."""
    offset = reactor.seconds() - time.monotonic()  # Timers that are already set stay right.
    reactor.seconds = lambda: time.monotonic() + offset
