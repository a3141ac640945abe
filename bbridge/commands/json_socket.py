"""A small WebSocket client that exchanges JSON messages."""

import json
from typing import Any

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.interfaces import IReactorTime, IStreamClientEndpoint


class SocketClosedError(Exception):
    """The upgrade was refused, or the socket has closed."""


class JsonSocket(WebSocketClientProtocol):
    def __init__(self) -> None:
        super().__init__()
        self.opened: Deferred[None] = Deferred()
        self._inbox: DeferredQueue[dict[str, Any] | SocketClosedError] = DeferredQueue()

    def onOpen(self) -> None:
        self.opened.callback(None)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self._inbox.put(json.loads(payload))

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        error = SocketClosedError(reason or f"closed with code {code}")
        if self.opened.called:
            self._inbox.put(error)
        else:
            self.opened.errback(error)

    def send_json(self, message: dict[str, Any]) -> None:
        self.sendMessage(json.dumps(message).encode())  # type: ignore[no-untyped-call]

    async def receive_json(self) -> dict[str, Any]:
        message = await self._inbox.get()
        if isinstance(message, SocketClosedError):
            raise message
        return message


async def open_socket(reactor: IReactorTime, endpoint: IStreamClientEndpoint, url: str) -> JsonSocket:
    factory = WebSocketClientFactory(url, reactor=reactor)
    factory.protocol = JsonSocket
    factory.setProtocolOptions(openHandshakeTimeout=10)
    socket = await endpoint.connect(factory)
    assert isinstance(socket, JsonSocket)
    await socket.opened
    return socket
