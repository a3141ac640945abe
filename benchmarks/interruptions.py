"""Every acting tool against every interruption at every stage: `python -m benchmarks.interruptions`."""

import argparse
import re
import sys
import time
from contextlib import ExitStack

from tests.control.interruptions import Scene, shuffled
from tests.control.person import Person
from tests.support.chromium import Chromium
from tests.support.firefox import Firefox
from tests.support.gateway import Gateway
from tests.support.site import Site

BROWSERS = {"chromium": Chromium, "firefox": Firefox}


def failures_in(browser_class, cases):
    failures = 0
    with ExitStack() as stack:
        site, gateway = Site(), Gateway("--permission", "full")
        stack.callback(site.stop)
        stack.callback(gateway.stop)
        browser = stack.enter_context(browser_class())
        browser.find_tab("options.html")
        scene = Scene(Person(browser), gateway, site, stack)
        for case in cases:
            began, verdict = time.monotonic(), "ok"
            try:
                scene.play(case)
            except Exception as error:
                failures, verdict = failures + 1, f"FAILED {type(error).__name__}: {str(error)[:600]}"
            print(f"{browser.name} {case} {time.monotonic() - began:.1f} s {verdict}", flush=True)
        for run, record in scene.check_afterwards().items():
            failures += 1
            print(f"{browser.name} {run} FAILED afterwards: {dict(record)}")
    return failures


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interruptions", description=__doc__)
    parser.add_argument("--browser", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    parser.add_argument("--seed", type=int, default=1, help="of the order")
    parser.add_argument("--match", default="", help="a pattern for the cases' names, such as batch-.*-pause")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many at the start")
    parser.add_argument("--count", type=int, help="stop after this many")
    options = parser.parse_args()
    cases = [case for case in shuffled(options.seed) if re.search(options.match, str(case))]
    cases = cases[options.skip :][: options.count]
    failures = sum(failures_in(BROWSERS[name], cases) for name in options.browser)
    print(f"{len(cases)} cases in {' and '.join(options.browser)}: {failures} failed")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
