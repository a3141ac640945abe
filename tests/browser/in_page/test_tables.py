"""Tables in snapshots, searches and Markdown, and as data from browser_table."""

import json
import random
import re

import pytest

from tests.support.replies import REF, inner, line_with
from tests.support.tables import cells, notes, readings, whole_table

# Draws the rows in view after `delay` ms. `row(n)` gives one's HTML.
VIRTUAL = """<script>function virtual(box, holder, count, row, delay = 0) {
    holder.style.cssText += `;position: relative; height: ${count * 30}px`;
    const draw = () => {
        const first = Math.floor(box.scrollTop / 30);
        const shown = [...Array(Math.min(10, count - first)).keys()].map((at) => first + at);
        holder.innerHTML = shown.map(row).join("");
        [...holder.children].forEach((each, at) =>
            (each.style.cssText = `position: absolute; display: flex; top: ${shown[at] * 30}px`));
    };
    let timer;
    box.onscroll = () => (clearTimeout(timer), delay ? (timer = setTimeout(draw, delay)) : draw());
    draw();
}</script>
<style>#box {height: 270px; overflow: auto} #rows > * {height: 30px}
[role$=cell], [role=columnheader] {width: 90px}</style>"""

ARIA_GRID = f"""{VIRTUAL}<div role="grid" aria-label="People" aria-rowcount="151">
    <div role="row" aria-rowindex="1" style="display: flex">
        <div role="columnheader">Name</div><div role="columnheader">Age</div></div>
    <div id="box"><div id="rows" role="rowgroup"></div></div></div>
    <script>virtual(box, rows, 150, (n) => `<div role="row" aria-rowindex="${{n + 2}}">
        <div role="gridcell">Person ${{n}}</div><div role="gridcell">${{n % 7}}</div></div>`)</script>"""


def test_spanned_cells_stand_under_their_own_headings(agent, visit):
    visit("""<table><thead><tr><th rowspan=2>Region<th colspan=2>Sales<tr><th>Q1<th>Q2</thead>
        <tr><th rowspan=2>North<td>1<td><a href="/two">2</a><tr><td style="visibility: hidden">3<td>4
        <tr><td colspan=2>None<td><input aria-label="Guess" value="5"> <input type="checkbox" checked>
        <tr hidden><td>a<td>b<td>c<tfoot><tr><td colspan=100>Sum</table>""")
    for reply in (
        agent.call("browser_snapshot"),
        agent.call("browser_read"),
        agent.call("browser_find", text="4"),
    ):
        assert cells(line_with(reply, "| 4")) == ["North", "", "4"]
        assert "partial" not in reply
    table = agent.call("browser_table")
    assert table["columns"] == ["Region", "Sales / Q1", "Sales / Q2"]
    assert table["rows"] == [["North", "1", "2"], ["North", "", "4"], ["None", "None", "5 [x]"], ["Sum"] * 3]
    assert (table["total"], table["complete"]) == (4, True)


def random_table(chance, label, is_aria):
    """Its HTML, and for each row and column the text of the cell that covers it."""
    height, width = chance.randint(1, 7), chance.randint(2, 6)
    grid = [[None] * width for _ in range(height)]
    html = ""
    for y in range(height):
        row = ""
        for x in (x for x in range(width) if grid[y][x] is None):
            free = next((at for at in range(x, width) if grid[y][at]), width) - x
            across = min(chance.choice([1, 1, 2, 3]), free)
            down = min(chance.choice([1, 1, 2, 3]), height - y)
            for covered in grid[y : y + down]:
                covered[x : x + across] = [f"{label}r{y}c{x}"] * across
            spans = (
                f"aria-colspan={across} aria-rowspan={down}"
                if is_aria
                else f"colspan={across} rowspan={down}"
            )
            row += f"<span role=cell {spans}>{grid[y][x]}</span>" if is_aria else f"<td {spans}>{grid[y][x]}"
        html += f"<div role=row>{row}</div>" if is_aria else f"<tr>{row}</tr>"
    if is_aria:
        headings = "".join(f"<span role=columnheader>h{x}</span>" for x in range(width))
        return f"<div role=table aria-label={label}><div role=row>{headings}</div>{html}</div>", grid
    return (
        f"<table aria-label={label}><tr>{''.join(f'<th>h{x}' for x in range(width))}</tr>{html}</table>",
        grid,
    )


def test_tables_with_random_spans_keep_every_cell_in_its_place(agent, visit):
    chance = random.Random(1)
    tables = {f"t{n}": random_table(chance, f"t{n}", n % 3 == 0) for n in range(30)}
    snapshot = visit("".join(html for html, _ in tables.values())).snapshot(maxBytes=100_000)
    for label, (html, grid) in tables.items():
        table = agent.call("browser_table", ref=f'table "{label}"')
        assert (table["rows"], table["complete"]) == (grid, True), html
        for y, row in enumerate(grid):
            if own := [text for text in row if f"r{y}c" in text]:
                firsts = [text if text not in row[:x] else "" for x, text in enumerate(row)]
                assert cells(next(line for line in snapshot.splitlines() if own[0] in line)) == firsts, html


def test_a_virtual_grid_is_partial_until_it_is_read_as_a_table(agent, visit):
    page = visit(ARIA_GRID)
    page.evaluate("box.scrollTop = 900, box.onscroll()")
    for reply in readings(agent):
        assert reply["partial"] is True
        (note,) = notes(reply)
        assert "10 of 150 rows" in note
        assert "browser_table" in note
    first = agent.call("browser_table", ref=REF.search(note)[0], maxBytes=700)
    assert len(json.dumps(first, separators=(",", ":"))) <= 700
    assert (first["total"], first["columns"]) == (150, ["Name", "Age"])
    again = [agent.call("browser_table", cursor=first["cursor"], maxBytes=700) for _ in range(2)]
    assert again[0] == again[1]
    table = whole_table(agent, maxBytes=1000)
    assert table["rows"] == [[f"Person {n}", str(n % 7)] for n in range(150)]
    assert table["complete"]
    assert page.evaluate("box.scrollTop") == 900


def test_a_table_that_is_sorted_between_calls_is_not_called_complete(agent, visit):
    page = visit(ARIA_GRID.replace("Person ${n}", "Person ${window.isSorted ? 149 - n : n}"))
    cursor = agent.call("browser_table", maxBytes=500)["cursor"]
    page.evaluate("isSorted = true")
    rest = agent.call("browser_table", cursor=cursor)
    assert not rest["complete"]
    assert "changed" in rest["note"]


def test_a_late_virtual_list_with_no_roles_keeps_its_equal_rows(agent, visit):
    visit(f"""{VIRTUAL}<div id="box"><div id="rows"></div></div>
        <script>virtual(box, rows, 60, (n) => `<div>Entry ${{n > 10 && n < 40 ? "again" : n}}</div>`, 40)
        </script>""")
    assert all(reply["partial"] for reply in readings(agent))
    table = whole_table(agent, maxBytes=500)
    assert table["rows"] == [[f"Entry {'again' if 10 < n < 40 else n}"] for n in range(60)]
    assert table["complete"]


def test_a_list_that_grows_at_its_end_is_read_to_the_end(agent, visit, site):
    site.route("/more", {})
    visit("""<ul id="list" style="height: 200px; overflow: auto"></ul><script>
        let isLoading = false;
        function add() {
            for (let n = 0; n < 20; n++) list.innerHTML += `<li>Item ${list.children.length}`;
        }
        list.onscroll = async () => {
            if (isLoading || list.children.length >= 60 || list.scrollTop + 220 < list.scrollHeight) return;
            isLoading = true;
            await fetch("/more");
            setTimeout(() => (add(), (isLoading = false)), 100);
        };
        add()</script>""")
    table = whole_table(agent)
    assert (table["rows"], table["complete"]) == ([[f"Item {n}"] for n in range(60)], True)


def test_pinned_columns_are_joined_to_their_rows(agent, visit):
    def pane(column, role, rows):
        return "<div role=rowgroup>{}</div>".format(
            "".join(
                f"<div role=row aria-rowindex={at}><span role={role if at > 1 else 'columnheader'} "
                f"aria-colindex={column}>{text}</span></div>"
                for at, text in rows
            )
        )

    names = pane(1, "rowheader", [(1, "Name"), (2, "Ana"), (3, "Bo")])
    values = pane(2, "cell", [(1, "Score"), (3, "7"), (2, "9")])
    visit(f'<div role="grid" style="display: flex; gap: 2em">{names}{values}</div>')
    rows = [["Name", "Score"], ["Ana", "9"], ["Bo", "7"]]
    for reply in (agent.call("browser_snapshot"), agent.call("browser_read")):
        assert [cells(line) for line in inner(reply).splitlines() if "| " in line] == rows
    assert cells(inner(agent.call("browser_find", text="Bo"))) == ["Bo", "7"]
    assert agent.call("browser_table")["rows"] == rows[1:]


def test_what_is_no_table_is_refused(agent, visit):
    visit("<button>Alone</button>")
    assert "no table" in agent.fails("browser_table").message
    assert "no table" in agent.fails("browser_table", ref='button "Alone"').message
    assert agent.fails("browser_table", cursor="next").code == "bad_params"


def test_a_canvas_gives_its_own_table_or_is_partial(agent, visit):
    page = visit("<canvas><table><tr><th>Month<th>Rain<tr><td>May<td>40</table></canvas>")
    for reply in readings(agent)[:2]:
        assert cells(line_with(reply, "May")) == ["May", "40"]
        assert "partial" not in reply
    assert agent.call("browser_table")["rows"] == [["May", "40"]]
    page.evaluate("document.querySelector('table').remove()")
    for reply in readings(agent):
        assert reply["partial"] is True
        assert "browser_screenshot" in notes(reply)[0]


def test_cells_that_css_places_stand_under_their_own_headings(agent, visit):
    page = visit("""<style>[role=row] { display: grid; grid-template-columns: repeat(3, 80px) }</style>
        <div role=table><div role=row><b role=columnheader>Item</b><b role=columnheader>Debit</b>
            <b role=columnheader>Credit</b></div>
        <div role=row><span role=cell>Pay|May</span><span role=cell style="grid-column: 3">100</span></div>
        <div role=row><span role=cell>Rent</span><span role=cell style="order: 1">0</span>
            <span role=cell>50</span></div></div>""")

    assert agent.call("browser_table")["rows"] == [["Pay|May", "", "100"], ["Rent", "50", "0"]]
    assert "| Pay\\|May | | 100 |\n | Rent | 50 | 0 |" in page.shown["text"]


def test_cells_that_show_a_placeholder_are_waited_for(agent, visit):
    page = visit("""<table><tr><th>Name<th>Sum
        <tr><td>Ana<td id="cell"><p class="Skeleton" style="height: 9px"></table>""")
    page.evaluate("setInterval(() => (cell.innerText = 7), 400)")

    assert agent.call("browser_table")["rows"] == [["Ana", "7"]]


@pytest.mark.parametrize(("words", "is_last"), [("1 to 2 of 1,057", False), ("1,056-1,057 of 1,057", True)])
def test_one_page_of_many_is_told_from_the_line_beside_it(agent, visit, words, is_last):
    visit(f"<table><tr><th>Name<tr><td>Ana<tr><td>Bo</table><p>Showing {words} entries</p>")

    table = agent.call("browser_table")

    assert (table["total"], table["complete"], "partial" in table) == (1057, is_last, not is_last)
    assert "of 1057" in table["note"]


NUMBERED = {
    "nested": "<div role=columnheader aria-colindex={n}><div role=columnheader>{text}</div></div>",
    "nested twice": "<div aria-colindex={n} role=columnheader><b role=columnheader>{text}</b>"
    "<i role=columnheader hidden></i></div>",
    "on a wrapper": "<div aria-colindex={n}><div role=columnheader>{text}</div></div>",
    "heading": "<div role=columnheader aria-colindex={n}>{text}</div>",
    "plain heading": "<div role=columnheader>{text}</div>",
    "cell": "<div role=cell aria-colindex={n}>{text}</div>",
    "plain cell": "<div role=cell>{text}</div>",
}


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("nested", "cell"),
        ("nested twice", "cell"),
        ("on a wrapper", "cell"),
        ("plain heading", "cell"),
        ("heading", "plain cell"),
    ],
)
def test_values_stand_under_their_headings_when_numbers_skip_a_hidden_column(agent, visit, heading, cell):
    def row(kind, texts):
        parts = (NUMBERED[kind].format(n=n, text=text) for n, text in zip((1, 3, 4), texts, strict=True))
        return f"<div role=row>{''.join(parts)}</div>"

    rows = [["Run", "Loss", "Epochs"], ["a", "0.2", "9"], ["b", "0.4", "5"]]
    page = visit(f"""<style>[role=row] {{display: flex}} [role=row] > * {{width: 90px}}</style>
        <div role=grid>{row(heading, rows[0])}{row(cell, rows[1])}{row(cell, rows[2])}</div>""")

    table = agent.call("browser_table")

    assert [table["columns"], *table["rows"]] == rows
    assert [cells(line) for line in inner(page.shown).splitlines() if "| " in line] == rows


@pytest.mark.parametrize(
    "control", ["<button>Load more</button>", "<button>Mehr laden</button>", '<a href="#">See 20 others</a>']
)
def test_a_virtual_grid_s_closing_control_is_no_data_and_no_end(agent, visit, control):
    last = f'n === 39 ? `<div role="row" aria-rowindex="41"><div role="gridcell">{control}</div></div>` :'
    grid = ARIA_GRID.replace("151", "41").replace("150, (n) =>", f"40, (n) => {last}")
    visit(grid)

    table = whole_table(agent)

    assert table["rows"] == [[f"Person {n}", str(n % 7)] for n in range(39)]
    assert (table["complete"], table["partial"], table.get("total")) == (False, True, None)
    assert re.sub("<.*?>", "", control) in table["note"]


@pytest.mark.parametrize(
    ("end", "more_rows", "is_complete"),
    [
        ("<tr><td colspan=2><button>Show all 90</button>", [], False),
        ("<tr><td><button>Voir plus</button><td>", [], False),
        ('<tfoot><tr><td colspan=2><input type="button" value="Older ones">', [], False),
        ("<tr><td colspan=2><button disabled>No more results</button>", [], True),
        ("<tr><td colspan=2><button>Add a person</button>", [], True),
        ("<tr><td><a href='/cy'>Cy</a><td>", [["Cy", ""]], True),
        ("<tr><td colspan=2><button aria-expanded=false>Guests</button>", [["Guests"] * 2], True),
    ],
)
def test_a_last_row_is_data_unless_it_is_only_a_control(agent, visit, end, more_rows, is_complete):
    visit(f"<table><tr><th>Name<th>Age<tr><td>Ana<td>31<tr><td>Bo<td>27{end}</table>")

    table = agent.call("browser_table")

    assert (table["rows"], table["complete"]) == ([["Ana", "31"], ["Bo", "27"], *more_rows], is_complete)
    assert bool(REF.search(table.get("note", ""))) != is_complete


@pytest.mark.parametrize(
    "layout",
    [
        "<div>{canvas}</div>{over}",
        "<div><div>{canvas}</div></div><div><div>{over}</div></div>",
        "{over}<div><div><div>{canvas}</div></div></div>",
        "<div><div>{canvas}</div></div><div>{beside}</div>",
    ],
    ids=["uncle", "cousin", "drawn first", "a bar beside"],
)
def test_a_canvas_grid_is_read_whole_wherever_its_scroller_is(agent, visit, layout):
    canvas = """<canvas height="200" style="display: block"><table role="grid" aria-rowcount="41">
        <thead><tr aria-rowindex="1"><th>N<tbody id="rows"></table></canvas>"""
    scroller = """<div id="box" style="position: absolute; top: 0; height: 200px; overflow: auto; {}">
        <div style="height: 800px"></div></div>"""
    over, beside = scroller.format("width: 300px"), scroller.format("left: 300px; width: 20px")
    visit(f"""<div style="position: relative">{layout.format(canvas=canvas, over=over, beside=beside)}</div>
        <script>(box.onscroll = () => {{
            const first = Math.min(30, Math.floor(box.scrollTop / 20));
            const row = (_, at) => `<tr aria-rowindex="${{first + at + 2}}"><td>Value ${{first + at}}`;
            rows.innerHTML = Array.from({{length: 10}}, row).join("");
        }})()</script>""")

    table = whole_table(agent)

    assert (table["rows"], table["complete"]) == ([[f"Value {n}"] for n in range(40)], True)


PEOPLE = "<table><tr><th>Name<th>Age<tr><td>Ana<td>31<tr><td>Bo<td>27{}</table>{}"


@pytest.mark.parametrize(
    ("last_row", "below", "words"),
    [
        ("", "<button>Load 25 more people</button>", "Load 25 more"),
        ("", '<a href="#">Show all 57 rows</a>', "Show all"),
        ("", "<p>Page 1 of 5", "page 1 of 5"),
        ("", "<p>Showing 2 of 40", "2 of 40"),
        ("", '<p><b>1</b> <a href="?p=2">2</a> <a href="?p=3">3</a>', 'link "2"'),
        ('<tr onclick=""><td colspan=2>Further people', "", "Further people"),
        ("<tr><td colspan=2>2 shown. <button>Load more</button>", "", "Load more"),
        ("", '<p>Page 3 of 3 <a href="?p=1">1</a> <a href="?p=2">2</a> <b>3</b>', None),
        ("", "<p>2 of 40 selected <button>Show more filters</button>", None),
    ],
)
def test_a_table_is_not_complete_while_the_page_tells_of_more(agent, visit, last_row, below, words):
    visit(PEOPLE.format(last_row, below))

    table = agent.call("browser_table")

    assert (table["rows"], table["complete"]) == ([["Ana", "31"], ["Bo", "27"]], words is None)
    assert words in table["note"] if words else "note" not in table


@pytest.mark.parametrize(
    ("headings", "row", "expected"),
    [
        (
            {"Name": 0, "Debit": 1, "Credit": 2},
            {"Ana": 0, "5": 2},
            {"Name": "Ana", "Debit": "", "Credit": "5"},
        ),
        ({"Name": 1, "Age": 2}, {"x": 0, "Ana": 1, "31": 2}, {"": "x", "Name": "Ana", "Age": "31"}),
        ({"Age": 1, "Name": 0}, {"Ana": 0, "31": 1}, {"Name": "Ana", "Age": "31"}),
    ],
    ids=["a cell left out", "a heading left out", "a moved heading"],
)
def test_unnumbered_cells_belong_to_the_heading_drawn_above_them(agent, visit, headings, row, expected):
    def drawn(role, places):
        style = "position: absolute; width: 90px; left:"
        boxes = (f'<div role="{role}" style="{style} {at}00px">{text}</div>' for text, at in places.items())
        return f'<div role="row" style="height: 20px">{"".join(boxes)}</div>'

    visit(f'<div role="grid">{drawn("columnheader", headings)}{drawn("gridcell", row)}</div>')

    table = agent.call("browser_table")

    assert (table["columns"], table["rows"]) == (list(expected), [list(expected.values())])


@pytest.mark.parametrize(("message", "total"), [("No data", 0), ("Failed to load", None)])
def test_a_message_in_place_of_the_rows_is_no_row(agent, visit, message, total):
    visit(f"<table><tr><th>Name<th>Cost<tr><td colspan=2>{message}</table>")

    table = agent.call("browser_table")

    assert (table["rows"], table.get("total"), table["complete"]) == ([], total, total == 0)
    assert message in table["note"]


HEAD, FIRST, SECOND = "<table><tr><th>Name<th>Cost", "<tr><td>Ana<td>1", "<tr><td>Bo<td>2"


@pytest.mark.parametrize(
    "html",
    [
        f"{HEAD}<tr><td colspan=2><button>Load earlier entries</button>{FIRST}{SECOND}</table>",
        f"{HEAD}{FIRST}<tr><td colspan=2><a href=#>Show 12 hidden items</a>{SECOND}</table>",
        f"{HEAD}{FIRST}{SECOND}<tr><td colspan=2><button aria-label='Load more'><svg/></button></table>",
        f"<p>57 results</p>{HEAD}{FIRST}{SECOND}</table>",
        f"{HEAD.replace('<table', '<table aria-rowcount=3')}{FIRST}{SECOND}</table><button>Next</button>",
        f"{HEAD}{FIRST}{SECOND}</table><ul><li aria-label=Next tabindex=0><svg width=9 height=9 /></ul>",
        f"<div aria-busy=true>{HEAD}{FIRST}{SECOND}</table></div>",
    ],
    ids=[
        "a control above",
        "a control between",
        "an icon below",
        "a larger count",
        "a page's count",
        "no button",
        "busy",
    ],
)
def test_a_table_with_a_sign_of_further_rows_is_not_complete(agent, visit, html):
    visit(html)

    table = agent.call("browser_table")

    assert (table["rows"], table["complete"]) == ([["Ana", "1"], ["Bo", "2"]], False)
    assert table.get("total") == (57 if "57" in html else None)


@pytest.mark.parametrize("cells", ["<td>Bo<td aria-busy=true>", "<td>Loading…<td>"])
def test_a_loading_row_with_a_grey_bar_is_waited_for(agent, visit, cells):
    page = visit(f'{HEAD}{FIRST}<tr id="row">{cells}<p style="height: 9px; background: grey"></table>')
    page.evaluate("setTimeout(() => (row.innerHTML = '<td>Bo<td>2'), 400)")

    assert agent.call("browser_table")["rows"] == [["Ana", "1"], ["Bo", "2"]]


@pytest.mark.parametrize(
    ("html", "total"),
    [
        (f"{HEAD}{FIRST}<tr><td colspan=2><button aria-expanded=true>Older</button>{SECOND}</table>", 3),
        (f"{HEAD}{FIRST}{SECOND}</table><p><select><option>25 rows</select>", 2),
        (f"{HEAD}<tr><td colspan=2>No failed jobs</table>", 0),
    ],
    ids=["an open group", "a page size", "no failures"],
)
def test_words_that_only_resemble_a_sign_of_further_rows_leave_a_table_complete(agent, visit, html, total):
    visit(html)

    table = agent.call("browser_table")

    assert (len(table["rows"]), table["total"], table["complete"]) == (total, total, True)


def test_a_count_of_results_does_not_say_which_rows_these_are(agent, visit):
    visit(f"<p>57 results</p>{HEAD}{FIRST}{SECOND}</table>")

    assert "The page says that there are 57 rows." in agent.call("browser_table")["note"]
