"""One browser with several gateways, and what a restart leaves of it."""

import pytest

from tests.control.person import Person
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.proxy import Proxy
from tests.support.replies import inner
from tests.support.waiting import wait_until

FULL = ("--permission", "full")
RESTORING = {
    "chromium": {"flags": ["--restore-last-session"]},
    "firefox": {"prefs": {"browser.startup.page": 3}},
}
GROUP = {
    "chromium": "chrome.tabs.group({{tabIds: {0}}}).then((g) => chrome.tabGroups.update(g, {{title: {1}}}))",
    "firefox": "void gBrowser.addTabGroup([tab({0})], {{label: {1}}})",
}


@pytest.fixture
def two(person, gateway_with, start_agent):
    """Two agents of one name, whose gateways have one token. The second is added as a person would."""
    home, work = gateway_with(*FULL), gateway_with(*FULL, "--allow-foreign-tabs")
    person.preset(**pairing_for(home, person.browser.name), name="Home")
    person.sees_link("connected")

    person.paste(f"{work.ws_url}#token={work.token}&id={person.browser.name}")
    assert "replaces your pairing with Home" in person.options.text("#replacing")
    person.options.press("Enter")
    person.sees_words("#status-title", "2 of 2")
    person.options.click("#unlisted-allow")
    person.options.click("#own-tabs-only")
    person.options.fill("#pairing-name", "Work")
    person.sees_words("#pairings", "Work")
    return [start_agent(each, browser_id=person.browser.name, name="ada") for each in (home, work)]


def test_each_gateway_has_its_own_tabs(two, person, browser, visit, site):
    home, work = two
    at_home, at_work = visit(home, site.page("Home")), visit(work, site.page("Work"))
    wait_until(lambda: [at_home.info["group"], at_work.info["group"]] == ["ada", "ada · Work"], "groups")
    assert home.fails("browser_snapshot", tabId=at_work.id).code == "tab_not_owned"
    assert work.fails("browser_snapshot", tabId=at_home.id).code == "tab_not_owned"
    person.options.type("s")
    wait_until(lambda: at_work.info["group"] == "ada · Works", "the group to follow the name")

    shared = browser.open_tab(site.page("Shared"))
    person.sees(f"#this-tab[data-tab='{shared.id}'] #share-with")
    person.popup.focus("#share-with")
    person.popup.press("End")
    person.share(shared)
    person.sees_words("#tab-state", "Shared with Work")
    assert "Shared" in inner(work.call("browser_snapshot", tabId=shared.id))
    assert [tab["id"] for tab in home.call("browser_tab_list")["tabs"]] == [at_home.id]

    person.options.click("#unpair")
    person.sees_words("#status-title", "Connected")
    assert at_work.info and person.popup.text("#agent-tabs").count("Take back") == 1
    assert "Home" in inner(home.call("browser_snapshot"))


def test_each_gateway_has_its_own_ceiling_and_switch(two, person, visit, site):
    home, work = two
    visit(home, site.page("<button>Home</button>"))
    visit(work, site.page("<button>Work</button>"))

    person.popup.activate()
    person.popup.focus("#ceiling-of-default")
    person.popup.press("Home")
    wait_until(lambda: home.call("browser_status")["permission"] == "read-only", "the ceiling")
    person.sees("#ceiling-of-default:has([value=read-only][selected])")
    assert home.fails("browser_click", ref="button").code == "permission_denied"
    work.call("browser_click", ref="button")

    person.popup.press("Tab", " ")
    wait_until(lambda: not home.call("browser_status")["connected"], "the link to end")
    person.sees_words("#pairing-default", "Switched off")
    work.call("browser_click", ref="button")

    person.popup.press(" ")
    person.sees_words("#status-title", "2 of 2")
    assert "Home" in inner(home.call("browser_snapshot"))


def test_built_in_pairings_connect_past_a_silent_one_and_restored_tabs_can_be_closed(
    browser_name, start_browser, gateway_with, start_agent, cleanup, site
):
    gateway, browser_id = gateway_with(*FULL), f"restored-{browser_name}"
    silent = cleanup.enter_context(Proxy(gateway.port))
    silent.black_hole()
    built_in = pairing_for(gateway, "never", via=silent) | {
        "more": [pairing_for(gateway, browser_id) | {"name": "CI"}]
    }
    browser = start_browser(pairing=built_in, **RESTORING[browser_name])
    wait_until_connected(gateway, browser_id, timeout=9)
    agent = start_agent(gateway, browser_id=browser_id, name="ada")
    for name in ("one", "two"):
        agent.call("browser_tab_open", url=site.route(f"/agents/{name}", name))
    own = browser.open_tab(site.route("/own", "Own"))
    browser.as_person(GROUP[browser_name].format(own.id, "'ada · CI'"))

    browser.restart()
    wait_until_connected(gateway, browser_id)
    browser.find_tab("/agents/two")
    person = Person(browser)
    person.sees_words("#agent-tabs", "From before the restart: ada · CI")
    assert "Opened a tab" in person.sees("#activity")
    assert agent.call("browser_tab_list")["tabs"] == []
    agent.call("browser_tab_open", url=site.route("/agents/three", "three"))
    count_groups = "chrome.tabGroups.query({}).then((groups) => groups.length)"
    person.sees_words("#agent-tabs", "ada (CI)")
    assert person.popup.evaluate(count_groups) == 2

    person.popup.click("#close-agent-tabs")

    person.sees_words("#agent-tabs", "Agents have no tabs")
    assert not [tab for tab in browser.tabs() if "/agents/" in tab.url]
    assert browser.find_tab("/own").info["group"] == "ada · CI"
    assert person.popup.evaluate(count_groups) == 1
