"""Interleaved rounds, and their medians."""

import statistics
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Samples:
    """What one contender spent on one piece of work, round by round."""

    rounds: list = field(default_factory=list)
    last_heard: str = ""

    @contextmanager
    def timing(self, client):
        heard = getattr(client, "heard", [])
        heard.clear()
        calls, size, start = client.calls, client.bytes, time.perf_counter()
        yield
        ms = (time.perf_counter() - start) * 1000
        self.rounds.append({"ms": ms, "calls": client.calls - calls, "bytes": client.bytes - size})
        self.last_heard = "\n".join(heard)

    def median(self, measure="ms"):
        """Over every round but the first, which warms up."""
        if measure == "tokens":
            return count_tokens(self.last_heard)
        return statistics.median(spent[measure] for spent in self.rounds[1:])


def count_tokens(text):
    """In OpenAI's o200k_base encoding."""
    script = (
        "console.log(require('gpt-tokenizer/encoding/o200k_base').countTokens(fs.readFileSync(0, 'utf8')))"
    )
    return int(
        subprocess.check_output(["node", "-e", script], input=text.encode(), cwd=Path(__file__).parent)
    )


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
