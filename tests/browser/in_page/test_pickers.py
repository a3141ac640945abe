"""browser_fill chooses an option in lists that are no `select`; a mere search is never the value."""

import pytest

from tests.support.replies import controls, inner

SUGGESTS = """<input id="field" role="combobox" aria-label="Field" aria-controls="hits"
    aria-expanded="{expanded}" oninput="hits.innerHTML = 'Lisbon'.includes(this.value) ? '{option}' : ''">
    <ul id="hits" role="listbox" onclick="log.push('chosen')"></ul>"""
OPTION = "<li role=option>Lisbon"

# Ten rows at a time, with no roles, under a label that lies over the field.
WINDOWED = """<div style="position: relative; width: 200px" onclick="popup.hidden = false; draw()">
    <input role="combobox" readonly aria-label="City" aria-controls="copy" autocomplete="new-password">
    <span id="shown" style="position: absolute; inset: 0">None</span></div>
    <div id="popup" hidden style="position: absolute"><div id="copy" role="listbox"></div>
    <div id="view" style="height: 200px; width: 200px; overflow: auto" onscroll="draw()">
    <div id="rows" style="height: 2000px; box-sizing: border-box"
        onclick="shown.textContent = event.target.textContent; popup.hidden = true"></div></div></div>
    <script>function draw() {
        const first = Math.floor(view.scrollTop / 20);
        rows.style.paddingTop = first * 20 + "px";
        const row = (_, at) => `<div style="height: 20px; cursor: pointer">City ${first + at}</div>`;
        rows.innerHTML = Array.from({length: 10}, row).join("");
    }</script>"""


@pytest.mark.parametrize("picker", ["react-select", "react-select-without-search", "tom-select", "choices"])
def test_a_widget_s_own_model_holds_the_option(agent, widget, picker):
    page = widget(f"pickers.html?{picker}")
    field = [c for c in controls(page.shown) if c.role in ("combobox", "searchbox")][-1]

    agent.call("browser_fill", ref=field.ref, value="Grape")

    assert page.evaluate("model()") == "Grape"


def test_text_that_a_widget_would_throw_away_is_an_error_that_lists_the_options(agent, widget):
    page = widget("pickers.html?react-select")

    error = agent.fails("browser_fill", ref=page.ref("Fruit"), value="Kiwi")

    assert '"Apple", "Grapefruit", "Grape", "Mango"' in error.message
    assert page.evaluate("model()") == ""


def test_part_of_a_name_only_searches_and_the_whole_name_then_chooses(agent, widget):
    page = widget("pickers.html?react-select")

    search = agent.call("browser_fill", ref=page.ref("Fruit"), value="Gra")
    assert 'option "Grapefruit"' in inner(search)
    assert "no option is chosen" in search["note"]
    assert page.evaluate("model()") == ""

    agent.call("browser_fill", ref=page.ref("Fruit"), value="Grape")
    assert page.evaluate("model()") == "Grape"


@pytest.mark.parametrize(
    ("html", "value"),
    [
        (f"<search>{SUGGESTS.format(expanded='false', option=OPTION)}</search>", "Lisbon"),
        (SUGGESTS.format(expanded="true", option=OPTION), "Lisbon"),
        (SUGGESTS.format(expanded="false", option="<li role=option><a href=#>Lisbon</a>"), "Lisbon"),
        (SUGGESTS.format(expanded="false", option=OPTION), "Porto"),
        (
            """<div><p><input id="field" role="combobox" aria-label="Field"></div>
            <nav style="position: fixed; right: 0" onclick="log.push(1)"><p role="menuitem">Lisbon</nav>""",
            "Lisbon",
        ),
    ],
    ids=["a site's search", "a command palette", "a link", "free text", "the site's menu"],
)
def test_a_suggestion_that_does_more_than_set_a_value_is_not_clicked(agent, visit, html, value):
    page = visit(html)

    agent.call("browser_fill", ref=page.ref("Field"), value=value)

    assert page.evaluate("[field.value, document.activeElement.id, log]") == [value, "field", []]


def test_an_option_is_found_far_down_a_list_that_draws_only_a_few(agent, visit):
    page = visit(WINDOWED)

    agent.call("browser_fill", ref=page.ref("City", "combobox"), value="City 73")

    assert page.text("#shown") == "City 73"


def test_a_longer_word_is_not_the_option_that_was_asked_for(agent, visit):
    page = visit("""<ul role="listbox" aria-label="Fruit"
        onclick="event.target.ariaSelected = true; log.push(1)">
        <li role="option">Grapefruit<li role="option">Mango (ripe)</ul>""")

    assert "Grapefruit" in agent.fails("browser_fill", ref=page.ref("Fruit"), value="Grape").message
    assert page.log == []
    assert "Mango (ripe)" in agent.call("browser_fill", ref=page.ref("Fruit"), value="Mango")["value"]


def test_a_combobox_that_only_keeps_autofill_away_is_not_masked(visit):
    page = visit('<input role="combobox" autocomplete="new-password" aria-label="City" value="Lisbon">')

    assert 'value="Lisbon"' in inner(page.shown)


def test_the_calendar_of_the_field_before_does_not_stop_a_fill(agent, visit):
    page = visit("""<input aria-label="Day" onfocus="calendar.hidden = false" style="display: block">
        <div id="calendar" hidden style="position: absolute; width: 300px; height: 200px">1 2 3</div>
        <div><p><input id="who" aria-label="Name"></div>""")

    agent.call("browser_fill", ref=page.ref("Day"), value="2031-12-25")
    agent.call("browser_fill", ref=page.ref("Name"), value="Ada")

    assert page.value("#who") == "Ada"


@pytest.mark.parametrize("tag", ['a href="#"', "button"])
def test_a_list_s_links_or_buttons_are_its_options(agent, visit, tag):
    entries = "".join(
        f'<{tag} onclick="chosen.innerText = innerText; return false">{name}</{tag.split()[0]}> '
        for name in ("bug", "idea")
    )
    page = visit(f"""<div role="combobox" tabindex="0" aria-label="Labels" aria-controls="list"
        aria-expanded="false" onclick="ariaExpanded = !(list.hidden = !list.hidden)">
        <span id="chosen">None</span><div role="listbox" id="list" hidden>{entries}</div></div>""")

    agent.call("browser_fill", ref='combobox "Labels"', value="idea")

    assert page.evaluate("chosen.innerText") == "idea"


def test_an_option_that_is_ticked_in_a_list_that_stays_open_is_chosen_once(agent, visit):
    page = visit("""<div role="combobox" tabindex="0" aria-label="Labels" aria-expanded="true">
        <div role="listbox"><a href="#" id="bug" onclick="return classList.toggle('checked'), false">bug</a>
        </div></div>""")

    for _ in range(2):
        agent.call("browser_fill", ref='combobox "Labels"', value="bug")
        assert page.evaluate("bug.className") == "checked"


def test_a_list_item_and_the_link_in_it_are_one_option(agent, visit):
    page = visit("""<div role="combobox" tabindex="0" aria-label="Labels" aria-controls="list" id="box"
        onclick="list.hidden = !list.hidden">None</div>
        <ul id="list" hidden
            onclick="log.push(event.target.text); box.innerText = log; return !(hidden = true)">
        <li><a href="#">bug</a><li><a href="#">idea</a><li><a href="#">urgent</a></ul>""")

    agent.call("browser_fill", ref="combobox", value='["bug", "urgent"]')

    assert page.log == ["bug", "urgent"]


@pytest.mark.parametrize("box", ['role="combobox"', 'aria-haspopup="listbox"'])
def test_a_button_stands_for_the_picker_around_it(agent, visit, box):
    page = visit(f"""<div {box} aria-controls="list" onclick="list.hidden = false">
        <button id="shown">Apple</button></div><ul id="list" role="listbox" hidden
        onclick="shown.innerText = event.target.innerText; hidden = true"><li role="option">Grape</ul>""")

    agent.call("browser_fill", ref='button "Apple"', value="Grape")

    assert page.text("#shown") == "Grape"


def test_a_list_that_opens_only_at_a_key_is_opened(agent, visit):
    page = visit("""<input id="field" role="combobox" aria-label="Field" aria-controls="menu"
        onkeydown="menu.hidden = false"><ul id="menu" role="listbox" hidden
        onclick="log.push(field.value); hidden = true"><li role="option">Grape</ul>""")

    assert "no option is chosen" not in agent.call("browser_fill", ref="combobox", value="Grape").get(
        "note", ""
    )
    assert page.log == ["Grape"]


@pytest.mark.parametrize("expanded", ["false", "true"])
def test_text_that_a_combobox_keeps_is_not_called_a_choice(agent, visit, expanded):
    visit(f'<input role="combobox" aria-label="Field" aria-expanded="{expanded}">')

    assert "no option is chosen" in agent.call("browser_fill", ref="combobox", value="Kiwi")["note"]


def test_a_combobox_with_no_options_takes_entries_by_enter_and_its_form_is_not_sent(agent, visit):
    page = visit("""<form onsubmit="log.push('sent'); return false"><span id="tags"></span>
        <input role="combobox" aria-label="Field" onblur="value = ''" onkeydown="
        if (event.key !== 'Enter') return; tags.innerHTML += `<b>${value}</b> `; value = ''"></form>""")

    assert "verified" not in agent.call("browser_fill", ref="combobox", value=["red", "green"])
    assert (page.text("#tags").split(), page.log) == (["red", "green"], [])


@pytest.mark.parametrize(
    ("shown", "then"),
    [("2 chosen", ""), ("Apple", "box.innerText = chosen ? 'Apple' : 'None'; hidden = true")],
    ids=["shows a count", "closes"],
)
def test_an_option_that_was_chosen_already_is_not_taken_back(agent, visit, shown, then):
    page = visit(f"""<button id="box" role="combobox" aria-label="Field" aria-controls="list"
        onclick="list.hidden = !list.hidden">{shown}</button><ul id="list" role="listbox" hidden
        onclick="event.target.ariaSelected = chosen = !chosen; {then}">
        <li role="option" aria-selected="true">Apple</ul><script>var chosen = true</script>""")

    agent.call("browser_fill", ref="combobox", value="Apple")

    assert page.evaluate("chosen") is True


@pytest.mark.parametrize(("role", "value"), [("radio", "Grape"), ("checkbox", ["Apple", "Grape"])])
def test_a_choice_that_a_button_has_yet_to_confirm_is_not_verified(agent, visit, role, value):
    rows = "".join(f'<p><label><input type="{role}">{name}</label>' for name in ("Apple", "Grape"))
    page = visit(f"""<button aria-haspopup="dialog" aria-label="Field" onclick="box.showModal()">None</button>
        <dialog id="box">{rows}<p><button>OK</button></dialog>""")

    assert agent.call("browser_fill", ref=page.ref("Field"), value=value)["verified"] is False
    assert page.evaluate("box.querySelectorAll('input')[1].checked") is True


def test_an_option_that_is_only_highlighted_is_not_verified(agent, visit):
    visit("""<button role="combobox" aria-label="Field" aria-controls="menu" aria-activedescendant="row"
        onclick="menu.hidden = false">Apple</button>
        <ul id="menu" role="listbox" hidden><li id="row" role="option" aria-selected="true">Grape</ul>""")

    assert agent.call("browser_fill", ref="combobox", value="Grape")["verified"] is False


def test_tags_that_have_the_role_of_options_are_choices_and_not_offers(agent, visit):
    page = visit("""<div style="display: flex; flex-wrap: wrap">
        <div id="tags" role="listbox" onclick="log.push('removed')"><p role="option">Apple</div>
        <input role="combobox" aria-label="Field" aria-controls="menu" style="border: 0"
        oninput="menu.hidden = false"></div><div id="menu" role="listbox" hidden
        onclick="tags.append(event.target); hidden = true"><p role="option">Grape</div>""")

    assert "verified" not in agent.call("browser_fill", ref="combobox", value=["Apple", "Grape"])
    assert (page.text("#tags").split(), page.log) == (["Apple", "Grape"], [])


def test_a_list_goes_into_a_picker_whose_name_counts_its_choices_or_is_taken_back(agent, visit):
    page = visit("""<button id="box" role="combobox" aria-label="0 chosen" aria-controls="menu"
        onclick="ariaExpanded = !(menu.hidden = false)">Fruit</button>
        <ul id="menu" role="listbox" aria-multiselectable="true" hidden onclick="
        event.target.ariaSelected = event.target.ariaSelected !== 'true';
        box.ariaLabel = querySelectorAll('[aria-selected=true]').length + ' chosen'">
        <li role="option">Apple<li role="option">Grape</ul>""")

    assert "were taken back" in agent.fails("browser_fill", ref="combobox", value=["Apple", "Kiwi"]).hint
    assert page.evaluate("box.ariaLabel") == "0 chosen"

    assert "verified" not in agent.call("browser_fill", ref="combobox", value=["Apple", "Grape"])
    assert page.evaluate("box.ariaLabel") == "2 chosen"

    page.evaluate("menu.hidden = true, box.ariaExpanded = false, menu.children[0].ariaChecked = true")
    agent.fails("browser_fill", ref="combobox", value=["Apple", "Kiwi"])
    assert page.evaluate("box.ariaLabel") == "2 chosen"
