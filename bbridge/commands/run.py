"""Run a routine, once or for each row of a CSV file. Exit status 1 unless every row is done."""

import argparse
import json
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

from tqdm import tqdm

from bbridge.client import Browser, Error
from bbridge.client.errors import printable
from bbridge.client.results import RunItemResult, RunOutput
from bbridge.commands import target
from bbridge.commands.arguments import Parser, path
from bbridge.commands.call_files import free_name
from bbridge.commands.failure import CommandError
from bbridge.commands.run_results import Results, Row, row_ids
from bbridge.commands.run_rows import read_rows
from bbridge.tools.files_dir import safe_name
from bbridge.whole_files import write_whole


def run(arguments: list[str]) -> None:
    options = _parser().parse(arguments)
    address, bearer = target.resolve(options)
    with Browser(address.mcp_url, bearer) as browser:
        routine = _routine(browser, options.name)
        names = routine.get("params") or []
        rows = _rows(options, names)
        shown = [name for name in names if name not in (routine.get("secretParams") or [])]
        ids = row_ids(routine["name"], [{name: row[name] for name in shown} for row in rows])
        folder = options.out or Path(safe_name(f"{routine['name']} results"))
        if options.each and _is_newer(options.each, folder / "results.csv"):
            _require_distinct(rows, shown)
        folder.mkdir(parents=True, exist_ok=True)
        with Results(folder, shown, ids) as results:
            earlier = sum(results.status_of(id_) == "done" for id_ in ids)
            _run_rows(browser, routine, dict(zip(ids, rows, strict=True)), results, options.on_error)
    counts = Counter(results.status_of(id_) or "not run" for id_ in ids)
    summary = f"{', '.join(f'{count} {status}' for status, count in counts.items())}. See {results.path}"
    if earlier:
        summary += f". An earlier start did {earlier} of these rows; give another --out to do them anew"
    if counts["done"] < len(ids):
        raise CommandError(f"{summary}. The same command goes on, and repeats only the rows that failed.")
    print(summary)


def _parser() -> Parser:
    parser = Parser("run", __doc__)
    add = parser.add_argument
    add("name", metavar="NAME", help="a routine's name; @FILE reads one from a file")
    add("--param", action="append", default=[], metavar="K=V", help="a parameter's value; repeatable")
    add("--each", type=path, metavar="FILE.csv", help="run it for each row; the header names the parameters")
    add("--encoding", metavar="E", help="that file's character set (default: UTF-8)")
    add("--out", type=path, metavar="DIR", help='for the downloads and results.csv (default: "NAME results")')
    add("--on-error", choices=("stop", "next"), default="stop", help="after a row that is not done")
    target.add_options(parser)
    return parser


def _routine(browser: Browser, name: str) -> dict[str, Any]:
    """Every row runs the routine as it is now, whatever is saved under its name meanwhile."""
    if not name.startswith("@"):
        return browser.routine(action="show", name=name).routine or {}
    try:
        routine = json.loads(path(name[1:] or ".").read_bytes())
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{name[1:]} is not JSON ({error}). Give a routine as `show` gives it.") from None
    found = routine.get("routine", routine) if isinstance(routine, dict) else None
    if (
        isinstance(found, dict)
        and isinstance(found.get("name"), str)
        and all(_are_names(found.get(key) or []) for key in ("params", "secretParams"))
    ):
        return found
    raise CommandError(f"{name[1:]} holds no routine. Give one as browser_routine's `show` gives it.")


def _are_names(params: object) -> bool:
    return isinstance(params, list) and all(isinstance(each, str) for each in params)


def _rows(options: argparse.Namespace, names: list[str]) -> list[Row]:
    shared = {}
    for given in options.param:
        name, has_value, value = given.partition("=")
        if not has_value or name.strip() not in names:
            known = printable(", ".join(names)) or "none"
            raise CommandError(f"--param takes NAME=VALUE. The routine's parameters are: {known}.")
        shared[name.strip()] = value
    others = [name for name in names if name not in shared]
    if options.each and not others:
        raise CommandError("the routine has no parameter left for --each to fill.")
    if others and not options.each:
        raise CommandError(f"give {printable(', '.join(others))} with --param NAME=VALUE, or with --each.")
    return [shared | row for row in read_rows(options.each, others, options.encoding)] if others else [shared]


def _is_newer(file: Path, other: Path) -> bool:
    return other.exists() and file.stat().st_mtime > other.stat().st_mtime


def _require_distinct(rows: list[Row], shown: list[str]) -> None:
    """No id is made from a secret, so after an edit of the file such rows would take each other's status."""
    first: dict[tuple[str, ...], Row] = {}
    for number, row in enumerate(rows, 1):
        if first.setdefault(tuple(row[name] for name in shown), row) != row:
            raise CommandError(
                f"the file has changed since the last start, and its row {number} differs from another only "
                "in a secret, which results.csv leaves out. Remove the rows that ran, and give another --out."
            )


def _run_rows(
    browser: Browser, routine: dict[str, Any], rows: dict[str, Row], results: Results, on_error: str
) -> None:
    numbers = {id_: number for number, id_ in enumerate(rows, 1)}
    left = [id_ for id_ in rows if results.status_of(id_) not in ("done", "unknown")]
    with (
        tqdm(total=len(rows), initial=len(rows) - len(left), unit="row", mininterval=0.5) as bar,
        _interruption() as is_interrupted,
    ):
        for id_ in left:
            if is_interrupted.is_set():
                raise KeyboardInterrupt
            results.begin(id_, rows[id_])
            try:
                item, has_stopped = _run_row(browser, routine, rows[id_])
            except Error as error:
                results.end(id_, status="unknown" if error.done else "failed", error=str(error))
                raise
            if item.partlyDone:  # A failed row is run again from its first step.
                item = item.model_copy(update={"status": "unknown"})
            _keep(results, id_, item)
            bar.update()
            if item.error:
                bar.write(printable(f"Row {numbers[id_]}, {item.status}: {item.error.message}"), sys.stderr)
            if has_stopped or (item.status != "done" and on_error == "stop"):
                return


def _run_row(browser: Browser, routine: dict[str, Any], values: Row) -> tuple[RunItemResult, bool]:
    """The result, and whether no row may follow. With one row a run, a kill leaves only one in doubt."""
    result = browser.run(routine=routine, params=values, onError="next")
    while not result.items:
        if result.note:
            tqdm.write(printable(result.note), sys.stderr)
        if result.status != "running":
            raise Error("paused", "the run was stopped part way through a row.", "Check that row.", "unknown")
        try:
            result = browser.run(run=result.run)
        except Error as error:
            raise Error(error.code, error.message, error.hint, "unknown") from None
    return result.items[0], result.status == "stopped"


def _keep(results: Results, id_: str, item: RunItemResult) -> None:
    names = []
    for file in item.files:
        saved = free_name(results.path.with_name(safe_name(file.name)))
        write_whole(saved, file.data or b"", replace=False)
        names.append(saved.name)
    problems = [f"{item.error.code}: {item.error.message}"] if item.error else []
    problems += ["The person withdrew access to a page that this row read."] if item.withheld else []
    problems += [
        f"Step {each.step} read only a part." for each in item.outputs if each.partial or each.truncated
    ]
    problems += [file.note for file in item.files if file.note]
    output = "\n\n".join(map(_output_text, item.outputs))
    results.end(id_, status=item.status, error=" ".join(problems), files="\n".join(names), output=output)


def _output_text(output: RunOutput) -> str:
    if output.rows is None:
        return output.text or ""
    return "\n".join(" | ".join(cells) for cells in [output.columns or [], *output.rows] if any(cells))


@contextmanager
def _interruption() -> Iterator[Event]:
    """The first Ctrl+C lets the row under way end, so that its outcome is known. A second does not wait."""
    interrupted = Event()

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, earlier)

    earlier = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, earlier)
