"""A page that has come only in part is never passed off as the whole."""

import threading

import pytest

from tests.support.agent import parsed
from tests.support.replies import inner
from tests.support.site import HTML, Response
from tests.support.waiting import wait_until

# Browsers hold back the first kilobyte of a document, to look for its character set.
FIRST_HALF = f"""<!doctype html><!--{" " * 2000}--><p>First half</p>
    <table><tr><th>Order<tr><td>1<tr><td>2</tr><script>fetch("/drawn")</script>"""
LOADING, CUT_OFF = "~ the page is still loading", "~ loading ended before the whole page had come"


@pytest.fixture
def rest():
    """Set it to let the second half of a page go."""
    released = threading.Event()
    yield released
    released.set()


def held_up(site, rest, kind=HTML):
    def halves():
        yield FIRST_HALF
        rest.wait()
        yield "<tr><td>3</table>Second half"

    return site.route("/halves", lambda _: Response(halves(), type=kind))


def broken_off(site, kind=HTML):
    def half():
        yield FIRST_HALF
        # Chromium drops what it has not yet parsed.
        wait_until(lambda: kind != HTML or site.seen("/drawn"), "the first half")

    return site.route("/broken", lambda _: Response(half(), type=kind, headers={"Content-Length": 90_000}))


def assert_told_as_part(agent, note):
    replies = [agent.call(tool) for tool in ("browser_snapshot", "browser_read")]
    replies.append(agent.call("browser_find", text="Second half"))
    assert [(reply.get("partial"), note in inner(reply)) for reply in replies] == [(True, True)] * 3
    table = agent.call("browser_table")
    assert (table["rows"], table["complete"], table["partial"]) == ([["1"], ["2"]], False, True)
    assert "total" not in table


def test_a_page_is_partial_until_its_end_has_come(agent, site, rest):
    agent.call("browser_navigate", url=held_up(site, rest), waitFor="none")
    agent.call("browser_wait", text="First half")

    assert_told_as_part(agent, LOADING)
    assert agent.fails("browser_wait", textGone="Second half", timeoutMs=100).code == "timeout"

    rest.set()
    wait_until(lambda: "partial" not in agent.call("browser_snapshot"), "the whole page")
    table = agent.call("browser_table")
    assert (table["total"], table["complete"]) == (3, True)


def test_a_page_whose_script_holds_up_the_rest_is_partial(agent, site):
    url = site.page(f'{FIRST_HALF}</table><script src="{site.slow("/late.js", None)}"></script>Second half')
    agent.call("browser_navigate", url=url, waitFor="none")
    agent.call("browser_wait", text="First half")

    assert_told_as_part(agent, LOADING)


@pytest.mark.parametrize("observe", [True, False])
def test_a_page_that_the_person_stops_half_way_says_so(agent, visit, site, rest, observe):
    page = visit("Start")
    going = agent.start("browser_navigate", url=held_up(site, rest), observe=observe)
    wait_until(lambda: site.seen("/drawn"), "its first half")

    page.stop_loading()

    reply = parsed(going.result(30))
    assert reply["status"] == "stopped"
    assert "before the whole page had come" in (inner(reply) if observe else reply["note"])
    assert_told_as_part(agent, CUT_OFF)


def test_a_page_that_broke_off_is_partial_until_it_is_loaded_whole(agent, visit, site):
    visit("Start")
    assert agent.fails("browser_navigate", url=broken_off(site)).code == "navigation_failed"

    assert_told_as_part(agent, CUT_OFF)

    site.route("/broken", FIRST_HALF)
    assert "partial" not in agent.call("browser_navigate", history="reload")


@pytest.mark.parametrize("script", ["stop()", "location = '/nothing'"])
def test_a_page_whose_script_ends_its_parsing_is_partial(agent, site, script):
    site.route("/nothing", Response(status=204))

    url = site.page(f"{FIRST_HALF}<script>{script}</script><tr><td>Second half")

    assert agent.call("browser_navigate", url=url)["status"] == "stopped"

    assert_told_as_part(agent, "~ loading was stopped")


def test_a_page_that_broke_off_is_partial_when_it_is_back_from_history(agent, visit, site):
    visit("Start")
    agent.fails("browser_navigate", url=broken_off(site))
    agent.call("browser_snapshot")
    agent.call("browser_navigate", url=site.page("Elsewhere"))

    agent.raw("browser_navigate", history="back")

    assert agent.call("browser_find", text="Second half")["partial"]


def test_a_frame_that_is_still_arriving_says_so_in_its_place(agent, site, rest):
    url = site.page(f"Top<iframe src={held_up(site, rest)}></iframe>")
    agent.call("browser_navigate", url=url, waitFor="domcontentloaded")
    agent.call("browser_wait", text="First half")

    assert f"iframe\n {LOADING}" in inner(agent.call("browser_snapshot"))
    assert agent.call("browser_find", text="Second half")["partial"]


def test_a_text_file_that_broke_off_is_partial(agent, visit, site):
    visit("Start")
    agent.fails("browser_navigate", url=broken_off(site, "text/plain"))

    reply = agent.call("browser_read")

    assert (reply["partial"], CUT_OFF in inner(reply)) == (True, True)


def test_a_text_file_is_read_again_until_its_end_has_come(agent, site, rest):
    agent.call("browser_navigate", url=held_up(site, rest, "text/plain; charset=utf-8"), waitFor="none")
    agent.call("browser_wait", text="First half")
    assert LOADING in inner(agent.call("browser_read"))

    rest.set()

    wait_until(lambda: "partial" not in agent.call("browser_read"), "the whole file")
    assert "Second half" in inner(agent.call("browser_read"))


def test_a_frame_that_a_script_writes_and_never_closes_is_whole(agent, visit):
    visit("<iframe></iframe>").evaluate("frames[0].document.write('Written')")

    reply = agent.call("browser_snapshot")

    assert ("Written" in inner(reply), "partial" in reply) == (True, False)
