"""30 items of a routine beside a plain Playwright script: `python -m benchmarks.routine_speed`.

Exits with 1 if the routine takes over 1.25 times as long, or needs more than one call for each 50 s.
"""

import argparse
import json
import math
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack

from tests.control.test_recording import run
from tests.support.chromium import LIGHTER_TOOLBAR, Chromium
from tests.support.django_admin import PASSWORD, DjangoAdmin

from . import peers
from .ours import start_agent
from .timing import interleave

ITEMS, MOST_RATIO, SECONDS_A_CALL = 30, 1.25, 50


class Routine:
    name = "bbridge"

    def __init__(self, django, stack, in_front):
        self.agent, browser, _ = start_agent(Chromium, stack)
        call, self.calls = self.agent.call, []
        tab = browser.tab(call("browser_tab_open", url=django.url, active=in_front)["tabId"])
        self.viewport = tab.evaluate("({width: innerWidth, height: innerHeight})")
        call("browser_fill", ref='textbox "Username:"', value="admin")
        call("browser_fill", ref='textbox "Password:"', value=PASSWORD)
        call("browser_click", ref='button "Log in"')
        example = {"user": "user001", "email": "first@new.test"}
        call("browser_navigate", url=f"{django.url}auth/user/?q={example['user']}")
        call("browser_click", ref=f'link "{example["user"]}"')
        call("browser_fill", ref='textbox "Email address:"', value=example["email"])
        call("browser_click", ref='button "Save"')
        call("browser_routine", action="save", name="email", last=4, params=example)

    def do(self, rows):
        before = self.agent.calls
        run(self.agent, "email", *rows)
        self.calls.append(self.agent.calls - before)


class Script:
    name = "Playwright"

    def __init__(self, django, stack, viewport):
        launch = {"executablePath": shutil.which("chromium"), "args": [*peers.FLAGS, *LIGHTER_TOOLBAR]}
        settings = {"launch": launch, "viewport": viewport, "url": django.url, "password": PASSWORD}
        command = ["node", peers.HERE / "playwright_job.mjs", json.dumps(settings)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = stack.enter_context(subprocess.Popen(command, **pipes))
        assert self.process.stdout.readline() == "ready\n"

    def do(self, rows):
        print(json.dumps(rows), file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "done\n"


def rounds_of(contender, django, rounds, seconds):
    """Adds each round's time to `seconds`. A short one warms up first."""
    for number, size in enumerate([3, *[ITEMS] * rounds]):
        emails = {f"user{n:03}": f"{n}.{number}@{contender.name.lower()}.test" for n in range(2, size + 2)}
        before, start = django.users(), time.perf_counter()
        contender.do([{"user": user, "email": email} for user, email in emails.items()])
        seconds.append(time.perf_counter() - start)
        assert django.users() == before | {user: (email, before[user][1]) for user, email in emails.items()}
        print(f"{contender.name}: {size} items in {seconds[-1]:.1f} s", flush=True)
        yield


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--foreground", action="store_true", help="agents' tabs open in the background")
    options = parser.parse_args()
    peers.install()
    ours, theirs = [], []
    with ExitStack() as stack:
        django = DjangoAdmin()
        stack.callback(django.stop)
        routine = Routine(django, stack, in_front=options.foreground)
        script = Script(django, stack, routine.viewport)
        sides = ((routine, ours), (script, theirs))
        interleave([rounds_of(each, django, options.rounds, times) for each, times in sides], options.rounds)
    medians = [statistics.median(times[1:]) for times in (ours, theirs)]
    ratio = medians[0] / medians[1]
    print(
        "Medians: {:.1f} s and {:.1f} s.".format(*medians), f"Ratio: {ratio:.2f}. Calls: {routine.calls[1:]}"
    )
    calls = zip(routine.calls, ours, strict=True)
    return int(ratio > MOST_RATIO or any(count > math.ceil(took / SECONDS_A_CALL) for count, took in calls))


if __name__ == "__main__":
    sys.exit(main())
