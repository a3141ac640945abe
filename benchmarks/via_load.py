"""Passes calls through one real relay as --via does, and prints the figures of docs/reliability.md.

python -m benchmarks.via_load [--pairs N] [--rate CALLS_A_SECOND]

Stand-ins play the gateways and the browsers, with the real handshakes and records. The relay gets one core.
"""

import argparse
import asyncio
import gc
import itertools
import json
import os
import tempfile
from pathlib import Path

from bbridge.core import wire_parser
from bbridge.core.channel import Responder
from bbridge.core.tokens import fingerprint
from bbridge.service.process import raise_file_limit
from benchmarks.relay_clients import Link, answer_calls, browser_id, dial, shake_hands, token
from benchmarks.relay_load import SECONDS, at_steady_rate, cpu_seconds, flat_out, megabytes, summary, timed
from tests.support.gateway import Gateway

GATEWAY_TOKEN = "benchmark-gateway-token"


async def wait_at_relay(port, number, role):
    link = await shake_hands(await dial(port, number), token(number), browser_id(number))
    assert (await link.receive())["type"] == "proof"
    await link.send(json.dumps({"type": "login", "auth": token(number), "via": role}).encode())
    return link


class Gateways:
    """Each has one browser, and one more socket waiting at the relay. Every reply is checked."""

    def __init__(self):
        self._links, self._kept, self._calls = [], [], {}
        self._ids = itertools.count(1)

    async def add(self, port, number):
        gateway, browser = [await wait_at_relay(port, number, role) for role in ("gateway", "browser")]
        for end in (gateway, browser):
            while (await end.receive())["type"] != "matched":
                pass
        greeting = asyncio.create_task(shake_hands(browser.socket, GATEWAY_TOKEN, browser_id(number)))
        reply, channel = Responder(
            wire_parser.parse(await gateway.socket.recv()), fingerprint(GATEWAY_TOKEN)
        ).reply()
        await gateway.socket.send(reply)
        self._links.append(link := Link(gateway.socket, channel))
        self._kept += [asyncio.create_task(work) for work in (answer_calls(await greeting), self._read(link))]
        self._kept.append(await wait_at_relay(port, number, "gateway"))

    async def click(self, number):
        request = {"type": "request", "id": next(self._ids), "method": "browser_click", "agent": "default"}
        answer = self._calls[request["id"]] = asyncio.get_running_loop().create_future()
        await self._links[number].send(json.dumps(request | {"params": {"ref": "@s3:e12"}}).encode())
        assert "Saved" in (await answer)["text"]

    async def _read(self, link):
        while True:
            message = await link.receive()
            self._calls.pop(message["id"]).set_result(message["result"])


async def run(relay, pairs, rate):
    idle, gateways = megabytes(relay), Gateways()
    for number in range(pairs):
        await gateways.add(relay.port, number)
    print(f"{pairs:,} gateways and their browsers: {megabytes(relay):.0f} MB ({idle:.0f} MB with none)")
    await flat_out(gateways, pairs, 1000)
    cpu = cpu_seconds(relay)
    latencies = await at_steady_rate(gateways, range(pairs), rate)
    used = cpu_seconds(relay) - cpu
    print(
        f"at {rate:,} calls/s: {summary(latencies)}; the relay used {used / SECONDS:.0%} of a core, "
        f"{used / len(latencies) * 1000:.2f} ms a call"
    )
    print(f"flat out: {20_000 / await timed(flat_out(gateways, pairs, 20_000)):,.0f} calls/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=500)
    parser.add_argument("--rate", type=int, default=2000)
    options = parser.parse_args()
    raise_file_limit()
    gc.disable()  # Or the generator's own pauses would be charged to the relay.
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        registry = Path(folder, "tokens")
        registry.write_text("".join(f"{browser_id(n)}={token(n)}\n" for n in range(options.pairs)))
        with Gateway("--relay", "0", "--relay-tokens", registry, token=None) as relay:
            first, *others = os.sched_getaffinity(0)
            os.sched_setaffinity(relay.process.pid, [first])
            os.sched_setaffinity(0, others or [first])
            asyncio.run(run(relay, options.pairs, options.rate))
            assert "Traceback" not in relay.log(), relay.log()[-3000:]


if __name__ == "__main__":
    main()
