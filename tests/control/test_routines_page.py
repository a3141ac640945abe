"""The options page's Routines, and who sees which."""

import json

import pytest

from tests.control.logins import NAVIGATE, command
from tests.control.recorder import says, texts
from tests.support.waiting import wait_until

CHOOSE = """(() => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([%s], "job.json"));
    const input = Object.assign(document.querySelector("#routine-file"), {files: chosen.files});
    return input.onchange();
})()"""


@pytest.fixture
def agent(connect):
    return connect(*NAVIGATE)


def routine(name, *urls):
    steps = [{"tool": "browser_navigate", "args": {"url": url}} for url in urls]
    return {"format": 1, "name": name, "params": [], "steps": steps}


def import_file(person, text):
    person.options.evaluate(CHOOSE % json.dumps(text))


def names(agent):
    return sorted(each["name"] for each in agent.call("browser_routine", action="list")["routines"])


def lists(person, *expected):
    wait_until(
        lambda: texts(person.options, "#routine-list b") == list(expected), f"the list to be {expected}"
    )


def test_routines_are_imported_exported_and_deleted_and_a_bad_file_loses_nothing(agent, person, browser):
    options, own = person.options, routine("<b>a/b</b>", "https://a.test/")
    options.activate()
    agent.call("browser_routine", action="save", routine=routine("weekly", "https://b.test/"))
    import_file(person, "\ufeff" + json.dumps(own, indent=2).replace("\n", "\r\n"))
    lists(person, own["name"], "weekly")
    assert "Saved by an agent" in options.text("#routine-list li + li")

    for bad, complaint in [
        ("name,email", "not valid JSON"),
        ("null", "holds no routine"),
        (json.dumps(own | {"format": 2}), "Update the extension"),
        (json.dumps(own | {"params": ["x" * 300_000]}), "256 KB"),
        (json.dumps(own | {"steps": [{"tool": "browser_evaluate"}]}), "routine.steps[0].tool must be one of"),
    ]:
        import_file(person, bad)
        says(options, "#routine-file-error", complaint)
    import_file(person, json.dumps(routine(own["name"], "https://c.test/")))
    says(options, "#routine-list", "c.test")
    options.click("#undo")
    says(options, "#routine-list", "a.test")

    options.click("#routine-list [id^=export]")
    exported = wait_until(
        lambda: [f.read_text() for f in browser.downloads.glob("*a-b*.json") if f.stat().st_size], "it"
    )
    assert json.loads(exported[0]) == own
    options.click("#routine-list li + li [id^=delete]")
    lists(person, own["name"])
    assert names(agent) == [own["name"]]
    options.click("#undo")
    lists(person, own["name"], "weekly")
    assert agent.call("browser_routine", action="delete", name="weekly")["deleted"]


def test_routines_go_with_their_pairing_and_come_back_on_undo(agent, person):
    options = person.options
    options.activate()
    agent.call("browser_routine", action="save", routine=routine("theirs", "https://a.test/"))
    import_file(person, json.dumps(routine("mine", "https://a.test/")))
    lists(person, "mine", "theirs")

    options.click("#unpair")
    says(options, "#notice", "Unpaired")
    options.wait_for("chrome.storage.local.get(null).then((all) => !('routines:default' in all))")
    options.click("#undo")

    lists(person, "mine", "theirs")


def test_a_key_sees_its_own_routines_and_the_persons_within_its_sites(
    agent, person, gateway_with, start_agent
):
    terms = {"name": "night", "tier": "navigate-allowlist", "sites": ["a.test"], "seconds": 600}
    token = command(person, command="makeKey", pairing="default", terms=terms)
    key = start_agent(gateway_with(*NAVIGATE), token=token, browser_id=person.settings["browserId"])
    agent.call("browser_routine", action="save", routine=routine("token's", "https://a.test/"))
    key.call("browser_routine", action="save", routine=routine("key's", "https://a.test/"))
    import_file(person, json.dumps(routine("within", "https://a.test/")))
    import_file(person, json.dumps(routine("beyond", "https://a.test/", "https://b.test/")))

    lists(person, "beyond", "key's", "token's", "within")
    assert names(key) == ["key's", "within"]
    assert names(agent) == ["beyond", "token's", "within"]
    assert key.fails("browser_run", name="beyond").code == "bad_params"
    assert key.fails("browser_routine", action="delete", name="within").code == "permission_denied"
