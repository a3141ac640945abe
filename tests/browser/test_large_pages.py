"""Budgets: every cut is stated, and what lies beyond it can be reached, whole and once."""

import json
import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.replies import CONTROL, REF, inner, read_to_end, ref, without_notes

pytestmark = pytest.mark.one_tab


def table(label, rows=5000):
    cells = (f'<tr><td>{n}<td><a href="#{n}" onclick="log.push({n})">{label} {n}</a>' for n in range(rows))
    return f"<table>{''.join(cells)}</table>"


def content(pages):
    """What pages say, apart from where they were cut and how their refs are numbered."""
    return re.sub(r"\s", "", REF.sub("@", "".join(map(without_notes, pages))))


@pytest.mark.parametrize(("label", "rows"), [("Order", 5000), ("订单编号", 1000)])
def test_thousands_of_rows_come_in_budget_and_the_last_can_be_reached(agent, visit, label, rows):
    page = visit(table(label, rows))

    pages = read_to_end(agent)

    assert all(len(reply["text"].encode()) <= 16_000 for reply in pages)
    assert [bool(reply.get("truncated")) for reply in pages] == [True] * (len(pages) - 1) + [False]
    assert len({reply["gen"] for reply in pages}) == 1
    numbers = re.findall(rf'"{label} (\d+)"', "".join(map(inner, pages)))
    assert numbers == [str(n) for n in range(rows)]
    agent.call("browser_click", ref=ref(pages[-1], f"{label} {rows - 1}"))
    agent.call("browser_click", ref=ref(pages[0], f"{label} 0"))
    assert page.log == [rows - 1, 0]


def test_on_a_huge_noisy_page_a_click_has_a_short_reply_and_find_reaches_the_last_row(agent, visit):
    noise = "for (let n = 0; n < 1000; n++) console.log('line ' + n); out.innerText = 'Refreshed'"
    page = visit(f'<button onclick="{noise}">Refresh</button><p id="out"></p>{table("Order")}')

    reply = agent.call("browser_click", ref=page.ref("Refresh"))
    found = agent.call("browser_find", text="Order 4999")
    agent.call("browser_click", ref=ref(found, "Order 4999"))

    assert "Refreshed" in inner(reply)
    assert len(json.dumps(reply)) < 1000
    assert page.log == [4999]


def test_an_action_that_adds_a_lot_is_cut_and_can_be_continued(agent, visit):
    add = "list.innerHTML = Array.from({length: 600}, (_, n) => `<li>Result ${n}.`).join('')"
    page = visit(f'<button onclick="{add}">Search</button><ul id="list"></ul>')

    reply = agent.call("browser_click", ref=page.ref("Search"))

    assert len(reply["text"].encode()) <= 4000
    assert "Result 0." in inner(reply)
    assert "Result 599." in inner(read_to_end(agent, first=reply)[-1])


def test_a_cursor_from_an_older_generation_is_refused(agent, visit):
    page = visit(table("Order", rows=200))
    cursor = agent.call("browser_snapshot", maxBytes=500)["cursor"]
    page.snapshot()

    assert agent.fails("browser_snapshot", cursor=cursor).code == "stale_ref"
    assert agent.fails("browser_snapshot", cursor="nonsense").code in ("bad_params", "stale_ref")


def test_the_longest_page_of_the_python_manual_fits_210_kb_with_no_text_lost(agent, visit, site):
    page = visit(site.url("/python/library/stdtypes.html"))

    pages = read_to_end(agent)

    assert sum(len(reply["text"].encode()) for reply in pages) <= 210_000
    names_inline = CONTROL.sub(
        lambda match: json.loads(match[3] or '""'), "\n".join(map(without_notes, pages))
    )
    letters = re.sub(r"\W", "", names_inline)
    assert [line for line in page.text().split("\n") if re.sub(r"\W", "", line) not in letters] == []


words = st.lists(st.sampled_from(["alpha", "béta", "汉字", "😀", "x" * 70, "42"]), min_size=1, max_size=25)
LEAVES = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<button>{}</button>",
    "<p>see <a href='/'>{}</a> here</p>",
    "<input aria-label='Field' value='{}'>",
    "<pre>{0}\n  {0}</pre>",
    "<table><tr><td>{0}<td><a href='/'>{0}</a><tr><td>b<td>{0}</table>",
]
WRAPPERS = [
    "<div>{}</div>",
    "<nav>{}</nav>",
    "<ul><li>{}<li>end</ul>",
    "<section aria-label='Part'>{}</section>",
]
documents = st.recursive(
    st.builds(str.format, st.sampled_from(LEAVES), words.map(" ".join)),
    lambda parts: st.builds(str.format, st.sampled_from(WRAPPERS), st.lists(parts, max_size=4).map("".join)),
    max_leaves=6,
)


@pytest.mark.parametrize("tool", ["browser_snapshot", "browser_read"])
def test_paging_with_any_budget_gives_the_same_content_as_one_large_reply(agent, visit, tool):
    page = visit("")

    @settings(
        max_examples=15, deadline=None, derandomize=True, database=None, phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    @given(st.lists(documents, min_size=2, max_size=5).map("".join), st.integers(100, 1500))
    def check(html, budget):
        page.evaluate(f"void (document.body.innerHTML = {json.dumps(html)})")
        whole = agent.call(tool, maxBytes=1_000_000)
        pages = read_to_end(agent, tool, maxBytes=budget)
        assert all(len(reply["text"].encode()) <= budget for reply in pages)
        assert content(pages) == content([whole])

    check()


def test_dozens_of_frames_are_all_read(agent, visit, site):
    frames = "".join(f'<iframe srcdoc="<p>Part {number}."></iframe>' for number in range(60))
    page = visit("<p>Start")
    # Loading and reading take several calls, so that no single one depends on the machine's speed.
    agent.call("browser_navigate", url=site.page(frames), waitFor="none")
    page.wait_for("frames.length === 60 && document.readyState === 'complete'", 120)

    read = "".join(inner(reply) for reply in read_to_end(agent, maxBytes=500))

    assert re.findall(r"Part (\d+)\.", read) == [str(n) for n in range(60)]


def test_a_text_locator_finds_its_words_after_megabytes_of_text(agent, visit):
    page = visit("""<div id="long" style="content-visibility: auto"></div>
        <p onclick="log.push('hit')">The last words</p>
        <script>long.innerHTML = `<p>${"seed packet ".repeat(400)}</p>`.repeat(1000)</script>""")

    agent.call("browser_click", ref='text "last words"')

    assert page.log == ["hit"]


def test_a_value_that_is_nested_too_deep_is_refused(agent, visit):
    visit("<h1>Orders</h1>")
    nest = "(depth) => { let value = 1; while (depth--) value = [value]; return value }"

    assert str(agent.call("browser_evaluate", fn=nest, args=[90])["value"]).count("[") == 90
    assert "100 deep" in agent.fails("browser_evaluate", fn=nest, args=[3000]).message
