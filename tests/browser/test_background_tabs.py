"""Agents work out of sight: in new, hidden and discarded tabs, and beside other extensions."""

import pytest

from tests.conftest import BROWSERS
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.replies import colour_at, inner, picture, ref
from tests.support.site import ROOT

DRAWN_IN_FRAMES = """<div id="app"></div><script>
    const draw = (html, colour) => requestAnimationFrame(() => requestAnimationFrame(() => {
        app.innerHTML = html;
        document.documentElement.style.background = colour;
    }));
    draw(`<input id="who" aria-label="Name">
        <button onclick="draw('Hello ' + who.value, 'red')">Greet</button>`, "white");
    </script>"""


@pytest.fixture(scope="module")
def everyday_browser(browser_name, shared_gateway):
    """Has a real window, and another extension that adds a frame to pages of d.test."""
    other = ROOT / "tests" / "pages" / "frame_adding_extension"
    pairing = pairing_for(shared_gateway, "everyday")
    with BROWSERS[browser_name](pairing, headed=True, extensions=[other]) as browser:
        wait_until_connected(shared_gateway, "everyday")
        yield browser


def opened_ids(reply):
    return [tab["id"] for tab in reply["openedTabs"]]


def work_out_of_sight(agent, browser, site):
    watch = "var log = []; document.onvisibilitychange = () => log.push(document.visibilityState)"
    persons = browser.open_tab(site.page(f"<script>{watch}</script>", host="c.test"))

    form = agent.call("browser_tab_open", url=site.page(DRAWN_IN_FRAMES))
    agent.call("browser_fill", ref=ref(form, "Name"), value="Ada")
    assert "Hello Ada" in inner(agent.call("browser_click", ref=ref(form, "Greet")))
    assert colour_at(picture(agent)[0]) == "red"

    tab = browser.tab(form["tab"]["id"])
    tab.discard()
    assert tab.info["discarded"]
    snapshot = agent.call("browser_snapshot", tabId=form["tab"]["id"])
    assert snapshot["tabId"] == tab.id
    agent.call("browser_fill", ref=ref(snapshot, "Name"), value="Grace")
    assert "Hello Grace" in inner(agent.call("browser_click", ref=ref(snapshot, "Greet")))
    if browser.name == "chromium":
        assert "browser_tab_select" in agent.fails("browser_screenshot").hint

    assert browser.active_tab() == persons
    assert "hidden" not in persons.evaluate("log")
    agent.call("browser_tab_select", tabId=tab.id)
    assert colour_at(picture(agent)[0]) == "red"


def test_hidden_and_discarded_tabs_work_and_the_person_s_tab_stays_in_front(agent, browser, site):
    work_out_of_sight(agent, browser, site)


def test_the_same_holds_in_a_real_window(shared_gateway, everyday_browser, start_agent, site):
    work_out_of_sight(start_agent(shared_gateway, browser_id="everyday"), everyday_browser, site)


def test_a_new_page_s_first_frames_are_awaited_and_an_animation_is_not(visit):
    page = visit("""<h1>Shop</h1><p id="out"></p><script>onload = function draw() {
        if (log.push(0) === 8) out.innerText = "Drawn";
        requestAnimationFrame(draw) }</script>""")

    assert ("Drawn" in inner(page.shown), page.shown.get("busy")) == (True, None)


@pytest.mark.parametrize(
    "opener",
    [
        '<a href="{url}" target="_blank">Open</a>',
        '<a href="{url}" target="_blank" rel="noopener noreferrer">Open</a>',
        '<form action="{url}" target="_blank"><button>Open</button></form>',
        "<button onclick=\"window.open('{url}')\">Open</button>",
        "<button onclick=\"window.open('{url}', 'sign-in', 'width=400,height=400')\">Open</button>",
        "<button onclick=\"open('{url}', 'sign-in', 'width=400,height=400')\">Open</button>",
    ],
    ids=["link", "noopener", "form", "window.open", "pop-up window", "the document's open"],
)
def test_a_tab_that_a_click_opens_is_named_and_owned(agent, new_agent, visit, browser, site, opener):
    page = visit(opener.format(url=site.page("<h1>Receipt</h1>", host="b.test")))
    in_front = browser.active_tab()

    (opened,) = opened_ids(agent.call("browser_click", ref=page.ref("Open")))

    assert "Receipt" in inner(agent.call("browser_snapshot", tabId=opened))
    assert {tab["id"] for tab in agent.call("browser_tab_list")["tabs"]} == {page.id, opened}
    assert new_agent().fails("browser_snapshot", tabId=opened).code == "tab_not_owned"
    assert in_front.info["active"]


def test_a_form_sent_to_a_new_tab_carries_its_fields(agent, visit, site):
    site.route("/search", "<h1>Found</h1>")
    page = visit("""<form action="/search?old=1"><input name="action" value="二 &amp; b">
        <button name="go" value="yes" formtarget="_blank">Search</button></form>""")

    assert len(opened_ids(agent.call("browser_click", ref=page.ref("Search")))) == 1

    assert [request.query for request in site.seen("/search")] == [{"action": "二 & b", "go": "yes"}]


def test_a_form_posted_to_a_new_tab_is_sent_or_the_reply_says_why_not(agent, visit, site, browser):
    site.route("/order", "<h1>Ordered</h1>")
    page = visit('<form action="/order" method="post" target="_blank"><button>Order</button></form>')

    if browser.name == "firefox":
        assert agent.fails("browser_click", ref=page.ref("Order")).code == "unsupported"
        assert site.seen("/order") == []
    else:
        assert len(opened_ids(agent.call("browser_click", ref=page.ref("Order")))) == 1
        assert len(site.seen("/order")) == 1


def test_a_new_tab_that_a_script_submits_to_or_writes_in_is_never_lost_silently(agent, visit, site, browser):
    page = visit("""<form id="query" action="/report" target="_blank"><input name="year" value="2031"></form>
        <button onclick="query.submit()">Send</button>
        <button onclick="window.open().document.write('Report')">Write</button>""")

    assert len(opened_ids(agent.call("browser_click", ref=page.ref("Send")))) == 1
    assert [request.query for request in site.seen("/report")] == [{"year": "2031"}]
    if browser.name == "firefox":
        assert agent.fails("browser_click", ref=page.ref("Write")).code == "unsupported"
    else:
        assert len(opened_ids(agent.call("browser_click", ref=page.ref("Write")))) == 1


@pytest.mark.parametrize("how", [{"button": "middle"}, {"modifiers": ["ControlOrMeta"]}])
def test_a_plain_link_can_be_opened_in_a_new_tab(agent, visit, site, how):
    page = visit(f'<a href="{site.page("<h1>Receipt</h1>")}">Open</a>')
    start = page.url

    (opened,) = opened_ids(agent.call("browser_click", ref=page.ref("Open"), **how))

    assert "Receipt" in inner(agent.call("browser_snapshot", tabId=opened))
    assert page.url == start


def test_a_click_that_closes_its_own_tab_is_a_success(agent, visit, site):
    closer = site.page("<button onclick='window.close()'>Done</button>")
    page = visit(f'<a href="{closer}" target="_blank">Open</a>')
    (opened,) = opened_ids(agent.call("browser_click", ref=page.ref("Open")))

    agent.call("browser_click", tabId=opened, ref='button "Done"')

    assert [tab["id"] for tab in agent.call("browser_tab_list")["tabs"]] == [page.id]


def test_another_extension_s_frame_does_not_stop_the_work(
    shared_gateway, everyday_browser, start_agent, site
):
    browser, agent = everyday_browser, start_agent(shared_gateway, browser_id="everyday")
    site.route("/login", "<h1>Signed in</h1>")
    login = """<form action="/login"><input name="user" aria-label="User">
        <input name="word" type="password" aria-label="Password"><button>Sign in</button></form>"""
    form = agent.call("browser_tab_open", url=site.page(login, host="d.test"))

    agent.call("browser_fill", ref=ref(form, "User"), value="ada")
    browser.tab(form["tab"]["id"]).wait_for("document.body.dataset.offered")
    agent.call("browser_type", ref=ref(form, "Password"), text="secret")
    assert "saved login" not in inner(agent.call("browser_find", text="login"))
    reply = agent.call("browser_click", ref=ref(form, "Sign in"))

    assert [request.query for request in site.seen("/login")] == [{"user": "ada", "word": "secret"}]
    assert "Signed in" in inner(reply)
