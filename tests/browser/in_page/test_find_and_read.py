"""Looking for one thing and reading an article."""

import pytest

from tests.support.replies import controls, inner, line_with, read_to_end, ref

STAFF = """<h2>Staff</h2><table>
    <tr><td>Ada Lovelace<td>ID-1815<td><button onclick="log.push('ada')">Edit</button>
    <tr><td>Grace <b>Hopper</b><td>ID-1906<td><button onclick="log.push('grace')">Edit</button></table>
    <h2>Help</h2><p>Costs (US$5.00) apply. <a href="/help">Edit help</a><p hidden>Grace period"""
ARTICLE = """<nav><a href="/">Site menu</a></nav><main><h1>Bread</h1>
    <p>Use <strong>strong</strong> flour and <a href="/yeast">fresh yeast</a>.<h2>Steps</h2>
    <ol><li>Mix<li>Bake</ol><ul><li>Cool first</ul><pre><code>oven.heat(\n    230)</code></pre>
    <table><tr><th>Item<th>Grams<tr><td>Salt<td>9</table><p hidden>Draft remark
    <section aria-label="Tips"><p>Steam helps.</section></main><footer>Copyright notice</footer>"""


def test_find_shows_a_match_with_the_controls_of_its_row(agent, visit):
    page = visit(STAFF)

    found = agent.call("browser_find", text="grace hopper")

    assert found["total"] == 1
    assert "Ada" not in inner(found)
    agent.call("browser_click", ref=ref(found, "Edit"))
    assert page.log == ["grace"]


def test_find_by_role_tells_like_named_controls_apart_by_their_row(agent, visit):
    visit(STAFF)

    found = agent.call("browser_find", text="Edit", role="button")

    assert found["total"] == 2
    assert [c.role for c in controls(line_with(found, "Lovelace"))] == ["button"]
    assert "Edit help" not in inner(found)


def test_find_takes_text_literally_and_a_regex_as_a_pattern(agent, visit):
    visit(STAFF)

    literal = agent.call("browser_find", text="(US$5.00)")

    assert literal["total"] == 1
    assert "Help" in inner(literal)
    assert agent.call("browser_find", regex=r"ID-1\d{3}")["total"] == 2
    assert agent.call("browser_find", text="ID-1...")["total"] == 0
    assert agent.call("browser_find", text="button")["total"] == 0
    assert agent.fails("browser_find", regex="(unclosed").code == "bad_params"
    assert agent.fails("browser_find").code == "bad_params"


def test_find_counts_every_match_and_pages_through_them(agent, visit):
    visit("".join(f"<p><a href='/'>Invoice {n}</a>" for n in range(300)))

    pages = read_to_end(agent, "browser_find", text="invoice", maxBytes=3000)

    assert pages[0]["total"] == 300
    assert [c.name for page in pages for c in controls(page)] == [f"Invoice {n}" for n in range(300)]


def test_read_gives_the_main_content_as_markdown(agent, visit):
    visit(ARTICLE)

    text = inner(agent.call("browser_read"))

    lines = text.split("\n")
    for line in ("# Bread", "## Steps", "1. Mix", "2. Bake", "- Cool first", "    230)", "| Salt | 9 |"):
        assert line in lines
    assert "[fresh yeast](" in text
    assert text.count("```") == 2
    for left_out in ("Site menu", "Copyright", "Draft remark"):
        assert left_out not in text


def test_read_takes_one_part_or_a_page_with_no_main(agent, visit):
    visit(ARTICLE)
    assert inner(agent.call("browser_read", ref='region "Tips"')).strip() == "Steam helps."

    visit("<div>Just <i>some</i> words</div><div>and more</div>")
    assert "and more" in inner(agent.call("browser_read"))


def test_code_that_holds_a_fence_stays_in_its_block(agent, visit):
    visit("<pre>```\nrun\n```</pre><p>After")

    assert "````\n```\nrun\n```\n````\n\nAfter" in agent.call("browser_read")["text"]


@pytest.mark.parametrize(
    ("watched", "is_partial"),
    [
        ("#slot", True),
        ("#end", True),
        ("li:last-child", True),
        ("li, h2, img", False),
        ("a, hr, #icon", False),
        ("#spinner", True),
    ],
    ids=[
        "a section",
        "the end of a box",
        "a feed's last item",
        "things that are there already",
        "things without words",
        "a spinner",
    ],
)
def test_a_search_is_partial_while_scrolling_may_load_more(agent, visit, watched, is_partial):
    visit(f"""<div style="height: 50px; overflow: auto"><p style="height: 90px">Feed<p id="end"></div>
        <p style="height: 3000px">Top<h2>Late</h2><img width="50" height="50"><div id="slot"></div>
        <a href="/" aria-label="Home"></a><hr><p id="icon"><svg></svg>
        <p id="spinner"><svg role="progressbar"></svg></p>
        <ul>{"<li>Post" * 6}</ul><script>const observer = new IntersectionObserver(() => {{}});
        document.querySelectorAll("{watched}").forEach((each) => observer.observe(each));
        </script>
        <button onclick="observer.disconnect()" style="position: fixed; top: 0; right: 0">Done</button>""")

    found = agent.call("browser_find", text="Reviews")

    assert (found["total"], found.get("partial", False), "browser_scroll" in inner(found)) == (
        0,
        *[is_partial] * 2,
    )
    agent.call("browser_click", ref='button "Done"')
    assert "partial" not in agent.call("browser_find", text="Reviews")
