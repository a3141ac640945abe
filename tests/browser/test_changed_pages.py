"""A routine's targets on pages that are changed at random. `pytest -s` prints the figures."""

import subprocess
from collections import Counter

from tests.support.django_admin import PASSWORD
from tests.support.replies import step
from tests.support.site import ROOT

SEED, ROUNDS = 28, 32
HARMLESS = ("restyled", "wrapped", "reordered", "extended")


def changing_script():
    bundling = [ROOT / "node_modules/.bin/esbuild", ROOT / "tests/support/changed_pages.js", "--bundle"]
    return subprocess.check_output([*bundling, "--log-level=error"], encoding="utf-8")


def test_steps_go_on_after_harmless_changes_and_never_act_on_another_element(agent, visit, site, django):
    script = changing_script()
    page = visit(django.url)
    login = [
        step("fill", ref='textbox "Username:"', value="admin"),
        step("fill", ref='textbox "Password:"', value=PASSWORD),
    ]
    agent.call("browser_batch", steps=[*login, step("click", ref='button "Log in"')])
    addresses = [django.url + path for path in ("", "auth/user/?q=user01", "auth/user/2/change/")]
    addresses += [site.url("/routine_targets.html"), site.url("/python/library/getpass.html")]

    outcomes = []
    for address in addresses:
        agent.call("browser_navigate", url=address, observe=False)
        outcomes += page.evaluate(f"{script};tryChanges({SEED}, {ROUNDS})")

    print(sorted(Counter((each["change"], each["found"]) for each in outcomes).items()))
    harmless = [each for each in outcomes if each["change"] in HARMLESS]
    stopped = [each for each in harmless if each["found"] != "same"]
    assert sum(each["change"] != "none" for each in outcomes) >= 1000
    wrong = [each for each in outcomes if each["found"] == "other"]
    assert not wrong, "\n".join(map(str, wrong + stopped))
    assert len(stopped) <= 0.05 * len(harmless), "\n".join(map(str, stopped))
