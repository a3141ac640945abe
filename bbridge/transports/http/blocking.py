"""Lets ordinary code wait for Twisted code, on a reactor that is never installed and has its own thread."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.defer import Deferred

from bbridge.core.clock import use_monotonic_time

_T = TypeVar("_T")

_starting = threading.Lock()


def start_job(job: Callable[[Any], Coroutine[Any, Any, _T]]) -> Future[_T]:
    """Start `job(reactor)`. Cancelling the future cancels it."""
    with _starting:
        reactor, loop = _running_reactor(os.getpid())

    async def run() -> _T:
        return await Deferred.fromCoroutine(job(reactor)).asFuture(loop)

    return asyncio.run_coroutine_threadsafe(run(), loop)


@cache
def _running_reactor(process: int) -> tuple[Any, asyncio.AbstractEventLoop]:
    """One for each process, because a fork has none of its parent's threads."""
    loop = asyncio.SelectorEventLoop()
    reactor = AsyncioSelectorReactor(loop)
    use_monotonic_time(reactor)
    threading.Thread(target=reactor.run, args=(False,), name="bbridge-http", daemon=True).start()
    return reactor, loop
