"""What a gateway does for an extension: PDFs, in child processes under caps."""

import base64
from threading import Event

import psutil
import pytest

from bbridge.core import limits
from bbridge.core.errors import ToolError
from bbridge.documents.child import Caps, run_in_child
from tests.support import pdfs
from tests.support.fake_browser import FakeBrowser
from tests.support.waiting import wait_until


def read(file, **caps):
    return run_in_child("readPdf", {"data": base64.b64encode(file).decode()}, Caps(**caps), Event())


def test_pages_keep_their_numbers_and_a_scan_is_not_a_blank_page():
    file = pdfs.pdf("Café\ninter-\nnational", "", pdfs.SCAN, "End", title="Menü", password="")

    assert read(file) == {
        "title": "Menü",
        "pageCount": 4,
        "pages": ["Café\ninter-\nnational", "", None, "End"],
    }


STATEMENT = [
    ["Date", "Text", "Debit", "Credit"],
    ["1 May", "Rent|flat", "800.00", ""],
    ["", "second line", "", ""],
    ["2 May", "Salary for April", "", "2,100.00"],
    ["3 May", "Café", "4.50", ""],
]


@pytest.mark.parametrize(
    "layout",
    [{}, {"aligns": "LLLL"}, {"aligns": "LLCC"}, {"by_column": True}, {"turned": True}, {"font": "courier"}],
    ids=str,
)
def test_a_table_s_figures_stay_in_their_columns(layout):
    assert read(pdfs.table(STATEMENT, **layout))["pages"][0].split("\n") == [
        "Statement for May",
        "| Date | Text | Debit | Credit |",
        "| 1 May | Rent\\|flat | 800.00 | |",
        "| | second line | | |",
        "| 2 May | Salary for April | | 2,100.00 |",
        "| 3 May | Café | 4.50 | |",
        "Thank you.",
    ]


def test_a_table_of_words_alone_keeps_its_empty_cells():
    rows = [["Name", "Monday", "Friday"], ["Ana Lima", "early shift", ""], ["Bo", "", "late shift"]]

    lines = read(pdfs.table(rows, "LLL", width=22))["pages"][0].split("\n")

    assert lines[2:4] == ["| Ana Lima | early shift | |", "| Bo | | late shift |"]


def test_prose_in_columns_is_read_downwards():
    lines = [[f"this is line {y} of column {x}" for x in range(3)] for y in range(3)]

    text = read(pdfs.table(lines, "LLL", by_column=True, width=60))["pages"][0]

    assert text.split("\n")[1:-1] == [row[x] for x in range(3) for row in lines]


def test_what_is_filled_into_a_form_is_read():
    assert read(pdfs.filled_form())["pages"][0].split() == ["Name:", "Ada", "Lovelace"]


def test_past_the_cap_on_text_the_first_pages_are_given_with_the_true_count():
    result = read(pdfs.pdf("first", "second", "third"), text_bytes=14)

    assert (result["pages"], result["pageCount"]) == (["first", "second"], 3)


@pytest.mark.parametrize(
    ("file", "code", "words"),
    [
        (lambda: pdfs.pdf("Salary", password="hush"), "unsupported", "encrypted"),
        (lambda: pdfs.pdf("Cut short")[:300], "page_action_failed", "damaged"),
        (lambda: b"", "page_action_failed", "not a PDF"),
        (lambda: pdfs.bomb(150), "too_large", "80 MB of memory"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(file, code, words):
    with pytest.raises(ToolError, match=words) as raised:
        read(file(), memory_bytes=80 * limits.MIB)

    assert raised.value.code == code


def test_reading_ends_at_the_cap_on_time():
    with pytest.raises(ToolError, match="PDF took more than") as raised:
        read(pdfs.slow(), seconds=0.2)

    assert raised.value.code == "timeout"


def test_one_browser_s_tasks_stall_nobody_and_end_with_its_link(full, pair, cleanup):
    children = psutil.Process(full.process.pid).children
    greedy = cleanup.enter_context(FakeBrowser(full, browser_id="greedy")).welcomed()
    slow = base64.b64encode(pdfs.slow()).decode()
    for number in range(limits.CALLS_IN_FLIGHT + 1):
        greedy.send(type="task", id=number, method="readPdf", params={"data": slow})
    assert greedy.receive()["error"]["code"] == "busy"
    wait_until(lambda: len(children()) == limits.LINK_TASK_PROCESSES)

    data = base64.b64encode(pdfs.pdf("Invoice")).decode()
    pair.browser.send(type="task", id=7, method="readPdf", params={"data": data})
    result = {"title": "", "pageCount": 1, "pages": ["Invoice"]}
    assert pair.browser.receive() == {"type": "taskResult", "id": 7, "ok": True, "result": result}

    greedy.close()
    wait_until(lambda: not children())


@pytest.mark.parametrize(("method", "code"), [("other", "unsupported"), ("readPdf", "page_action_failed")])
def test_a_bad_task_is_answered(pair, method, code):
    pair.browser.send(type="task", id=1, method=method, params={"data": 5})

    assert pair.browser.receive()["error"]["code"] == code
    assert pair.works()
