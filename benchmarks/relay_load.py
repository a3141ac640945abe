"""Loads one real relay process on loopback and prints the figures of docs/reliability.md.

python -m benchmarks.relay_load share | fleet [--browsers N] | memory | neighbours | endurance
"""

import argparse
import asyncio
import gc
import multiprocessing
import os
import random
import re
import statistics
import tempfile
import time
import urllib.request
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from bbridge.service.process import raise_file_limit
from benchmarks import heavy_neighbour
from benchmarks.relay_clients import LEGACY, MODERN, Agents, Fleet, browser_id, open_link, token
from tests.support.gateway import Gateway

RATE = 500
SECONDS = 10
WARM_UP = 100
CHURNERS = 20


async def share(relay, fleet):
    """The whole round trip with a browser that answers at once, which bounds the gateway's share."""
    for revision in (MODERN, LEGACY):
        agents = Agents(relay.port, revision)
        await timed(agents.click(0))
        cpu = cpu_seconds(relay)
        latencies = [await timed(agents.click(0)) for _ in range(2000)]
        print(f"{revision}: {summary(latencies)}; {(cpu_seconds(relay) - cpu) / 2:.2f} ms of CPU a call")
        agents.close()


async def fleet_load(relay, fleet):
    for revision in (MODERN, LEGACY):
        agents = Agents(relay.port, revision)
        await flat_out(agents, fleet.size, WARM_UP)
        cpu = cpu_seconds(relay)
        latencies = await at_steady_rate(agents, range(fleet.size), RATE)
        busy = (cpu_seconds(relay) - cpu) / SECONDS
        print(f"{revision} at {RATE} calls/s: {summary(latencies)}; {busy:.0%} of a core")
        seconds = await timed(flat_out(agents, fleet.size, 5000))
        print(f"{revision} flat out: {5000 / seconds:.0f} calls/s")
        agents.close()
    print(f"memory after the load: {megabytes(relay):.0f} MB")
    started = time.monotonic()
    await asyncio.to_thread(relay.restart)
    await fleet.all_online()
    print(f"all back {time.monotonic() - started:.1f} s after SIGTERM; {megabytes(relay):.0f} MB")
    assert metric(relay, "bbridge_browsers") == fleet.size


async def memory(relay, fleet):
    await flat_out(Agents(relay.port), fleet.size, 1000)
    print(f"memory after 1,000 calls: {megabytes(relay):.0f} MB")


async def neighbours(relay, fleet):
    agents = Agents(relay.port)
    await flat_out(agents, fleet.size, WARM_UP)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        in_process = partial(asyncio.get_running_loop().run_in_executor, process, heavy_neighbour.repeat)
        for name in heavy_neighbour.WORK:
            await in_process(name, relay.port, fleet.size, 0)  # So that the process has started.
            count = in_process(name, relay.port, fleet.size, SECONDS)
            peak = asyncio.create_task(peak_megabytes(relay, until=count))
            latencies = await at_steady_rate(agents, range(fleet.size), 200)
            print(
                f"beside {await count} {name} in {SECONDS} s, others at 200 calls/s: {summary(latencies)}; "
                f"at most {await peak:.0f} MB"
            )


async def peak_megabytes(relay, until):
    peak = 0
    while not until.done():
        peak = max(peak, megabytes(relay))
        await asyncio.sleep(0.02)
    return peak


async def endurance(relay, fleet):
    agents = Agents(relay.port)

    async def churn(number):
        for cycle in range(1000 // CHURNERS):
            socket = (await open_link(relay.port, number)).socket
            if cycle % 2:
                await socket.close()
            else:  # Cut the link with a call in flight.
                call = asyncio.create_task(agents.click(number))
                await socket.recv()
                socket.transport.abort()
                (failure,) = await asyncio.gather(call, return_exceptions=True)
                assert "outcome is unknown" in str(failure), failure

    for round_number in range(1, 11):
        await flat_out(agents, fleet.size, 10_000)
        await asyncio.gather(*(churn(fleet.size + offset) for offset in range(CHURNERS)))
        pending = metric(relay, "bbridge_calls_in_flight")
        print(
            f"{round_number * 10_000:,} calls, {round_number * 1000:,} cycles: "
            f"{megabytes(relay):.1f} MB, {pending} calls pending"
        )


async def at_steady_rate(agents, numbers, rate):
    """Latency counts from when a call was due, so a stall is charged to every call that it delays."""
    choose, started = random.Random(2).choice, time.monotonic()

    async def call(due):
        await agents.click(choose(numbers))
        return time.monotonic() - due

    calls = []
    for index in range(rate * SECONDS):
        due = started + index / rate
        if (wait := due - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        calls.append(asyncio.create_task(call(due)))
    return [await each for each in calls]


async def flat_out(agents, size, calls, workers=25):
    choose = random.Random(3).randrange

    async def work():
        for _ in range(calls // workers):
            await agents.click(choose(size))

    await asyncio.gather(*(work() for _ in range(workers)))


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def summary(latencies):
    cuts = statistics.quantiles(latencies, n=100)
    return f"median {cuts[49] * 1000:.2f} ms, p99 {cuts[98] * 1000:.1f} ms"


def megabytes(relay):
    return psutil.Process(relay.process.pid).memory_info().rss / 1e6


def cpu_seconds(relay):
    return sum(psutil.Process(relay.process.pid).cpu_times()[:2])


def metric(relay, name):
    with urllib.request.urlopen(f"http://127.0.0.1:{relay.ports['metrics']}/metrics") as page:
        return int(float(re.search(rf"^{name}\S* (\S+)", page.read().decode(), re.MULTILINE)[1]))


SCENARIOS = {
    "share": (share, 1),
    "fleet": (fleet_load, 10_000),
    "memory": (memory, 10_000),
    "neighbours": (neighbours, 1000),
    "endurance": (endurance, 100),
}


async def run(scenario, relay, size):
    idle, cpu = megabytes(relay), cpu_seconds(relay)
    fleet = Fleet(relay.port, size)
    try:
        await fleet.all_online()
        print(
            f"{size:,} browsers: {megabytes(relay):.0f} MB ({idle:.0f} MB with none); "
            f"{cpu_seconds(relay) - cpu:.1f} s of CPU to connect them"
        )
        await scenario(relay, fleet)
    finally:
        await fleet.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    parser.add_argument("--browsers", type=int)
    options = parser.parse_args()
    scenario, size = SCENARIOS[options.scenario]
    size = options.browsers or size
    raise_file_limit()
    gc.disable()  # Or the generator's own pauses would be charged to the relay.
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        registry = Path(folder, "tokens")
        registry.write_text("".join(f"{browser_id(n)}={token(n)}\n" for n in range(size + CHURNERS)))
        arguments = ["--relay", "0", "--relay-tokens", registry, "--permission", "full", "--metrics", "0"]
        with Gateway(*arguments, token=None) as relay:
            asyncio.run(run(scenario, relay, size))
            assert "Traceback" not in relay.log(), relay.log()[-3000:]


if __name__ == "__main__":
    main()
