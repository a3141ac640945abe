"""Measure this checkout beside an earlier commit in one run, and print the ratios as Markdown."""

import argparse
import random
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.release import COMMITS, checkout

from .__main__ import BROWSERS, World, machine, progress
from .ours import Bbridge, start_bridge
from .timing import Samples, interleave, markdown_table, milliseconds
from .work import ROWS


def paced(work, pauses):
    """Calls made back to back lock on to the screen's frames, which rounds their times to whole frames."""
    for _ in work:
        time.sleep(pauses.uniform(0.03, 0.03 + 1 / 60))
        yield


def compare(name, source, rows, rounds):
    with ExitStack() as stack:
        world = World(stack, [name, "floor"])
        earlier = Bbridge(*start_bridge(BROWSERS[name], world.folder, stack, source), in_front=True)
        pauses = random.Random(0)
        for key in rows:
            row = ROWS[key]
            progress(f"{name}: {row.title}")
            contenders = [earlier, *world.foreground, *world.floors_for(row)]
            samples = [Samples() for _ in contenders]
            works = (row.work(*each, world) for each in zip(contenders, samples, strict=True))
            interleave((paced(work, pauses) for work in works), rounds or row.rounds)
            before, after, *floor = (each.median() for each in samples)
            ratios = [f"{after / before:.2f}", f"{floor[0] / before:.2f}" if floor else ""]
            yield [row.title, name.title(), milliseconds(before), milliseconds(after), *ratios]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.against_release", description=__doc__)
    parser.add_argument("--commit", default=COMMITS["1.1.0"], help="default: release 1.1")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--only", nargs="+", choices=BROWSERS, default=list(BROWSERS), help="default: both")
    parser.add_argument("--rounds", type=int, help="timed rounds of each row, in place of its own number")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bbridge-release-") as folder:
        source = checkout(options.commit, Path(folder))
        lines = [
            line for name in options.only for line in compare(name, source, options.rows, options.rounds)
        ]
    print(
        machine(),
        markdown_table(["Work", "Browser", options.commit, "This checkout", "Ratio", "The floor's"], lines),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
