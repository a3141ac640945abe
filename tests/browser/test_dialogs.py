"""A dialog is reported, holds up its own tab only, and is answered by browser_dialog."""

import json

import pytest

from tests.support.replies import inner

UNSAVED = """<input aria-label="Draft"><a href="/elsewhere">Leave</a>
    <script>addEventListener("beforeunload", (event) => event.preventDefault())</script>"""


def says(reply, *words):
    return all(word in json.dumps(reply["dialog"]) for word in words)


@pytest.mark.parametrize("accept", [True, False])
@pytest.mark.parametrize("when", ["ask()", "setTimeout(ask)", "fetch('/check').then(ask)"])
def test_a_confirm_is_reported_and_the_page_gets_the_answer(agent, visit, when, accept):
    page = visit(f"""<button onclick="{when}">Delete</button><p id="out"></p><script>
        const ask = () => {{ log.push(confirm("Delete 3 files?"));
        out.innerText = `Answered ${{log}}` }}</script>""")

    assert says(agent.call("browser_click", ref=page.ref("Delete")), "confirm", "Delete 3 files?")
    reply = agent.call("browser_dialog", accept=accept)

    assert page.log == [accept]
    assert f"Answered {json.dumps(accept)}" in inner(reply)


@pytest.mark.parametrize(
    ("answer", "received"),
    [({"accept": True, "text": "Ada 二"}, "Ada 二"), ({"accept": True}, "Guest"), ({"accept": False}, None)],
)
def test_a_prompt_gets_the_text(agent, visit, answer, received):
    page = visit("<button onclick=\"log.push(prompt('Name?', 'Guest'))\">Rename</button>")

    assert says(agent.call("browser_click", ref=page.ref("Rename")), "prompt", "Name?")
    agent.call("browser_dialog", **answer)

    assert page.log == [received]


@pytest.mark.parametrize("allowed", ["'self'", "'none'"])
def test_a_dialog_is_reported_whatever_requests_the_page_may_make(agent, visit, browser, site, allowed):
    policy = {"Content-Security-Policy": f"default-src {allowed}; script-src 'unsafe-inline'"}
    page = visit("<button onclick=\"log.push(confirm('Sure?'))\">Delete</button>", headers=policy)

    assert says(agent.call("browser_click", ref=page.ref("Delete")), "Sure?")

    if (browser.name, allowed) == ("firefox", "'none'"):  # There a held request stands in for the dialog.
        assert agent.fails("browser_dialog", accept=True).code == "unsupported"
    else:
        agent.call("browser_dialog", accept=True)
        assert page.log == [True]
    assert [request for request in site.seen() if request.method != "GET"] == []


def test_an_open_dialog_holds_up_its_own_tab_and_no_other(agent, visit):
    other = visit("<button onclick='log.push(1)'>Free</button>", host="b.test")
    page = visit("<button onclick=\"alert('One'); alert('Two'); log.push('after')\">Warn</button>")
    agent.call("browser_click", ref=page.ref("Warn"))

    for tool, args in {"snapshot": {}, "click": {"ref": "button"}, "evaluate": {"fn": "() => 1"}}.items():
        assert agent.fails(f"browser_{tool}", tabId=page.id, **args).code == "dialog_open"
    agent.call("browser_click", ref=other.ref("Free"))
    assert other.log == [1]

    assert says(agent.call("browser_dialog", tabId=page.id, accept=True), "Two")
    agent.call("browser_dialog", tabId=page.id, accept=True)
    assert page.log == ["after"]
    assert agent.fails("browser_dialog", tabId=page.id, accept=True).code == "page_action_failed"


@pytest.mark.parametrize("tool", ["browser_tab_open", "browser_navigate"])
def test_an_alert_during_load_is_reported(agent, visit, site, tool):
    visit("start")

    reply = agent.call(tool, url=site.page("<script>alert('Welcome')</script><h1>Loaded</h1>", host="b.test"))

    assert says(reply, "alert", "Welcome")
    agent.call("browser_dialog", accept=True)
    assert "Loaded" in inner(agent.call("browser_snapshot"))


def test_dialogs_from_a_frame_a_fill_and_a_script_are_reported(agent, visit, site):
    frame = site.page("<button onclick=\"alert('From the frame')\">Framed</button>")
    page = visit(f'<iframe src="{frame}"></iframe><input aria-label="Age" oninput="alert(\'Too young\')">')

    for message, tool, args in [
        ("From the frame", "browser_click", {"ref": page.ref("Framed")}),
        ("Too young", "browser_fill", {"ref": page.ref("Age"), "value": "3"}),
        ("Scripted", "browser_evaluate", {"fn": "() => alert('Scripted')"}),
    ]:
        assert says(agent.call(tool, **args), message)
        agent.call("browser_dialog", accept=True)


def test_a_tab_can_be_closed_over_a_dialog_or_unsaved_changes(agent, visit):
    for html in ("<input aria-label='Draft' onclick='alert(1)'>", UNSAVED):
        page = visit(html)
        agent.call("browser_click", ref=page.ref("Draft"))

        if "dialog" in agent.call("browser_tab_close", tabId=page.id):
            agent.call("browser_dialog", tabId=page.id, accept=True)

        assert page.info is None


@pytest.mark.limit("firefox", reason="asks before leaving only after real input, which an add-on cannot make")
@pytest.mark.parametrize("leave_by", ["click", "navigate"])
def test_leaving_unsaved_changes_asks_first(agent, visit, site, leave_by):
    elsewhere = site.route("/elsewhere", "<h1>Elsewhere</h1>")
    page = visit(UNSAVED)
    start = page.url
    agent.call("browser_click", ref=page.ref("Draft"))
    args = {"ref": page.ref("Leave")} if leave_by == "click" else {"url": elsewhere}

    assert says(agent.call(f"browser_{leave_by}", **args), "beforeunload")
    agent.call("browser_dialog", accept=False)
    assert page.url == start

    assert says(agent.call(f"browser_{leave_by}", **args), "beforeunload")
    assert "Elsewhere" in inner(agent.call("browser_dialog", accept=True))


@pytest.mark.limit("chromium", reason="its debugger reports and answers the prompt")
@pytest.mark.parametrize("leave_by", ["click", "navigate"])
def test_a_leave_prompt_that_only_the_person_can_answer_is_reported(agent, visit, site, leave_by):
    elsewhere = site.route("/elsewhere", "<h1>Elsewhere</h1>")
    page = visit(UNSAVED, active=True)
    page.fill("input", "Dear Ada")
    args = {"ref": page.ref("Leave")} if leave_by == "click" else {"url": elsewhere}

    assert says(agent.call(f"browser_{leave_by}", **args), "beforeunload")
    assert "leave a page" in agent.fails("browser_dialog", accept=True).message


def test_a_page_that_prints_does_not_hang_the_call(agent, visit):
    page = visit('<button onclick="print(); log.push(1)">Print</button>')

    assert "asks to print" in inner(agent.call("browser_click", ref=page.ref("Print")))
    assert page.log == [1]


def test_a_fill_that_a_dialog_cuts_short_says_so(agent, visit):
    page = visit('<input id="field" aria-label="Field" onfocus="log.push(1) > 1 || alert(1)">')

    reply = agent.call("browser_fill", ref=page.ref("Field"), value="new")
    agent.call("browser_dialog", accept=True)

    assert "may not be in" in reply["note"]
    assert page.value("#field") == ""
