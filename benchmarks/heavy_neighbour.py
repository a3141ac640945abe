"""A browser and its agent that move large messages without a pause, in a process of their own.

In the process that measures, their own copying would be charged to the relay.
"""

import asyncio
import json
import time

from bbridge.core import limits, wire, wire_parser
from bbridge.core.channel import Kind
from benchmarks.relay_clients import Agents, open_link

FILE = b"ABC" * (limits.FILE_BYTES // 3)
DIGITS = "QUJD" * (limits.FILE_BYTES // 3)
PICTURE = FILE[: limits.MIB // 3 * 3]
MARK = "the-file-"


class Browser:
    def __init__(self, link):
        self._link = link
        self._window = asyncio.Semaphore(limits.MOST_WINDOW_BYTES // limits.PIECE_BYTES)
        self._sending = None

    async def serve(self):
        call_id = left = 0
        while True:
            match await self._link.receive():
                case bytes(piece):
                    await self._link.send(wire.ACK)
                    if not (left := left - len(wire_parser.parse_piece(piece).data)):
                        await self._link.send(_result(call_id, {"text": "Saved"}))
                case {"type": "ack"}:
                    self._window.release()
                case {"type": "begin", "id": call_id, "sizes": sizes}:
                    left = sum(sizes)
                case {"method": "browser_screenshot", "id": call_id}:
                    result = {"image": {"mimeType": "image/png", "data": f"{MARK}0"}}
                    self._sending = asyncio.create_task(self._send_file(call_id, result, PICTURE))
                case {"method": "browser_download", "id": call_id}:
                    result = {"name": "a.bin", "data": f"{MARK}0"}
                    self._sending = asyncio.create_task(self._send_file(call_id, result, FILE))

    async def _send_file(self, call_id, result, file):
        text = _result(call_id, result)
        begin = wire.Begin(1, wire.Subject("result", call_id), [len(text), len(file)], MARK)
        await self._link.send(wire.begin(begin))
        content = text + file
        for at in range(0, len(content), limits.PIECE_BYTES):
            await self._window.acquire()
            await self._link.send(wire.piece(1, content[at : at + limits.PIECE_BYTES]), Kind.PIECE)


def _result(call_id, result):
    return json.dumps({"type": "result", "id": call_id, "ok": True, "result": result}).encode()


async def _screenshot(agents, number):
    reply = await agents.call(number, "browser_screenshot", {})
    assert len(reply) > 1_398_000, reply[:500]


async def _download(agents, number):
    reply = await agents.call(number, "browser_download", {"ref": "@s3:e12"})
    assert len(reply) > len(DIGITS), reply[:500]


async def _upload(agents, number):
    files = [{"name": "a.bin", "base64": DIGITS}]
    reply = await agents.call(number, "browser_upload", {"ref": "@s3:e12", "files": files})
    assert b"Saved" in reply, reply[:500]


WORK = {"1 MB screenshots": _screenshot, "25 MB downloads": _download, "25 MB uploads": _upload}


async def _repeat(name, port, number, seconds):
    transfer, link = WORK[name], await open_link(port, number)
    serving = asyncio.create_task(Browser(link).serve())
    agents, count, end = Agents(port), 0, time.monotonic() + seconds
    while time.monotonic() < end:
        await transfer(agents, number)
        count += 1
    agents.close()
    serving.cancel()
    await link.socket.close()
    return count


def repeat(name, port, number, seconds):
    """How many transfers it made."""
    return asyncio.run(_repeat(name, port, number, seconds))
