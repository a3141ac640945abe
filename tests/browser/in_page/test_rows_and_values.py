"""Rows that are reused, values that pages take late or in pieces, and layouts."""

import pytest

from tests.support.replies import controls

PEOPLE = """<button onclick="names.reverse(); draw()">Sort</button>
    <button onclick="seconds++; draw()">Tick</button>
    <{outer}>{rows}</{outer}><script>
    var names = ["Ana", "Anabel", "Cy"], seconds = 1;
    function draw() {{
        document.querySelectorAll("b").forEach((name, at) => (name.textContent = names[at]));
        document.querySelectorAll("i").forEach((clock) => (clock.textContent = seconds + " s ago"));
        document.querySelectorAll(".delete")
            .forEach((button, at) => (button.onclick = () => log.push(names[at])));
    }}
    draw()</script>"""
DELETE = "<button class='delete'>Delete</button>"
LISTS = {
    "row": ("table", f"<tr><td><b></b><td><i></i><td>{DELETE}</tr>"),
    "card": ("main", f"<div class='card'><h3><b></b></h3><i></i><div class='actions'>{DELETE}</div></div>"),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_ref_is_bound_to_its_row_and_a_locator_can_name_one(agent, visit, kind):
    outer, row = LISTS[kind]
    page = visit(PEOPLE.format(outer=outer, rows=row * 3))
    anas = next(control.ref for control in controls(page.shown) if control.name == "Delete")

    agent.call("browser_click", ref=page.ref("Tick"))
    agent.call("browser_click", ref=anas)
    agent.call("browser_click", ref=page.ref("Sort"))

    assert agent.fails("browser_click", ref=anas).code == "stale_ref"
    assert page.log == ["Ana"]
    for name in ("Ana", "Cy"):
        agent.call("browser_click", ref=f'button "Delete" in {kind} "{name}"')
    assert page.log == ["Ana", "Ana", "Cy"]


RECORDS = """<button onclick="names = {after}; draw()">Redraw</button><{outer}>{rows}</{outer}><script>
    var names = {before};
    function draw() {{
        document.querySelectorAll(".name").forEach((each, at) => (each.{place} = names[at]));
        document.querySelectorAll(".delete").forEach((each, at) => (each.onclick = () => log.push(at)));
    }}
    draw()</script>"""
NAME, NAMES = "<span class='name'></span>", ["Ana", "Bo", "Cy"]
REDRAWN = {
    "fields": ("table", "<tr><td><input class='name'><td>{}", "value", NAMES, None),
    "buttons": ("table", "<tr><td><button class='name'></button><td>{}", "textContent", NAMES, None),
    "pictures": ("ul", "<li><img class='name' width=30 height=30>{}", "alt", NAMES, None),
    "times": ("ul", f"<li>{NAME}{{}}", "textContent", ["09:00", "10:30", "14:00"], None),
    "files": ("ul", f"<li>{NAME}{{}}", "textContent", ["a1.pdf", "b1.pdf"], ["a2.pdf", "b2.pdf"]),
    "one row": ("table", f"<tr><td>{NAME}<td>Admin<td>Lisbon<td>{{}}", "textContent", ["Ana"], ["Cy"]),
    "ruled cards": ("main", f"<div class='card'>{NAME}{{}}</div><hr>", "textContent", NAMES, None),
}


def first_ref(page, name):
    return next(control.ref for control in controls(page.shown) if control.name == name)


@pytest.mark.parametrize("kind", REDRAWN)
def test_a_ref_is_stale_whatever_tells_the_records_apart(agent, visit, kind):
    outer, row, place, before, after = REDRAWN[kind]
    rows = row.format(DELETE) * len(before)
    page = visit(
        RECORDS.format(outer=outer, rows=rows, place=place, before=before, after=after or before[::-1])
    )

    agent.call("browser_click", ref=page.ref("Redraw"))

    assert (agent.fails("browser_click", ref=first_ref(page, "Delete")).code, page.log) == ("stale_ref", [])


def test_a_row_that_is_filled_in_is_still_the_same_row(agent, visit):
    save = "<button onclick='log.push(this.closest(`tr`).rowIndex)'>Save</button>"
    page = visit(f"<table>{f'<tr><td><input aria-label=Name><td>{save}' * 3}</table>")

    agent.call("browser_fill", ref=first_ref(page, "Name"), value="Ana")
    agent.call("browser_click", ref=first_ref(page, "Save"))

    assert page.log == [0]


def test_a_locator_does_not_stray_to_another_record_that_has_the_control(agent, visit):
    delete = "<button onclick='log.push(1)'>Delete</button>"
    page = visit(f"""<div>Header</div><div><ul><li>Ana <button>Restore</button><li>Bo {delete}</ul></div>
        <section class="column"><div class="card"><h3>Cy</h3><button>Restore</button></div>
            <div class="card"><h3>Di</h3>{delete}</div></section><section class="column">Done</section>
        <table><tr><td>Evelyn<td>{delete}<tr><td>Eve<td></table>""")
    scopes = ['listitem "Ana"', 'card "Cy"', 'row "Eve"']

    for scope in scopes:
        assert "No visible" in agent.fails("browser_click", ref=f'button "Delete" in {scope}').message

    assert page.log == []


def test_a_page_that_waits_for_the_release_gets_the_value(agent, visit):
    page = visit("""<input type="range" max="500" aria-label="Keys" onkeyup="log.push(value)">
        <input type="range" max="500" aria-label="Pointer" onpointerdown="this.held = true"
            onpointerup="this.held && log.push(value)">
        <input aria-label="Filter" onkeyup="log.push(value)">""")

    for ref, value in [('slider "Keys"', "200"), ('slider "Pointer"', "300"), ("textbox", "red")]:
        agent.call("browser_fill", ref=ref, value=value)

    assert page.log == ["200", "300", "red"]


def test_tag_inputs_get_their_tags(agent, visit):
    page = visit("""<div><input aria-label="Pasted" oninput="const parts = value.split(',');
            value = parts.pop(); parts.forEach((part) => tag(this, part))"></div>
        <div class="tags"><input aria-label="Keyed"
            onkeydown="if (event.key === ',' || event.key === 'Enter') {
            event.preventDefault(); tag(this, value); value = '' }"></div>
        <script>function tag(field, text) {
            log.push(text);
            field.before(Object.assign(document.createElement("span"), {textContent: text}));
        }</script>""")

    for name, value in [
        ("Pasted", "red,green,"),
        ("Pasted", "tan,gr"),
        ("Keyed", "a,b,"),
        ("Keyed", '["c", "d"]'),
    ]:
        agent.call("browser_fill", ref=f'textbox "{name}"', value=value)

    assert page.log == ["red", "green", "tan", "a", "b", "c", "d"]


def test_a_combobox_takes_several_choices(agent, visit):
    page = visit("""<link rel="stylesheet" href="/node_modules/tom-select/dist/css/tom-select.css">
        <script src="/node_modules/tom-select/dist/js/tom-select.complete.js"></script>
        <label for="who">People</label><select id="who" multiple><option>Ada<option>Lucy<option>Cy</select>
        <script>var widget = new TomSelect(who)</script>""")

    agent.call("browser_fill", ref='combobox "People"', value='["Lucy", "Ada", "Cy"]')

    assert page.evaluate("widget.getValue()") == ["Lucy", "Ada", "Cy"]


def test_a_grid_s_cell_is_edited(agent, visit):
    page = visit("""<script src="/node_modules/ag-grid-community/dist/ag-grid-community.min.js"></script>
        <div id="box" style="height: 300px"></div><script>
        var rowData = [{name: "Ana", city: "Porto"}, {name: "Cy", city: "Porto"}];
        const columnDefs = [{field: "name", pinned: "left"}, {field: "city", editable: true}];
        agGrid.createGrid(box, {rowData, columnDefs});
        </script>""")

    agent.call("browser_fill", ref='gridcell "Porto" in row "Cy"', value="Lisbon")

    assert page.evaluate("rowData.map((row) => row.city)") == ["Porto", "Lisbon"]
    assert "read-only" in agent.fails("browser_fill", ref='gridcell "Ana"', value="Bo").message
