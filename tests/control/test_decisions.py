"""The person's decisions: each takes one click, is stored before it is shown, and can be undone."""

import pytest

from tests.control.stand_in import StandIn
from tests.control.test_site_rules import answer, ask_the_first_time, set_rule
from tests.support.agent import parsed
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.site import redirect
from tests.support.waiting import wait_until

SETTINGS = "import('/shared/settings.js').then((module) => module.loadSettings())"
CHECKED = "[...document.querySelectorAll('#pairing-form .choice :checked')].map(({id}) => id)"
PRESET = ["ceiling-navigate-allowlist", "own-tabs-only", "unlisted-ask"]

# Time stands still for the page's guard against misaimed clicks, until `resume` is called.
HOLD_CLOCK = """import("/shared/timings.js").then(({MISAIMED_WITHIN_MS}) => {
    const [{setTimeout}, {now}, time, held] = [window, Date, Date.now(), []];
    Date.now = () => time;
    window.setTimeout = (run, ms) => (ms === MISAIMED_WITHIN_MS ? -held.push(run) : setTimeout(run, ms));
    window.resume = () => {
        [window.setTimeout, Date.now] = [setTimeout, now];
        for (const run of held) run();
    };
})"""


def double_click(page, selector, between):
    """However long `between` takes, the page finds the two clicks as close together as a person's."""
    page.evaluate(HOLD_CLOCK)
    try:
        page.click_twice(selector, between)
    finally:
        page.evaluate("resume()")


def says(page, selector, words):
    wait_until(lambda: words in page.text(selector), f"{selector} to say {words!r}")


def stored(person, *names):
    return [[each[name] for name in names] for each in person.options.evaluate(SETTINGS)["pairings"]]


def make_key(person, name, sites=""):
    person.options.fill("#key-name", name)
    person.options.fill("#key-sites", sites)
    person.options.click("#make-key")
    says(person.options, "#new-key-help", name)
    return person.options.value("#new-key")


@pytest.fixture
def options(person):
    person.options.activate()
    return person.options


def test_a_double_click_removes_one_rule_and_that_can_be_undone(person, options):
    person.preset(blockedSites=["a.test", "bank.test"])

    double_click(options, "[id='remove-rule-a.test']", between=lambda: says(options, "#notice", "Removed"))

    assert options.evaluate(SETTINGS)["blockedSites"] == ["bank.test"]
    options.click("#undo")
    says(options, "#notice", "Undone")
    assert sorted(options.evaluate(SETTINGS)["blockedSites"]) == ["a.test", "bank.test"]


def test_a_change_that_cannot_be_stored_is_shown_and_the_control_goes_back(agent, person):
    options = person.open("options.html")
    options.activate()
    options.evaluate("void (chrome.storage.local.set = () => Promise.reject(new Error('No space left')))")

    options.click("#ceiling-read-only")

    says(options, "#notice", "No space left")
    options.wait_for("document.querySelector('#ceiling-full').checked")


def test_a_revoked_key_and_an_unpaired_gateway_come_back_whole(
    person, options, gateway_with, start_agent, site
):
    gateway, browser_id = gateway_with("--permission", "full"), f"undo-{person.browser.name}"
    person.preset(**pairing_for(gateway, browser_id), ceiling="navigate-allowlist")
    options.wait_for("document.querySelector('#key-form').checkVisibility()")
    options.focus("#key-tier")
    options.press("End")
    says(options, "#key-above-ceiling", "Browse and act")
    key = make_key(person, "one", f"a.test:{site.port} b.test:1")
    make_key(person, "two")

    double_click(
        options, "#key-list button", between=lambda: says(options, "#notice", "Revoked the key “one”")
    )
    assert [line for line in options.text("#key-list").split("\n") if line in ("one", "two")] == ["two"]
    options.click("#unpair")
    says(options, "#notice", "Unpaired")
    options.click("#undo")
    says(options, "#key-list", "two")
    says(options, "#notice", "Before that")
    options.click("#undo")
    says(options, "#key-list", "one")

    wait_until_connected(gateway, browser_id)
    agent = start_agent(gateway, token=key, browser_id=browser_id)
    agent.call("browser_navigate", url=site.page("Its port"))
    other_port = site.route("/hop", redirect(site.url("/other", "b.test")))
    assert agent.fails("browser_navigate", url=other_port).code == "url_not_allowed"
    assert site.seen("/other") == []
    assert agent.call("browser_status")["urlGuard"] == "before-request"


def test_a_new_pairing_starts_with_the_preset_limits_and_is_renewed_with_its_own(
    person, options, gateway_with
):
    options.wait_for("document.querySelector('#starts-with').checkVisibility()")
    assert options.evaluate(CHECKED) == PRESET
    home = gateway_with()
    person.preset(**pairing_for(home, f"home-{person.browser.name}"), ceiling="read-only")
    person.sees_link("connected")
    with Gateway("--permission", "full") as work:
        options.click("#add-pairing")
        assert options.evaluate(CHECKED) == PRESET
        options.click("#ceiling-read-only")
        person.paste(f"{work.ws_url}#token=the-token-of-yesterday")
        person.sees("#pairings [data-link=refused]")
        options.click("#choose-default")

        person.paste(f"[pair]({work.ws_url}#token={work.token[:20]}\n{work.token[20:]})")

        person.sees_words("#status-title", "2 of 2")
        limits = [["read-only", False, "allow"], ["read-only", True, "ask"]]
        assert stored(person, "ceiling", "ownTabsOnly", "unlistedSites") == limits

        options.fill("#pairing", f"{work.ws_url}#token={work.token}&id=another")
        options.press("Enter")
        says(options, "#replacing", "replaces your pairing")
        assert stored(person, "browserId")[1] == ["default"]


def test_an_mcp_url_as_the_address_names_the_browser(person, options, gateway_with):
    gateway = gateway_with()

    person.pair(f"{gateway.url}/mcp/by-url-{person.browser.name}", gateway.token)

    wait_until_connected(gateway, f"by-url-{person.browser.name}")


def test_an_approval_covers_no_other_host_is_listed_and_never_returns(agent, person, browser, site):
    ask_the_first_time(person, agent)

    def visit(host, button):
        going = agent.start("browser_tab_open", url=site.page("Here", host=host))
        assert host.removeprefix("www.") in answer(browser, button)
        return not going.result(20).is_error

    assert visit("www.b.test", "#once")
    assert "For ada" in person.sees("#approved-sites")
    assert not visit("sub.b.test", "#no")
    person.options.activate()
    person.options.click("#approved-sites button")
    says(person.options, "#notice", "Ended")

    assert visit("www.b.test", "#once")
    set_rule(person, "b.test", "n")
    person.options.click("[id='remove-rule-b.test']")
    says(person.options, "#notice", "Removed")
    assert not visit("www.b.test", "#no")


def test_a_blocked_network_is_never_reached(person, site):
    with StandIn() as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token)
        person.sees_link("connected")
        person.block("127.0.0.*")
        says(person.options, "#site-rules", "127.0.0.0 to 127.0.0.255")
        inside = site.url("/inside", "127.0.0.1")

        for url in (inside, site.route("/hop", redirect(inside))):
            assert gateway.outcome("browser_tab_open", url=url) == "url_not_allowed"
        assert site.seen("/inside") == []


def test_the_journal_finds_a_site_as_people_write_it(agent, person, browser, site):
    person.block("bücher.test")
    says(person.options, "#site-rules", "bücher.test")
    agent.fails("browser_tab_open", url="http://bücher.test/")
    journal = browser.open_extension_page("pages/journal.html")
    says(journal, "#entries", "bücher.test")

    for typed in ("BÜCHER", "bücher.test/", "https://www.xn--bcher-kva.test:8443/cart"):
        journal.evaluate(
            f"search.value = {typed!r}, search.dispatchEvent(new Event('input', {{bubbles: true}}))"
        )
        assert journal.text("#count").startswith("Entries: 1 of")

    journal.click("#clear")
    journal.click("#clear-all")
    says(journal, "#count", "Nothing yet")
    journal.click("#undo")
    says(journal, "#entries", "bücher.test")


def test_a_take_back_outlives_the_background_with_many_blocked_sites(agent, person, browser, visit, site):
    person.options.evaluate("""import('/shared/settings.js').then(async ({updateSettings}) => {
        const blockedSites = Array.from({length: 20000}, (_, at) => `blocked-site-number-${at}.test`);
        await updateSettings((old) => ({...old, blockedSites}));
    })""")
    says(person.options, "#more-rules", "19800")
    taken, kept = (visit(agent, site.page(name)) for name in ("Taken", "Kept"))
    person.take_back(taken)

    browser.stop_worker()

    wait_until(lambda: not agent.raw("browser_snapshot", tabId=kept.id).is_error, "the link", timeout=20)
    assert agent.fails("browser_snapshot", tabId=taken.id).code == "tab_not_owned"
    assert agent.fails("browser_navigate", url="http://blocked-site-number-7.test/").code == "url_not_allowed"


def test_a_double_click_answers_one_question(agent, person, visit, site):
    agents = [agent, agent.colleague("bob")]
    for each in agents:
        visit(each, site.page("Log in"))
    asking = [each.start("browser_ask_user", message="Please log in") for each in agents]
    count = "document.querySelectorAll('.question').length"
    popup = person.popup
    popup.wait_for(f"{count} === 2")
    popup.activate()

    double_click(popup, ".question .done", between=lambda: popup.wait_for(f"{count} === 1"))

    popup.click(".question .decline")
    assert sorted(parsed(each.result(20))["status"] for each in asking) == ["declined", "done"]


def test_the_browser_outlives_its_last_tab(start_browser, browser_name, gateway_with, start_agent, site):
    gateway, browser_id = gateway_with("--permission", "full"), f"last-tab-{browser_name}"
    browser = start_browser(gateway, browser_id, headed=True)
    agent = start_agent(gateway, browser_id=browser_id)
    own = browser.tabs()
    agent.call("browser_tab_open", url=site.page("Last"))
    for tab in own:
        tab.close()

    agent.call("browser_tab_close")

    assert len(browser.tabs()) == 1
    agent.call("browser_tab_open", url=site.page("Next"))
