"""What the person has in a tab, and does there, stays theirs."""

import socket
import threading
from urllib.parse import urlsplit

import pytest

from tests.browser.test_tab_faults import PROTECTED_FRAME
from tests.support.agent import LEGACY
from tests.support.replies import inner
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

FULL = ("--permission", "full")
NOT_B = {"blockedSites": ["b.test"]}
SAVE = "<button onclick='fetch(`/save`)'>Save</button>"
ASKS = "<script>onbeforeunload = (event) => event.preventDefault()</script>"


def restrict(person, agent):
    person.preset(**person.settings | NOT_B)
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to be in force")


def test_a_call_does_not_move_on_when_its_tab_is_gone(agent, person, visit, site):
    pay = """<button onclick="fetch('/paid')">Pay</button>"""
    visit(agent, site.page(pay, host="b.test"))

    for lose, code in ((lambda tab: tab.close(), "tab_not_found"), (person.take_back, "tab_not_owned")):
        lose(visit(agent, site.page(pay)))
        codes = [agent.fails("browser_click", ref="button").code for _ in range(2)]
        assert codes == [code, "tab_not_owned"]

    assert site.seen("/paid") == []


@pytest.mark.parametrize(
    "html", ["<textarea id=draft></textarea>", "<input id=draft>", "<p id=draft contenteditable>."]
)
def test_a_draft_in_a_shared_tab_outlasts_navigating_and_closing(agent, person, browser, site, html):
    tab = browser.open_tab(site.page(html))
    tab.fill("#draft", "Dear Ana")
    person.share(tab)
    agent.call("browser_snapshot")

    assert agent.call("browser_navigate", url=site.page("Elsewhere"))["tabId"] != tab.id
    assert agent.fails("browser_tab_close", tabId=tab.id).code == "permission_denied"

    assert tab.evaluate("draft.value ?? draft.textContent") == "Dear Ana"


def test_a_shared_tab_closes_unless_its_page_asks_the_person(agent, person, browser, site):
    for html in ("Nothing to lose", f"<button>Draw</button>{ASKS}"):
        tab = browser.open_tab(site.page(html))
        tab.click("body")
        person.share(tab)
        agent.call("browser_snapshot", tabId=tab.id)

        replies = [
            agent.raw("browser_tab_close", tabId=tab.id),
            agent.raw("browser_dialog", accept=True, tabId=tab.id),
        ]

        assert (replies[0].is_error, replies[1].is_error, bool(tab.info)) == (
            ASKS in html,
            True,
            ASKS in html,
        )


def test_a_shared_tab_that_is_read_in_the_background_is_not_told_that_it_is_seen(
    connect, person, browser, site
):
    agent = connect(*FULL)
    tab = browser.open_tab(site.page("""<div id=list style="height: 200vh">Chat</div><script>
        for (const type of ["visibilitychange", "focus"])
            addEventListener(type, () => fetch(document.hidden && type != "focus" ? "/away" : "/seen"), true);
        onscroll = () => requestAnimationFrame(() => list.after("Older messages"))</script>"""))  # fmt: skip
    person.share(tab)
    browser.open_tab()
    wait_until(lambda: site.seen("/away"), "the page to be hidden")
    site.requests.clear()

    for tool in ("snapshot", "read", "screenshot", "console"):
        agent.call(f"browser_{tool}")
    assert agent.raw("browser_download", page=True).is_error == (browser.name == "firefox")
    assert "Older messages" in inner(agent.call("browser_scroll", direction="down"))

    assert site.seen("/seen") == []


@pytest.mark.parametrize(("host", "is_restricted"), [("a.test", False), ("b.test", False), ("b.test", True)])
def test_an_address_that_the_person_types_takes_the_tab_back(agent, person, visit, site, host, is_restricted):
    if is_restricted:
        restrict(person, agent)
    tab = visit(agent, site.page("Agent's"))
    agent.call("browser_navigate", history="reload")

    tab.navigate(site.page("Balance", host=host, title="Bank"))

    tab.wait_for("document.title === 'Bank'")
    assert agent.fails("browser_snapshot").code == "tab_not_owned"
    assert agent.call("browser_tab_list")["tabs"] == []
    wait_until(lambda: tab.info["group"] is None, "the tab to leave its group")


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_typed_address_that_fails_takes_the_tab_back_too(
    agent, person, browser, visit, site, cleanup, is_shared
):
    refusing = cleanup.enter_context(socket.socket())
    refusing.bind(("127.0.0.1", 0))
    port = refusing.getsockname()[1]
    tab = browser.open_tab(site.page("Mine")) if is_shared else visit(agent, site.page("Agent's"))
    if is_shared:
        person.share(tab)
    else:
        assert agent.fails("browser_navigate", url=f"http://a.test:{port}/").code == "navigation_failed"
    assert len(agent.call("browser_tab_list")["tabs"]) == 1

    browser._navigate(tab.id, f"http://b.test:{port}/account")

    wait_until(lambda: agent.call("browser_tab_list")["tabs"] == [], "the tab to be taken back")


def test_a_tab_that_is_taken_back_while_it_opens_stays_open(agent, person, browser, site, meanwhile):
    url = site.page(f"<img src='{site.slow('/picture', None)}'>")
    opening = meanwhile(agent.fails, "browser_tab_open", url=url, timeoutMs=40_000)
    tab = browser.find_tab(url)

    person.take_back(tab)

    assert opening.result(20).code == "tab_not_owned"
    assert tab.info


def test_a_tab_that_the_person_opens_from_an_agent_s_is_theirs(agent, person, browser, visit, site):
    bank = site.page("Balance", host="b.test")
    tab = visit(agent, site.page(f"<a target=_blank href='{bank}'>Bank</a>"))

    tab.activate()
    tab.click("a")

    own = browser.find_tab(bank)
    assert [each["id"] for each in agent.call("browser_tab_list")["tabs"]] == [tab.id]
    person.popup.click("#close-agent-tabs")
    wait_until(lambda: not tab.info, "the agent's tab to close")
    assert own.info["group"] is None


@pytest.fixture
def during_a_click(agent, site):
    """Runs a function while the agent's click on `SAVE` waits for the site, and returns the click's reply."""

    def during_a_click(tab, work):
        done = threading.Event()
        site.route("/save", lambda _: str(done.wait(30)))
        clicking = agent.start("browser_click", x=20, y=18, tabId=tab.id)
        wait_until(lambda: site.seen("/save"), "the click to be under way")
        try:
            work()
        finally:
            done.set()
        return str(clicking.result(20))

    return during_a_click


@pytest.mark.parametrize("way", ["click", "key", "script", "frame"])
def test_a_tab_that_the_person_opens_during_an_action_is_theirs(
    agent, person, browser, visit, site, during_a_click, way
):
    bank = site.page("Balance", host="b.test")
    link = f"<a id=way target=_blank href='{bank}'>Bank</a>"
    frame = site.page(f"<style>a {{ position: fixed; inset: 0 }}</style>{link}")
    ways = {
        "script": f"<b id=way onclick='window.open(`{bank}`)'>Bank</b>",
        "frame": f"<iframe id=way src='{frame}'></iframe>",
    }
    tab = visit(agent, site.page(f"{SAVE}<p>{ways.get(way, link)}"))
    tab.activate()
    assert "Bank" in inner(agent.call("browser_snapshot"))

    def open_bank():
        tab.focus("#way")
        tab.press("Enter") if way == "key" else tab.click("#way")
        browser.find_tab(bank)

    reply = during_a_click(tab, open_bank)

    assert "openedTabs" not in reply
    assert "so it is theirs" in reply or "busy" in reply
    assert [each["id"] for each in agent.call("browser_tab_list")["tabs"]] == [tab.id]
    assert len(site.seen(urlsplit(bank).path)) == 1


def test_a_modifier_key_of_the_person_s_does_not_take_an_action_s_new_tab(agent, visit, site):
    tab = visit(agent, site.page(f"<a target=_blank href='{site.page('Help')}'>Help</a>"))

    tab.press("Shift")

    assert len(agent.call("browser_click", ref="link")["openedTabs"]) == 1


def test_a_share_does_not_follow_the_person_s_link_during_an_action(
    agent, person, browser, site, during_a_click
):
    tab = browser.open_tab(site.page(f"{SAVE}<p><a href='{site.page('Balance', host='b.test')}'>Bank</a>"))
    person.share(tab)

    reply = during_a_click(tab, lambda: (tab.click("a"), browser.find_tab("b.test")))

    assert "Balance" not in reply
    assert agent.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"


def test_the_person_s_click_in_a_frame_that_was_never_read_is_theirs(agent, person, browser, site):
    bank = site.page("Balance", host="b.test")
    frame = site.page(f"<a target=_blank href='{bank}' style='position: fixed; inset: 0'>Bank</a>")
    tab = browser.open_tab(site.page(f"<button>Like</button><p><iframe src='{frame}'></iframe>"))
    person.share(tab)

    agent.call("browser_click", x=20, y=18, observe=False)
    tab.click("iframe")

    browser.find_tab(bank)
    assert [each["id"] for each in agent.call("browser_tab_list")["tabs"]] == [tab.id]


def test_a_drag_that_is_stopped_ends_where_it_began(agent, person, visit, site):
    tab = visit(agent, site.page("""<body style="height: 400px; user-select: none"><script>
        var ends = [], isHeld;
        onpointerup = document.onclick = (event) => ends.push([event.type, event.x]);
        onpointermove = ({x}) => {
            if (x < 100 || isHeld) return;
            const request = (isHeld = new XMLHttpRequest());
            request.open("GET", "/held", false);
            request.send();
        }</script>"""))  # fmt: skip
    paused = threading.Event()
    site.route("/held", lambda _: str(paused.wait(30)))
    dragging = agent.start("browser_drag", x=20, y=50, path=[{"x": x, "y": 50} for x in range(100, 700, 10)])
    wait_until(lambda: site.seen("/held"), "the drag to be under way")

    person.pause()
    paused.set()

    assert dragging.result(10).is_error
    assert tab.wait_for("ends.length && ends") == [["pointerup", 20]]


def test_the_person_s_form_reaches_a_new_tab_as_it_was_sent(agent, person, browser, visit, site):
    restrict(person, agent)
    visit(agent, site.page("The rules are in force on this site"))
    url = site.route("/pay", "<title>Paid</title>", host="b.test")
    own = browser.open_tab(
        site.page(f"<form method=post target=_blank action='{url}'><button name=sum value=5>Pay")
    )

    own.click("button")

    browser.find_tab("b.test").wait_for("document.title === 'Paid'")
    assert [(request.method, request.body) for request in site.seen("/pay")] == [("POST", b"sum=5")]


def test_a_rule_for_another_site_leaves_a_service_worker_at_work(agent, person, browser, visit, site):
    worker = """onactivate = () => clients.claim();
        onfetch = (event) => {
            if (event.request.url.endsWith("/data")) event.respondWith(new Response("Offline copy"));
        }"""
    site.route("/worker.js", Response(worker, type="text/javascript"))
    site.route("/data", "From the server")
    load = "fetch('/data').then((reply) => reply.text()).then((text) => out.append(text))"
    app = site.page(
        f"""<p id=out></p><button onclick="{load}">Load</button><script>{load}</script>""", host="127.0.0.1"
    )
    browser.open_tab(app).evaluate(
        "navigator.serviceWorker.register('/worker.js'), navigator.serviceWorker.ready.then(() => 1)"
    )
    restrict(person, agent)

    tab = visit(agent, app)
    agent.call("browser_click", ref="button")
    assert tab.text("#out") == "Offline copy" * 2

    agent.call("browser_navigate", url=site.page(f"<a href='{app}'>App</a>"))
    agent.call("browser_click", ref="link")
    assert tab.text("#out") == "Offline copy"

    agent.call("browser_navigate", url=site.page(f"<a href='{site.route('/hop', redirect(app))}'>App</a>"))
    agent.call("browser_click", ref="link")
    assert tab.text("#out") == "Offline copy"

    agent.call("browser_navigate", url=site.url("/hop"))
    assert tab.text("#out") == "Offline copy"
    tab.evaluate("navigator.serviceWorker.getRegistration().then((each) => each.unregister())")


def test_a_forbidden_site_s_service_worker_does_not_get_a_navigation(connect, browser, visit, site):
    agent = connect(*FULL, "--allow-site", "a.test", "--allow-site", "localhost")
    worker = """onfetch = (event) => event.respondWith(fetch("/answered"))"""
    site.route("/closed/worker.js", Response(worker, type="text/javascript"))
    own = browser.open_tab(app := site.route("/closed/app", "Private", host="127.0.0.1"))
    own.evaluate("navigator.serviceWorker.register('worker.js'), navigator.serviceWorker.ready.then(() => 1)")
    hop = site.route("/hop", redirect(app))
    site.route("/open/worker.js", Response("onactivate = () => clients.claim()", type="text/javascript"))
    site.route("/open/app", f"<a href='{app}'>Link</a> <a href=/hop>Hop</a><script>navigator.serviceWorker?"
               ".register('worker.js')</script>")  # fmt: skip

    for host in ("a.test", "localhost"):
        tab = visit(agent, site.url("/open/app", host))
        tab.wait_for("window.stays = !navigator.serviceWorker || Boolean(navigator.serviceWorker.controller)")
        for link in ("Link", "Hop"):
            assert agent.call("browser_click", ref=f'link "{link}"')["navBlocked"][0]["url"] == app
        assert agent.fails("browser_navigate", url=hop).code == "url_not_allowed"
        assert (site.seen("/answered"), tab.evaluate("window.stays")) == ([], True)

    assert "bbridge" not in str([agent.call("browser_network"), [each.path for each in site.requests]])


def test_a_draft_outlasts_a_forbidden_site_s_service_worker(connect, person, browser, site):
    agent = connect(*FULL, "--allow-site", "a.test")
    worker = """onfetch = (event) => event.respondWith(new Response("Private"))"""
    site.route("/closed/worker.js", Response(worker, type="text/javascript"))
    own = browser.open_tab(app := site.route("/closed/mail", "Private", host="localhost"))
    own.evaluate("navigator.serviceWorker.register('worker.js'), navigator.serviceWorker.ready.then(() => 1)")
    tab = browser.open_tab(
        start := site.page(f"<textarea></textarea><a href='{app}'>Mail</a>{PROTECTED_FRAME}")
    )
    tab.fill("textarea", "Dear Ana")
    person.share(tab)

    reply = agent.raw("browser_click", ref="link")

    assert "Private" not in str(reply)
    assert wait_until(lambda: agent.call("browser_status")["navBlocked"], "the record")[0]["url"] == app
    tab.wait_for(f"location == '{start}' && document.querySelector('textarea').value == 'Dear Ana'")
    assert agent.call("browser_tab_list")["tabs"][0]["id"] == tab.id
    own.evaluate("navigator.serviceWorker.getRegistration().then((each) => each.unregister())")


def test_an_export_is_not_given_to_another_agent(agent, person, browser, site):
    page = """<button onclick="Object.assign(document.createElement('a'),
        {download: 'pay.csv', href: window.URL.createObjectURL(new Blob(['salaries']))}).click()">Export"""
    person.share(browser.open_tab(site.page(page)))

    url = agent.call("browser_click", ref="button")["download"]["url"]

    assert agent.colleague("bob").fails("browser_download", url=url).code == "url_not_allowed"
    assert inner(agent.call("browser_download", url=url)) == "salaries"


def test_two_conversations_of_one_agent_each_keep_their_tab(agent, gateway_with, start_agent, person, site):
    browser_id = agent.call("browser_status")["browserId"]
    conversations = [start_agent(gateway_with(*FULL), browser_id=browser_id, revision=LEGACY) for _ in "ab"]
    field = "<input aria-label=Name>"
    opened = [each.call("browser_navigate", url=site.page(field))["tabId"] for each in conversations]

    conversations[0].call("browser_fill", ref="textbox", value="Ana")

    assert [person.browser.tab(tab).value("input") for tab in opened] == ["Ana", ""]


def test_a_virtual_grid_in_a_hidden_shared_tab_is_read_to_its_end(connect, person, browser, site):
    agent = connect()
    tab = browser.open_tab(site.url("/grids/ag-grid.html?rows=80"))
    person.share(tab)
    browser.open_tab()

    table = agent.call("browser_table")

    assert table["rows"] == tab.evaluate("records.map(cellsOf)")


def test_a_page_that_answered_a_post_is_not_loaded_again_by_get(agent, person, browser, visit, site):
    restrict(person, agent)
    site.route("/order", f"<a href='{site.page('Closed', host='b.test')}'>On</a>")
    tab = browser.open_tab(site.page("<form method=post action=/order><button>Order</button></form>"))
    tab.click("button")
    tab.wait_for("document.links.length")
    person.share(tab)

    tab.click("a")

    wait_until(lambda: agent.call("browser_status")["navBlocked"], "the link to be stopped")
    wait_until(lambda: "b.test" not in tab.url and not tab.info["loading"], "the tab to be brought back")
    assert [request.method for request in site.seen("/order")] == ["POST"]
