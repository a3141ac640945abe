"""Text says what the page shows: all of it, set apart and marked as it is drawn."""

import pytest

from tests.support.replies import control, controls, inner, line_with

STYLE = """<style>.gap > * {margin-right: 8px} .box > * {display: inline-block}
    .out::after {content: "Sold out"; margin-left: 1ex} .tip::after {content: "ghost"; opacity: 0}
    .tag::before {content: attr(data-tag) ": "} .icon::before {content: "\\f101"}
    .steps {counter-reset: s} .steps p::before {counter-increment: s; content: counter(s, upper-roman) ") "}
    </style>"""
READINGS = {
    "$19<sup>99</sup>": "$19^99",
    '$24<span style="vertical-align: super; font-size: 60%">50</span>': "$24^50",
    "10<sup>n + 1</sup> of H<sub>2</sub>O on the 1<sup>st</sup>": "10^(n + 1) of H2O on the 1st",
    '<span class="gap"><span>Qty</span><span>2</span><span>15.00</span></span>': "Qty 2 15.00",
    '<span style="padding-right: 1em">7</span>8': "7 8",
    '<span class="box"><span>W</span><span>ave</span></span> un<span>brok</span>en': "Wave unbroken",
    "<del>49.00</del> <ins>29.00</ins>": "~~49.00~~ ++29.00++",
    '<span style="text-decoration: line-through">Was <span>five</span> </span>four': "~~Was five~~ four",
    '<span class="out">Kettle</span>': "Kettle Sold out",
    '<span class="tag" data-tag="New">Pan</span><i class="icon tip"></i>': 'New: Pan img [markup="icon tip"]',
    '<div class="steps"><p>Mix<p>Bake</div>': "II) Bake",
    "He said <q>no</q>": "He said “no”",
    '<ol reversed type="a"><li>Silver<li>Gold</ol>': "b. Silver",
    "<div inert>Locked words</div>": "Locked words",
    "So <math><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo><msup><mi>x</mi><mn>3</mn></msup></math> it is": (
        "So 1/2 + x^3 it is"
    ),
    '<span><span><math><msqrt><mn>5</mn></msqrt></math></span><i aria-hidden="true">v5</i></span>': "√5",
    "<canvas><p>Sales rose</p></canvas>": "Sales rose",
    '<svg height="20"><text y="15"><tspan>10</tspan><tspan x="60">20</tspan></text></svg>': "10 20",
    '<svg height="60"><g><text y="50">100</text></g><g><text y="20">200</text></g></svg>': "200",
}


@pytest.mark.parametrize("tool", ["browser_snapshot", "browser_read"])
def test_text_reads_as_it_is_drawn(agent, visit, tool):
    visit(STYLE + "".join(f"<div>{html}</div>" for html in READINGS))

    text = inner(agent.call(tool))

    lines = [line.strip() for line in text.split("\n")]
    assert [reading for reading in READINGS.values() if reading not in lines] == [], text
    assert "ghost" not in text
    assert agent.call("browser_find", regex="Sold out|Qty 2|49.00 29.00")["total"] == 3
    assert agent.call("browser_find", regex="1999|100200")["total"] == 0


def test_an_editor_shows_how_its_text_is_set(visit):
    text = visit("""<div contenteditable aria-label="Draft"><p>Pay <b>by <i>noon</i></b>, see
        <a href="/terms">the terms</a>.</div><div contenteditable aria-label="Plain">Only words</div>
        <p>Outside, <b>bold</b> changes nothing.""").snapshot()

    assert "Pay **by *noon***, see" in line_with(text, 'link "the terms"')
    assert control(text, "Plain").value == "Only words"
    assert "Outside, bold changes nothing." in text


def test_controls_show_the_words_that_their_names_leave_out(visit):
    text = visit("""<button>Cart <b aria-hidden="true">12</b></button><s><a href="/">Old offer</a></s>
        <label>Born <input placeholder="DD.MM.YYYY"></label>""").snapshot()

    assert 'button "Cart" 12' in text
    assert control(text, "Old offer").states == ["struck out"]
    assert control(text, "Born").states == ['placeholder="DD.MM.YYYY"']


def test_an_inert_control_is_shown_and_is_neither_used_nor_a_rival(agent, visit):
    page = visit("""<div inert><button onclick="log.push('inert')">Save</button></div>
        <button onclick="log.push('live')">Save</button>""")
    inert, live = controls(page.shown)

    assert (inert.states, live.states) == (["inert"], [""])
    agent.call("browser_click", ref='button "Save"')
    assert "inert" in agent.fails("browser_click", ref=inert.ref).message
    assert page.log == ["live"]


def test_a_state_that_only_a_class_shows_is_hinted_at(agent, visit):
    classes = ["label_selected", "isActive", "Tab_current__x1Y", "unselected", "not-active", "active:red"]
    page = visit(
        "".join(f'<button class="{name}">{name}</button>' for name in classes)
        + """<p style="cursor: pointer" id="cat">Cat</p><p id="dog">Dog</p>
        <script>cat.onclick = dog.onclick =
            ({target}) => target.className = "label label_selected"</script>"""
    )

    hints = [control(page.shown, name).states[0] for name in classes]
    assert hints == ["looks selected", "looks active", "looks current", "", "", ""]
    for target in (page.ref("Cat"), 'text "Dog"'):
        assert inner(agent.call("browser_click", ref=target)).count("[looks selected]") == 1


def test_a_page_that_is_nested_very_deeply_is_read(agent, visit):
    page = visit("""<button onclick="bottom.append('Pressed')">Go</button>
        <div id="deep"></div><a href="/" id="link"></a><script>
        function nest(at, text) {
            for (let n = 0; n < 2000; n++) {
                at = at.appendChild(document.createElement("span"));
                at.append(text(n));
            }
            return at;
        }
        const bottom = nest(deep, (n) => `w${n} `);
        nest(link, () => "").innerHTML = "Far <i hidden>ghost</i> link"</script>""")

    text = page.snapshot(maxBytes=100_000)

    assert "w1998" in text
    assert control(text, "Far link").role == "link"
    assert "w1998" in inner(agent.call("browser_read", maxBytes=100_000))
    assert agent.call("browser_find", text="w1998")["total"] == 1
    assert "Pressed" in inner(agent.call("browser_click", ref='text "Go"'))


@pytest.mark.parametrize(
    "html",
    [
        '<div tabindex="0"><table><caption>Keys</caption><tr><td>Save all<td>F2</table></div>',
        '<a href="#"><span aria-label="Keys">Save all</span></a>',
    ],
    ids=["a caption", "an inner label"],
)
def test_words_that_a_control_s_name_leaves_out_are_shown(visit, html):
    assert "Save all" in visit(html).snapshot()
