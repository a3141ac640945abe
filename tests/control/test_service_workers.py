"""No rule of Chromium's sees what a forbidden site's service worker answers."""

import time

import pytest

from tests.browser.test_tab_faults import PROTECTED_FRAME
from tests.control.interruptions import JOURNAL
from tests.control.test_site_rules import answer, approval
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

pytestmark = pytest.mark.limit("firefox", reason="it holds a navigation before a worker gets it")

ANSWERS = """onfetch = (event) => event.respondWith(fetch("/answered").then(
    () => new Response("<title>Private</title>Private", {headers: {"Content-Type": "text/html"}})))"""


@pytest.fixture
def agent(connect):
    return connect("--permission", "full", "--allow-site", "a.test", "--allow-site", "localhost")


@pytest.fixture
def with_worker(browser, site):
    """Installs a worker for a folder of a host, and returns the address of a page there."""
    tabs = []

    def install(host, folder, source):
        site.route(f"/{folder}/worker.js", Response(source, type="text/javascript"))
        tabs.append(browser.open_tab(url := site.route(f"/{folder}/app", "", host)))
        tabs[-1].evaluate(
            "navigator.serviceWorker.register('worker.js'), navigator.serviceWorker.ready.then(() => 1)"
        )
        return url

    yield install
    for tab in tabs:
        tab.evaluate("navigator.serviceWorker.getRegistration().then((each) => each.unregister())")


def test_an_action_opens_no_tab_that_a_worker_would_answer(agent, browser, visit, site, with_worker):
    app = with_worker("127.0.0.1", "shut", ANSWERS)
    visit(
        agent,
        site.page(f"""<a href='{app}' target=_blank>Link</a>
            <button onclick="window.open('{app}')">Script</button>
            <form method=post action='{app}' target=_blank><button>Form</button></form>"""),
    )
    before = browser.tabs()

    for ref in ("link", 'button "Script"', 'button "Form"'):
        (record,) = agent.call("browser_click", ref=ref)["navBlocked"]
        assert (record["url"], "loaded" in record) == (app, False)

    assert (site.seen("/answered"), browser.tabs()) == ([], before)


@pytest.mark.parametrize("way", ["new tab", "no debugger", "another worker", "frame"])
def test_a_page_that_a_worker_answers_is_left_unread_and_reported_as_loaded(
    agent, person, browser, visit, site, with_worker, way
):
    app = with_worker("127.0.0.1", "shut", ANSWERS)
    host, page = "a.test", f"<a href='{app}'>Go</a>{PROTECTED_FRAME}"
    if way == "new tab":
        page = f"<a href='{site.route('/hop', redirect(app))}' target=_blank>Go</a>"
    elif way == "another worker":
        hop = with_worker(
            "localhost", "hop", f"onfetch = (event) => event.respondWith(Response.redirect('{app}'))"
        )
        page = f"<a href='{hop}'>Go</a>"
    elif way == "frame":
        with_worker(host := "localhost", "hop", "onfetch = () => {}")
        frame = site.page(f"<a href='{app}' target=_top>Go</a>")
        page = f"<iframe src='{frame}'></iframe>"
    tab = visit(agent, start := site.page(page, host))
    before = browser.tabs()
    began = time.time() * 1000

    reply = agent.raw("browser_click", ref="link")

    (record,) = wait_until(lambda: agent.call("browser_status")["navBlocked"], "the record")
    wait_until(lambda: browser.tabs() == before and tab.url == start, "the tab to close or go back")
    later = [agent.call(tool) for tool in ("browser_snapshot", "browser_tab_list", "browser_network")]
    assert "Private" not in str([reply, later])
    # The debugger can still be in a tab, or already be there, and then stops the request.
    was_answered = bool(site.seen("/answered"))
    assert was_answered or way in ("new tab", "no debugger")
    assert (record["url"], record.get("loaded", False)) == (app, was_answered)

    def entered():
        entries = person.options.evaluate(JOURNAL)
        return [each["tool"] for each in entries if each["at"] >= began and each["site"] == "127.0.0.1"]

    expected = "page_arrival" if was_answered else "page_navigation"
    assert wait_until(entered, "the journal's entry") == [expected]


def test_a_form_that_a_read_only_site_s_worker_gets_is_reported(connect, person, visit, site, with_worker):
    agent, app = connect("--permission", "full"), with_worker("127.0.0.1", "shut", ANSWERS)
    person.preset(**person.settings | {"siteRules": {"127.0.0.1": "read"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    hop = with_worker(
        "localhost", "hop", f"onfetch = (event) => event.respondWith(Response.redirect('{app}', 307))"
    )

    for method, action in ("post", hop), ("get", app):
        visit(agent, site.page(f"<form method={method} action='{action}'><button>Send</button></form>"))
        reply = agent.call("browser_click", ref="button")
        assert (reply["title"], "could not be stopped" in str(reply)) == ("Private", method == "post")


def test_a_form_that_is_redirected_to_a_worker_waits_for_the_answer(
    connect, person, browser, visit, site, with_worker
):
    passes_on = "onfetch = (event) => event.respondWith(fetch(event.request))"
    agent, app = connect("--permission", "full"), with_worker("127.0.0.1", "shut", passes_on)
    person.preset(**person.settings | {"siteRules": {"127.0.0.1": "ask"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    hop = site.route("/hop", redirect(app, 307))
    visit(agent, site.page(f"<form method=post action='{hop}'><button name=sum value=5>Pay</button></form>"))

    def posted():
        return [(each.path, each.body) for each in site.requests if each.method == "POST"]

    paying = agent.start("browser_click", ref="button")
    approval(browser, "127.0.0.1")
    assert posted() == [("/hop", b"sum=5")]
    answer(browser, "#once")

    assert not paying.result(20).is_error
    assert posted() == [("/hop", b"sum=5"), ("/shut/app", b"sum=5")]
