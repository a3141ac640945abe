"""With only some sites allowed, the others' servers hear nothing and their pages stay unread."""

import json
import re
from urllib.parse import urlsplit

import pytest

from tests.support.proxy import Proxy
from tests.support.replies import colour_at, inner, picture
from tests.support.site import redirect
from tests.support.waiting import wait_until

BY_SITE = ("--permission", "full", "--allow-site", "a.test", "--allow-site", "*.c.test")
BY_PATTERN = ("--permission", "navigate-allowlist", "--allow-url", r"^http://a\.test:\d+/(page-|hop)")
TOO_LARGE = "|".join(rf"^http://a\.test:\d+/{word}" for word in ["page-", *(f"{n}-" * 40 for n in range(20))])
WAYS_OUT = {
    "link": "<a href='{url}'>Go</a>",
    "post": "<form method=post action='{url}'><button>Go</button></form>",
    "redirect": "<a href='/hop'>Go</a>",
    "script": "<button onclick='location = `{url}`'>Go</button>",
    "meta refresh": "<button onclick='document.head.innerHTML += `<meta http-equiv=refresh "
    'content="0;url={url}">`\'>Go</button>',
    "new tab": "<a target=_blank href='{url}'>Go</a>",
    "new tab and redirect": "<a target=_blank href='/hop'>Go</a>",
    "sandboxed frame": "<iframe sandbox='allow-popups allow-scripts' "
    "srcdoc='<a target=_blank href={url}>Go</a>'></iframe>",
    "sandboxed frame's pop-up": "<iframe sandbox='allow-popups allow-scripts' "
    "srcdoc='<button onclick=window.open(`{url}`)>Go</button>'></iframe>",
    "pop-up": "<button onclick='window.open(`{url}`)'>Go</button>",
}


@pytest.fixture
def outside(site):
    url = site.route("/outside", "<title>Outside title</title>Outside words", host="b.test")
    site.route("/hop", redirect(url))
    return url


def blocked(agent):
    return wait_until(lambda: agent.call("browser_status")["navBlocked"], "a record in navBlocked")


def assert_back_on(agent, tab, url):
    wait_until(lambda: tab.url == url and not tab.info["loading"], "the tab to be on its allowed page")
    assert agent.call("browser_snapshot", tabId=tab.id)["url"] == url


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_forbidden_navigation_is_stopped_before_its_request_leaves(connect, visit, site, outside, way):
    agent = connect(*BY_SITE)
    tab = visit(agent, start := site.page(WAYS_OUT[way].format(url=outside)))

    reply = agent.raw("browser_click", ref='text "Go"')

    record = blocked(agent)[-1]
    assert (record["url"], record["from"], record["code"]) == (outside, start, "url_not_allowed")
    assert_back_on(agent, tab, start)
    assert site.seen(host="b.test") == []
    assert "Outside" not in str(reply)
    assert agent.call("browser_status")["urlGuard"] == "before-request"


def test_a_page_that_leaves_each_time_it_loads_stays_and_can_be_used(connect, visit, site, outside):
    agent = connect(*BY_SITE)
    moving = site.page(f"""<meta http-equiv=refresh content="0;url={outside}">
        <button onclick="fetch('/stayed')">Stay</button>""")
    tab = visit(agent, moving)

    assert blocked(agent)[-1]["from"] == moving
    wait_until(lambda: not agent.raw("browser_click", ref="button").is_error and site.seen("/stayed"))

    assert_back_on(agent, tab, moving)
    agent.raw("browser_evaluate", fn=f"() => location = '{outside}'")
    assert_back_on(agent, tab, moving)
    assert site.seen(host="b.test") == []


def test_an_allowed_frame_from_another_site_opens_no_forbidden_tab(connect, visit, site, outside):
    agent = connect(*BY_SITE)
    frame = site.page(WAYS_OUT["pop-up"].format(url=outside), host="c.test")
    visit(agent, site.page(f"<iframe src='{frame}'></iframe>"))

    agent.call("browser_click", ref="button")

    assert blocked(agent)[-1]["url"] == outside
    assert site.seen(host="b.test") == []


def test_a_blocked_address_does_not_show_a_typed_password(connect, visit, site, outside):
    agent = connect(*BY_SITE)
    visit(agent, site.page(f"<form action='{outside}'><input type=password name=p aria-label=Key></form>"))

    agent.raw("browser_type", ref="textbox", text="hunter2-x\n")

    assert [record["url"] for record in blocked(agent)] == [f"{outside}?p=••••"]


def test_a_pattern_limits_paths_too_and_minds_case(connect, visit, site):
    agent = connect(*BY_PATTERN)
    tab = visit(agent, start := site.page("<a href='/PAGE-1'>Go</a>"))

    reply = agent.raw("browser_click", ref="link")

    assert "url_not_allowed" in str(reply)
    assert blocked(agent)[-1]["tabId"] == tab.id
    assert_back_on(agent, tab, start)
    assert site.seen("/PAGE-1") == []


def test_arguments_are_checked_as_the_browser_reads_them(connect, visit, site):
    agent = connect(*BY_SITE)
    tab = visit(agent, start := site.page("Start"))
    port = site.port
    disguised = [
        f"http://a.test@b.test:{port}/",
        f"http://a.test:{port}@b.test:{port}/",
        f"http://sub.a.test:{port}/",
        f"http://b.test:{port}\\@a.test/",
        f"http://b.test:{port}/#http://a.test/",
        f"http://xc.test:{port}/",
    ]

    for url in disguised:
        for tool in ("browser_navigate", "browser_tab_open", "browser_download"):
            assert agent.fails(tool, url=url).code == "url_not_allowed", (tool, url)

    assert {request.host for request in site.requests} == {"a.test"}
    assert tab.url == start
    for host in ("A.TEST", "c.test", "sub.c.test"):
        assert "Fine" in inner(agent.call("browser_navigate", url=site.page("Fine", host=host)))


def test_only_web_addresses_are_reachable_even_with_no_list(agent, browser, visit, site):
    tab = visit(agent, start := site.page("Start"))
    urls = [
        "javascript:document.title='x'",
        " JaVa\tScript:void 0",
        "data:text/html,x",
        "file:///",
        "about:config",
        "chrome://version",
        f"view-source:{start}",
        f"blob:{start}",
        browser.extension_url + "pages/options.html",
    ]

    for url in urls:
        for tool in ("browser_navigate", "browser_tab_open"):
            assert agent.fails(tool, url=url).code == "url_not_allowed", (tool, url)

    assert tab.url == start


def test_a_forbidden_frame_is_never_read_driven_or_pictured(connect, visit, site):
    agent = connect(*BY_SITE)
    inside = "<body style='background: red; margin: 0'><input autofocus style='opacity: 0; width: 99vw; "
    inside += (
        "height: 99vh' aria-label='Hidden field' onclick='fetch(`/driven`)' onkeydown='fetch(`/driven`)'>"
    )
    inside += "Hidden words<script>console.log('Hidden log'); fetch('/hidden-request')</script>"
    style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
    tab = visit(
        agent, site.page(f"<iframe style='{style}' src='{site.page(inside, host='b.test')}'></iframe>")
    )

    replies = [agent.call(f"browser_{tool}") for tool in ("snapshot", "read", "console", "network")]
    assert not re.search("Hidden|hidden-request", json.dumps(replies))
    assert agent.call("browser_find", text="Hidden")["total"] == 0
    for options in ({}, {"fullPage": True}):
        assert colour_at(picture(agent, **options)[0]) != "red"

    agent.fails("browser_click", x=200, y=200)
    agent.fails("browser_fill", ref='textbox "Hidden field"', value="x")
    tab.evaluate("document.querySelector('iframe').focus()")
    agent.fails("browser_press", key="a")
    agent.fails("browser_type", text="a")
    assert site.seen("/driven") == []


def test_a_pattern_too_large_for_the_browser_s_rules_still_holds(connect, browser, visit, site, outside):
    agent = connect("--permission", "full", "--allow-url", TOO_LARGE)
    tab = visit(agent, start := site.page(WAYS_OUT["link"].format(url=outside)))

    reply = agent.raw("browser_click", ref="link")

    assert "Outside" not in str(reply)
    assert blocked(agent)[-1]["url"] == outside
    assert_back_on(agent, tab, start)
    status = agent.call("browser_status")
    if browser.name == "chromium":
        assert status["urlGuard"] == "after-load"
        assert "too large" in status["urlGuardNote"]
    else:  # Firefox asks the extension about each request, so size is no obstacle.
        assert (status["urlGuard"], site.seen(host="b.test")) == ("before-request", [])


@pytest.mark.parametrize("way", ["link", "new tab", "new tab and redirect", "pop-up"])
def test_the_person_s_own_tabs_go_where_they_like(connect, browser, visit, site, outside, way):
    agent = connect(*BY_SITE)
    visit(agent, site.page("The rules are in force"))
    own = browser.open_tab(site.page(WAYS_OUT[way].format(url=outside)))

    own.click("a, button")

    browser.find_tab("b.test").wait_for("document.title === 'Outside title'")
    assert agent.call("browser_status")["navBlocked"] == []
    assert [request.headers["Referer"] for request in site.seen("/outside")] == [site.url()]


def test_a_forbidden_page_cannot_be_shared(connect, person, browser, outside):
    connect(*BY_SITE)

    tab = browser.open_tab(outside)

    person.sees(f"#this-tab[data-tab='{tab.id}']")
    person.sees_words("#tab-state", "doesn't allow this site")
    assert not person.popup.evaluate("document.querySelector('#share').checkVisibility()")


def test_the_person_may_take_a_shared_tab_to_a_forbidden_site(connect, person, browser, site, outside):
    agent = connect(*BY_SITE)
    tab = browser.open_tab(site.page("Shared"))
    person.share(tab)
    agent.call("browser_snapshot")

    tab.navigate(outside)

    tab.wait_for("document.title === 'Outside title'")
    assert agent.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"


def test_the_rules_hold_until_the_tab_is_taken_back(
    connect, gateway_with, person, browser, visit, site, outside, cleanup
):
    proxy = cleanup.enter_context(Proxy(gateway_with(*BY_SITE).port))
    agent = connect(*BY_SITE, via=proxy)
    tab = visit(agent, start := site.page(WAYS_OUT["post"].format(url=outside)))
    tab.evaluate("window.draft = 'My draft', void (onpagehide = () => delete window.draft)")
    proxy.cut()
    person.sees("#status[data-light=off]")

    def tries_to_leave():
        tab.evaluate("void setTimeout(() => document.forms[0].submit())")
        wait_until(lambda: len(stopped_so_far(person)) > len(before), "the navigation to be stopped")
        wait_until(lambda: tab.url == start and not tab.info["loading"], "the tab to be on its page")

    before = []
    tries_to_leave()
    before = stopped_so_far(person)
    browser.stop_worker()
    tries_to_leave()
    assert (site.seen(host="b.test"), tab.evaluate("window.draft")) == ([], "My draft")

    person.take_back(tab)
    tab.click("button")

    tab.wait_for("document.title === 'Outside title'")
    assert [request.method for request in site.seen("/outside")] == ["POST"]


def stopped_so_far(person):
    stored = person.popup.evaluate("chrome.storage.session.get('navBlocked')").get("navBlocked", {})
    return [record for records in stored.values() for record in records]


@pytest.mark.parametrize("whose", ["opened", "shared"])
def test_a_forbidden_link_leaves_a_draft_as_it_is(connect, person, browser, visit, site, outside, whose):
    agent = connect(*BY_SITE)
    page = site.page(f"<textarea></textarea><a href='{outside}'>Go</a> <a href=/hop>Hop</a>")
    tab = visit(agent, page) if whose == "opened" else browser.open_tab(page)
    if whose == "shared":
        person.share(tab)
    agent.call("browser_fill", ref="textbox", value="My draft")

    for link in ("Go", "Hop"):
        assert agent.call("browser_click", ref=f'link "{link}"')["navBlocked"][0]["url"] == outside

    assert (tab.value("textarea"), len(site.seen(urlsplit(page).path))) == ("My draft", 1)
    assert site.seen(host="b.test") == []


def test_a_new_tab_whose_first_page_redirects_outside_is_refused_and_can_go_on(connect, site, outside):
    agent = connect(*BY_SITE)

    assert agent.fails("browser_navigate", url=site.url("/hop")).code == "url_not_allowed"

    assert "Fine" in inner(agent.call("browser_navigate", url=site.page("Fine")))
    assert site.seen(host="b.test") == []
