"""browser_navigate, and what a reply shows of a new page."""

import socket

import pytest

from tests.support.replies import inner, read_to_end, ref
from tests.support.site import Response, redirect


def test_the_reply_has_the_final_address_and_the_start_of_the_page(agent, site, browser):
    target = site.page("<h1>Moved here</h1><a href='/'>Home</a>", host="b.test", title="New place")

    reply = agent.call("browser_navigate", url=site.route("/old", redirect(target)))

    assert (reply["url"], reply["title"]) == (target, "New place")
    assert (reply["httpStatus"], reply["status"], reply["untrusted"]) == (200, "complete", True)
    assert "Moved here" in inner(reply)
    assert browser.tab(reply["tabId"]).url == target


@pytest.mark.parametrize("status", [404, 500])
def test_an_error_status_is_a_page_like_any_other(agent, site, status):
    reply = agent.call("browser_navigate", url=site.route("/broken", Response("<h1>Sorry</h1>", status)))

    assert reply["httpStatus"] == status
    assert "Sorry" in inner(reply)


def test_a_refused_connection_is_navigation_failed_and_the_tab_stays_usable(agent, visit, site):
    visit("start")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        error = agent.fails("browser_navigate", url=f"http://127.0.0.1:{not_listening.getsockname()[1]}/")

    assert error.code == "navigation_failed"
    assert "Recovered" in inner(agent.call("browser_navigate", url=site.page("Recovered")))


@pytest.mark.parametrize(
    ("options", "status"), [({"timeoutMs": 3000}, "timeout"), ({"waitFor": "domcontentloaded"}, "complete")]
)
def test_a_page_that_never_finishes_loading_can_still_be_read(agent, visit, site, options, status):
    visit("The site's process has started")
    url = site.page(f'<p>Readable</p><img src="{site.slow("/never.png", None)}">')

    reply = agent.call("browser_navigate", url=url, **options)

    assert reply["status"] == status
    assert "Readable" in inner(reply)
    assert "Readable" in inner(agent.call("browser_snapshot"))


def test_wait_for_none_does_not_wait_for_the_server(agent, visit, site):
    visit("start")

    reply = agent.call("browser_navigate", url=site.slow("/never", None), waitFor="none", timeoutMs=3000)

    assert reply.get("status") != "timeout"


def test_back_forward_and_reload(agent, site):
    first = site.page("<button onclick=\"this.innerText = 'Pressed'\">First</button>")
    second = site.route("/counted", lambda _: f"Visit {len(site.seen('/counted'))}", host="b.test")
    for url in (first, second):
        agent.call("browser_navigate", url=url)

    assert "Visit 2" in inner(agent.call("browser_navigate", history="reload"))
    back = agent.call("browser_navigate", history="back")
    assert back["url"] == first
    assert "Pressed" in inner(agent.call("browser_click", ref=ref(back, "First")))
    assert agent.call("browser_navigate", history="forward")["url"] == second
    assert agent.fails("browser_navigate", history="forward").code == "navigation_failed"


def test_going_to_a_fragment_of_the_same_page_completes(agent, visit):
    page = visit('<p style="height: 3000px">Top</p><h2 id="end">End</h2>')

    reply = agent.call("browser_navigate", url=page.url + "#end")

    assert reply["status"] == "complete"
    assert page.evaluate("scrollY") > 2000


@pytest.mark.parametrize(
    "control",
    [
        '<a href="{url}">Next</a>',
        '<form action="{url}" method="post"><button>Next</button></form>',
        "<button onclick=\"location = '{url}'\">Next</button>",
        "<button onclick=\"fetch('/save').then(() => location = '{url}')\">Next</button>",
    ],
    ids=["link", "form", "script", "after a request"],
)
def test_a_click_that_navigates_returns_the_new_page(agent, visit, site, control):
    url = site.slow("/next", 0.15, "<title>Step two</title><button>Finish</button>", host="b.test")
    page = visit(control.format(url=url))

    reply = agent.call("browser_click", ref=page.ref("Next"))

    assert (reply["url"], reply["title"]) == (url, "Step two")
    assert 'button "Finish"' in inner(reply)


def test_a_link_that_answers_204_leaves_the_page_and_its_refs(agent, visit, site):
    site.route("/ping", Response(status=204))
    page = visit('<a href="/ping">Ping</a>')

    for _ in range(2):
        assert not agent.call("browser_click", ref=page.ref("Ping")).get("busy")
    assert len(site.seen("/ping")) == 2


def test_a_route_change_in_a_single_page_app_shows_the_new_view(agent, visit, site):
    page = visit("""<main id="view"><a href="/inbox" onclick="event.preventDefault();
        history.pushState(null, '', this.href); view.innerHTML = '<h1>Three unread</h1>'">Inbox</a></main>""")

    reply = agent.call("browser_click", ref=page.ref("Inbox"))

    assert reply["url"] == site.url("/inbox")
    assert "Three unread" in inner(reply)


def test_content_fetched_on_load_is_in_the_reply(visit, site):
    site.slow("/orders", 0.2, "Order 1042")

    page = visit(
        "<p id=out>Loading<script>fetch('/orders').then(r => r.text()).then(t => out.innerText = t)</script>"
    )

    assert "Order 1042" in inner(page.shown)


@pytest.mark.parametrize("main", ["main", 'div role="main"'])
def test_main_content_comes_before_long_navigation_and_the_cursor_reaches_the_rest(agent, visit, main):
    links = "".join(f'<li><a href="/{n}">Department {n}</a>' for n in range(300))
    page = visit(f"<nav><ul>{links}</ul></nav><{main}><h1>Quarterly report</h1>")

    assert len(page.shown["text"].encode()) <= 4000
    assert "Quarterly report" in inner(page.shown)
    whole = "\n".join(map(inner, read_to_end(agent, first=page.shown)))
    assert [whole.count(f'"Department {n}"') for n in range(300)] == [1] * 300


def test_a_port_that_browsers_block_is_navigation_failed(agent):
    assert "port" in agent.fails("browser_navigate", url="http://127.0.0.1:1/").message.lower()
