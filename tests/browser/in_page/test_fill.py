"""browser_fill sets every kind of control, or says why it could not."""

import json

import pytest

from tests.support.replies import controls, inner, ref

COLOURS = """<select id="field" aria-label="Field" {} onchange="log.push('change')">
    <option value="r">Red<optgroup label="Cool"><option value="g">Light green<option value="b">Blue</optgroup>
    <option value="x" disabled>Sold out</select>"""


def test_a_bare_editor_shows_its_lines_as_they_were_filled(agent, visit):
    page = visit('<div contenteditable aria-label="Body"><span>old</span><p>more</div>')

    reply = agent.call("browser_fill", ref=page.ref("Body"), value="one\n\n  two")

    assert [c.value for c in controls(reply)] == ["one\n\n  two"]
    assert "value" not in reply


def test_typing_that_an_editor_refuses_is_an_error(agent, visit):
    page = visit('<div contenteditable aria-label="Body" onkeydown="return false">old</div>')

    assert agent.fails("browser_type", ref=page.ref("Body"), text="new").code == "page_action_failed"


def test_react_s_state_follows_every_kind_of_field(agent, widget):
    page = widget("react_form.html")
    values = {
        "Guest": "Ada",
        "Day": "2031-03-09",
        "Room": "A double room",
        "Breakfast": "true",
        "Nights": "7",
    }

    for name, value in values.items():
        agent.call("browser_fill", ref=page.ref(name), value=value)

    expected = {"guest": "Ada", "day": "2031-03-09", "room": "double", "breakfast": True, "nights": "7"}
    assert page.evaluate("state") == expected
    assert agent.fails("browser_fill", ref=page.ref("Frozen"), value="new").code == "page_action_failed"
    agent.call("browser_click", ref=page.ref("Start over"))
    assert page.evaluate("state.guest") == "old"


def test_every_type_of_input_takes_its_value_and_tells_the_page(agent, visit):
    values = {
        "text": "  spaced 😀 ", "email": "ada@a.test", "number": "-12.5", "url": "http://a.test/?q=1",
        "date": "2031-03-09", "time": "14:30", "datetime-local": "2031-03-09T14:30", "month": "2031-03",
        "color": "#ff8800", "range": "73",
    }  # fmt: skip
    fields = "".join(f'<p><input id="{kind}" type="{kind}" aria-label="{kind}">' for kind in values)
    page = visit(f'<div oninput="log.push(event.target.id)">{fields}</div>')

    for kind, value in values.items():
        agent.call("browser_fill", ref=page.ref(kind), value=value)

    assert {kind: page.value(f"#{kind}") for kind in values} == values
    assert set(page.log) == set(values)


def test_twenty_thousand_characters_go_in_at_once(agent, visit):
    page = visit('<textarea id="field" aria-label="Field" oninput="log.push(1)">old</textarea>')
    value = "0123456789abcdefghi\n" * 1000

    reply = agent.call("browser_fill", ref=page.ref("Field"), value=value)

    assert page.value("#field") == value
    assert len(page.log) <= 2
    assert len(json.dumps(reply)) < 5000


def test_a_page_that_saves_on_change_hears_of_it(agent, visit):
    page = visit('<input aria-label="Field" onchange="log.push(this.value)"><button>Away</button>')

    agent.call("browser_fill", ref=page.ref("Field"), value="new")
    agent.call("browser_click", ref=page.ref("Away"))

    assert set(page.log) == {"new"}


@pytest.mark.parametrize(("value", "chosen"), [("Blue", "b"), ("g", "g"), (" light GREEN ", "g")])
def test_a_select_is_set_by_label_or_value(agent, visit, value, chosen):
    page = visit(COLOURS.format(""))

    agent.call("browser_fill", ref=page.ref("Field"), value=value)

    assert (page.value("#field"), page.log) == (chosen, ["change"])


def test_a_wrong_option_s_error_lists_the_real_ones(agent, visit):
    page = visit(COLOURS.format(""))

    error = agent.fails("browser_fill", ref=page.ref("Field"), value="Purple")

    assert all(label in error.message for label in ("Red", "Light green", "Blue"))
    assert "disabled" in agent.fails("browser_fill", ref=page.ref("Field"), value="Sold out").message
    assert (page.value("#field"), page.log) == ("r", [])


def test_a_multiple_select_takes_a_list(agent, visit):
    page = visit(COLOURS.format("multiple") + "<script>field.value = 'g'</script>")

    agent.call("browser_fill", ref=page.ref("Field"), value=["Red", "b"])

    assert page.evaluate("[...field.selectedOptions].map((option) => option.value)") == ["r", "b"]


def test_a_select2_can_be_filled_or_worked_by_clicks(agent, widget):
    page = widget("select2.html")
    box = [c for c in controls(page.shown) if c.role == "combobox"][-1]

    opened = agent.call("browser_click", ref=box.ref)
    agent.call("browser_click", ref=ref(opened, "Portugal"))
    assert page.value("#country") == "pt"

    box = [c for c in controls(page.snapshot()) if c.role == "combobox"][-1]
    agent.call("browser_fill", ref=box.ref, value="New Zealand")
    assert page.value("#country") == "nz"
    assert page.text(".select2-selection__rendered") == "New Zealand"


@pytest.mark.parametrize(
    ("html", "state"),
    [
        ('<input id="box" type="checkbox" aria-label="Box">', "box.checked"),
        ('<input id="box" type="checkbox" hidden><label for="box">Box</label>', "box.checked"),
        (
            """<div id="box" role="switch" aria-checked="false"
                onclick="this.ariaChecked = this.ariaChecked === 'false'">Box</div>""",
            "box.ariaChecked === 'true'",
        ),
        (
            """<input id="box" type="checkbox" role="switch" aria-checked="false" aria-label="Box"
                onclick="this.ariaChecked = this.ariaChecked === 'false'; return false">""",
            "box.ariaChecked === 'true'",
        ),
    ],
    ids=["native", "through its label", "aria", "aria over native"],
)
def test_a_checkbox_is_set_and_not_merely_toggled(agent, visit, html, state):
    page = visit(html)

    for wanted in (True, True, False):
        agent.call("browser_fill", ref=page.ref("Box"), value=wanted)
        assert page.evaluate(state) is wanted


def test_a_value_that_a_mask_reformats_is_a_success_that_shows_the_new_value(agent, widget):
    page = widget("masks.html")

    phone = agent.call("browser_fill", ref=page.ref("Phone"), value="5551234567")
    amount = agent.call("browser_fill", ref=page.ref("Amount"), value="1234567.5")

    assert page.evaluate("[masks.phone.unmaskedValue, masks.amount.typedValue]") == ["5551234567", 1234567.5]
    assert (phone["value"], amount["value"]) == ("(555) 123-4567", "1,234,567.5")
    for cut_or_refused in ("555123456789", "no digits"):
        assert (
            agent.fails("browser_fill", ref=page.ref("Phone"), value=cut_or_refused).code
            == "page_action_failed"
        )


@pytest.mark.parametrize(
    ("html", "value", "cause"),
    [
        ('<input maxlength="5" aria-label="Field">', "123456789", "5"),
        ('<input readonly aria-label="Field">', "new", "only"),
        ('<fieldset disabled><input aria-label="Field"></fieldset>', "new", "disabled"),
        ('<input type="date" aria-label="Field">', "next Friday", "2031-12-25"),
        ('<input type="number" aria-label="Field">', "twelve", "number"),
        ('<input type="range" max="10" aria-label="Field">', "50", "10"),
        ('<input type="checkbox" aria-label="Field" onclick="return false">', "true", ""),
        ('<input aria-label="Field" oninput="setTimeout(() => this.value = \'\')">', "new", ""),
        ('<button aria-label="Field">x</button>', "new", ""),
        ('<input role="spinbutton" aria-valuemax="50" aria-label="Field">', "99", "50"),
    ],
    ids=["maxlength", "read-only", "disabled", "date", "number", "range", "vetoed", "wiped", "button", "max"],
)
def test_a_value_that_cannot_be_set_is_an_error_that_says_why(agent, visit, html, value, cause):
    page = visit(html)

    error = agent.fails("browser_fill", ref=page.ref("Field"), value=value)

    assert error.code in ("page_action_failed", "bad_params")
    assert cause in error.message + error.hint


def test_a_field_that_is_drawn_anew_is_read_back_from_its_successor(agent, visit):
    visit("""<div
        oninput="this.innerHTML = `<input aria-label=Code value=${event.target.value.slice(0, 3)}>`">
        <input aria-label="Code"></div>""")

    assert 'value="abc"' in agent.fails("browser_fill", ref='textbox "Code"', value="abcdef").message
    agent.call("browser_fill", ref='textbox "Code"', value="xyz")


def test_a_radio_group_is_set_by_label_or_value(agent, visit):
    page = visit("""<form id="order"><fieldset><legend>Size</legend>
        <label><input type="radio" name="size" value="s">Small</label>
        <label><input type="radio" name="size" value="l">Large</label></fieldset></form>""")

    for value, chosen in (("Large", "l"), ("s", "s")):
        agent.call("browser_fill", ref=page.ref("Size"), value=value)
        assert page.evaluate("order.size.value") == chosen
    assert '"Small", "Large"' in agent.fails("browser_fill", ref=page.ref("Size"), value="Huge").message


def test_keys_set_a_date_or_the_reply_says_that_they_did_not(agent, visit, browser):
    page = visit('<input id="day" type="date" aria-label="Day">')

    if browser.name == "firefox":
        assert "browser_fill" in agent.fails("browser_type", ref=page.ref("Day"), text="12252031").hint
    else:
        agent.call("browser_type", ref=page.ref("Day"), text="12252031")
        assert page.value("#day") == "2031-12-25"


def test_text_never_lands_in_a_field_that_steals_the_focus(agent, visit):
    page = visit('<input aria-label="Field" onfocus="chat.focus()"><input id="chat" aria-label="Chat">')

    assert agent.fails("browser_fill", ref=page.ref("Field"), value="private").code == "page_action_failed"
    assert page.value("#chat") == ""


def test_suggestions_that_a_fill_brings_up_are_in_the_reply(agent, visit, site):
    site.slow("/suggest", 0.1, "<li role=option>Lisbon")
    page = visit("""<input role="combobox" aria-label="City" oninput="clearTimeout(this.timer);
        this.timer = setTimeout(async () => hits.innerHTML = await (await fetch('/suggest')).text(), 200)">
        <ul id="hits" role="listbox"></ul>""")

    assert 'option "Lisbon"' in inner(agent.call("browser_fill", ref=page.ref("City"), value="Lis"))


def test_a_slider_that_has_no_height_of_its_own_is_filled(agent, visit):
    page = visit("""<div style="height: 30px">
        <input id="volume" type="range" aria-label="Volume" style="appearance: none; height: 0"></div>""")

    agent.call("browser_fill", ref=page.ref("Volume"), value="42")

    assert page.evaluate("volume.value") == "42"
