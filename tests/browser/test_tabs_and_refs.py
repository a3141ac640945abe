"""The current tab, generations of refs, and keeping tabs apart."""

import json

import pytest

from tests.support.replies import colour_at, control, inner, picture, ref

COUNTER = "<button onclick=\"log.push('clicked')\">Count</button>"


def test_a_ref_works_until_the_next_snapshot(agent, visit):
    page = visit(COUNTER)
    page.snapshot()
    old, generation = page.ref("Count"), page.shown["gen"]
    agent.call("browser_click", ref=old)
    page.snapshot()

    assert page.shown["gen"] > generation
    assert agent.fails("browser_click", ref=old).code == "stale_ref"
    assert page.log == ["clicked"]


def test_a_ref_does_not_outlive_its_page(agent, visit):
    page = visit(COUNTER)
    page.evaluate("window.first = true; setTimeout(() => location.reload())")
    page.wait_for("!window.first && document.readyState === 'complete'")

    assert agent.fails("browser_click", ref=page.ref("Count")).code == "stale_ref"
    assert page.log == []


def test_a_ref_to_a_removed_element_is_stale(agent, visit):
    page = visit(COUNTER)
    page.evaluate("document.querySelector('button').remove()")

    assert agent.fails("browser_click", ref=page.ref("Count")).code == "stale_ref"


def test_finds_subtrees_and_actions_add_to_the_generation(agent, visit):
    page = visit(f"""{COUNTER}<form aria-label="Notes"><input aria-label="Note"></form>
        <button onclick="this.after(Object.assign(document.createElement('button'), {{innerText: 'New'}}))"
        >More</button>""")
    agent.call("browser_find", text="Note")
    agent.call("browser_snapshot", ref=page.ref("Notes", "form"))
    added = ref(agent.call("browser_click", ref=page.ref("More")), "New")
    agent.call("browser_click", ref=page.ref("Count"))

    assert added.split(":")[0] == page.ref("Count").split(":")[0]
    assert page.log == ["clicked"]


def test_a_recycled_row_is_stale_and_shown_as_it_now_reads(agent, visit):
    page = visit('<ul><li><button id="row" onclick="log.push(this.innerText)">Delete Alice</button></ul>')
    page.evaluate("row.innerText = 'Delete Bob'")

    error = agent.fails("browser_click", ref=page.ref("Delete Alice"))

    assert (error.code, page.log) == ("stale_ref", [])
    renewed = ref(error.message, "Delete Bob")
    assert renewed != page.ref("Delete Alice")
    agent.call("browser_click", ref=renewed)
    assert page.log == ["Delete Bob"]


def test_a_button_that_renames_itself_can_be_clicked_as_the_reply_showed_it(agent, visit):
    page = visit("<button onclick=\"log.push(this.innerText); this.innerText = 'Pause'\">Play</button>")

    reply = agent.call("browser_click", ref=page.ref("Play"))
    agent.call("browser_click", ref=ref(reply, "Pause"))

    assert page.log == ["Play", "Pause"]


def test_interleaved_work_in_two_tabs_never_crosses(agent, visit):
    pages = {
        colour: visit(f'<style>html {{background: {colour}}}</style><input id="field" aria-label="Field">')
        for colour in ("red", "blue")
    }
    for page in pages.values():
        page.snapshot()
    assert pages["red"].shown["gen"] != pages["blue"].shown["gen"]

    for round_number in (1, 2):
        for colour, page in pages.items():
            reply = agent.call("browser_fill", ref=page.ref("Field"), value=f"{colour} {round_number}")
            assert reply["tabId"] == page.id
            assert colour_at(picture(agent, tabId=page.id)[0]) == colour
    assert [page.value("#field") for page in pages.values()] == ["red 2", "blue 2"]


def test_a_ref_is_refused_in_another_tab(agent, visit):
    first, second = visit(COUNTER), visit(COUNTER)

    error = agent.fails("browser_click", ref=first.ref("Count"), tabId=second.id)

    assert error.code in ("stale_ref", "bad_params")
    assert first.log == second.log == []


def test_the_current_tab_is_the_last_opened_selected_or_navigated(agent, visit, site, browser):
    first, second = visit("first"), visit("second")
    assert agent.call("browser_snapshot")["tabId"] == second.id
    agent.call("browser_navigate", tabId=first.id, url=site.page("third"))
    assert agent.call("browser_snapshot")["tabId"] == first.id

    assert agent.call("browser_tab_select", tabId=second.id)["tab"]["id"] == second.id
    assert agent.call("browser_snapshot")["tabId"] == second.id
    assert browser.active_tab() == second


def test_tabs_open_in_the_background_and_are_listed_until_closed(agent, visit, browser):
    in_front = browser.active_tab()
    page = visit("hello", title="Greeting")
    listing = agent.call("browser_tab_list")

    assert browser.active_tab() == in_front
    (entry,) = listing["tabs"]
    assert (entry["id"], entry["title"], entry["url"], entry["active"]) == (
        page.id,
        "Greeting",
        page.url,
        False,
    )
    assert listing["hiddenNonOwned"] == len(browser.tabs()) - 1

    assert agent.call("browser_tab_close", tabId=page.id)["closed"]
    assert page.info is None
    assert agent.fails("browser_snapshot", tabId=page.id).code == "tab_not_found"


def test_another_agent_cannot_reach_the_tab_by_any_path(new_agent, visit):
    page, other = visit(COUNTER), new_agent()

    for target in ({"ref": page.ref("Count")}, {"ref": "button", "tabId": page.id}, {"ref": "button"}):
        assert other.fails("browser_click", **target).code == "tab_not_owned"
    assert other.call("browser_tab_list")["tabs"] == []
    assert page.log == []


def test_arguments_are_coerced_by_their_declared_type(agent, visit):
    page = visit('<input id="code" aria-label="Code"><button onclick="log.push(event.shiftKey)">Go</button>')

    typed = agent.call("browser_type", tabId=str(page.id), ref=page.ref("Code"), text="123", observe="false")
    agent.call("browser_click", ref=page.ref("Go"), modifiers=json.dumps(["Shift"]), button=None, count="1")

    assert "text" not in typed
    assert page.value("#code") == "123"
    assert page.log == [True]
    assert control(agent.call("browser_snapshot", maxBytes="500", cursor=None), "Code").value == "123"


@pytest.mark.parametrize("written", ["{}", " {} ", '{} button "Count"'])
def test_a_ref_may_be_pasted_as_it_was_shown(agent, visit, written):
    page = visit(COUNTER)

    agent.call("browser_click", ref=written.format(page.ref("Count")))

    assert page.log == ["clicked"]


def test_a_blank_tab_can_be_opened_and_then_used(agent, site):
    opened = agent.call("browser_tab_open")
    reply = agent.call("browser_navigate", url=site.page("Arrived"))

    assert reply["tabId"] == opened["tab"]["id"]
    assert "Arrived" in inner(reply)


def test_two_sessions_of_one_agent_each_keep_to_their_own_tab(start_agent, shared_gateway, browser, site):
    agents = [start_agent(shared_gateway, browser_id=browser.name, revision="2025-11-25") for _ in "ab"]
    tabs = [
        browser.tab(agent.call("browser_navigate", url=site.page("<input aria-label=Note>", host))["tabId"])
        for agent, host in zip(agents, ("a.test", "b.test"), strict=True)
    ]

    agents[0].call("browser_fill", ref='textbox "Note"', value="first")

    assert [tab.evaluate("document.querySelector('input').value") for tab in tabs] == ["first", ""]
