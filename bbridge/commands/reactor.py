"""Runs a command's Twisted code."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from twisted.internet.task import react

from bbridge.core.clock import use_monotonic_time


def run_to_end(job: Callable[[Any], Coroutine[Any, Any, None]]) -> None:
    """Run `job(reactor)`, and raise what it raises once the reactor has stopped."""
    outcome: list[BaseException | None] = []

    async def guarded(reactor: Any) -> None:
        use_monotonic_time(reactor)
        # If the reactor stops before the job ends, a signal stopped it; the job's own error only follows.
        reactor.addSystemEventTrigger("before", "shutdown", outcome.append, KeyboardInterrupt())
        try:
            await job(reactor)
            outcome.append(None)
        except Exception as error:
            outcome.append(error)

    with suppress(SystemExit):
        react(guarded)
    if outcome[0]:
        raise outcome[0]
