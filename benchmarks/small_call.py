"""A small call through a real browser, in this version and in release 1.1, whose link is not encrypted."""

import http.client
import json
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.support.chromium import Chromium
from tests.support.firefox import Firefox
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.release import Release

WARM_UP, ROUNDS = 100, 600
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "browser_tab_list"}}


def call_ms(gateway, connection):
    headers = {
        "Authorization": f"Bearer {gateway.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
    }
    started = time.perf_counter()
    connection.request("POST", "/mcp", json.dumps(CALL).encode(), headers)
    reply = connection.getresponse().read()
    assert rb"\"tabs\":[]" in reply, reply
    return (time.perf_counter() - started) * 1000


def compare(browser, release, stack):
    before, now = stack.enter_context(release.serve()), stack.enter_context(Gateway())
    folder = release.folder / f"built-{browser.name}"
    pairing = ("--gateway", before.ws_url, "--token", before.token)
    release.run("extension", "--browser", browser.name, "--out", folder, *pairing)
    stack.enter_context(browser(extension_dir=folder))
    stack.enter_context(browser(pairing_for(now)))
    sides = []
    for gateway in (before, now):
        wait_until_connected(gateway)
        connection = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", gateway.port)))
        sides.append((gateway, connection))
    # The two take turns, so that both meet the same load.
    rounds = [[call_ms(*side) for side in sides] for _ in range(WARM_UP + ROUNDS)][WARM_UP:]
    old, new = map(statistics.median, zip(*rounds, strict=True))
    print(f"{browser.name}: {old:.2f} ms in 1.1, {new:.2f} ms now ({new - old:+.2f} ms)", flush=True)


def main():
    with tempfile.TemporaryDirectory(prefix="bbridge-bench-") as folder:
        release = Release("1.1.0", Path(folder))
        for browser in (Chromium, Firefox):
            with ExitStack() as stack:
                compare(browser, release, stack)


if __name__ == "__main__":
    main()
