"""Blocking calls with untyped replies, so that `bbridge call` starts without the result types."""

from collections.abc import Mapping
from concurrent.futures import Future
from types import TracebackType
from typing import Any, Self

from bbridge.client.connection import Client
from bbridge.client.discovery import find_gateway
from bbridge.client.errors import Error
from bbridge.client.reply import Reply
from bbridge.core.errors import ConfigError
from bbridge.transports.http.blocking import start_job


class BlockingClient:
    def __init__(
        self,
        url: str | None = None,
        bearer: str | None = None,
        *,
        browser_id: str | None = None,
        agent: str | None = None,
        timeout: float = 60,
    ) -> None:
        try:
            self._address, self._bearer = find_gateway(url, bearer, browser_id, agent)
        except ConfigError as error:
            raise _bad_setting(error) from None
        self._timeout = timeout
        self._in_flight: set[Future[Reply]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        """Cancel the calls that other threads are waiting for. Tabs stay open."""
        for call in self._in_flight.copy():
            call.cancel()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        """Any tool's reply as an agent gets it. A tool's own error is returned in it, not raised."""
        call = start_job(
            lambda reactor: Client(reactor, self._address, self._bearer, self._timeout).call(tool, arguments)
        )
        self._in_flight.add(call)
        try:
            return call.result()
        except ConfigError as error:
            raise _bad_setting(error) from None
        finally:
            call.cancel()  # After Ctrl+C, this stops it in the browser.
            self._in_flight.discard(call)


def _bad_setting(error: ConfigError) -> Error:
    return Error("bad_params", str(error), "Nothing was sent.")
