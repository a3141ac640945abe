"""A fill is read back from the whole widget or says that it was not, and a failed one loses nothing."""

import pytest

from tests.support.replies import controls, inner

ARRIVAL = 'group "Arrival"'
BOXES = "[...document.querySelectorAll('input')].map((box) => box.value)"
LINK_MENU = """<div role="combobox" tabindex="0" aria-label="Labels" aria-expanded="false"
    onclick="ariaExpanded = true; menu.hidden = false">Labels
    <div id="menu" role="listbox" hidden onclick="{}; return false">
    <a href="#">bug</a> <a href="#">idea</a> <a href="#">urgent</a></div><p id="chosen"></p></div>"""


def test_a_segmented_date_takes_one_part_or_the_whole(agent, widget):
    page = widget("dates.html")

    for target, value, held in [
        ('spinbutton "Month"', "1", "2030-01-14"),
        ('spinbutton "Month"', "2", "2030-02-14"),
        ('spinbutton "Month"', "March", "2030-03-14"),
        ('spinbutton "Year"', "2031", "2031-03-14"),
        (ARRIVAL, "2032-12-05", "2032-12-05"),
        (ARRIVAL, "4/30/2033", "2033-04-30"),
    ]:
        assert "verified" not in agent.call("browser_fill", ref=target, value=value)
        assert page.evaluate("model()") == held

    for target, value in [
        ('spinbutton "Month"', "13"),
        ('spinbutton "Month"', "Jxly"),
        (ARRIVAL, "soon"),
        (ARRIVAL, "11/99/2040"),
    ]:
        assert agent.fails("browser_fill", ref=target, value=value).code == "page_action_failed"
        assert page.evaluate("model()") == "2033-04-30"


@pytest.mark.parametrize(
    ("attributes", "count", "value", "held"),
    [
        ('oninput="[...value].forEach((c, at) => parentNode.children[at].value = c)"', 6, "481516", "481516"),
        ('maxlength="1" oninput="nextElementSibling?.focus()"', 6, "481 516", "481516"),
        ('maxlength="2"', 3, "40-47-84", ["40", "47", "84"]),
    ],
    ids=["dealt out by the page", "one character each", "pairs"],
)
def test_a_code_in_several_boxes_is_filled_through_the_first(agent, visit, attributes, count, value, held):
    page = visit("<p>" + "".join(f'<input aria-label="Box {n}" {attributes}>' for n in range(count)))

    assert "verified" not in agent.call("browser_fill", ref=page.ref("Box 0"), value=value)

    assert page.evaluate(BOXES) == list(held)


def test_a_long_value_does_not_spill_into_the_next_question(agent, visit):
    page = visit('<p><input aria-label="Age" maxlength="3"><input aria-label="Floor" maxlength="3">')

    assert "maxlength" in agent.fails("browser_fill", ref=page.ref("Age"), value="123456").message
    assert page.evaluate(BOXES) == ["", ""]


@pytest.mark.parametrize(
    ("shown", "verified"),
    [("`blue ${words}`", None), ("`#${words.replace(' ', ' #')}`", None), ("`Cannot add ${words}`", False)],
)
def test_tags_that_become_plain_words_are_read_back(agent, visit, shown, verified):
    page = visit(f"""<div><span id="tags">blue</span><input aria-label="Colours" onkeyup="
        if (value.split(',').length < 3) return; const words = value.replaceAll(',', ' ').trim();
        tags.textContent = {shown}; value = ''"></div>""")

    reply = agent.call("browser_fill", ref=page.ref("Colours"), value="red,green,")

    assert reply.get("verified") is verified
    assert "green" in page.text("#tags")


@pytest.mark.parametrize(
    "choose",
    [
        "log.push(event.target.text); event.target.classList.toggle('checked')",
        "log.push(event.target.text); chosen.innerText = log.join(', ')",
        "log.push(event.target.text); event.target.ariaChecked = true",
    ],
    ids=["ticked by a class", "listed beside", "ticked in ARIA"],
)
def test_options_that_an_open_menu_merely_lists_are_not_taken_as_chosen(agent, visit, choose):
    page = visit(LINK_MENU.format(choose))

    assert "verified" not in agent.call("browser_fill", ref='combobox "Labels"', value=["bug", "urgent"])

    assert page.log == ["bug", "urgent"]


@pytest.mark.parametrize(
    ("opener", "entry"),
    [
        (
            'aria-haspopup="menu" onclick="menu.hidden = !menu.hidden"',
            '<p role="menuitemcheckbox" onclick="ariaChecked = true; log.push(innerText)">{}</p>',
        ),
        (
            'role="combobox" onclick="menu.hidden = false"',
            """<a href="#" onclick="chosen.append(text); log.push(text); menu.hidden = true">{}</a> """,
        ),
    ],
    ids=["stays open without saying so", "plain links that close it"],
)
def test_a_menu_that_its_button_does_not_name_takes_a_list(agent, visit, opener, entry):
    entries = "".join(map(entry.format, ("bug", "idea", "urgent")))
    page = visit(f"""<button aria-label="Labels" {opener}>Labels <span id="chosen"></span></button>
        <div id="menu" hidden>{entries}</div>""")

    assert "verified" not in agent.call("browser_fill", ref=page.ref("Labels"), value=["bug", "urgent"])
    assert page.log == ["bug", "urgent"]


def test_one_label_for_two_values_is_not_guessed(agent, visit):
    page = visit("""<select id="field" aria-label="Field"><option>None<option value="p">Peru
        <optgroup label="Food"><option value="1">Other<option value="p">Peru</optgroup>
        <optgroup label="Travel"><option value="2">Other</optgroup></select>""")

    assert '"2" in "Travel"' in agent.fails("browser_fill", ref=page.ref("Field"), value="Other").message
    assert page.value("#field") == "None"
    for value, held in [("2", "2"), ("Peru", "p")]:
        agent.call("browser_fill", ref=page.ref("Field"), value=value)
        assert page.value("#field") == held


@pytest.mark.parametrize("value", ["bug", ["bug", "urgent"]])
def test_a_menu_that_ignores_its_clicks_is_an_error(agent, visit, value):
    visit(LINK_MENU.format(""))

    assert agent.fails("browser_fill", ref='combobox "Labels"', value=value).code == "page_action_failed"


@pytest.mark.parametrize(
    ("html", "value", "held"),
    [
        (
            '<input id="field" value="12" oninput="value = value.replace(/\\D/g, ``)">',
            "twelve",
            "field.value",
        ),
        (
            '<textarea id="field" oninput="value = value.slice(0, 5)">draft</textarea>',
            "far too long",
            "field.value",
        ),
        (
            '<input id="field" type="date" value="2030-01-01" onchange="if (value > `2031`) value = ``">',
            "2040-01-01",
            "field.value",
        ),
        (
            """<div id="field" contenteditable oninput="if (event.data?.includes('!'))
                queueMicrotask(() => document.execCommand('delete'))"
                ><b>bold</b> draft</div>""",
            "no!",
            "field.innerHTML",
        ),
    ],
    ids=["input", "textarea", "date", "rich text"],
)
def test_a_refused_fill_puts_the_earlier_value_back(agent, visit, html, value, held):
    page = visit(html.replace('id="field"', 'id="field" aria-label="Field"'))
    before = page.evaluate(held)

    error = agent.fails("browser_fill", ref=page.ref("Field"), value=value)

    assert page.evaluate(held) == before
    assert "was put back" in error.hint


def test_a_selection_that_the_page_uses_up_is_a_success(agent, visit):
    page = visit("""<p onmouseup="labels.append(`Place: ${getSelection()}`); getSelection().empty()">
        From Lisbon to Porto</p><p id="labels"></p><p onmouseup="getSelection().empty()">Not here</p>""")

    reply = agent.call("browser_select_text", text="Lisbon")

    assert "Place: Lisbon" in inner(reply)
    assert page.text("#labels") == "Place: Lisbon"
    assert agent.fails("browser_select_text", text="Not here").code == "page_action_failed"


def test_a_text_that_was_read_with_a_mask_is_not_filled_back_over_what_it_hid(agent, visit):
    text = "curl https://a.test/?api_key=hush"
    page = visit(f'<textarea id="field" aria-label="Script">{text}</textarea>')
    (shown,) = controls(page.shown)

    assert agent.fails("browser_fill", ref=shown.ref, value=f"{shown.value} -v").code == "bad_params"
    assert page.value("#field") == text


def test_a_search_that_found_no_option_is_not_left_in_the_picker(agent, visit):
    page = visit("""<div role="combobox" aria-label="Fruit" aria-controls="list" onclick="search.focus()">
        Choose <input id="search" aria-label="Search"><input aria-label="Other"></div>
        <ul id="list" role="listbox"><li role="option">Apple</ul>""")

    assert "Apple" in agent.fails("browser_fill", ref='combobox "Fruit"', value="Kiwi").message
    assert page.evaluate("[document.activeElement.id, search.value]") == ["search", ""]


@pytest.mark.parametrize(("layout", "entered"), [("display: flex; flex-wrap: wrap", ["a", "b"]), ("", [])])
def test_enter_is_pressed_for_a_list_only_in_a_field_that_has_room_for_tags(agent, visit, layout, entered):
    page = visit(f"""<div style="{layout}"><input aria-label="Field" style="border: 0" onkeydown="
        if (event.key !== 'Enter') return; log.push(value);
        insertAdjacentHTML('beforebegin', `<b>${{value}}</b>`); value = ''"></div>""")

    reply = agent.call("browser_fill", ref=page.ref("Field"), value=["a", "b"])

    assert page.log == entered
    assert ("as plain text" in reply["note"]) is not bool(entered)
    assert reply.get("verified") is (None if entered else False)


@pytest.mark.parametrize(("box", "field"), [('role="combobox"', ""), ("", 'role="combobox"')])
def test_a_picker_that_makes_a_choice_of_its_search_takes_free_text(agent, visit, box, field):
    page = visit(f"""<div {box} aria-label="Fruit" onclick="search.focus()">
        <span id="chosen">None</span>
        <input id="search" {field} aria-label="Fruit" onblur="chosen.innerText = value; value = ''"></div>""")

    assert "verified" not in agent.call("browser_fill", ref='combobox "Fruit"', value="Kiwi")
    assert page.text("#chosen") == "Kiwi"


def test_a_switch_whose_input_has_no_size_is_clicked_on_its_wrapper(agent, visit):
    page = visit("""<div style="width: 40px; height: 20px" onclick="box.checked = !box.checked">
        <input id="box" type="checkbox" aria-label="Alerts"
        style="position: absolute; width: 0; height: 0; opacity: 0"></div>""")

    agent.call("browser_fill", ref=page.ref("Alerts"), value="true")

    assert page.evaluate("box.checked") is True


@pytest.mark.parametrize(
    ("role", "on_key"),
    [
        ("slider", "move({ArrowRight: 0.1, ArrowLeft: -0.1}[key])"),
        ("slider", "move({ArrowRight: -0.1, ArrowLeft: 0.1}[key])"),
        ("slider", "log.push(key) % 2 && move({ArrowUp: 0.1, ArrowDown: -0.1}[key])"),
        ("slider", "setTimeout(move, 20, {ArrowUp: 0.1, ArrowDown: -0.1}[key])"),
        (
            "spinbutton",
            "field.ariaValueNow = field.innerText = {Backspace: ''}[key] ?? field.innerText + key",
        ),
    ],
    ids=["left and right only", "right to left", "drops keys", "drawn later", "digits only"],
)
def test_a_slider_or_spin_button_is_moved_by_the_keys_that_it_hears(agent, visit, role, on_key):
    page = visit(f"""<span id="field" role="{role}" tabindex="0" aria-label="Field" aria-valuenow="0">0</span>
        <script>const move = (by) => field.ariaValueNow = Number(field.ariaValueNow) + (by ?? 0);
        field.onkeydown = ({{key}}) => {{
            if (field.role === "slider" || !/Arrow/.test(key)) {on_key};
        }}</script>""")

    assert "verified" not in agent.call("browser_fill", ref=role, value="0.3")
    assert float(page.evaluate("field.ariaValueNow")) == pytest.approx(0.3)


def test_a_slider_that_tells_no_value_is_not_taken_to_be_at_zero(agent, visit):
    visit('<p role="slider" tabindex="0" aria-label="Field">Volume</p>')

    assert agent.fails("browser_fill", ref="slider", value="0").code == "page_action_failed"


def test_a_checkbox_that_is_partly_checked_can_be_cleared(agent, visit):
    page = visit('<input id="box" type="checkbox" aria-label="All"><script>box.indeterminate = true</script>')

    agent.call("browser_fill", ref="checkbox", value="false")

    assert page.evaluate("[box.checked, box.indeterminate]") == [False, False]
