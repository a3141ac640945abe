"""A fill leaves its field for a moment to learn what the page keeps, and disturbs nothing by that."""

import pytest

from tests.support.replies import inner

HELD = "[field.value, document.activeElement.id]"
CLAMP = "value = Math.min(value, 10)"
SUGGESTS = """<input id="field" aria-label="Field" onblur="offers.innerHTML = ''; {}" oninput="
    if (value !== this.last) offers.innerHTML = `<button>${{this.last = value}}fruit</button>`">
    <div id="offers" style="position: absolute"></div>"""
CLOSES = """<div id="box" {}><input id="field" aria-label="Field">{}</div><script>
    box.addEventListener("focusout", (event) => box.contains(event.relatedTarget) || box.remove())</script>"""


def fill(agent, value):
    return agent.call("browser_fill", ref='textbox "Field"', value=value)


@pytest.mark.parametrize(
    "attributes",
    [
        f'onblur="{CLAMP}"',
        f'inputmode="numeric" onblur="setTimeout(() => {CLAMP}, 50)"',
        f'onblur="requestAnimationFrame(() => {CLAMP})"',
    ],
    ids=["at once", "after a timer", "in the next frame"],
)
def test_a_value_that_is_changed_when_its_field_is_left_is_an_error(agent, visit, attributes):
    page = visit(f'<input id="field" aria-label="Field" {attributes}>')

    assert "verified" not in fill(agent, "7")
    assert 'value="10"' in agent.fails("browser_fill", ref=page.ref("Field"), value="99").message
    assert page.evaluate(HELD) == ["7", "field"]


def test_a_date_that_is_changed_when_its_field_is_left_is_an_error(agent, visit):
    page = visit("""<input id="field" type="date" aria-label="Field" value="2030-01-01"
        onblur="if (value > '2031') value = '2030-12-31'">""")

    assert "2030-12-31" in agent.fails("browser_fill", ref=page.ref("Field"), value="2040-01-01").message
    assert page.value("#field") == "2030-01-01"


@pytest.mark.parametrize(
    "attributes",
    [f'onblur="this.draft = value; {CLAMP}" onfocus="value = this.draft ?? ``"', 'onblur="hidden = true"'],
    ids=["shown only with the focus", "hidden"],
)
def test_text_that_is_not_to_be_seen_once_its_field_is_left_is_not_verified(agent, visit, attributes):
    visit(f'<input aria-label="Field" {attributes}>')

    assert fill(agent, "99")["verified"] is False


@pytest.mark.parametrize("event", ["change", "blur"])
def test_a_field_that_is_drawn_anew_keeps_the_focus(agent, visit, event):
    page = visit(f"""<input id="field" aria-label="Field"
        on{event}="setTimeout(() => this.replaceWith(this.cloneNode()))">""")

    assert "verified" not in fill(agent, "Ada")
    assert page.evaluate(HELD) == ["Ada", "field"]


@pytest.mark.parametrize(
    ("value", "shown"), [("a.test", "https://a.test"), ("12", "$12.00"), ("1/2/2031", "01/02/2031")]
)
def test_a_value_that_is_tidied_when_its_field_is_left_is_told(agent, visit, value, shown):
    visit(f"""<input aria-label="Field" onblur="value = '{shown}'">""")

    assert fill(agent, value)["value"] == shown


def test_text_that_leaving_discards_is_not_verified_and_can_still_be_confirmed(agent, visit):
    page = visit("""<input id="field" aria-label="Field" value="Oslo" onblur="value = defaultValue"
        onkeydown="if (event.key === 'Enter') log.push(value)">""")

    assert fill(agent, "Paris")["verified"] is False
    agent.call("browser_press", key="Enter")

    assert page.log == ["Paris"]


@pytest.mark.parametrize(("on_leaving", "verified"), [("", None), ("value = this.last = ''", False)])
def test_suggestions_that_leaving_closes_are_brought_back(agent, visit, on_leaving, verified):
    page = visit(SUGGESTS.format(on_leaving))

    reply = fill(agent, "Grape")

    assert reply.get("verified") is verified
    assert 'button "Grapefruit"' in inner(reply)
    assert page.evaluate(HELD) == ["Grape", "field"]


@pytest.mark.parametrize("on_focus", ["select()", "value = ''"])
def test_typing_goes_on_after_the_filled_text(agent, visit, on_focus):
    page = visit(f'<input id="field" aria-label="Field" onfocus="{on_focus}">')

    fill(agent, "Ada")
    agent.call("browser_press", key="m")

    assert page.value("#field") == "Adam"


@pytest.mark.parametrize(("place", "verified"), [("tags", None), ("list", False)])
def test_text_that_leaving_moves_elsewhere_is_not_entered_twice(agent, visit, place, verified):
    page = visit(f"""<p id="list"></p><input aria-label="Other"><div><span id="tags"></span>
        <input id="field" aria-label="Field" onblur="window.{place}.append(value); value = ''"></div>""")

    assert fill(agent, "milk").get("verified") is verified
    assert (page.text(f"#{place}"), page.value("#field")) == ("milk", "")


def test_a_complaint_is_told_by_the_fill_and_again_when_the_field_is_left_for_good(agent, visit):
    visit("""<input aria-label="Field" onblur="complaint.hidden = false"><button>Send</button>
        <p id="complaint" hidden>Too short</p>""")

    assert "Too short" in inner(fill(agent, "a"))
    assert "Too short" in inner(agent.call("browser_press", key="Tab"))


@pytest.mark.parametrize(
    "html",
    [
        '<input id="field" aria-label="Field" onblur="this.remove()"><script>field.focus()</script>',
        '<search><input id="field" aria-label="Field" onblur="this.remove()"></search>',
        CLOSES.format('style="position: absolute"', '<input aria-label="Other">'),
        CLOSES.format("", "<button>Save</button>"),
    ],
    ids=["editor in place", "search", "pop-up", "editor with a button"],
)
def test_what_closes_when_it_loses_the_focus_stays_open(agent, visit, html):
    page = visit(html)

    assert "verified" not in fill(agent, "7")
    assert page.evaluate(HELD) == ["7", "field"]
    assert page.evaluate("document.querySelector('[tabindex]')") is None


def test_a_choice_that_a_failed_search_cleared_is_chosen_again(agent, visit):
    page = visit("""<input id="field" role="combobox" aria-label="Fruit" aria-controls="menu" value="Apple"
        oninput="chosen = ''; menu.hidden = value !== 'Apple'" onblur="value = chosen">
        <ul id="menu" role="listbox" hidden onmousedown="return false"
        onclick="field.value = chosen = 'Apple'; hidden = true"><li role="option">Apple</ul>
        <script>var chosen = "Apple"</script>""")

    assert "was put back" in agent.fails("browser_fill", ref=page.ref("Fruit"), value="Kiwi").hint
    assert page.evaluate("chosen") == "Apple"
