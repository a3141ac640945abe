"""The person's site rules, set on the options page and answered in the approval window."""

import json
import threading

import pytest

from tests.browser.test_tab_faults import PROTECTED_FRAME
from tests.control.stand_in import StandIn
from tests.support.replies import inner, ref, step
from tests.support.site import redirect
from tests.support.waiting import wait_until

BUTTONS = """<button onclick="fetch('/did/' + this.innerText)">Save</button>
    <button onclick="fetch('/did/' + this.innerText)">Send</button><input type=password aria-label=Key>"""


def done(site):
    return [request.path.removeprefix("/did/") for request in site.requests if "/did/" in request.path]


def set_rule(person, typed, letter):
    """By keyboard alone: the site, Tab, the rule's first letters, Tab, Enter."""
    person.options.activate()
    person.options.fill("#rule-site", typed)
    person.options.press("Tab", *letter, "Tab", "Enter")
    person.options.wait_for("!document.querySelector('#rule-site').value")


def ask_the_first_time(person, agent):
    person.options.click("#unlisted-ask")
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the choice to hold")


def approval(browser, words=""):
    """The window, once it shows those words and takes an answer."""
    window = browser.find_tab("pages/approve.html")
    window.wait_for(f"""document.querySelector('#once[aria-disabled=false]')
        && document.querySelector('#request').innerText.includes({json.dumps(words)})""")
    return window


def answer(browser, button, words=""):
    """Returns what the window showed."""
    window = approval(browser, words)
    shown = " ".join(window.text("#request").split())
    window.click(button)
    wait_until(lambda: not window.info, "the window to close")
    return shown


def form_for(site, way):
    """A page of a.test whose button posts to b.test."""
    url = site.route("/did/pay", "Paid", host="b.test")
    action = site.route("/hop", redirect(url, 307)) if way == "redirect" else url
    extra = {"new tab": "target=_blank", "script": "onclick='this.submit(); return false'"}
    frame = PROTECTED_FRAME if way == "no debugger" else ""
    return site.page(
        f"<form method=post action='{action}' {extra.get(way, '')}>"
        f"<button name=sum value=5>Pay</button></form>{frame}"
    )


@pytest.mark.parametrize("way", ["button", "redirect", "script", "new tab", "no debugger"])
def test_an_agent_sends_no_form_to_a_read_only_site(agent, person, browser, visit, site, way):
    person.preset(**person.settings | {"siteRules": {"b.test": "read"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    tab = visit(agent, start := form_for(site, way))

    reply = str(agent.raw("browser_click", ref="button"))

    is_dropped = (browser.name, way) == ("firefox", "new tab")
    assert ("pop-up blocker" if is_dropped else "A form was not sent") in reply
    assert (done(site), tab.url) == ([], start)


def test_the_person_s_form_and_a_sign_in_reach_a_read_only_site(agent, person, browser, site):
    person.preset(**person.settings | {"siteRules": {"b.test": "read"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    person.share(tab := browser.open_tab(form_for(site, "button")))
    agent.call("browser_snapshot")

    tab.click("button")
    wait_until(lambda: done(site), "the person's form")
    signing_in = f"<form method=post action='{site.url('/did/pay', 'b.test')}'></form>"
    agent.call("browser_tab_open", url=site.page(f"{signing_in}<script>document.forms[0].submit()</script>"))

    wait_until(lambda: done(site) == ["pay", "pay"], "the sign-in's form")


def test_a_form_for_a_site_that_asks_waits_for_the_answer(agent, person, browser, visit, site):
    person.preset(**person.settings | {"siteRules": {"b.test": "ask"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    visit(agent, form_for(site, "button"))

    paying = agent.start("browser_click", ref="button")
    approval(browser, "b.test")
    assert done(site) == []
    assert "Pay" in answer(browser, "#once")

    assert "Paid" in str(paying.result(20))
    (form,) = site.seen("/did/pay")
    assert (form.method, form.body) == ("POST", b"sum=5")
    assert (f"{form.headers['Origin']}/", form.headers["Referer"]) == (site.url(), site.url())
    assert [each["status"] for each in agent.call("browser_network", filter="POST")["requests"]] == [200]


def test_a_form_that_reaches_a_read_only_site_in_a_frame_is_reported(agent, person, visit, site):
    person.preset(**person.settings | {"siteRules": {"b.test": "read"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    url = site.route("/did/pay", "Paid", "b.test")
    form = f"<form method=post action='{url}' target=box><button>Pay</button></form>"
    visit(agent, site.page(f"{form}<iframe name=box></iframe>"))

    assert "could not be stopped" in agent.call("browser_click", ref="button")["note"]
    wait_until(lambda: done(site) == ["pay"], "the form")


@pytest.mark.limit("firefox", reason="it has no debugger to lose")
def test_a_waiting_form_is_not_sent_when_the_debugger_is_forced_off(agent, person, browser, visit, site):
    person.preset(**person.settings | {"siteRules": {"b.test": "ask"}})
    wait_until(lambda: agent.call("browser_status")["urlGuard"] != "off", "the rule to hold")
    url = site.route("/did/pay", "", "b.test")
    page = f"<form method=post action='{url}'><input name=sum autocomplete=off><button>Pay</button></form>"
    go_on = threading.Event()
    site.route("/wait", lambda _: go_on.wait(30) and PROTECTED_FRAME)
    adding = "fetch('/wait').then((reply) => reply.text()).then((html) => (more.innerHTML = html))"
    # The browser restores no text on a page that is not stored and has changed a cookie.
    script = f"onsubmit = () => void (document.cookie = `paid=${{Date.now()}}`, {adding})"
    start = site.page(
        f"{page}<p id=more></p><script>{script}</script>", headers={"Cache-Control": "no-store"}
    )
    tab = visit(agent, start)
    tab.fill("input", "5")

    paying = agent.start("browser_click", ref="button")
    approval(browser, "b.test")
    go_on.set()

    assert "so the form was not sent" in str(paying.result(20).content)
    wait_until(lambda: agent.call("browser_status")["navBlocked"], "the record")
    tab.wait_for(f"location == '{start}' && document.querySelector('input')?.value == '5'")
    assert done(site) == []


def test_a_read_only_site_is_read_but_never_acted_on_even_in_a_frame(agent, person, visit, site):
    set_rule(person, "https://www.B.test/inbox", "r")
    assert person.settings["siteRules"] == {"b.test": "read"}
    page = site.page(BUTTONS, host="b.test")

    for url in (page, site.page(f"<iframe style='position: fixed; inset: 0' src='{page}'></iframe>")):
        tab = visit(agent, url)
        assert "Save" in inner(agent.call("browser_snapshot"))
        assert agent.fails("browser_click", ref='button "Save"').code == "permission_denied"
        assert agent.fails("browser_click", x=30, y=20).code == "permission_denied"
    assert done(site) == []

    person.options.click("[id='remove-rule-b.test']")
    wait_until(lambda: not agent.raw("browser_click", tabId=tab.id, ref='button "Save"').is_error)
    assert done(site) == ["Save"]


def test_each_action_is_shown_and_one_question_covers_a_batch(agent, person, browser, visit, site):
    set_rule(person, "a.test", "as")
    visit(agent, site.page(BUTTONS))

    click = agent.start("browser_click", ref='button "Save"')
    assert answer(browser, "#once") == 'ada wants to act on a.test Test page Click button "Save"'
    assert not click.result(20).is_error

    steps = [step("fill", ref="textbox", value="hunter2-x"), step("click", ref='button "Send"')]
    batch = agent.start("browser_batch", steps=steps)
    shown = answer(browser, "#once")
    assert ('Click button "Send"' in shown, "hunter2" in shown) == (True, False)
    assert not batch.result(20).is_error

    again = agent.start("browser_click", ref='button "Save"')
    approval(browser).close()
    assert "permission_denied" in str(again.result(20))
    assert done(site) == ["Save", "Send"]


def test_a_late_approval_holds_for_the_same_call_and_only_for_what_was_shown(person, browser, site):
    with StandIn() as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token, siteRules={"a.test": "ask"})
        person.sees_link("connected")
        tab = browser.open_tab(site.page(BUTTONS.split("\n")[0]))

        def click():
            return gateway.outcome("browser_click", tabId=tab.id, ref="button", call_ms=5500)

        assert click() == "approval_needed"
        window = approval(browser)
        assert (
            gateway.outcome("browser_click", tabId=window.id, ref='button "This time"') == "url_not_allowed"
        )
        answer(browser, "#once", "Save")

        tab.evaluate("document.querySelector('button').innerText = 'Delete'")
        assert click() == "approval_needed"
        answer(browser, "#once", "Delete")
        assert (click(), done(site)) == ("ok", ["Delete"])


@pytest.mark.parametrize("way", ["new tab", "no debugger"])
def test_no_request_leaves_a_shared_tab_for_a_new_site_unasked(agent, person, browser, site, way):
    ask_the_first_time(person, agent)
    target, frame = ("_blank", "") if way == "new tab" else ("_self", PROTECTED_FRAME)
    url = site.route("/new", "New", "b.test")
    person.share(browser.open_tab(site.page(f"<a href='{url}' target={target}>Go</a>{frame}")))

    following = agent.start("browser_click", ref="link")
    approval(browser, "b.test")
    assert site.seen("/new") == []
    answer(browser, "#once")

    assert not following.result(20).is_error
    assert len(site.seen("/new")) == 1


def test_a_new_site_is_asked_about_however_an_agent_comes_to_it(agent, person, browser, site):
    ask_the_first_time(person, agent)
    hop = site.route("/hop", redirect(site.page("Arrived", host="b.test")))
    popup = site.page("Elsewhere", host="c.test")
    start = site.page(f"<a href='{hop}'>Go</a> <a target=_blank href='{popup}'>Open</a>")

    opening = agent.start("browser_navigate", url=start)
    approval(browser)
    assert site.requests == []
    assert answer(browser, "#always") == "ada wants to use a.test"
    assert not opening.result(20).is_error

    opening = agent.start("browser_click", ref='link "Open"')
    answer(browser, "#never", "c.test")
    assert "permission_denied" in str(opening.result(20))

    following = agent.start("browser_click", ref='link "Go"')
    approval(browser, "b.test")
    assert {request.host for request in site.requests} == {"a.test"}
    answer(browser, "#once")
    assert "Arrived" in str(following.result(20))
    assert len(site.seen("/hop")) == 1
    assert (person.settings["siteRules"], person.settings["blockedSites"]) == (
        {"=a.test": "allow"},
        ["c.test"],
    )


def test_requests_wait_in_line_and_are_answered_by_keyboard(agent, person, browser, site):
    ask_the_first_time(person, agent)
    page = site.page("Words")
    first = agent.start("browser_navigate", url=page)
    window = approval(browser, "ada")
    second = agent.colleague("bob").start("browser_navigate", url=page)
    window.wait_for("document.querySelector('#more').innerText === '1 more waiting'")

    window.press("Tab", "Tab", "Tab", "Tab", "Enter")

    assert "Words" in str(first.result(20))
    answer(browser, "#no", "bob")
    assert "permission_denied" in str(second.result(20))


def test_a_share_needs_no_asking_and_its_frames_are_read_only_once_approved(agent, person, browser, site):
    ask_the_first_time(person, agent)
    frame, away = site.page("Frame words", host="b.test"), site.page("Away", host="c.test")
    tab = browser.open_tab(
        site.page(f"<a href='{away}'>Own words</a><iframe title=Pay src='{frame}'></iframe>")
    )
    person.share(tab)

    before = agent.call("browser_snapshot")
    assert ("Own words" in before["text"], "Frame words" in before["text"]) == (True, False)
    assert "has not approved" in before["note"]

    reading = agent.start("browser_snapshot", ref=ref(before, "Pay"))
    answer(browser, "#once", "b.test")
    assert "Frame words" in str(reading.result(20))

    tab.click("a")
    tab.wait_for("document.body.innerText === 'Away'")


def test_later_steps_are_not_shown_as_what_this_page_has(agent, person, browser, visit, site):
    set_rule(person, "a.test", "as")
    visit(agent, site.page(f"<a href='{site.page('<button>Delete</button>')}'>Next</a><button>Save</button>"))
    shown = agent.call("browser_snapshot")
    drag = step("drag", ref=ref(shown, "Next"), to=ref(shown, "Save"))

    batch = agent.start("browser_batch", steps=[drag, step("click", ref="link"), step("click", ref="button")])

    window = approval(browser)
    assert " ".join(window.text("#request").split()).endswith('to: button "Save" Click link Click button')
    window.close()
    assert "permission_denied" in str(batch.result(20))


def test_a_rule_from_the_options_page_answers_a_request_that_waits(agent, person, browser, site):
    ask_the_first_time(person, agent)

    for host, rule, outcome in [("a.test", "allow", "Arrived"), ("b.test", "never", "permission_denied")]:
        going = agent.start("browser_navigate", url=site.page("Arrived", host=host))
        window = approval(browser, host)
        # The window has the keyboard.
        person.options.evaluate(f"""(() => {{
            const {{form}} = Object.assign(document.querySelector("#rule-site"), {{value: "{host}"}});
            form.querySelector("select").value = "{rule}";
            form.requestSubmit();
        }})()""")

        assert outcome in str(going.result(20))
        wait_until(lambda window=window: not window.info, "the window to close")
