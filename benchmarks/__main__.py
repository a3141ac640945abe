"""Measure bbridge beside its peers, and print the tables of docs/performance.md as Markdown."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

import psutil

from bbridge import __version__
from tests.support.chromium import Chromium
from tests.support.django_admin import DjangoAdmin
from tests.support.firefox import Firefox
from tests.support.site import Site

from . import peers
from .costs import COSTS
from .floor import Floor
from .ours import Bbridge, start_bridge
from .timing import Samples, interleave, markdown_table, milliseconds
from .work import ROWS

BROWSERS = {"chromium": Chromium, "firefox": Firefox}
PEERS = {"playwright": peers.Playwright, "devtools": peers.DevTools, "agent-browser": peers.AgentBrowser}
FORMATS = {
    "ms": milliseconds,
    "bytes": lambda size: f"{size / 1000:,.1f} KB",
    "calls": "{:,.0f}".format,
    "tokens": "{:,.0f}".format,
}
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
START, END = "<!-- measured -->", "<!-- /measured -->"


class World:
    """Starts each process when a row first needs it."""

    def __init__(self, stack, chosen):
        self.stack, self._chosen = stack, chosen
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bbridge-bench-")))
        self.site = Site()
        stack.callback(self.site.stop)

    @cached_property
    def django(self):
        admin = DjangoAdmin()
        self.stack.callback(admin.stop)
        return admin

    @cached_property
    def foreground(self):
        classes = [BROWSERS[name] for name in BROWSERS if name in self._chosen]
        return [Bbridge(*start_bridge(each, self.folder, self.stack), in_front=True) for each in classes]

    @cached_property
    def viewport(self):
        """The peers get the size of bbridge's own."""
        return (
            self.foreground[0].evaluate("() => [innerWidth, innerHeight]") if self.foreground else (1280, 720)
        )

    @cached_property
    def floor(self):
        return Floor(self.folder, self.stack)

    def floors_for(self, row):
        """The floor, if it runs beside this row."""
        return [self.floor] if row.has_floor and {"floor", "chromium"} <= set(self._chosen) else []

    @cached_property
    def contenders(self):
        ours = list(self.foreground)
        if "background" in self._chosen:
            ours += [Bbridge(each.client, each.browser, in_front=False) for each in self.foreground]
        others = []
        for name in PEERS:
            if name in self._chosen:
                others.append(PEERS[name](self.folder, self.viewport))
                self.stack.enter_context(closing(others[-1]))
        return [*ours[:1], *others, *ours[1:]]


def comparison(world, names, rounds):
    peers.install()
    first, *_ = contenders = world.contenders
    others = [each for each in contenders if isinstance(each, peers.Peer)]
    baselines = [[each for each in others if isinstance(each, peers.Playwright)], others]

    def ratios(medians, own):
        return [f"{own / min(map(medians.get, among)):.2f}" if among else "" for among in baselines]

    lines, floor_lines = [], []
    for row in (ROWS[name] for name in names):
        progress(row.title)
        samples = {each: Samples() for each in [*contenders, *world.floors_for(row)]}
        interleave((row.work(*each, world) for each in samples.items()), rounds or row.rounds)
        for measure in row.measures:
            medians = {each: samples[each].median(measure) for each in contenders}
            title = row.title if measure == "ms" else f"{row.title}: {measure}"
            lines.append([title, *ratios(medians, medians[first]), *map(FORMATS[measure], medians.values())])
            if measure == "ms" and world.floors_for(row):
                floor = samples[world.floor].median()
                floor_lines.append([title, *ratios(medians, floor), milliseconds(floor)])
    header = ["Ratio to Playwright MCP", "Ratio to the best peer"]
    table = markdown_table(["Work", *header, *(each.name for each in contenders)], lines)
    floors = markdown_table(["The floor", *header, "Time"], floor_lines)
    return f"{table}\n\n{floors}" if floor_lines else table


def own_costs(world, names, rounds):
    lines = []
    for name in names:
        progress(name)
        lines += COSTS[name](world, **({"rounds": rounds} if rounds else {}))
    return markdown_table(["Cost", "Measured", "Result"], lines)


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = [
        re.search(r"(Chromium|Firefox) [\w.]+", subprocess.getoutput(f"{program} --version"))[0]
        for program in ("chromium", "firefox-esr")
    ]
    cores = f"{len(os.sched_getaffinity(0))} cores ({model[1] if model else platform.machine()})"
    memory = f"{psutil.virtual_memory().total / 2**30:.0f} GB"
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    programs = f"Python {platform.python_version()}, {' and '.join(versions)}"
    return f"Release {__version__}, measured on {cores} with {memory}, under {system},\nwith {programs}."


def progress(what):
    print(f"{time.strftime('%X')} {what}", file=sys.stderr)


def main():
    rows, contenders = [*ROWS, *COSTS], [*BROWSERS, "background", *PEERS, "floor"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows, help="default: all")
    parser.add_argument("--only", nargs="+", choices=contenders, default=contenders, help="default: all")
    parser.add_argument("--rounds", type=int, help="timed rounds of each row, in place of its own number")
    parser.add_argument("--write", action="store_true", help="also put the tables in docs/performance.md")
    options = parser.parse_args()
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if "floor" in options.only and "chromium" not in options.only:
        parser.error("the floor is measured beside Chromium: name chromium too")
    if options.only == ["background"]:
        parser.error("background adds a hidden tab to a browser: name chromium or firefox too")
    if options.write and (options.rows, options.only) != (rows, contenders):
        parser.error("--write needs a full run: leave out --rows and --only")

    parts = [machine()]
    with ExitStack() as stack:
        world = World(stack, options.only)
        for table, known in ((comparison, ROWS), (own_costs, COSTS)):
            if names := [name for name in known if name in options.rows]:
                parts.append(table(world, names, options.rounds))
    report = "\n\n".join(parts)
    print(report)
    if options.write:
        before, _, rest = PAGE.read_text().partition(START)
        PAGE.write_text(f"{before}{START}\n\n{report}\n\n{END}{rest.partition(END)[2]}")


if __name__ == "__main__":
    main()
