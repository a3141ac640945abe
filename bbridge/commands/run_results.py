"""results.csv, which is both the outcome of `bbridge run` and its place when it is started again."""

import csv
import hashlib
import io
import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from bbridge.commands.failure import CommandError
from bbridge.core.typed import decode_text
from bbridge.whole_files import write_whole

Row = dict[str, str]

_OWN_COLUMNS = ("status", "error", "files", "output", "id")
_STOPPED = "The command was stopped during this row. Check it, and set its status to failed to run it again."
# A spreadsheet would take such a cell for a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def row_ids(routine: str, rows: Sequence[Row]) -> list[str]:
    """A row is known by its values, so rows may be added, removed and moved between two starts."""
    seen: Counter[str] = Counter()
    ids = []
    for row in rows:
        values = json.dumps([routine, sorted(row.items())])
        seen[values] += 1
        ids.append("r" + hashlib.sha256(f"{values}{seen[values]}".encode()).hexdigest()[:20])
    return ids


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


class Results(AbstractContextManager["Results"]):
    """A row is on the disk as `unknown` before it runs, so no crash can make it run twice."""

    def __init__(self, folder: Path, names: Sequence[str], ids: Sequence[str]) -> None:
        self.path = folder / "results.csv"
        self._lock = FileLock(folder / ".results.lock", timeout=0)
        self._headings = {name: as_text(f"param {name}" if name in _OWN_COLUMNS else name) for name in names}
        self._columns = [*self._headings.values(), *_OWN_COLUMNS]
        self._ids = ids
        self._rows: dict[str, Row] = {}
        self._size = 0

    def __enter__(self) -> "Results":
        try:
            self._lock.acquire()
        except Timeout:
            raise CommandError(
                f"another run is using {self.path.parent}. Wait for it, or give --out."
            ) from None
        self._load()
        self._rewrite()
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self._rewrite()
        finally:
            self._lock.release()
            Path(self._lock.lock_file).unlink(missing_ok=True)

    def status_of(self, id_: str) -> str:
        return self._rows.get(id_, {}).get("status", "")

    def begin(self, id_: str, values: Row) -> None:
        self._size = self.path.stat().st_size
        cells = {heading: as_text(values[name]) for name, heading in self._headings.items()}
        self._rows[id_] = self._rows.get(id_, {}) | cells | {"files": "", "output": ""}
        self.end(id_, status="unknown", error=_STOPPED)

    def end(self, id_: str, **cells: str) -> None:
        """Replaces the line that `begin` added."""
        row = self._rows[id_]
        row |= {"id": id_, "error": ""} | {name: as_text(cell) for name, cell in cells.items()}
        line = self._encoded([row])
        with self.path.open("r+b") as file:
            file.seek(self._size)
            file.write(line)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())

    def _load(self) -> None:
        """A later line for a row replaces an earlier one."""
        if not self.path.exists():
            return
        csv.field_size_limit(2**31 - 1)
        text = re.sub(r"\Asep=.\n", "", decode_text(self.path.read_bytes()))
        # A spreadsheet may have saved it with its own delimiter.
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.DictReader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        reader.fieldnames = self._take_columns(reader.fieldnames or [])
        for row in reader:
            if not any(row[name] and row[name].strip() for name in self._columns):
                continue
            if not row["id"] or row["status"] is None:
                raise CommandError(
                    f"line {reader.line_num} of {self.path} is cut short, so its row's outcome is unknown. "
                    "Check that row. Then delete the line, and the row from your file if it was done."
                )
            status = row["status"].strip().lower()
            if status not in ("done", "failed", "unknown"):
                raise CommandError(
                    f"the status on line {reader.line_num} of {self.path} is not done, failed or unknown. "
                    "Set it to failed to run that row again, or else to done."
                )
            cells = {name: as_text(row[name] or "") for name in self._columns}
            self._rows[row["id"].strip()] = cells | {"status": status}

    def _take_columns(self, headings: Sequence[str]) -> list[str]:
        """The file's columns under our names. Those that a person has added, as for notes, are kept."""
        own = {name.casefold(): name for name in self._columns} | {name: name for name in self._columns}
        named = [each or f"column {number}" for number, each in enumerate(headings, 1)]
        found = [own.get(each) or own.get(each.strip().casefold(), as_text(each)) for each in named]
        if missing := [name for name in self._columns if found.count(name) != 1]:
            raise CommandError(
                f"{self.path} needs one column named {missing[0]}. If it is this job's, correct its first "
                "line. If it is another job's, give another folder with --out, in which every row is run."
            )
        self._columns += [name for name in dict.fromkeys(found) if name not in self._columns]
        return found

    def _rewrite(self) -> None:
        """In the order of the rows. Those that are no longer among them stay, at the end."""
        ids = dict.fromkeys([*self._ids, *self._rows])
        rows = [
            dict(zip(self._columns, self._columns, strict=True)),
            *(self._rows[id_] for id_ in ids if id_ in self._rows),
        ]
        write_whole(self.path, _mark_for(rows) + self._encoded(rows))

    def _encoded(self, rows: Sequence[Mapping[str, str]]) -> bytes:
        text = io.StringIO()
        # Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
        csv.DictWriter(text, self._columns, quoting=csv.QUOTE_ALL).writerows(rows)
        return text.getvalue().encode(errors="replace")


def _mark_for(rows: Sequence[Row]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark, which plain ASCII is better without."""
    return b"" if all(cell.isascii() for row in rows for cell in row.values()) else "\ufeff".encode()
