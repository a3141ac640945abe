"""A fill leaves its field for a moment to learn what the page keeps, and disturbs nothing by that."""

import pytest

from tests.support.replies import controls, inner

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
        '<search><input id="field" aria-label="Field" onblur="this.remove()"></search>',
        CLOSES.format('style="position: absolute"', '<input aria-label="Other">'),
        CLOSES.format("", "<button>Save</button>"),
    ],
    ids=["search", "pop-up", "editor with a button"],
)
def test_what_closes_when_it_loses_the_focus_stays_open(agent, visit, html):
    page = visit(html)

    assert "verified" not in fill(agent, "7")
    assert page.evaluate(HELD) == ["7", "field"]
    assert page.evaluate("document.querySelector('[tabindex]')") is None


@pytest.mark.parametrize(
    "html",
    [
        """<p onclick="field.hidden = false; field.focus()">Rename</p>
        <input id="field" aria-label="Field" hidden onblur="this.remove()">""",
        """<p id="field" aria-label="Field" onblur="this.remove()"
        onclick="contentEditable = true; focus()">Rename</p>""",
    ],
    ids=["input", "editable"],
)
def test_an_editor_that_a_click_opened_in_place_stays_open(agent, visit, html):
    page = visit(html)

    agent.call("browser_click", ref='text "Rename"')
    (target,) = [each.ref for each in controls(page.snapshot()) if each.name == "Field"]

    assert "verified" not in agent.call("browser_fill", ref=target, value="7")
    assert page.evaluate("[field.value ?? field.innerText, document.activeElement.id]") == ["7", "field"]


def test_a_field_that_has_had_the_focus_since_the_page_came_is_left(agent, visit):
    page = visit(
        '<input id="field" aria-label="Field" onblur="log.push(value)"><script>field.focus()</script>'
    )

    fill(agent, "Ada")

    assert page.log == ["Ada"]


def test_an_editable_text_that_is_cut_when_it_is_left_is_an_error(agent, visit):
    page = visit("""<h1 id="field" contenteditable aria-label="Field"
        onblur="innerText = innerText.slice(0, 5).toUpperCase()">OLD</h1>""")

    assert "LONG" in agent.fails("browser_fill", ref='textbox "Field"', value="Long title").message
    assert page.text("#field") == "OLD"
    assert fill(agent, "new")["value"] == "NEW"
    agent.call("browser_press", key="s")
    assert page.text("#field") == "NEWs"


def test_an_editable_text_that_leaving_discards_can_still_be_confirmed(agent, visit):
    page = visit("""<h1 contenteditable aria-label="Field" onblur="innerText = 'Old'"
        onkeydown="if (event.key === 'Enter') log.push(innerText)">Old</h1>""")

    assert fill(agent, "New")["verified"] is False
    agent.call("browser_press", key="Enter")

    assert page.log == ["New"]


def test_an_editor_s_suggestions_stay_open(agent, visit):
    page = visit("""<p contenteditable aria-label="Field" onblur="offers.innerHTML = ''"
        oninput="offers.innerHTML = '<li role=option>Ada'">Hi</p><ul id="offers" role="listbox"></ul>""")

    fill(agent, "Hi @A")

    assert page.text("#offers") == "Ada"


@pytest.mark.parametrize(("earlier", "verified"), [("12/25/2031", False), ("Ada", None)])
def test_text_that_a_date_field_marks_as_invalid_is_not_verified(agent, visit, earlier, verified):
    visit(f'<input aria-label="Field" value="{earlier}" onblur="ariaInvalid = true">')

    assert fill(agent, "soon").get("verified") is verified


def test_a_day_that_is_fitted_to_its_month_when_the_date_is_left_is_an_error(agent, visit):
    segment = '<span contenteditable role="spinbutton" aria-label="{0}" id="{0}" aria-valuenow="1">1</span>'
    page = visit(f"""<div id="date" role="group" aria-label="Field">
        {segment.format("month")}/{segment.format("day")}</div><script>
        const set = (part, text) => (part.innerText = text, part.ariaValueNow = text || null);
        date.onkeydown = ({{key, target}}) =>
            (set(target, key.length > 1 ? "" : target.innerText + key), false);
        date.addEventListener("focusout", ({{relatedTarget}}) => {{
            if (!date.contains(relatedTarget) && month.innerText == 2 && day.innerText > 28) set(day, "28");
        }})</script>""")

    assert 'value="28"' in agent.fails("browser_fill", ref='group "Field"', value="2/31").message
    assert page.text("#date") == "1/1"


def test_a_value_that_was_put_back_is_no_news_to_the_next_action(agent, visit):
    visit(f'<input aria-label="Field" value="3" onblur="{CLAMP}">')

    agent.fails("browser_fill", ref='textbox "Field"', value="99")

    assert "meanwhile" not in fill(agent, "7")


@pytest.mark.parametrize(("earlier", "on_leaving"), [("Apple", "value = defaultValue"), ("", "")])
def test_emptying_a_search_is_not_taken_for_clearing_the_choice(agent, visit, earlier, on_leaving):
    visit(f'<input role="combobox" aria-label="Field" value="{earlier}" onblur="{on_leaving}">')

    assert agent.call("browser_fill", ref="combobox", value="")["verified"] is False


@pytest.mark.parametrize(("then", "verified"), [("", None), ("reset();", False)], ids=["kept", "emptied"])
def test_enter_does_not_send_a_form_again_that_the_fill_has_sent(agent, visit, then, verified):
    page = visit(f"""<form onsubmit="log.push(field.value); {then} return false">
        <input id="field" aria-label="Field" onchange="form.requestSubmit()"><button>Send</button></form>""")

    reply = fill(agent, "milk")
    assert (reply.get("verified"), "no Enter is needed" in reply["note"]) == (verified, True)
    assert "press Enter again" in agent.call("browser_press", key="Enter")["note"]
    assert page.log == ["milk"]

    agent.call("browser_press", key="Enter")
    assert len(page.log) == 2


def test_enter_sends_a_form_that_the_fill_has_only_saved_as_a_draft(agent, visit):
    page = visit("""<form onsubmit="log.push(event.submitter.innerText); return false">
        <input aria-label="Field" onchange="form.requestSubmit(draft)">
        <button>Send</button><button id="draft">Draft</button></form>""")

    fill(agent, "milk")
    agent.call("browser_press", key="Enter")

    assert page.log == ["Draft", "Send"]


def test_a_field_in_a_shadow_root_hears_of_one_change(agent, visit):
    page = visit("""<div id="host"></div><script>host.attachShadow({mode: "open"}).innerHTML =
        '<input aria-label="Field" onchange="log.push(value)">'</script>""")

    fill(agent, "milk")

    assert page.log == ["milk"]


def test_a_choice_that_a_failed_search_cleared_is_chosen_again(agent, visit):
    page = visit("""<input id="field" role="combobox" aria-label="Fruit" aria-controls="menu" value="Apple"
        oninput="chosen = ''; menu.hidden = value !== 'Apple'" onblur="value = chosen">
        <ul id="menu" role="listbox" hidden onmousedown="return false"
        onclick="field.value = chosen = 'Apple'; hidden = true"><li role="option">Apple</ul>
        <script>var chosen = "Apple"</script>""")

    assert "was put back" in agent.fails("browser_fill", ref=page.ref("Fruit"), value="Kiwi").hint
    assert page.evaluate("chosen") == "Apple"


def test_a_field_that_came_with_the_focus_in_its_dialog_is_left(agent, visit):
    visit(f"""<button onclick="box.showModal()">Edit</button>
        <dialog id="box"><input aria-label="Field" onblur="{CLAMP}"><button>Save</button></dialog>""")

    agent.call("browser_click", ref='button "Edit"')

    assert 'value="10"' in agent.fails("browser_fill", ref='textbox "Field"', value="99").message


@pytest.mark.parametrize(
    "html",
    [
        '<select aria-label="Field" onblur="value = 0"><option>0<option>1</select>',
        """<p role="slider" tabindex="0" aria-label="Field" aria-valuenow="0" onkeydown="ariaValueNow = 1"
        onblur="ariaValueNow = 0">Volume</p>""",
    ],
    ids=["select", "slider"],
)
def test_a_choice_that_is_undone_when_its_control_is_left_is_an_error(agent, visit, html):
    page = visit(html)

    assert agent.fails("browser_fill", ref=page.ref("Field"), value="1").code == "page_action_failed"


def test_a_number_that_a_spin_button_shows_but_has_not_taken_is_not_verified(agent, visit):
    visit('<input role="spinbutton" aria-label="Field" aria-valuenow="1" value="1">')

    assert agent.call("browser_fill", ref="spinbutton", value="5")["verified"] is False


@pytest.mark.parametrize("keeps", [True, False])
def test_a_picker_that_closes_only_on_a_press_elsewhere_is_left_by_one(agent, visit, keeps):
    page = visit(f"""<form><label>Day
        <input id="day" value="1 May" oninput="panel.hidden = false"></label></form>
        <div id="panel" hidden style="position: absolute; top: 30px; width: 200px; height: 200px">May</div>
        <script>onmousedown = () => (panel.hidden = true, {int(keeps)} || (day.value = "1 May"))</script>""")

    reply = agent.call("browser_fill", ref=page.ref("Day"), value="9 May")

    assert (reply.get("verified", True), page.evaluate("day.value")) == (keeps, "9 May")
