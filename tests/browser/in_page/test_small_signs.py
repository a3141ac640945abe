"""States, hints and text that are easy to lose."""

import pytest

from tests.support.replies import control, controls, inner, line_with


def test_text_that_the_browser_skips_off_screen_is_read(agent, visit):
    editors = [
        '<div contenteditable aria-label="Cell 0"><div>if a:</div>'
        '<div style="white-space: pre">  b0</div></div>',
        '<div contenteditable aria-label="Cell 1">one<br>b1<span hidden>ghost</span></div>',
        '<div role="textbox" aria-label="Cell 2" style="content-visibility: auto; overflow: hidden">b2</div>',
        '<div role="combobox" aria-label="Cell 3"><div style="overflow: hidden">b3</div></div>',
        '<button aria-label="Run">b4</button>',
    ]
    cells = "".join(f'<div style="content-visibility: auto">{each}</div>' for each in editors)
    page = visit(f'<div style="height: 9000px"></div>{cells}')

    assert [c.value for c in controls(page.shown)] == ["if a:\n  b0", "one\nb1", "b2", "b3", None]
    assert agent.call("browser_find", regex=r"b\d")["total"] == 5
    assert all(f"b{n}" in inner(agent.call("browser_read")) for n in range(5))


@pytest.mark.parametrize(
    "row",
    [
        '<button class="tool">Edit</button><button class="tool">Drop</button>',
        '<span class="tool"><button>Edit</button><a href="#">Drop</a></span>',
        '<div class="tool" role="toolbar" aria-label="Row"><button>Edit</button><button>Drop</button></div>',
    ],
    ids=["buttons", "their holder", "a named holder"],
)
def test_controls_that_show_on_hover_are_not_gone(agent, visit, row):
    page = visit(f"""<style>.tool {{opacity: 0}} li:hover .tool {{opacity: 1}}</style>
        <ul onclick="out.innerText++"><li>Ana {row}<li>Bo {row}</ul><p id="out">0""")
    first, second = (c.ref for c in controls(page.shown) if c.name == "Edit")

    for target in (first, second, first):
        assert "gone" not in inner(agent.call("browser_click", ref=target))
    assert page.text("#out") == "3"


def test_words_that_fade_out_are_gone(agent, visit):
    page = visit('<button onclick="note.style.opacity = 0">Go</button><p id="note">Saved')

    assert inner(agent.call("browser_click", ref=page.ref("Go"))) == '~ gone: "Saved"'


def test_every_checked_state_is_read(agent, visit):
    visit("""<table><tr><th>State<tr><td><label><input type="checkbox" id="all">All</label></table>
        <p role="checkbox" aria-checked="mixed">Some<p role="switch" aria-checked="true">Wi-Fi
        <p role="menuitemcheckbox" aria-checked="false">Ruler<p><button aria-pressed="true">Bold</button>
        <script>all.indeterminate = true</script>""")

    text = inner(agent.call("browser_read"))

    for line in ("[mixed] All", "[mixed] Some", "[x] Wi-Fi", "[ ] Ruler", "[x] Bold"):
        assert line in text
    assert agent.call("browser_table")["rows"] == [["[mixed] All"]]


def test_a_refusal_gives_the_format_that_the_title_names(agent, visit):
    page = visit(
        '<form><input aria-label="Code" pattern="[A-Z]{3}" title="Three capitals" value="a">'
        "<button>Send</form>"
    )

    assert inner(agent.call("browser_click", ref=page.ref("Send"))).count("Three capitals") == 1


def test_a_title_names_or_explains_a_control_that_has_no_words(visit):
    text = visit("""<label title="Poor"><input type="radio"></label>
        <label title="Fair" for="b"><svg width="9" height="9"></svg></label><input type="radio" id="b">
        <label title="Good"><input type="radio">★</label><button title="Close">×</button>
        <label title="Not needed"><input type="radio">Best</label>""").snapshot()

    assert [(c.name, *c.states) for c in controls(text)] == [
        ("Poor", ""),
        ("Fair", ""),
        ("★", 'title="Good"'),
        ("×", 'title="Close"'),
        ("Best", ""),
    ]


def test_a_region_that_scrolls_only_sideways_says_so_and_can_be_located(agent, visit):
    wide = 'style="width: 200px; overflow-x: auto"><p style="width: 900px">Wide</p></div>'
    page = visit(f'<div id="box" {wide}<div role="tablist" aria-label="Tabs" {wide}')

    assert "scrollable [scrolls sideways]" in inner(page.shown)
    assert control(page.shown, "Tabs").states == ["scrolls sideways"]
    agent.call("browser_scroll", ref="scrollable", direction="right", amount=100)
    assert page.evaluate("box.scrollLeft") == 100


@pytest.mark.parametrize("card", ["li", "article", "div"])
@pytest.mark.parametrize("change", ["each.firstChild.data = text", "each.innerText = text"])
def test_a_card_that_shows_another_record_is_told_whole(agent, visit, card, change):
    cards = f"""<{card}><p>Sponsored</p><h3 id="a">Kettle</h3><p id="b">$20</p><p>In stock</p></{card}>
        <{card}><h3>Pan</h3><p>$9</p></{card}>"""
    page = visit(f"""<button id="go">Sort</button><div>{cards}</div><script>go.onclick = () => {{
        for (const [each, text] of [[a, "Toaster"], [b, "$35"]]) {change} }}</script>""")

    text = inner(agent.call("browser_click", ref=page.ref("Sort")))

    assert all(words in text for words in ("Sponsored", "Toaster", "$35", "In stock")), text
    assert "Pan" not in text


def test_a_note_promises_no_rows_that_scrolling_cannot_bring(agent, visit):
    page = visit('<table aria-rowcount="41"><tr><th>N<tr><td>1<tr><td>2</table>')

    assert "nothing scrolls" in line_with(page.shown, "2 of 40 rows")
    assert agent.call("browser_table")["complete"] is False
