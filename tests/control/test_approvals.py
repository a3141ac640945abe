"""An approval suspends an action where it stands: nothing is run again, and nothing is left behind."""

import pytest

from tests.control.stand_in import StandIn
from tests.control.test_journal import shows
from tests.control.test_site_rules import answer, approval, ask_the_first_time, done, set_rule
from tests.support.replies import step
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

SHORT_CALL = 5800
UNHOOKED = pytest.mark.limit("firefox", reason="only the person is shown a closed frame's dialog")
CLICK = {"method": "browser_click", "params": {"ref": "button"}}


def windows(browser):
    return [tab for tab in browser.tabs() if "approve.html" in (tab.info or {}).get("url", "")]


@pytest.fixture
def hasty(person, cleanup):
    """A gateway whose calls can be short, for a person who is asked about every site but a.test."""
    gateway = cleanup.enter_context(StandIn())
    person.preset(
        gateway=gateway.ws_url, token=gateway.token, unlistedSites="ask", siteRules={"a.test": "allow"}
    )
    wait_until(lambda: gateway.state.get("urlGuard") == "before-request", "the link")
    return gateway


def test_a_click_that_led_to_a_new_site_is_done_once_for_each_page(hasty, person, browser, site):
    def shop(item):
        order = site.route(f"/did/{item}", redirect(site.page("Thanks", host="b.test")))
        return site.page(f"<a href='{order}'>Buy</a>")

    def buy(**more):
        return hasty.request("browser_click", ref='link "Buy"', **more)

    for item in ("tea", "jam"):
        hasty.request("browser_navigate", url=shop(item))
        error = buy(call_ms=SHORT_CALL)["error"]
        assert (error["code"], error["done"]) == ("approval_needed", True)
    assert done(site) == ["tea", "jam"]

    approval(browser)
    link = hasty.end
    browser.stop_worker()
    wait_until(lambda: hasty.end is not link and not windows(browser), "the window to go", 20)
    assert buy(call_ms=SHORT_CALL)["error"]["done"] is True
    approval(browser)
    assert len(windows(browser)) == 1
    answer(browser, "#once", "b.test")

    result = buy()["result"]
    assert ("Thanks" in result["text"], "not done again" in result["note"]) == (True, True)
    assert done(site) == ["tea", "jam"]


def test_a_repeated_batch_goes_on_from_the_step_that_stopped(hasty, browser, site):
    order = site.route("/did/order", redirect(site.page("Thanks", host="b.test")))
    shop = site.page(f"""<button onclick="fetch('/did/add')">Add</button><a href='{order}'>Buy</a>""")
    steps = [step("navigate", url=shop), step("click", ref="button"), step("click", ref='link "Buy"')]

    def batch(**more):
        return hasty.request("browser_batch", steps=steps, **more)["result"]

    for call_ms in (8000, SHORT_CALL):
        error = batch(call_ms=call_ms)["error"]
        assert (error["code"], error["done"]) == ("approval_needed", True)
    answer(browser, "#once", "b.test")

    result = batch()
    assert [each.get("doneEarlier") for each in result["steps"]] == [True, True, None]
    assert ("error" in result, done(site)) == (False, ["add", "order"])
    assert "error" not in batch()
    assert done(site) == ["add", "order"] * 2


def test_a_run_goes_on_after_an_approval_and_repeats_nothing(hasty, browser, site):
    url = site.url("/did/{{item}}", "b.test")
    site.route("/did/tea", "Tea")
    site.route("/did/jam", "Jam")
    routine = {"format": 1, "name": "look", "params": ["item"]}
    routine["steps"] = [{"tool": "browser_navigate", "args": {"url": url}}]

    def run(**params):
        return hasty.request("browser_run", call_ms=SHORT_CALL, **params)["result"]

    result = run(routine=routine, each=[{"item": "tea"}, {"item": "jam"}])
    assert (result["status"], result["items"], done(site)) == ("running", [], [])
    answer(browser, "#always", "b.test")
    # So short a call has time for only one step.
    results = [run(run=result["run"]) for _ in range(2)]

    assert [(each["status"], each["items"][0]["status"]) for each in results] == [
        ("running", "done"),
        ("done", "done"),
    ]
    assert done(site) == ["tea", "jam"]


def test_a_form_waits_on_its_way_to_a_new_site_and_is_sent_once(hasty, browser, site, meanwhile):
    def order(host, **more):
        action = site.route("/did/order", redirect(site.route("/paid", "Paid", host), 307))
        form = f"<form method=post action='{action}'><button name=item value=tea>Buy</button></form>"
        hasty.request("browser_navigate", url=site.page(form))
        return meanwhile(hasty.request, "browser_click", ref="button", **more)

    ordering = order("b.test", call_ms=14000)
    approval(browser, "b.test")
    assert site.seen("/paid") == []
    answer(browser, "#once")
    assert "Paid" in ordering.result(20)["result"]["text"]
    assert [(each.method, each.body) for each in site.seen("/paid")] == [("POST", b"item=tea")]

    error = order("c.test", call_ms=SHORT_CALL).result(20)["error"]
    assert (error["code"], error["done"]) == ("approval_needed", True)
    answer(browser, "#once", "c.test")
    assert "not done again" in hasty.request("browser_click", ref="button")["error"]["message"]
    assert (done(site), site.seen(host="c.test")) == (["order", "order"], [])


def test_an_export_that_leads_to_a_new_site_is_sent_once(hasty, browser, site, meanwhile):
    file = site.route("/file", Response("a,b", type="text/csv"), "b.test")
    action = site.route("/did/export", redirect(file, 303))
    link = site.route("/did/link", redirect(site.url("/file", "c.test")))
    page = f"<a download href='{link}'>Save</a><form method=post action='{action}'><button>Export"
    hasty.request("browser_navigate", url=site.page(page))

    for ref, host in [("button", "b.test"), ("link", "c.test")]:
        exporting = meanwhile(hasty.request, "browser_download", ref=ref, call_ms=14000)
        approval(browser, host)
        assert site.seen(host=host) == []
        answer(browser, "#once", host)
        assert exporting.result(20)["result"]["data"] == "YSxi"

    assert (done(site), [each.method for each in site.seen("/file")]) == (["export", "link"], ["GET"] * 2)


@pytest.mark.limit("firefox", reason="its pop-up blocker drops a synthetic post to a new tab")
def test_a_form_for_a_new_tab_on_a_new_site_is_sent_once_it_is_approved(hasty, browser, site, meanwhile):
    paid = site.route("/paid", "<title>Paid</title>", "b.test")
    form = f"<form method=post target=_blank action='{paid}'><button name=item value=tea>Buy</button></form>"
    hasty.request("browser_navigate", url=site.page(form))

    ordering = meanwhile(hasty.request, "browser_click", ref="button", call_ms=14000)
    approval(browser, "b.test")
    assert site.seen("/paid") == []
    answer(browser, "#once")

    assert [tab["url"] for tab in ordering.result(10)["result"]["openedTabs"]] == [paid]
    wait_until(lambda: site.seen("/paid"), "the form")
    assert [(each.method, each.body) for each in site.seen("/paid")] == [("POST", b"item=tea")]


@pytest.mark.parametrize("stop", ["the background", "pause"])
def test_a_form_that_waits_does_not_leave_when_its_call_is_stopped(hasty, person, browser, site, stop):
    form = f"<form method=post action='{site.url('/paid', 'b.test')}'><button>Buy</button></form>"
    hasty.request("browser_navigate", url=site.page(form))
    link = hasty.end
    hasty.end.send({"type": "request", "id": 0, "agent": "intruder", **CLICK})
    approval(browser, "b.test")

    if stop == "pause":
        person.pause()
        assert hasty.results.get(timeout=20)["error"]["done"] is True
        person.resume()
    else:
        browser.stop_worker()
        wait_until(lambda: hasty.end is not link, "the link to return", 20)

    wait_until(lambda: not windows(browser), "the window to go")
    assert hasty.outcome("browser_navigate", url=site.page("Elsewhere")) == "ok"
    assert site.seen(host="b.test") == []


def test_each_step_is_shown_in_plain_words_with_its_own_page(agent, person, browser, visit, site):
    set_rule(person, "a.test", "as")
    pay = """<button onclick="fetch('/did/pay')">Pay</button>"""
    other = visit(agent, site.page(pay, title="Invoice 7"))
    fields = "<label>Name <input value=Grace></label><select aria-label=Seeds><option>Basil<option>Tomato"
    visit(agent, site.page(f"<form>{fields}</select></form>", title="Order"))
    steps = [step("fill", ref="combobox", value="Tomato"), step("click", ref="button", tabId=other.id)]

    batch = agent.start("browser_batch", steps=steps)

    window = approval(browser)
    assert " ".join(person.sees("#questions .question").split()).startswith("ada wants to act on a.test")
    assert person.popup.evaluate("chrome.action.getBadgeText({})") == "?"
    person.popup.click("#questions button")
    assert windows(browser) == [window]
    assert answer(browser, "#once").endswith(
        "Choose Tomato in Seeds On the page Order · a.test Click button On the page Invoice 7 · a.test"
    )
    assert not batch.result(20).is_error
    assert done(site) == ["pay"]


def test_an_approval_is_not_used_on_the_next_page(agent, person, browser, visit, site):
    set_rule(person, "a.test", "as")
    pay = """<button onclick="fetch('/did/pay')">Pay</button>"""
    tab = visit(agent, site.page(pay))
    clicking = agent.start("browser_click", ref="button")
    approval(browser)

    tab.evaluate(f"void (location = '{site.page(pay, title='Next')}')")
    tab.wait_for("document.title === 'Next'")
    answer(browser, "#once")

    assert "stale_ref" in str(clicking.result(20))
    assert done(site) == []


@pytest.mark.parametrize(
    ("rule", "code"), [pytest.param("n", "url_not_allowed", marks=UNHOOKED), ("r", "permission_denied")]
)
def test_a_dialog_is_judged_by_the_frame_that_raised_it(agent, person, visit, site, rule, code):
    set_rule(person, "b.test", rule)
    frame = site.page("<script>onmessage = () => fetch('/did/' + confirm('Delete?'))</script>", host="b.test")
    visit(
        agent,
        site.page(
            f"<iframe src='{frame}'></iframe><button onclick='frames[0].postMessage(1, `*`)'>Go</button>"
        ),
    )
    if "dialog" not in agent.call("browser_click", ref="button"):
        wait_until(lambda: agent.raw("browser_snapshot").is_error, "the dialog")

    assert agent.fails("browser_dialog", accept=True).code == code

    agent.call("browser_dialog", accept=False)
    assert wait_until(lambda: done(site)) == ["false"]


def test_the_journal_has_each_site_and_each_decision(agent, person, browser, visit, site):
    person.options.evaluate("chrome.runtime.connect({name: 'view'}).postMessage({command: 'clearJournal'})")
    frame = site.page("<button>Like</button>", host="c.test")
    away = site.page(f"<iframe src='{frame}'></iframe>", host="b.test")
    visit(agent, site.route("/short", redirect(away)))
    agent.call("browser_click", ref='button "Like"')
    set_rule(person, "a.test", "al")
    ask_the_first_time(person, agent)
    search = "<input aria-label=Search oninput='hint.innerText = `${value} clinics`'>"
    visit(agent, site.page(f"{search}<a id=hint href='{away}'></a>"))
    agent.call("browser_fill", ref="textbox", value="fertility")
    for host, button in (("b.test", "#once"), ("c.test", "#no")):
        going = (
            agent.start("browser_click", ref="link")
            if button == "#once"
            else agent.start("browser_navigate", url=site.route("/hop", redirect(frame)))
        )
        answer(browser, button, host)
        going.result(20)

    shows(
        browser.open_extension_page("pages/journal.html"),
        ["ada", "Tried to go to a page", "c.test", "You said “Not now”"],
        ["ada", "Went to a page", "a.test", "Succeeded"],
        ["ada", "Went to a page", "b.test", "Succeeded; you approved it"],
        ["ada", "Clicked “… clinics”", "a.test", "Succeeded"],
        ["ada", "Filled in “Search”", "a.test", "Succeeded"],
        ["ada", "Opened a tab", "a.test", "Succeeded"],
        ["ada", "Clicked “Like”", "c.test", "Succeeded"],
        ["ada", "Read a page or a frame", "c.test", "Succeeded"],
        ["ada", "Read a page or a frame", "b.test", "Succeeded"],
        ["ada", "Opened a tab", "a.test", "Succeeded"],
    )
