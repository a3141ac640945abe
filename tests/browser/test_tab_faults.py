"""What browsers do to tabs: each mishap is named at once, and the tab can be used again."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from tests.support.agent import parsed
from tests.support.replies import colour_at, inner, picture
from tests.support.site import redirect
from tests.support.waiting import wait_until

DELETE = "<button onclick=\"log.push(confirm('Sure?'))\">Delete</button>"
# Chromium throws the debugger out of a tab that holds such a frame.
PROTECTED_FRAME = """<iframe sandbox="allow-scripts" srcdoc="<script>
    location = URL.createObjectURL(new Blob(['Preview'], {type: 'text/html'}))</script>"></iframe>"""
# The next detaching lets the held request go, and then waits until the warning shows.
DETACH_TOO_LATE = """(({chrome: {debugger: api, webNavigation}}) => {
    const {detach} = api;
    api.detach = async (tab) => {
        api.detach = detach;
        const shown = new Promise((resolve) => webNavigation.onErrorOccurred.addListener(resolve));
        await api.sendCommand(tab, "Fetch.disable");
        api.sendCommand(tab, "Fetch.enable").catch(() => {});
        await shown;
        return api.detach(tab);
    };
})"""
debugger_only = pytest.mark.limit("firefox", reason="it has no debugger to lose")


@pytest.mark.parametrize("in_front", [False, True])
def test_a_crashed_tab_is_named_and_can_be_reloaded(agent, visit, in_front):
    page = visit("<h1>Orders</h1>", host="e.test", active=in_front)

    page.crash()

    failure = agent.fails("browser_snapshot")
    assert "crashed" in failure.message
    assert "reload" in failure.hint
    assert "Orders" in inner(agent.call("browser_navigate", history="reload"))


def test_a_crashed_tab_that_gets_no_new_page_is_still_named(agent, visit, site):
    page = visit("<h1>Orders</h1>", host="e.test")
    page.crash()
    agent.fails("browser_snapshot")

    agent.raw("browser_navigate", history="forward")

    assert "crashed" in agent.fails("browser_snapshot").message


def test_a_crash_ends_the_action_that_was_waiting(agent, visit, site):
    page = visit(
        f"<button onclick='fetch(`{site.slow('/save', None, host='e.test')}`)'>Save</button>", host="e.test"
    )
    clicking = agent.start("browser_click", ref="button")
    wait_until(lambda: site.seen("/save"), "the request")

    page.crash()

    assert "crashed" in clicking.result(30).content[0].text


@pytest.mark.parametrize(("mishap", "cause"), [("crash", "crashed"), ("discard", "unloaded")])
def test_a_script_that_loses_its_page_is_told_why(agent, visit, site, mishap, cause):
    page = visit("<h1>Orders</h1>", host="e.test")
    running = agent.start("browser_evaluate", fn="() => new Promise(() => fetch('/begun'))")
    wait_until(lambda: site.seen("/begun"), "the script")

    getattr(page, mishap)()

    assert cause in running.result(30).content[0].text
    assert "Orders" in inner(agent.call("browser_navigate", history="reload"))


@pytest.mark.limit("firefox", reason="a reload leaves an unloaded tab blank, so its address is loaded anew")
def test_waking_a_tab_adds_nothing_to_its_history(agent, visit, site):
    page = visit("<h1>Shop</h1>")
    agent.call("browser_navigate", url=site.page("<h1>Orders</h1>"))
    page.discard()

    assert "Orders" in inner(agent.call("browser_snapshot"))
    assert "Shop" in inner(agent.call("browser_navigate", history="back"))


@pytest.mark.limit("firefox", reason="it freezes no tabs")
def test_a_frozen_tab_is_woken(agent, visit, browser):
    page = visit("<button onclick='setTimeout(() => log.push(1))'>Go</button>")
    with browser.session(page.id) as send:
        send("Page.setWebLifecycleState", {"state": "frozen"})

    agent.call("browser_click", ref="button")

    assert page.log == [1]


@pytest.fixture
def self_signed():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("b.test").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"https://b.test:{server.server_port}/"
        server.shutdown()


def test_a_tab_goes_on_after_a_certificate_warning(agent, visit, site, self_signed):
    page = visit(f"<a href='{self_signed}'>Intranet</a>")
    good = site.page(f"<script>var log = []</script>{DELETE}")

    for tool, args in [("browser_click", {"ref": "link"}), ("browser_navigate", {"url": self_signed})]:
        assert "certificate warning" in agent.fails(tool, **args).hint
        assert "certificate warning" in agent.fails("browser_snapshot").hint
        assert "Delete" in inner(agent.call("browser_navigate", url=good))

    agent.call("browser_click", ref="button")
    agent.call("browser_dialog", accept=True)
    assert page.log == [True]


def test_a_redirect_to_a_certificate_warning_is_named(agent, visit, site, self_signed):
    visit("Start")

    failure = agent.fails("browser_navigate", url=site.route("/secure", redirect(self_signed)))

    assert "certificate warning" in failure.hint


def test_a_tab_that_a_page_opens_on_a_certificate_warning_goes_on(agent, visit, site, self_signed):
    visit(f"<a target='_blank' href='{self_signed}'>Intranet</a>")
    tab = agent.call("browser_click", ref="link")["openedTabs"][0]["id"]
    wait_until(lambda: agent.raw("browser_snapshot", tabId=tab).is_error, "the warning")

    assert "Good" in inner(agent.call("browser_navigate", tabId=tab, url=site.page("Good")))


@debugger_only
def test_a_tab_goes_on_when_the_warning_came_before_the_debugger_could_leave(
    agent, visit, browser, site, self_signed
):
    visit("Start")
    with browser.background() as apply:
        apply(DETACH_TOO_LATE, 0)
    agent.fails("browser_navigate", url=self_signed)

    assert "Start" in inner(agent.call("browser_navigate", history="back"))
    assert "Good" in inner(agent.call("browser_navigate", url=site.page("Good")))


def test_a_script_is_told_of_a_certificate_warning(agent, visit, self_signed):
    visit("Start")
    agent.fails("browser_navigate", url=self_signed)

    assert "certificate warning" in agent.fails("browser_evaluate", fn="() => 1").hint


def wake_background(agent, browser):
    browser.open_extension_page("pages/popup.html")
    wait_until(lambda: not agent.raw("browser_tab_list").is_error, "the link")


@pytest.mark.limit("firefox", reason="it does not say that a tab shows an error page")
def test_an_error_page_from_before_a_stop_is_not_taken_for_a_file(agent, visit, browser, self_signed):
    visit("Start")
    agent.fails("browser_navigate", url=self_signed)

    browser.stop_worker()
    wake_background(agent, browser)

    assert agent.fails("browser_snapshot").code == "page_not_injectable"


def test_a_dialog_that_opens_while_the_background_is_stopped_is_answered(agent, visit, browser, site):
    page = visit(DELETE)
    agent.call("browser_hover", ref="button")
    browser.stop_worker()

    page.evaluate("void setTimeout(() => navigator.sendBeacon('/asking') && log.push(confirm('Late?')))")
    wait_until(lambda: site.seen("/asking"), "the question")
    wake_background(agent, browser)

    wait_until(lambda: agent.raw("browser_snapshot").is_error, "word of the dialog")
    assert agent.fails("browser_snapshot").code == "dialog_open"
    agent.call("browser_dialog", accept=True)
    assert page.log == [True]


def test_a_dialog_outlasts_a_stop_of_the_background(agent, visit, browser, site):
    page = visit(DELETE)
    agent.call("browser_click", ref="button")

    browser.stop_worker()
    wake_background(agent, browser)

    assert agent.fails("browser_snapshot").code == "dialog_open"
    agent.call("browser_dialog", accept=True)
    assert page.log == [True]
    assert not site.seen("/.bbridge-dialog")


@debugger_only
def test_a_dialog_that_the_browser_dismisses_is_told_and_can_be_answered_next_time(agent, visit):
    page = visit(PROTECTED_FRAME + DELETE)
    wait_until(
        lambda: agent.call("browser_hover", ref="button").get("trusted") is False, "the debugger to go"
    )

    reply = agent.call("browser_click", ref="button")

    assert (reply["dialog"]["message"], reply["dialog"]["dismissed"], page.log) == ("Sure?", True, [False])
    assert "frame that the browser protects" in reply["note"]
    assert "Repeat the action" in agent.fails("browser_dialog", accept=True).hint
    assert "dialog" not in agent.call("browser_click", ref="button")
    assert page.log == [False, True]


def dialog_told(agent):
    reply = agent.raw("browser_snapshot")
    return not reply.is_error and parsed(reply).get("dialog")


@debugger_only
def test_a_dialog_that_is_dismissed_between_calls_is_told_once(agent, visit, site):
    # While a test's own script runs in a tab, Chromium shows its dialogs.
    page = visit(f"""{PROTECTED_FRAME}{DELETE}<script>(async () => {{
        while (!(await fetch("/ask")).ok) await new Promise((resolve) => setTimeout(resolve, 200));
        log.push(confirm("Late?"));
    }})()</script>""")
    wait_until(
        lambda: agent.call("browser_hover", ref="button").get("trusted") is False, "the debugger to go"
    )

    site.route("/ask", "Now")

    told = wait_until(lambda: dialog_told(agent), "word of the dialog")
    assert (told["message"], told["dismissed"], page.log) == ("Late?", True, [False])
    assert "dialog" not in agent.call("browser_snapshot")


@debugger_only
def test_a_dialog_that_goes_with_the_debugger_is_told(agent, visit, site):
    frame = site.page(f"<template>{PROTECTED_FRAME}</template><p>Advert", host="b.test")
    page = visit(f"{DELETE}<iframe src='{frame}'></iframe>")
    assert "dismissed" not in agent.call("browser_click", ref="button")["dialog"]

    page.evaluate("document.body.append(document.querySelector('template').content)", frame="b.test")

    told = wait_until(lambda: dialog_told(agent), "word of the dialog")
    assert (told["message"], told["dismissed"], page.log) == ("Sure?", True, [False])
    assert "Repeat the action" in agent.fails("browser_dialog", accept=True).hint


@debugger_only
def test_a_dialog_on_the_screen_is_told_without_the_debugger(agent, visit):
    visit(PROTECTED_FRAME + DELETE, active=True)
    wait_until(
        lambda: agent.call("browser_hover", ref="button").get("trusted") is False, "the debugger to go"
    )

    assert agent.call("browser_click", ref="button")["dialog"]["message"] == "Sure?"

    assert "browser_ask_user" in agent.fails("browser_dialog", accept=True).hint
    assert agent.call("browser_tab_close")["closed"]


@pytest.mark.parametrize("raising", ["ask()", "setTimeout(ask, 30)"])
def test_the_answer_to_a_dialog_waits_for_what_the_script_does_next(agent, visit, site, raising):
    later = site.slow("/later", 0.2, "<h1>Arrived</h1>")
    visit(f"""<button onclick="{raising}">Go</button><script>function ask() {{
        alert("Off we go");
        for (const end = Date.now() + 100; Date.now() < end; );
        location = "{later}";
    }}</script>""")
    agent.call("browser_click", ref="button")

    assert "Arrived" in inner(agent.call("browser_dialog", accept=True))


def test_a_cancelled_action_has_ended_before_the_next_begins(agent, visit, site):
    first, second = site.slow("/first", 0.3), site.slow("/second", 0.6, "Saved")
    page = visit(f"""<button onclick="fetch('{first}')">First</button><p id="out"></p>
        <button onclick="fetch('{second}').then((r) => r.text())
            .then((text) => setTimeout(() => out.append(text), 200))">Second</button>""")
    cancelled = agent.start("browser_click", ref=page.ref("First"))
    wait_until(lambda: site.seen("/first"), "the request")

    cancelled.cancel()

    assert "Saved" in inner(agent.call("browser_click", ref=page.ref("Second")))


def test_a_whole_page_s_picture_has_its_frames_from_other_sites(agent, visit, site):
    red = site.page("<style>html { background: red }</style>", host="b.test")
    frame = f"<iframe src='{red}' style='display: block; width: 100%; height: 1000px; border: 0'></iframe>"
    page = visit(f"<style>body {{ margin: 0 }}</style>{frame}<div style='height: 2000px'></div>{frame}")

    image, _ = picture(agent, fullPage=True)

    assert [colour_at(image, y=y) for y in (0.02, 0.24, 0.5, 0.76, 0.99)] == [
        "red",
        "red",
        "white",
        "red",
        "red",
    ]
    assert page.evaluate("scrollY") == 0


def test_a_frame_from_another_site_is_whole_when_it_is_wider_than_the_window(agent, visit, site):
    red = site.page("<style>html { background: red }</style>", host="b.test")
    visit(f"""<style>body {{ margin: 0 }}</style><div style="height: 2600px"></div>
        <iframe src="{red}" style="display: block; width: 3000px; height: 400px; border: 0"></iframe>""")

    image, _ = picture(agent, fullPage=True)

    assert [colour_at(image, x, 0.95) for x in (0.02, 0.5, 0.98)] == ["red"] * 3
