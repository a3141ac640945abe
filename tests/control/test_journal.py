"""The journal page."""

import csv
import io
import json
from contextlib import suppress

from tests.control.person import SCROLLS_SIDEWAYS
from tests.support.replies import step
from tests.support.waiting import wait_until

ROWS = """[...document.querySelectorAll("#entries tr:not(.day)")]
    .map((row) => [...row.cells].slice(1).map((cell) => cell.innerText.trim().split("\\n")[0]))"""
OTHER = "<label><input type=checkbox>Other <input aria-label='=1+<b>1'></label>"


def shows(journal, *rows):
    with suppress(AssertionError):
        wait_until(lambda: journal.evaluate(ROWS) == list(rows), "the rows")
    assert journal.evaluate(ROWS) == list(rows)


def clear(journal):
    journal.click("#clear")
    journal.click("#clear-all")
    journal.wait_for("document.querySelector('#count').innerText === 'Nothing yet.'")


def exported(browser, journal, kind):
    journal.click(f"#export-{kind}")

    def read():
        return next((path.read_text("utf-8-sig") for path in browser.downloads.glob(f"*.{kind}")), None)

    return wait_until(read, "the export")


def test_the_journal_tells_what_happened_and_is_filtered_exported_and_cleared(
    connect, person, browser, visit, site
):
    agent = connect("--permission", "navigate-allowlist", "--allow-site", "a.test")
    agent.call("browser_tab_list")
    person.sees_link("connected")
    person.popup.click("#open-journal")
    journal = browser.find_tab("journal.html")
    journal.wait_for("document.querySelector('#count').innerText")
    clear(journal)

    visit(agent, site.page(f"{OTHER}<a href='{site.url('/', 'c.test')}'>Away</a>"))
    agent.call("browser_fill", ref="textbox", value="words typed in")
    for _ in range(3):
        agent.fails("browser_tab_open", url=site.url("/private-path", "b.test"))
    waiting = agent.start("browser_wait", text="never there", timeoutMs=30000)
    opened = ["ada", "Opened a tab", "a.test", "Succeeded"]
    filled = ["ada", "Filled in “=1+<b>1”", "a.test", "Succeeded"]
    refused = ["ada", "Tried to open a tab", "b.test", "Refused: site not allowed"]
    shows(journal, ["ada", "Waited for the page", "a.test", "In progress"], refused, filled, opened)
    assert "3 times since" in journal.text("#entries")
    assert journal.evaluate(SCROLLS_SIDEWAYS) == []

    journal.fill("#search", "FILLED a.test")
    shows(journal, filled)
    (row,) = csv.DictReader(io.StringIO(exported(browser, journal, "csv")))
    assert (row["tool"], row["target"]) == ("browser_fill", "'=1+<b>1")
    journal.fill("#search", "")
    whole = exported(browser, journal, "json")
    assert [entry["count"] for entry in json.loads(whole)] == [1, 1, 3]
    stored = json.dumps(journal.evaluate("chrome.storage.local.get(null)"))
    assert not any(words in whole + stored for words in ("words typed in", "private-path", "never there"))

    waiting.cancel()
    agent.call("browser_click", ref="checkbox")
    journal.wait_for("document.querySelector('#entries').innerText.includes('Clicked “Other”')")
    agent.raw("browser_batch", steps=[step("click", ref='link "Away"')])
    journal.focus("#outcome-filter")
    journal.press("ArrowDown", "ArrowDown")
    journal.wait_for("document.querySelector('#entries').innerText.includes('c.test')")
    assert "Succeeded" not in journal.text("#entries")
    clear(journal)
