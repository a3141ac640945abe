"""`bbridge run` against a real gateway, with a stand-in browser that ends each row as it is told."""

import base64
import csv
import json
import os

import pytest

from bbridge.commands.failure import CommandError
from bbridge.commands.run_results import Results
from bbridge.commands.run_rows import read_rows
from tests.support.fake_browser import FakeBrowser
from tests.support.programs import PYTHON

STEPS = [{"tool": "browser_click"}, {"tool": "browser_read"}]
COMMAND = [PYTHON, "-m", "bbridge", "run", "@job.json", "--each", "rows.csv", "--out", "out"]
ROWS = [{"name": "Ash, Grey", "city": "Köln"}, {"name": "007", "city": ""}]


@pytest.mark.parametrize(
    "content",
    [
        'name,city\n"Ash, Grey",Köln\n007,\n'.encode(),
        "\ufeffsep=;\r\nCity ;Note;NAME\r\nKöln;x; Ash, Grey\r\n;;\r\n;;007\r\n".encode(),
        "Customers 2025\t\r\n\r\nname\tcity\r\nAsh, Grey\tKöln\r\n007\t\r\n".encode("utf-16"),
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert read_rows(tmp_path / "a.csv", ["name", "city"], None) == ROWS


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"name,town\nAsh,Bonn\n", "column for each of: name, city"),
        (b"name,city\nAsh, Grey,Bonn\n", "line 2"),
        (b'name,city\nAsh,"Bonn\nBirch,Ulm\n', "quote"),
        (b"name,city\nAsh,Bonn\nTotal,1\n", "looks like a total"),
        (b"name,city,City \n", "no rows"),
        ("name,city\nAsh,Köln\n".encode("cp1252"), "--encoding"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(tmp_path, content, says):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(CommandError, match=says):
        read_rows(tmp_path / "a.csv", ["name", "city"], None)


def test_a_restart_repeats_only_the_rows_that_failed_before_sending_anything(shell, gateway, cleanup):
    browser = cleanup.enter_context(FakeBrowser(gateway)).welcomed()
    (shell.home / "job.json").write_text(json.dumps({"name": "job", "params": ["who"], "steps": STEPS}))
    (shell.home / "rows.csv").write_text("who\nAsh\nBirch\nCedar\nElm\nFir\n")

    def end(who, status, step=None, **more):
        request = browser.receive()
        assert request["params"]["params"] == {"who": who}
        file = {
            "name": "../results.csv",
            "mimeType": "text/csv",
            "data": base64.b64encode(who.encode()).decode(),
        }
        output = {"step": 2, "tool": "browser_read", "text": f"={who}()"}
        item = {"index": 0, "status": status, "outputs": [output], "files": [] if step else [file]}
        item |= {"error": {"code": "page_action_failed", "message": "Gone.", "step": step}} if step else {}
        browser.answer(request, {"run": "r1", "status": "done", "items": [item | more]})

    first = shell.start(*COMMAND, "--on-error", "next")
    end("Ash", "done")
    end("Birch", "failed", 1)
    end("Cedar", "failed", 2, partlyDone=True)
    assert browser.receive()["params"]["params"] == {"who": "Elm"}
    first.process.kill()
    assert browser.receive()["type"] == "cancel"

    (shell.home / "rows.csv").write_text("who\nAsh\nElm\nBirch\nCedar\nFir\n")
    second = shell.start(*COMMAND)
    end("Birch", "done")
    end("Fir", "done")

    assert second.process.wait(30) == 1 and "3 done, 2 unknown" in second.output
    with (shell.home / "out/results.csv").open(newline="") as file:
        rows = {row["who"]: row for row in csv.DictReader(file)}
    statuses = {"Ash": "done", "Elm": "unknown", "Birch": "done", "Cedar": "unknown", "Fir": "done"}
    assert [(who, row["status"]) for who, row in rows.items()] == list(statuses.items())
    assert rows["Fir"]["output"] == "'=Fir()"
    assert (shell.home / "out" / rows["Fir"]["files"]).read_text() == "Fir"


def test_a_row_during_which_the_browser_was_lost_is_unknown(shell, gateway):
    (shell.home / "job.json").write_text(json.dumps({"name": "job", "params": ["who"], "steps": STEPS}))
    (shell.home / "rows.csv").write_text("who\nAsh\n")
    with FakeBrowser(gateway) as browser:
        browser.welcomed()
        command = shell.start(*COMMAND)
        assert browser.receive()["method"] == "browser_run"

    assert command.process.wait(30) == 1
    with (shell.home / "out/results.csv").open(newline="") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["unknown"]


def test_results_that_a_person_has_edited_repeat_no_row_by_mistake(tmp_path):
    file = tmp_path / "results.csv"
    file.write_text("who;status;error;files;output;id\nAsh;Done ;;;=A1;r1\n;;;;;\n")
    with Results(tmp_path, ["who"], ["r1"]) as results:
        assert results.status_of("r1") == "done" and "'=A1" in file.read_text()
    file.write_text(file.read_text().replace("done", "checked"))
    with pytest.raises(CommandError, match="status on line 2"), Results(tmp_path, ["who"], ["r1"]):
        pass


def test_results_keep_a_column_of_notes_in_any_order(tmp_path):
    file = tmp_path / "results.csv"
    file.write_text(
        "sep=;\nID; Status ;Notes;who;error;files;output;\nr1;failed;Phoned;Ash;;;;\n  \n", "utf-16"
    )
    with Results(tmp_path, ["who"], ["r1"]) as results:
        results.begin("r1", {"who": "Ash"})
        results.end("r1", status="done")
    (row,) = csv.DictReader(file.read_text().splitlines())
    assert (row["who"], row["status"], row["Notes"]) == ("Ash", "done", "Phoned")


def test_a_code_fence_is_no_row(tmp_path):
    (tmp_path / "a.csv").write_text("```csv\nname\nAsh\n```\n")
    assert read_rows(tmp_path / "a.csv", ["name"], None) == [{"name": "Ash"}]


def test_rows_that_only_a_secret_sets_apart_are_not_matched_with_an_edited_file(shell, gateway):
    routine = {"name": "job", "params": ["pin"], "secretParams": ["pin"], "steps": STEPS}
    (shell.home / "job.json").write_text(json.dumps(routine))
    (shell.home / "out").mkdir()
    (shell.home / "out/results.csv").write_text("status,error,files,output,id\n")
    os.utime(shell.home / "out/results.csv", (0, 0))
    (shell.home / "rows.csv").write_text("pin\n4711\n4712\n")
    assert "only in a secret" in shell.fails(*COMMAND[3:]).stderr
