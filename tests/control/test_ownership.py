"""Which tabs an agent gets: its own, those that the person shares, and no others."""

import json

import pytest

from tests.support.replies import inner, ref, step
from tests.support.waiting import wait_until

FULL = ("--permission", "full")
PRIVATE = "<button onclick='document.title = `touched`'>Private words</button><input aria-label='Field'>"
CALLS = {
    "snapshot": {}, "screenshot": {}, "read": {}, "console": {}, "network": {}, "tab_close": {},
    "find": {"text": "Private"}, "wait": {"text": "Private"}, "scroll": {"direction": "down"},
    "click": {"ref": "button"}, "hover": {"ref": "button"}, "drag": {"ref": "button", "dx": 5, "dy": 5},
    "fill": {"ref": "textbox", "value": "x"}, "type": {"ref": "textbox", "text": "x"}, "press": {"key": "a"},
    "dialog": {"accept": True}, "download": {"ref": "button"}, "evaluate": {"fn": "() => document.title"},
    "upload": {"ref": "button", "files": [{"name": "a.txt", "text": "a"}]},
    "navigate": {"history": "reload"}, "batch": {"steps": [step("snapshot")]},
}  # fmt: skip


def listed(agent):
    return [tab["id"] for tab in agent.call("browser_tab_list")["tabs"]]


def test_no_tool_reaches_the_person_s_own_tab(agent, browser, site):
    own = browser.open_tab(site.page(PRIVATE, title="Private title"))

    for naming in ({}, {"tabId": own.id}):
        codes = {tool: agent.fails(f"browser_{tool}", **args, **naming).code for tool, args in CALLS.items()}
        assert codes == dict.fromkeys(CALLS, "tab_not_owned")
    assert agent.fails("browser_tab_select", tabId=own.id).code == "tab_not_owned"
    assert agent.fails("browser_ask_user", tabId=own.id, message="Look").code == "tab_not_owned"

    tabs = agent.call("browser_tab_list")
    assert (tabs["tabs"], tabs["hiddenNonOwned"]) == ([], len(browser.tabs()))
    assert "Private" not in json.dumps(tabs)
    assert agent.call("browser_navigate", url=site.page("New"))["tabId"] != own.id
    assert (own.evaluate("document.title"), browser.active_tab()) == ("Private title", own)


def test_a_gateway_may_allow_the_person_s_tabs_and_the_popup_says_so(connect, person, browser, site):
    agent = connect(*FULL, "--allow-foreign-tabs")
    own = browser.open_tab(site.page(PRIVATE))

    agent.call("browser_click", ref=ref(agent.call("browser_snapshot"), "Private words"))

    assert own.evaluate("document.title") == "touched"
    assert "your own tabs" in person.sees("#foreign-tabs")
    assert agent.fails("browser_snapshot", tabId=person.popup.id).code == "url_not_allowed"


def test_by_default_a_shared_tab_can_be_read_and_nothing_more(connect, person, browser, site):
    agent = connect()
    tab = browser.open_tab(site.page(PRIVATE))
    assert "share" in agent.fails("browser_snapshot").hint.lower()

    person.share(tab)

    button = ref(agent.call("browser_snapshot"), "Private words")
    assert agent.fails("browser_click", ref=button).code == "permission_denied"
    assert agent.fails("browser_evaluate", fn="() => 1").code == "permission_denied"
    assert listed(agent.colleague("bob")) == [tab.id]


def test_agents_keep_out_of_each_other_s_tabs_and_each_has_a_group(agent, person, visit, site):
    bob = agent.colleague("bob")
    first, second = (visit(agent, site.page(PRIVATE, title="Report")) for _ in range(2))
    bobs = visit(bob, site.page("Bob's", title="Ledger"))

    assert (listed(agent), listed(bob)) == ([first.id, second.id], [bobs.id])
    assert (
        bob.fails("browser_click", ref=ref(agent.call("browser_snapshot"), "Private")).code == "tab_not_owned"
    )
    wait_until(lambda: [t.info["group"] for t in (first, second, bobs)] == ["ada", "ada", "bob"], "groups")
    person.sees_words("#agent-tabs", "Ledger")
    lines = [line for line in person.popup.text("#agent-tabs").split("\n") if line not in ("", "Take back")]
    assert lines == ["ada", "Report", "Report", "bob", "Ledger"]


def test_another_token_inherits_no_tabs(connect, start_gateway, person, browser, visit, site):
    owned, shared = visit(connect(*FULL), site.page(PRIVATE)), browser.open_tab(site.page(PRIVATE))
    person.share(shared)

    stranger = connect(gateway=start_gateway(*FULL, token="another-token-0123456789"))

    for tab in (owned, shared):
        assert stranger.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"


@pytest.mark.parametrize("how", ["typed", "link"])
def test_a_share_ends_when_the_person_goes_to_another_site(agent, person, browser, site, how):
    elsewhere = site.page("Bank", host="b.test")
    tab = browser.open_tab(site.page("First"))
    person.share(tab)
    tab.navigate(site.page(f"Second <a href='{elsewhere}'>Away</a>"))
    assert "Second" in inner(agent.call("browser_snapshot"))

    tab.navigate(elsewhere) if how == "typed" else tab.click("a")
    tab.wait_for("location.hostname === 'b.test'")

    assert agent.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"
    assert listed(agent) == []


def test_a_share_follows_the_agent_to_another_site(agent, person, browser, site):
    tab = browser.open_tab(site.page(f"<a href='{site.page('There', host='b.test')}'>Away</a>"))
    person.share(tab)

    agent.call("browser_click", ref='link "Away"')

    assert "There" in inner(agent.call("browser_snapshot", tabId=tab.id))
    assert "Further" in inner(
        agent.call("browser_navigate", url=site.page("Further", host="c.test"), tabId=tab.id)
    )
    assert listed(agent) == [tab.id]


@pytest.mark.parametrize("host", ["a.test", "b.test"])
def test_a_tab_that_the_person_opens_from_a_shared_one_is_theirs(agent, person, browser, site, host):
    other = site.page("Bank", host=host)
    tab = browser.open_tab(site.page(f"<a target=_blank href='{other}'>Away</a>"))
    person.share(tab)
    agent.call("browser_scroll", direction="down")

    tab.click("a")

    assert agent.fails("browser_snapshot", tabId=browser.find_tab(other).id).code == "tab_not_owned"
    assert listed(agent) == [tab.id]


def test_a_share_leaves_a_working_agent_in_its_tab_and_is_mentioned_once(agent, person, browser, visit, site):
    own, draft = visit(agent, site.page(PRIVATE)), browser.open_tab(site.page(PRIVATE))

    person.share(draft)

    clicked = agent.call("browser_click", ref="button")
    assert f"shared tab {draft.id}" in clicked["note"]
    assert [tab.evaluate("document.title") for tab in (own, draft)] == ["touched", "Test page"]
    moved = agent.call("browser_navigate", url=site.page("Next"))
    assert (moved["tabId"], "note" in moved) == (own.id, False)


@pytest.mark.parametrize("host", ["a.test", "b.test"])
def test_a_share_does_not_open_the_tab_s_earlier_history(agent, person, browser, site, host):
    tab = browser.open_tab(site.page("Earlier secret", host=host))
    tab.navigate(shared := site.page("Shared <button onclick='history.back()'>Back</button>"))
    person.share(tab)
    agent.call("browser_navigate", url=site.page("Later"), tabId=tab.id)
    assert agent.call("browser_navigate", history="back")["url"] == shared

    agent.fails("browser_navigate", history="back")
    assert tab.url == shared

    replies = [agent.raw("browser_click", ref='button "Back"'), agent.raw("browser_snapshot", tabId=tab.id)]
    assert "Earlier secret" not in str(replies)


def test_taking_a_tab_back_ends_access_by_every_path(agent, person, browser, visit, site):
    opened, shared = visit(agent, site.page(PRIVATE)), browser.open_tab(site.page(PRIVATE))
    person.share(shared)
    buttons = [ref(agent.call("browser_snapshot", tabId=tab.id), "Private") for tab in (opened, shared)]

    person.take_back(opened)
    person.popup.click("#take-back")
    person.sees("#share")

    for naming in ({}, {"tabId": opened.id}, {"tabId": shared.id}, *({"ref": button} for button in buttons)):
        assert agent.fails("browser_snapshot", **naming).code == "tab_not_owned"
    wait_until(lambda: opened.info["group"] is None, "the tab to leave its group")


def test_taking_a_tab_back_stops_the_work_in_it(agent, person, visit, site, meanwhile):
    tab = visit(agent, site.page("<button disabled onclick='document.title = `touched`'>Go</button>"))
    steps = [
        step("evaluate", fn="() => fetch('/started')"),
        step("wait", text="Now", timeoutMs=40_000),
        step("click", ref="button"),
    ]
    batch = meanwhile(agent.fails, "browser_batch", steps=steps)
    wait_until(lambda: site.seen("/started"), "the batch to start")

    person.take_back(tab)

    assert batch.result(20).code == "tab_not_owned"


def test_a_busy_tab_does_not_pull_its_button_from_under_a_click(agent, person, visit, site):
    tab = visit(agent, site.page("One"))
    person.sees(f"#take-back-{tab.id}")
    fire = "pressed.dispatchEvent(new PointerEvent('{}', {{bubbles: true}}))".format
    person.popup.evaluate(f"pressed = document.querySelector('#take-back-{tab.id}'), {fire('pointerdown')}")

    agent.call("browser_navigate", url=site.page("Two", title="Moved on"))
    person.open("popup.html").wait_for("document.body.innerText.includes('Moved on')")

    assert person.popup.evaluate("pressed.isConnected")
    person.popup.evaluate(fire("pointerup"))
    person.sees_words("#agent-tabs", "Moved on")


def test_closing_the_agents_tabs_spares_the_person_s(agent, person, browser, visit, site):
    opened = [visit(agent, site.page("One")), visit(agent.colleague("bob"), site.page("Two"))]
    shared = browser.open_tab(site.page("Shared"))
    person.share(shared)

    person.popup.click("#close-agent-tabs")

    wait_until(lambda: not any(tab.info for tab in opened), "the tabs to close")
    assert shared.info
