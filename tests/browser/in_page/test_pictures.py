"""A picture or an icon with no name leaves a trace wherever it may carry meaning."""

import re

import pytest

from tests.support.replies import inner, line_with

DOT = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
STYLE = f"""<style>i, .box {{display: inline-block; width: 16px; height: 16px}}
    .fa-check::before, td.yes::before, li.yes::before {{content: "\\f00c"}}
    .fa-xmark::before, td.no::before, li.no::before {{content: "\\f00d"}}
    .sprite {{background-image: url("{DOT}")}} .off {{background-position: 16px 0}}</style>"""
SVG = '<svg class="w-4" width="16" height="16" aria-hidden="true"><path d="{}"/></svg>'
PAIRS = {
    "icon font": ('<i class="fa fa-check" aria-hidden="true"></i>', '<i class="fa fa-xmark"></i>'),
    "glyph as text": ('<i class="icon">&#xe5ca;</i>', '<i class="icon">&#xe5cd;</i>'),
    "svg": (SVG.format("M1 8l4 4 9-9"), SVG.format("M1 1l14 14")),
    "sprite": ('<i class="sprite"></i>', '<i class="sprite off"></i>'),
    "image": ('<img src="/yes.png" alt="" class="box">', '<img src="/no.png" class="box">'),
    "light": ('<i style="background: green"></i>', '<i style="background: red"></i>'),
}
MARKUP = re.compile(r'img \[markup="[^"]+"\]')


@pytest.mark.parametrize("role", ["cell", "gridcell"])
def test_cells_that_hold_only_a_tick_or_a_cross_differ(agent, visit, role):
    rows = [f"<td>{kind}<td role={role}>{yes}<td role={role}>{no}" for kind, (yes, no) in PAIRS.items()]
    rows.append('<td>the cell\'s own<td class="yes"><td class="no">')
    page = visit(f"{STYLE}<table><tr><th>Kind<th>Pro<th>Free<tr>{'<tr>'.join(rows)}</table>")

    table = agent.call("browser_table")

    assert len(table["rows"]) == len(rows)
    for kind, yes, no in table["rows"]:
        assert MARKUP.fullmatch(yes) and MARKUP.fullmatch(no) and yes != no, kind
        for reply in (page.shown, agent.call("browser_read")):
            assert MARKUP.findall(line_with(reply, kind)) == [yes, no]
    assert table["rows"][0][1] == 'img [markup="fa fa-check"]'


def test_a_cell_s_data_has_an_icon_only_where_it_has_no_words(agent, visit):
    yes, no = PAIRS["icon font"]
    visit(f"""{STYLE}<table><tr><th>Name {no}<th>Change<th>Paid<th>Star
        <tr><td>{no} Ana<td>{no} 5%<td><i class="fa-check" title="Yes"></i>
        <td><button>{yes}</button></table>""")

    table = agent.call("browser_table")

    assert table["columns"] == ["Name", "Change", "Paid", "Star"]
    assert table["rows"] == [["Ana", 'img [markup="fa fa-xmark"] 5%', "Yes", 'img [markup="fa fa-check"]']]


@pytest.mark.parametrize(
    ("html", "count"),
    [
        ('<p>Sales</p><img src="/charts/q3.png?token=1" width="600" height="300">', 1),
        ('<figure><img src="/q3.png" alt="" class="box"><figcaption>Sales</figure>', 1),
        (f"<ul><li>{PAIRS['svg'][0]} Export<li>{PAIRS['svg'][1]} Import</ul>", 2),
        ('<ul><li class="yes">Export<li class="no">Import</ul>', 2),
        (f"<p>Paid: {PAIRS['svg'][0]}", 1),
        (f"<p>Kettle {PAIRS['svg'][0] * 4}", 4),
        (f'<p>Beta <img src="{DOT}" alt="" class="box"><img src="/pixel" width="1" height="1">', 0),
        (f"<button>{PAIRS['icon font'][1]} Save</button><a href='/'><img src='/a' class='box'> Home</a>", 0),
        (f"<ul><li>{PAIRS['svg'][0]} Export<li>{PAIRS['svg'][0]} Import</ul>", 0),
        (f'<p role="img" aria-label="Two stars">{PAIRS["icon font"][1] * 2}</p><p class="box"></p>', 0),
    ],
)
def test_a_picture_is_listed_unless_it_is_only_decoration(agent, visit, html, count):
    page = visit(STYLE + html)

    for reply in (page.shown, agent.call("browser_read")):
        assert len(MARKUP.findall(inner(reply))) == count, inner(reply)
        assert "token" not in inner(reply)
    assert agent.call("browser_find", regex="markup|q3")["total"] == 0


def test_an_icon_that_changes_is_told(agent, visit):
    page = visit(f"""{STYLE}<button onclick="paid.className = 'fa-check'">Pay</button>
        <p>Order 7 <i id="paid" class="fa-xmark"></i>""")

    assert 'Order 7 img [markup="fa-check"]' in inner(agent.call("browser_click", ref=page.ref("Pay")))


def test_cells_that_differ_only_in_an_icon_or_a_colour_read_differently(agent, visit):
    yes, no = PAIRS["icon font"]
    visit(f"""{STYLE}<table style="width: 400px"><tr><th>Plan<th>Has<th>Load<th>Note
        <tr><td>{yes} Pro<td>{yes} Export<td style="background: red"><td style="background: #eef">
        <tr><td>{no} Free<td>{no} Export<td style="background: lime"><td></table>""")

    assert agent.call("browser_table")["rows"] == [
        ["Pro", 'img [markup="fa fa-check"] Export', 'img [markup="rgb(255, 0, 0)"]', ""],
        ["Free", 'img [markup="fa fa-xmark"] Export', 'img [markup="rgb(0, 255, 0)"]', ""],
    ]


def test_cells_that_hold_only_a_shape_differ(agent, visit):
    bar = '<div class="bar" style="width: {}px; height: 9px; background: blue"></div>'
    tick = '<i class="tick" style="border: solid green; border-width: 0 2px 2px 0"></i>'
    visit(f"""{STYLE}<table><tr><th>Job<th>Done<th>Passed
        <tr><td>A<td>{bar.format(50)}<td>{tick}<tr><td>B<td>{bar.format(90)}<td><i></i></table>""")

    assert agent.call("browser_table")["rows"] == [
        ["A", 'img [markup="bar"]', 'img [markup="tick"]'],
        ["B", 'img [markup="bar #2"]', ""],
    ]


def test_empty_boxes_and_dividers_leave_a_cell_empty(agent, visit):
    cells = [
        '<p class="stripe">Text</p>',
        '<p class="stripe"></p>',
        '<p style="border: 1px solid transparent"></p>',
        '<p style="height: 1px; background: grey"></p>',
        '<p style="opacity: 0; background: red"></p>',
    ]
    visit(f"""<style>p {{height: 40px}} .stripe {{background: #eee}}</style>
        <table><tr><th>Job<th>Note{"".join(f"<tr><td>A<td>{cell}" for cell in cells)}</table>""")

    assert [note for _, note in agent.call("browser_table")["rows"]] == ["Text", "", "", "", ""]
