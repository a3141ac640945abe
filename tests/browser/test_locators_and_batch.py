"""Naming a target by role and name, and doing several steps in one call."""

import pytest

from tests.support.replies import controls, inner, ref, step
from tests.support.site import redirect

pytestmark = pytest.mark.one_tab

BUTTONS = """<div onclick="log.push(event.target.innerText)"><button>Save</button>
    <button>Save as draft</button>
    <button hidden>Save</button><a href="#">Save</a><button>Say "hi"</button><p>Plain words</p></div>"""


@pytest.mark.parametrize(
    ("locator", "hit"),
    [
        ('button "Save"', "Save"),
        ('button "AS DRAFT"', "Save as draft"),
        (r'button "Say \"hi\""', 'Say "hi"'),
        ("link", "Save"),
        ('text "Plain words"', "Plain words"),
    ],
)
def test_a_locator_matches_exactly_or_else_by_substring(agent, visit, locator, hit):
    page = visit(BUTTONS)

    agent.call("browser_click", ref=locator)

    assert page.log == [hit]


def test_an_ambiguous_locator_lists_candidates_whose_refs_work(agent, visit):
    page = visit(BUTTONS)

    error = agent.fails("browser_click", ref='button "sav"')

    assert (error.code, error.result["untrusted"], page.log) == ("page_action_failed", True, [])
    assert [c.name for c in controls(error.message)] == ["Save", "Save as draft"]
    agent.call("browser_click", ref=ref(error.message, "Save as draft"))
    assert page.log == ["Save as draft"]


def test_a_locator_waits_briefly_and_then_says_that_nothing_matches(agent, visit, site):
    # A hidden tab's timer could take most of the wait.
    site.slow("/late", 0.2, "<button onclick=log.push(1)>Late</button>")
    page = visit("<p id='out'></p>")
    page.evaluate("void fetch('/late').then((r) => r.text()).then((html) => out.innerHTML = html)")

    agent.call("browser_click", ref='button "Late"')

    assert page.log == [1]
    assert agent.fails("browser_click", ref='button "Never"').code == "page_action_failed"
    assert agent.fails("browser_click", ref="#css > .selector").code == "bad_params"


def test_a_batch_crosses_pages_and_answers_as_one_action(agent, site):
    site.route("/name", '<form action="/confirm"><input name="who" aria-label="Name"><button>Next</button>')
    site.route("/confirm", '<form method="post" action="/order"><button name="ok" value="1">Order</button>')
    site.route("/order", redirect(site.page("<h1>Thank you</h1>", title="Ordered"), 303))
    steps = [
        step("navigate", url=site.url("/name")),
        step("fill", ref='textbox "Name"', value="Ada"),
        step("click", ref='button "Next"'),
        step("click", ref='button "Order"'),
    ]

    reply = agent.call("browser_batch", steps=steps)

    assert [(s["tool"], s["ok"]) for s in reply["steps"]] == [(s["tool"], True) for s in steps]
    assert site.seen("/confirm")[0].query == {"who": "Ada"}
    assert [request.body for request in site.seen("/order")] == [b"ok=1"]
    assert reply["title"] == "Ordered"
    assert "Thank you" in inner(reply)


def test_a_batch_reports_the_changes_of_all_its_steps(agent, visit):
    visit("""<button onclick="a.innerText = 'First done'">One</button><p id="a"></p>
        <button onclick="b.innerText = 'Second done'">Two</button><p id="b"></p>""")

    reply = agent.call("browser_batch", steps=[step("click", ref=f'button "{n}"') for n in ("One", "Two")])

    assert "First done" in inner(reply)
    assert "Second done" in inner(reply)


def test_a_batch_stops_at_the_first_failure_and_says_which_steps_ran(agent, visit):
    page = visit(BUTTONS)
    names = ["Save", "sav", "Save as draft"]

    error = agent.fails("browser_batch", steps=[step("click", ref=f'button "{name}"') for name in names])

    assert error.code == "page_action_failed"
    assert [s["ok"] for s in error.result["steps"]] == [True, False]
    assert page.log == ["Save"]


def test_steps_that_read_return_their_results(agent, visit):
    visit("<p>Total: 42</p>")
    steps = [step("find", text="Total"), step("evaluate", fn="() => 6 * 7"), step("status")]

    found, evaluated, status = agent.call("browser_batch", steps=steps)["steps"]

    assert "Total: 42" in inner(found)
    assert (evaluated["value"], status["connected"]) == (42, True)


def test_a_bad_step_or_too_many_stop_the_batch_before_any_runs(agent, visit):
    page = visit(BUTTONS)
    click = step("click", ref='button "Save"')

    assert agent.fails("browser_batch", steps=[click, step("fill", ref="textbox")]).code == "bad_params"
    assert agent.fails("browser_batch", steps=[click] * 51).code in ("bad_params", "too_large")
    assert page.log == []
    agent.call("browser_batch", steps=[click] * 50)
    assert page.log == ["Save"] * 50


def test_what_a_batch_has_found_is_neither_gone_nor_told_again(agent, visit):
    page = visit(
        '<button onclick="tip.hidden = false">Help</button><p id="tip" role="tooltip" hidden>Use 8 digits'
    )

    reply = agent.call(
        "browser_batch", steps=[step("click", ref=page.ref("Help")), step("find", text="digits")]
    )

    assert "Use 8 digits" in inner(reply["steps"][1])
    assert inner(reply) == ""
