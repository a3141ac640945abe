"""Find the tables on a PDF page by where its words stand, since plain text drops a table's empty cells."""

import ctypes
import math
import re
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Any

from pypdfium2 import raw

# In line heights. A space between words is about 0.25, and 0.55 in a typewriter's font.
_GAP_BETWEEN_CELLS = 0.75
# On average. A line with more room for each character may have gaps.
_WIDEST_PROSE_CHARACTER = 0.43
_FEWEST_COLUMNS = 3
# Columns with longer lines are prose, which is read downwards.
_MOST_WORDS_IN_CELL = 4
# Such as the second and third line of a description.
_MOST_LINES_BETWEEN_ROWS = 2
# PDFium writes U+FFFE for a hyphen and the line break after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_WORD = re.compile(r"\S+")


@dataclass(eq=False)
class _Run:
    """Words on one line with no wide gap between them. `y` grows upwards."""

    text: str
    left: float
    right: float
    y: float
    height: float


_Row = list[_Run]


def text_with_tables(page: Any) -> str | None:
    """A PDFium text page, with each table as rows of `| a | b |`. None if it has no table."""
    lines = _lines_of(page)
    tables: dict[_Run, list[str]] = {}
    for block in _blocks(_rows([run for line in lines for run in line])):
        if written := _table(block):
            tables |= {run: written for row in block for run in row}
    if not tables:
        return None
    text: list[str] = []
    for line in lines:
        for table, runs in groupby(line, tables.get):
            if table is None:
                text.append(" ".join(run.text for run in runs))
            else:  # It stands where the first of its cells does.
                text += table
                table.clear()
    return "\n".join(text)


def _lines_of(page: Any) -> list[_Row]:
    """In the order in which the page draws them, which is mostly the order of reading."""
    units = (ctypes.c_ushort * (2 * page.count_chars() + 1))()
    length = raw.FPDFText_GetText(page, 0, page.count_chars(), units)
    # One character for each UTF-16 unit, as PDFium counts them.
    text = "".join(map(chr, units[: max(0, length - 1)]))
    lines = []
    for line in _LINE.finditer(text):
        # Measuring each word would make a long book take seconds.
        whole = _run_at(page, line)
        is_dense = whole.right - whole.left < _WIDEST_PROSE_CHARACTER * whole.height * len(whole.text)
        if is_dense and len(re.findall(r"\d", whole.text)) < len(whole.text) / 10:
            lines.append([whole])
            continue
        lines.append([])
        for word in _WORD.finditer(text, line.start(), line.end()):
            _append(lines[-1], _run_at(page, word))
    return lines


def _append(line: _Row, word: _Run) -> None:
    last = line[-1] if line else None
    if last and max(word.left - last.right, last.left - word.right) < _GAP_BETWEEN_CELLS * word.height:
        last.text += f" {word.text}"
        last.left, last.right = min(last.left, word.left), max(last.right, word.right)
    else:
        line.append(word)


def _run_at(page: Any, match: re.Match[str]) -> _Run:
    """Measured along its own direction of writing, as a page may be turned."""
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    ends = [raw.FPDFText_GetCharIndexFromTextIndex(page, at) for at in (match.start(), match.end() - 1)]
    raw.FPDFText_GetMatrix(page, ends[0], matrix)
    raw.FPDFText_GetCharOrigin(page, ends[0], x, y)
    angle = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) * math.pi / 2
    turn = complex(math.cos(angle), -math.sin(angle))
    corners = []
    for index in ends:
        raw.FPDFText_GetLooseCharBox(page, index, box)
        corners += [complex(box.left, box.bottom) * turn, complex(box.right, box.top) * turn]
    along = [corner.real for corner in corners]
    text = match[0].replace("\ufffe", "-").encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    baseline = (complex(x.value, y.value) * turn).imag
    return _Run(text, min(along), max(along), baseline, abs((corners[1] - corners[0]).imag))


def _rows(runs: list[_Run]) -> list[_Row]:
    """From top to bottom, whatever order the page draws them in."""
    rows: list[_Row] = []
    for run in sorted(runs, key=lambda run: -run.y):
        if rows and rows[-1][0].y - run.y < 0.4 * run.height:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def _blocks(rows: list[_Row]) -> list[list[_Row]]:
    """Each stretch of rows that have several runs."""
    spans: list[list[int]] = []
    for at in (at for at, row in enumerate(rows) if len(row) > 1):
        is_near = at > 0 and rows[at - 1][0].y - rows[at][0].y < 4 * rows[at][0].height
        if spans and is_near and at - spans[-1][1] <= _MOST_LINES_BETWEEN_ROWS:
            spans[-1][1] = at + 1
        else:
            spans.append([at, at + 1])
    return [rows[start:end] for start, end in spans if end - start > 1]


def _table(rows: list[_Row]) -> list[str]:
    columns = _columns(rows)
    words = median(len(run.text.split()) for row in rows if len(row) > 1 for run in row)
    if len(columns) < _FEWEST_COLUMNS or words > _MOST_WORDS_IN_CELL:
        return []
    lines = []
    for row in rows:
        cells: list[list[str]] = [[] for _ in columns]
        for run in row:
            at = next((at for at, (_, right) in enumerate(columns) if run.left < right), -1)
            cells[at].append(run.text.replace("|", "\\|"))
        lines.append("".join(" ".join(["|", *cell, ""]) for cell in cells) + "|")
    return lines


def _columns(rows: list[_Row]) -> list[tuple[float, float]]:
    """Each column's left and right edge. A run that reaches over several columns does not join them."""
    columns: list[tuple[float, float]] = []
    runs = [run for row in rows if len(row) > 1 for run in row]
    for run in sorted(runs, key=lambda run: run.right - run.left):
        met = [(left, right) for left, right in columns if run.left < right and left < run.right]
        if len(met) == 1:
            columns.remove(met[0])
            columns.append((min(run.left, met[0][0]), max(run.right, met[0][1])))
        elif not met:
            columns.append((run.left, run.right))
    # A heading that is aligned in another way than its figures need not stand over any of them.
    joined: list[tuple[float, float]] = []
    last = ""
    for left, right in sorted(columns):
        filled = [any(run.left < right and left < run.right for run in row) for row in rows]
        kind = "cells" if not filled[0] else "both" if any(filled[1:]) else "heading"
        if (last, kind) in (("heading", "cells"), ("cells", "heading")):
            joined[-1], last = (joined[-1][0], right), "both"
        else:
            joined.append((left, right))
            last = kind
    return joined
