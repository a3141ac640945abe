"""The HTTP client that the commands, `bbridge.client` and stdio forwarding share."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

import treq
from treq.client import HTTPClient
from twisted.internet import error as network
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.task import Cooperator
from twisted.web import client as web
from twisted.web.http_headers import Headers
from twisted.web.iweb import IAgentEndpointFactory
from zope.interface import implementer

from bbridge import __version__
from bbridge.transports.http.internals import HTTP11ClientProtocol, RequestNotSent

NETWORK_ERRORS = (
    CancelledError,
    RequestNotSent,
    web.RequestTransmissionFailed,
    web.ResponseFailed,
    network.ConnectError,
    network.ConnectingCancelledError,
    network.DNSLookupError,
)

# This revision needs no handshake, so a call is one request.
_REVISION = "2026-07-28"
_META = {
    "io.modelcontextprotocol/protocolVersion": _REVISION,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "bbridge", "version": __version__},
}


class TimedOut(Exception):
    """The server took longer than it was given."""


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Headers
    body: bytes

    def json_object(self) -> dict[str, Any]:
        """The body's object, or an empty one if something other than a gateway answered."""
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}


@implementer(IAgentEndpointFactory, IStreamClientEndpoint)
class HttpConnection:
    """One connection. It is never opened again, so every request reaches the program that the first did.

    It uses only the reactor that it is given, which need not be the installed one.
    """

    def __init__(self, reactor: Any, protocol: HTTP11ClientProtocol) -> None:
        self._reactor, self._protocol = reactor, protocol
        self.transport: Any = protocol.transport
        pool = web.HTTPConnectionPool(reactor)  # Without one, each request would ask to close the connection.
        self._http = HTTPClient(web.Agent.usingEndpointFactory(reactor, self, pool=pool))

    @classmethod
    async def open(cls, reactor: Any, endpoint: IStreamClientEndpoint, seconds: float) -> "HttpConnection":
        connecting = connectProtocol(endpoint, HTTP11ClientProtocol())
        return cls(reactor, await connecting.addTimeout(seconds, reactor, _timed_out))

    def __enter__(self) -> "HttpConnection":
        return self

    def __exit__(self, *exception: object) -> None:
        self.transport.abortConnection()

    async def request(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None = None,
        *,
        seconds: float,
        most_bytes: float = float("inf"),
    ) -> Response:
        """A GET, or with `body` a POST of JSON. It follows no redirect. A longer answer raises ValueError."""
        exchange = Deferred.fromCoroutine(self._exchange(url, headers, body, most_bytes))
        return await exchange.addTimeout(seconds, self._reactor, _timed_out)

    async def call_tool(
        self, url: str, headers: Mapping[str, str], tool: str, arguments: Mapping[str, Any], seconds: float
    ) -> Response:
        params = {"name": tool, "arguments": arguments, "_meta": _META}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        of_mcp = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": _REVISION,
            "Mcp-Method": "tools/call",
            "Mcp-Name": quote(tool),
        }
        body = json.dumps(message, ensure_ascii=False).encode()
        return await self.request(url, {**headers, **of_mcp}, body, seconds=seconds)

    def endpointForURI(self, uri: object) -> IStreamClientEndpoint:
        return self

    def connect(self, protocolFactory: object) -> Deferred[Any]:
        return succeed(self._protocol)

    async def _exchange(
        self, url: str, headers: Mapping[str, str], body: bytes | None, most_bytes: float
    ) -> Response:
        parts = urlsplit(url)
        sent: dict[Any, Any] = {"Host": parts.netloc, **headers}
        producer = None
        if body is not None:
            sent["Content-Type"] = "application/json"
            # The default cooperator would wait for the installed reactor.
            cooperator = Cooperator(scheduler=lambda step: self._reactor.callLater(0, step))
            producer = web.FileBodyProducer(BytesIO(body), cooperator)
        response = await self._http.request(
            "GET" if body is None else "POST",
            parts._replace(netloc="localhost").geturl(),  # treq fails on an IPv6 address in a URL.
            headers=sent,
            data=producer,
            allow_redirects=False,
            unbuffered=True,
            reactor=self._reactor,
        )
        received = bytearray()

        def keep(chunk: bytes) -> None:
            received.extend(chunk)
            if len(received) > most_bytes:
                raise ValueError("The answer is too long.")

        await treq.collect(response, keep)
        return Response(response.code, response.headers, bytes(received))


def _timed_out(result: object, seconds: float) -> Any:
    raise TimedOut
