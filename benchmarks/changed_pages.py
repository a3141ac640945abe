"""A routine's targets on the sweep's pages, changed at random: `python -m benchmarks.changed_pages`.

Exits with 1 if another element is ever found, or the same one after under 95% of the harmless changes.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.browser.test_changed_pages import HARMLESS, changing_script
from tests.conftest import BROWSERS
from tests.support.replies import controls
from tests.support.site import Site
from tests.sweep.scenes import LIBRARIES, Sweep, build

from .ours import start_agent
from .timing import markdown_table

MOST_CONTROLS = 4
FOUND = ("same", "none", "other")


def try_scene(sweep, script, library, scene, seed):
    """The outcomes on the page as it loads, and again if a click opens a menu, a list or a dialog."""
    seeds = random.Random(f"{seed} {library} {scene}")

    def try_changes():
        call = f"tryChanges({seeds.randrange(1, 2**31 - 1)}, {MOST_CONTROLS}, true)"
        return [each | {"scene": f"{library} {scene}"} for each in sweep.tab.evaluate(f"{script};{call}")]

    def load():
        return controls(
            sweep.agent.call("browser_navigate", url=sweep.site.url(f"/sweep/{library}.html?{scene}"))
        )

    load()
    outcomes = try_changes()
    # Moving elements can upset a widget, so the click has a fresh page.
    before = load()
    if opener := next((each for each in before if each.role in ("button", "combobox")), None):
        sweep.agent.raw("browser_click", ref=opener.ref)
        if len(controls(sweep.agent.call("browser_snapshot"))) > len(before):
            outcomes += try_changes()
    return outcomes


def report(outcomes):
    """Prints the figures, and returns whether they are good enough."""
    changed = [each for each in outcomes if each["change"] != "none"]
    harmless = [each for each in changed if each["change"] in HARMLESS]
    for each in outcomes:
        if each["found"] != "same" and (each["found"] != "none" or each["change"] in HARMLESS):
            print("{scene}, {change}: {found}: {target}".format(**each))
    counts = Counter((each["change"], each["found"]) for each in changed)
    kinds = dict.fromkeys(change for change, _ in counts)
    rows = [[kind, *(str(counts[kind, found]) for found in FOUND)] for kind in kinds]
    print(markdown_table(["Change", "The same element", "None", "Another"], rows))
    same = sum(each["found"] == "same" for each in harmless)
    wrong = sum(each["found"] == "other" for each in changed)
    print(f"{len(changed)} changes on {len({each['scene'] for each in changed})} pages")
    print(f"Controls with no lasting identity: {len(outcomes) - len(changed)}")
    print(f"Found after a harmless change: {same} of {len(harmless)} ({same / len(harmless):.1%})")
    print(f"Another element found: {wrong}", flush=True)
    return not wrong and same >= 0.95 * len(harmless)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", choices=BROWSERS, default="chromium")
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ExitStack() as stack:
        site = Site()
        stack.callback(site.stop)
        site.folders["/sweep/"] = folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        build(options.libraries, folder)
        agent, browser, _ = start_agent(BROWSERS[options.browser], stack)
        sweep, script, outcomes = Sweep(agent, browser, site), changing_script(), []
        sweep.tab.activate()
        for library in options.libraries:
            for scene in sweep.scenes_of(library):
                outcomes += try_scene(sweep, script, library, scene, options.seed)
    return int(not report(outcomes))


if __name__ == "__main__":
    sys.exit(main())
