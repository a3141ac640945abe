"""Navigations that bring no new top page, or bring it late."""

import pytest

from tests.support.agent import ToolFailed, parsed
from tests.support.replies import inner
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

DELETE = "<button onclick=\"log.push('old')\">Delete</button>"


def test_a_page_that_stops_its_own_loading_is_complete(agent, site):
    picture = site.slow("/never.png", None)
    url = site.page(f'Readable <img alt src="{picture}"><script>fetch("/late").then(() => stop())</script>')

    reply = agent.call("browser_navigate", url=url)

    assert (reply["status"], inner(reply)) == ("complete", "Readable")
    assert "Loading was stopped" in reply["note"]


@pytest.mark.parametrize("before", ["nothing", "a redirect"])
def test_a_navigation_that_the_person_stops_is_no_success(agent, visit, site, before):
    page = visit("Start")
    url = site.slow("/never", None)
    if before == "a redirect":
        url = site.route("/moved", redirect(url))
    going = agent.start("browser_navigate", url=url)
    wait_until(lambda: site.seen("/never"), "the request")

    page.stop_loading()

    with pytest.raises(ToolFailed, match=r"navigation_failed.*stopped"):
        parsed(going.result(30))
    assert page.text() == "Start"


def test_an_address_that_answers_204_says_that_the_page_stays(agent, visit, site):
    page = visit("Start")

    reply = agent.call("browser_navigate", url=site.route("/ping", Response(status=204)))

    assert (reply["httpStatus"], reply["url"]) == (204, page.url)
    assert "stays" in reply["note"]


def test_the_status_is_that_of_the_page_shown(agent, site):
    site.route("/ping", Response(status=204))

    reply = agent.call("browser_navigate", url=site.page("Landing<script>location = '/ping'</script>"))

    assert (reply["httpStatus"], "note" in reply) == (200, False)


@pytest.mark.parametrize("kind", ["image/tiff", "video/x-msvideo"])
def test_a_picture_or_video_that_no_tab_can_show_is_a_download(agent, visit, site, browser, kind):
    visit("Start")

    reply = agent.call("browser_navigate", url=site.route("/scan", Response(b"II*\0", type=kind)))

    assert reply["download"]["mimeType"] == kind
    assert not list(browser.downloads.glob("scan*"))


def test_a_file_of_no_stated_type_ends_the_wait(agent, visit, site, browser):
    visit("Start")

    reply = agent.call("browser_navigate", url=site.route("/untyped", Response(bytes(range(200)), type="")))

    assert (reply["status"], reply["download"]["name"]) == ("complete", "untyped")
    assert not list(browser.downloads.glob("untyped*"))


def test_a_page_that_a_dialog_holds_up_is_not_complete(agent, visit, site):
    visit("Start")

    reply = agent.call("browser_navigate", url=site.page("<script>alert('First')</script>Body"))

    assert (reply["status"], reply["dialog"]["message"]) == ("timeout", "First")
    assert "Body" in inner(agent.call("browser_dialog", accept=True))


def test_a_slow_page_can_be_asked_for_again(agent, visit, site):
    visit("Start")
    url = site.slow("/slow", 1.5, "Arrived")
    agent.call("browser_navigate", url=url, waitFor="none")

    reply = agent.call("browser_navigate", url=url)

    assert (reply["status"], inner(reply)) == ("complete", "Arrived")


def test_going_back_without_waiting_names_the_page_ahead(agent, site):
    unkept = Response("Earlier", headers={"Cache-Control": "no-store"})
    earlier = site.route("/earlier", unkept)
    agent.call("browser_navigate", url=earlier)
    agent.call("browser_navigate", url=site.page("Later"))
    site.slow("/earlier", None, unkept)

    assert agent.call("browser_navigate", history="back", waitFor="none")["url"] == earlier


def test_going_to_the_fragment_that_the_tab_is_at_completes(agent, visit):
    url = visit('<h2 id="end">End</h2>').url + "#end"

    assert [agent.call("browser_navigate", url=url)["status"] for _ in range(2)] == ["complete"] * 2


def test_back_and_forward_can_move_a_frame_alone(agent, visit, site):
    site.route("/first", "<a href=/second>Next</a>")
    site.route("/second", "Second step")
    page = visit("<iframe src=/first></iframe>")
    agent.call("browser_click", ref='link "Next"')

    assert "Next" in inner(agent.call("browser_navigate", history="back"))
    assert page.evaluate("frames[0].location.pathname") == "/first"
    assert "Second step" in inner(agent.call("browser_navigate", history="forward"))


def leave_and_click(url):
    return [
        {"tool": "browser_navigate", "args": {"url": url, "timeoutMs": 500}},
        {"tool": "browser_click", "args": {"ref": "button"}},
    ]


def test_a_batch_s_action_waits_for_the_page_that_it_is_meant_for(agent, visit, site):
    page = visit("<button onclick=\"fetch('/deleted')\">Delete</button>")
    url = site.slow("/next", 2, "<button onclick='this.after(`Saved`)'>Save</button>")

    agent.call("browser_batch", steps=leave_and_click(url))

    assert site.seen("/deleted") == []
    assert "Saved" in page.text()


@pytest.mark.parametrize("seconds", [0, 2])
def test_a_batch_stops_if_that_page_does_not_come(agent, visit, site, seconds):
    page = visit(DELETE)
    url = site.slow("/next", seconds, Response(status=204))

    failure = agent.fails("browser_batch", steps=leave_and_click(url))

    assert (failure.code, page.log) == ("navigation_failed", [])
