"""Interleaved rounds, and their medians."""

import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Samples:
    """What one contender spent on one piece of work, round by round."""

    rounds: list = field(default_factory=list)

    @contextmanager
    def timing(self, client):
        calls, size, start = client.calls, client.bytes, time.perf_counter()
        yield
        ms = (time.perf_counter() - start) * 1000
        self.rounds.append({"ms": ms, "calls": client.calls - calls, "bytes": client.bytes - size})

    def median(self, measure="ms"):
        """Over every round but the first, which warms up."""
        return statistics.median(spent[measure] for spent in self.rounds[1:])


def interleave(works, rounds):
    """Run generators a round at a time, each going first in turn, so that drift touches all alike."""
    works = list(works)
    for number in range(rounds + 1):
        first = number % len(works)
        for work in works[first:] + works[:first]:
            next(work)


def markdown_table(header, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])


def milliseconds(value):
    return f"{value:,.{int(value < 20)}f} ms"


def against(value, target):
    return f"{value:.2f} (target {target:g}{', **missed**' if value > target else ''})"
