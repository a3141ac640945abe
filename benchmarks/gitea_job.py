"""Opening 30 issues in Gitea, each with a title and a label: `python -m benchmarks.gitea_job`.

An agent saves the job, and `bbridge run` repeats it for a CSV file. Then a person records it through the
popup, and an agent runs that. Both are checked in Gitea's database.
"""

import argparse
import csv
import itertools
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.commands.script import Shell
from tests.conftest import BROWSERS
from tests.control.person import Person
from tests.control.recorder import Review, is_recorded, record
from tests.control.test_recording import run

from .gitea import LABELS, Gitea
from .ours import start_agent

TITLES = (
    "Checkout fails",
    'Say "Köln", not Koeln',
    "<b>Bold</b> & 100%",
    "=1+1",
    "東京の住所",
    "{{label}}",
    "bug",
)
LABEL_MENU = ".issue-sidebar-combo:has([name=label_ids]) .dropdown"


def save_as_agent(agent, gitea, name, title, label):
    agent.call("browser_navigate", url=gitea.new_issue)
    agent.call("browser_fill", ref='textbox "Title"', value=title)
    # Gitea applies a label when its menu closes.
    for target in ('text "Labels"', f'link "{label}"', 'textbox "Title"', 'button "Create Issue"'):
        agent.call("browser_click", ref=target)
    agent.call("browser_routine", action="save", name=name, last=6, params={"title": title, "label": label})


def record_as_person(person, gitea, name, title, label):
    tab = record(person, gitea.new_issue)
    tab.fill("#issue_title", title)
    tab.click(LABEL_MENU)
    tab.wait_for(f"document.querySelector('{LABEL_MENU} > .menu.visible:not(.animating)') !== null")
    tab.click(f"{LABEL_MENU} .item[data-value='{LABELS.index(label) + 1}']")
    tab.click("#issue_title")
    tab.wait_for(f"!document.querySelector('{LABEL_MENU} > .menu').checkVisibility()")
    tab.click("#new-issue .primary.button")
    tab.wait_for("!location.pathname.endsWith('/new')")
    is_recorded(tab)
    review = Review(person)
    # The label is a link, which the review page does not propose as a parameter.
    review.page.fill("#other-value", label)
    review.page.press("Enter")
    review.page.wait_for("document.activeElement.id.startsWith('param-name-')")
    review.page.type("label")
    review.mark(title=title)
    print(*review.steps, sep="\n")
    review.save(name)


def run_from_shell(gateway, name, rows):
    with tempfile.TemporaryDirectory(prefix="bbridge-bench-") as temporary:
        home = Path(temporary)
        with (home / "rows.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([["Title", "Label"], *(row.values() for row in rows)])
        access = {"BROWSER_BRIDGE_URL": f"{gateway.url}/mcp", "BROWSER_BRIDGE_BEARER": gateway.token}
        Shell(home).bbridge("run", name, "--each", "rows.csv", "--out", "out", env=access, timeout=600)
        with (home / "out" / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            assert [row["status"] for row in csv.DictReader(file)] == ["done"] * len(rows)


def repeat_and_check(gitea, name, count, repeat):
    pairs = zip(range(count), itertools.cycle(TITLES), itertools.cycle(LABELS))
    rows = [{"title": f"{title} ({name} {number})", "label": label} for number, title, label in pairs]
    before, start = gitea.issues(), time.perf_counter()
    repeat(rows)
    seconds = time.perf_counter() - start
    assert gitea.issues() == before + [(row["title"], row["label"]) for row in rows], gitea.issues()
    print(f"Recorded by the {name}: {count} of {count} issues are right, in {seconds:.1f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", choices=BROWSERS, default="chromium")
    parser.add_argument("--rows", type=int, default=30)
    parser.add_argument("--only", choices=("agent", "person"), help="who records; default: both")
    options = parser.parse_args()
    with ExitStack() as stack:
        gitea = Gitea(stack)
        agent, browser, gateway = start_agent(BROWSERS[options.browser], stack, window=(1280, 1600))
        gitea.sign_in(agent)
        if options.only != "person":
            save_as_agent(agent, gitea, "agent", "First of all", "backend")
            repeat_and_check(
                gitea, "agent", options.rows, lambda rows: run_from_shell(gateway, "agent", rows)
            )
        if options.only != "agent":
            record_as_person(Person(browser), gitea, "person", "By hand", "debug")
            calls = agent.calls
            repeat_and_check(gitea, "person", options.rows, lambda rows: run(agent, "person", *rows))
            print(f"The agent's calls: {agent.calls - calls}")


if __name__ == "__main__":
    main()
