"""Virtual grids are read whole in a background tab, where Firefox draws no frames."""

import json

import pytest

from tests.support.replies import inner, line_with
from tests.support.tables import cells, whole_table

pytestmark = pytest.mark.one_tab

SCROLLED = (
    "[...document.querySelectorAll('*')].map((each) => each.scrollTop + each.scrollLeft).filter(Boolean)"
)


def test_a_virtual_table_that_scrolls_with_the_page_is_read_whole(agent, visit):
    page = visit("""<h1>Stock</h1><table style="border-spacing: 0; overflow-anchor: none">
        <thead><tr><th>Part<th>Bin<tbody id="rows"></tbody><tfoot><tr><td>All<td>200</table><script>
        const room = (count) => `<tr style="height: ${count * 40}px"></tr>`;
        (onscroll = () => {
            const first = Math.min(170, Math.max(0, Math.floor(scrollY / 40) - 4));
            const row = (_, at) => `<tr style="height: 40px"><td>Part ${first + at}<td>A</tr>`;
            rows.innerHTML = room(first) + Array.from({length: 30}, row).join("") + room(170 - first);
        })()</script>""")
    assert page.shown["partial"] is True
    table = whole_table(agent)
    assert table["rows"] == [[f"Part {n}", "A"] for n in range(200)] + [["All", "200"]]
    assert table["complete"]
    assert page.evaluate("scrollY") == 0


def test_a_canvas_grid_under_a_transparent_scroller_is_read_whole(agent, visit):
    page = visit("""<div style="position: relative"><canvas height="200" style="display: block">
        <table role="grid" aria-rowcount="51"><thead><tr aria-rowindex="1"><th>N<tbody id="rows"></table>
        </canvas><div id="box" style="position: absolute; inset: 0; width: 300px; overflow: auto">
        <div style="height: 1000px"></div></div></div><script>
        (box.onscroll = () => {
            const first = Math.min(40, Math.floor(box.scrollTop / 20));
            const row = (_, at) => `<tr aria-rowindex="${first + at + 2}"><td>Value ${first + at}`;
            rows.innerHTML = Array.from({length: 10}, row).join("");
        })()</script>""")
    assert "10 of 50 rows" in page.snapshot()
    table = whole_table(agent)
    assert (table["rows"], table["complete"]) == ([[f"Value {n}"] for n in range(50)], True)


@pytest.mark.parametrize(
    "grid",
    [
        "ag-grid.html?rows=120&columns=16",
        "ag-grid.html?rows=120&late",
        "tabulator.html?rows=300",
        "tabulator.html?rows=100&columns=20",
        "slickgrid.html?rows=70&columns=24",
        "clusterize.html?rows=3000",
    ],
)
def test_a_library_s_grid_gives_its_own_data(agent, visit, site, grid):
    page = visit(site.url(f"/grids/{grid}"))
    agent.call("browser_wait", text="r3c1")
    snapshot = agent.call("browser_snapshot")
    assert snapshot.get("partial") is True, inner(snapshot)
    assert cells(line_with(snapshot, "r3c0"))[:3] == ["r3c0", "r3c1", "r3c2"], inner(snapshot)
    budget = 60_000 if "3000" in grid else 8000
    table = whole_table(agent, maxBytes=budget)
    assert table["columns"] == page.evaluate("titles")
    assert table["rows"] == page.evaluate("model()"), table.get("note")
    assert table["complete"], table["note"]
    assert table["calls"] <= len(json.dumps(table["rows"])) // budget + 1
    assert page.evaluate(SCROLLED) == []


def test_a_list_that_grows_when_its_end_comes_into_view_is_read_to_the_end(agent, visit, site):
    site.slow("/more", 0.2, {})
    visit("""<div style="height: 200px; overflow: auto"><ul id="list"></ul><hr id="end"></div><script>
        function add() {
            for (let n = 0; n < 20; n++) list.innerHTML += `<li>Item ${list.children.length}`;
        }
        add();
        const load = ([seen]) => seen.isIntersecting && list.children.length < 60 && fetch("/more").then(add);
        new IntersectionObserver(load).observe(end)</script>""")

    table = whole_table(agent)

    assert (table["rows"], table["complete"]) == ([[f"Item {n}"] for n in range(60)], True), table
