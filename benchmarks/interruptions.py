"""Every acting tool against every interruption at every stage: `python -m benchmarks.interruptions`."""

import argparse
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

from tests.control.interruptions import Scene, cases_in, shuffled
from tests.support.chromium import Chromium
from tests.support.firefox import Firefox
from tests.support.gateway import Gateway
from tests.support.site import Site

BROWSERS = {
    "chromium": lambda: Chromium(window=(800, 600)),
    # Firefox would wait longer before each dial that follows a cut link.
    "firefox": lambda: Firefox(window=(800, 600), prefs={"network.websocket.delay-failed-reconnects": False}),
}


def report(line):
    print(line + "\n", end="", flush=True)


def play_in(name, cases, stopping):
    """Takes cases from a list that other browsers share, and returns how many failed."""
    failures = 0
    with ExitStack() as stack:
        site, gateway = Site(), Gateway("--permission", "full")
        stack.callback(site.stop)
        stack.callback(gateway.stop)
        browser = stack.enter_context(BROWSERS[name]())
        first_run = browser.find_tab("options.html")
        browser.open_tab()
        first_run.close()
        scene = Scene(browser, gateway, site, stack)
        while cases and not stopping.is_set():
            case, began, verdict = cases.pop(0), time.monotonic(), "ok"
            try:
                scene.play(case)
            except Exception as error:
                failures, verdict = failures + 1, f"FAILED {type(error).__name__}: {str(error)[:600]}"
            report(f"{name} {case} {verdict} in {time.monotonic() - began:.1f} s")
        for run, record in scene.check_afterwards().items():
            failures += 1
            report(f"{name} {run.partition('-')[2] or run} FAILED afterwards: {dict(record)}")
    return failures


def passed_in(output):
    verdicts = re.findall(r"^(\w+ \S+) (ok|FAILED)", output.read_text(), re.MULTILINE) if output else []
    return {case for case, verdict in dict(verdicts).items() if verdict == "ok"}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interruptions", description=__doc__)
    parser.add_argument("--browser", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    parser.add_argument("--copies", type=int, default=2, help="of each browser, side by side")
    parser.add_argument("--seed", type=int, default=1, help="of the order")
    parser.add_argument("--match", default="", help="a pattern for the cases' names, such as batch-.*-pause")
    parser.add_argument(
        "--skip", type=Path, metavar="FILE", help="leave out what passed in this earlier output"
    )
    parser.add_argument("--seconds", type=float, help="begin no case after this long")
    options = parser.parse_args()
    passed, stopping = passed_in(options.skip), threading.Event()
    left = {
        name: [
            case
            for case in shuffled(cases_in(name), options.seed)
            if re.search(options.match, str(case)) and f"{name} {case}" not in passed
        ]
        for name in options.browser
    }
    total = sum(map(len, left.values()))
    names = [name for name, cases in left.items() for _ in cases[: options.copies]]
    with ThreadPoolExecutor(len(names) or 1) as threads:
        playing = [threads.submit(play_in, name, left[name], stopping) for name in names]
        try:
            wait(playing, options.seconds)
        finally:
            stopping.set()
    failures, unplayed = sum(each.result() for each in playing), sum(map(len, left.values()))
    report(f"{total - unplayed} cases, {failures} failed, {unplayed} left")
    sys.exit(1 if failures or unplayed else 0)


if __name__ == "__main__":
    main()
