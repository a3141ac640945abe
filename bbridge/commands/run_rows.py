"""The rows of a CSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from bbridge.commands.failure import CommandError
from bbridge.core.typed import decode_text

_DELIMITERS = ",;\t|"
_LAST_HEADER_LINE = 20
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum|合计|总计", re.IGNORECASE)

Record = tuple[int, list[str]]


def read_rows(file: Path, names: Sequence[str], encoding: str | None) -> list[dict[str, str]]:
    """Each row's values for `names`. Lines above the header, empty rows and other columns are passed over."""
    text = _text_of(file, encoding)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    tables = [_records(text, delimiter) for delimiter in _DELIMITERS]
    with_header = [found for records in tables if (found := _from_header(records, names))]
    if not with_header:
        raise CommandError(
            f"{file} has no header line with a column for each of: {', '.join(names)}. "
            "Add one, or give a value that all rows share with --param NAME=VALUE."
        )
    # With one column, any delimiter finds the header, and only a wrong one splits the rows.
    (_, header), *records = max(with_header, key=lambda table: (len(table[0][1]), -_overflow(table)))
    if text.count('"') % 2 and records and any("\n" in cell for cell in records[-1][1]):
        raise CommandError(
            f"{file} has a quote that is never closed, so its last rows read as one. Close it."
        )
    columns = {name: _column_of(file, name, header) for name in names}
    rows = []
    for line, cells in records:
        if any(cells[len(header) :]) or len(cells) <= max(columns.values()):
            raise CommandError(
                f"line {line} of {file} has {len(cells)} cells, and its header has {len(header)}. "
                "Put quotes around a value that holds the delimiter, and give each row all its cells."
            )
        if cells != header and any(cells[at] for at in columns.values()):
            rows.append({name: cells[at] for name, at in columns.items()})
    if len(records) > 1 and _TOTAL.fullmatch(records[-1][1][0]):
        raise CommandError(
            f"line {records[-1][0]} of {file} looks like a total. Remove it, or move it up if it is a row."
        )
    if not rows:
        raise CommandError(f"{file} has no rows below its header.")
    return rows


def _text_of(file: Path, encoding: str | None) -> str:
    try:
        text = file.read_bytes().decode(encoding) if encoding else decode_text(file.read_bytes())
        text.encode()
    except UnicodeError:
        raise CommandError(
            f"{file} is not {encoding or 'UTF-8'} text. Save it as CSV UTF-8, or name its character set, "
            "as in --encoding cp1252."
        ) from None
    except LookupError:
        raise CommandError(f"--encoding {encoding!r} is no character set. Try cp1252 or gb18030.") from None
    return text


def _records(text: str, delimiter: str) -> list[Record]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [
        (reader.line_num, [cell.strip() for cell in cells])
        for cells in reader
        if "".join(cells).strip(" \t,;|") and not cells[0].startswith("```")  # A chat's code fence.
    ]


def _from_header(records: list[Record], names: Sequence[str]) -> list[Record]:
    wanted = set(map(_plain, names))
    for at, (_, cells) in enumerate(records[:_LAST_HEADER_LINE]):
        if wanted <= set(map(_plain, cells)):
            return records[at:]
    return []


def _overflow(table: list[Record]) -> int:
    return sum(len(cells) > len(table[0][1]) for _, cells in table)


def _column_of(file: Path, name: str, header: list[str]) -> int:
    exact = [at for at, cell in enumerate(header) if cell == name]
    found = exact or [at for at, cell in enumerate(header) if _plain(cell) == _plain(name)]
    if len(found) > 1:
        raise CommandError(f"{file} has {len(found)} columns for {name}. Rename or remove the others.")
    return found[0]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold()) or heading
