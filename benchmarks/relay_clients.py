"""Browsers and agents that are cheap enough to run by the thousand beside the relay that they load."""

import asyncio
import json
import random
import re
import uuid
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from bbridge.core.channel import Initiator, Kind

MODERN, LEGACY = "2026-07-28", "2025-11-25"
PING_SECONDS = 20
OFFICE = 200  # Browsers behind each client address.
RESULT = json.dumps({"tabId": 7, "text": '@s3:e12 button "Saved" [disabled]\n' * 8})


def browser_id(number):
    return f"b{number}"


def token(number):
    return f"benchmark-token-{number:08}"


class Link:
    """A browser's end of an encrypted link."""

    def __init__(self, socket, channel):
        self.socket, self._channel = socket, channel
        self._turn = asyncio.Lock()

    async def send(self, content, kind=Kind.JSON):
        async with self._turn:
            for record in self._channel.seal(content, kind):
                await self.socket.send(record)

    async def receive(self):
        """A message, or the bytes of a piece."""
        while not (opened := self._channel.open(await self.socket.recv())):
            pass
        kind, content = opened
        return json.loads(content) if kind is Kind.JSON else content


def dial(port, number):
    source = f"127.0.{1 + number // OFFICE // 250}.{1 + number // OFFICE % 250}"
    return connect(
        f"ws://127.0.0.1:{port}/?browserId={browser_id(number)}",
        local_addr=(source, 0),
        proxy=None,
        ping_interval=None,
        open_timeout=30,
    )


async def shake_hands(socket, token, browser_id):
    initiator = Initiator(token, browser_id)
    await socket.send(initiator.hello())
    return Link(socket, initiator.accept(await socket.recv()))


async def open_link(port, number):
    link = await shake_hands(await dial(port, number), token(number), browser_id(number))
    assert (await link.receive())["type"] == "proof"
    await link.send(
        json.dumps({"type": "login", "auth": token(number), "instance": str(uuid.uuid4())}).encode()
    )
    assert (await link.receive())["type"] == "welcome"
    return link


class Fleet:
    """Browsers that answer every call at once, ping, and reconnect with back-off and jitter."""

    def __init__(self, port, size):
        self.size = size
        self.online = 0
        self._port = port
        self._random = random.Random(1)
        self._tasks = [asyncio.create_task(self._browser(number)) for number in range(size)]

    async def all_online(self):
        async with asyncio.timeout(90):
            while self.online < self.size:
                await asyncio.sleep(0.02)

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _browser(self, number):
        delay = self.size / 1000  # Only the first connections are spread out by the benchmark.
        while True:
            await asyncio.sleep(delay * self._random.random())
            try:
                link = await open_link(self._port, number)
            except (OSError, WebSocketException):
                delay = min(2 * delay, 8)
                continue
            self.online += 1
            pinging = asyncio.create_task(self._ping(link))
            try:
                with suppress(WebSocketException):
                    await answer_calls(link)
            finally:
                self.online -= 1
                pinging.cancel()
                link.socket.transport.abort()
            delay = 1

    async def _ping(self, link):
        await asyncio.sleep(PING_SECONDS * self._random.random())
        with suppress(WebSocketException):
            while True:
                await link.send(b'{"type":"ping"}')
                await asyncio.sleep(PING_SECONDS)


async def answer_calls(link):
    while True:
        message = await link.receive()
        if message["type"] == "request":
            await link.send(f'{{"type":"result","id":{message["id"]},"ok":true,"result":{RESULT}}}'.encode())


class Agents:
    """MCP calls over a pool of kept-alive HTTP connections. Every reply is checked."""

    def __init__(self, port, revision=MODERN):
        self._port = port
        self._revision = revision
        self._idle = []
        self._connections = asyncio.Semaphore(200)

    async def click(self, number):
        reply = await self.call(number, "browser_click", {"ref": "@s3:e12"})
        assert b"Saved" in reply, reply

    def close(self):
        while self._idle:
            self._idle.pop()[1].close()

    async def call(self, number, tool, arguments):
        params = {"name": tool, "arguments": arguments}
        if self._revision == MODERN:
            prefix = "io.modelcontextprotocol/"
            params["_meta"] = {f"{prefix}protocolVersion": MODERN, f"{prefix}clientCapabilities": {}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        request = (
            f"POST /mcp/{browser_id(number)} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {token(number)}\r\nContent-Type: application/json\r\n"
            f"Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {self._revision}\r\n"
            f"Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        async with self._connections:
            return await self._exchange(request)

    async def _exchange(self, request):
        if self._idle:
            reader, writer = self._idle.pop()
        else:
            reader, writer = await asyncio.open_connection("127.0.0.1", self._port, limit=2**22)
        writer.write(request.encode())
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        self._idle.append((reader, writer))
        return reply
