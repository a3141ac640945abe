"""What an ancestor clips away, and no scrolling reveals, is marked and does not count as shown."""

import pytest

from tests.support.replies import control, controls, inner, line_with

MARK = "[out of view]"
STYLE = """<style>.view {width: 400px; overflow: hidden} .track {display: flex; white-space: nowrap}
    .track > * {flex: 0 0 200px}</style>"""
SLIDES = "".join(f'<div><p>Story {n}</p><a href="#{n}">Slide {n}</a></div>' for n in range(4))


def in_view(reply):
    return [c.name for c in controls(reply) if c.role == "link" and "out of view" not in c.states]


@pytest.mark.parametrize(
    ("view", "move"),
    [
        ("", "track.style.transform = 'translateX(-400px)'"),
        ("", "track.style.marginLeft = '-400px'"),
        ("", "view.scrollLeft = 400"),
        ("overflow: clip", "document.styleSheets[0].insertRule('#track {translate: -400px}')"),
    ],
    ids=["transform", "margin", "scrolled by script", "no mutation"],
)
def test_a_carousel_s_other_slides_are_marked_and_next_tells_the_new_ones(agent, visit, view, move):
    page = visit(f"""{STYLE}<div class="view" id="view" style="{view}">
        <div class="track" id="track">{SLIDES}</div></div><button onclick="{move}">Next</button>""")

    assert in_view(page.shown) == ["Slide 0", "Slide 1"]
    for reply in (page.shown, agent.call("browser_read"), agent.call("browser_find", regex="Story|Slide")):
        assert [MARK in line_with(reply, f"Story {n}") for n in range(4)] == [False, False, True, True]
        assert MARK in line_with(reply, "Slide 3")
    for condition in ({"text": "Story 2"}, {"ref": 'link "Slide 2"'}, {"ref": page.ref("Slide 2")}):
        assert agent.fails("browser_wait", **condition, timeoutMs=50).code == "timeout"

    moved = agent.call("browser_click", ref=page.ref("Next"))

    assert in_view(moved) == ["Slide 2", "Slide 3"]
    assert line_with(moved, "Story 2") == "Story 2"
    assert "gone" not in inner(moved)
    agent.call("browser_wait", text="Story 2", textGone="Story 0", timeoutMs=500)
    assert in_view(page.snapshot()) == ["Slide 2", "Slide 3"]


def test_slick_shows_each_slide_once(agent, visit):
    page = visit(f"""<link rel="stylesheet" href="/node_modules/slick-carousel/slick/slick.css">
        <script src="/node_modules/jquery/dist/jquery.js"></script>
        <script src="/node_modules/slick-carousel/slick/slick.js"></script>
        <div id="slides" style="width: 400px">{SLIDES}</div>
        <script>$(slides).slick({{slidesToShow: 2}})</script>""")
    assert in_view(page.shown) == ["Slide 0", "Slide 1"]

    assert in_view(agent.call("browser_click", ref='button "Next"')) == ["Slide 2"]

    assert in_view(page.snapshot()) == ["Slide 1", "Slide 2"]
    agent.call("browser_click", ref='link "Slide 1"')
    assert page.evaluate("location.hash") == "#1"


@pytest.mark.parametrize(
    "html",
    [
        '<div style="max-height: 20px; overflow: hidden">Near<br><br>Far</div>',
        '<div style="width: 60px; overflow: hidden; white-space: nowrap">Near and so on <b>Far</b></div>',
        """<div style="position: relative; height: 50px; overflow: hidden">Near
            <div style="position: absolute; left: 100%; width: 99px; overflow: auto">Far</div></div>""",
        """<div style="height: 50px; overflow: hidden"><p style="height: 60px; margin: 0">Near</p>
            <table><tr><td>Far</table></div>""",
    ],
    ids=["folded text", "cut line", "a drawer that scrolls", "table"],
)
def test_other_clipped_content_is_marked(visit, html):
    text = visit(html).snapshot()

    assert (text.count(MARK), f"Far {MARK}" in text) == (1, True), text


def test_what_can_be_seen_or_scrolled_to_is_not_marked(agent, visit):
    below = '<p style="height: 900px"></p>'
    page = visit(f"""<body style="overflow: hidden"><div style="overflow: hidden">
        <div style="height: 50px; overflow: auto">{below}<a href="/">Scrolled to</a></div></div>
        <div style="height: 20px; overflow: hidden"><b>Menu</b>
            <a href="/" style="position: absolute; top: 300px">Escapes</a></div>
        <div style="position: relative; height: 20px; overflow: hidden">
            <a href="/" style="position: fixed; top: 400px">Fixed</a></div>
        <div style="height: 50px; overflow: hidden">{below}By the wheel<div role="scrollbar"></div></div>
        <p style="width: 50px; overflow: hidden; white-space: nowrap">Only its end is cut off</p>
        <p style="position: absolute; width: 1px; height: 1px; overflow: hidden">For <b>screen readers</b></p>
        <div style="width: 80px; overflow: hidden"><table><tr><th>Headings_that<th>move<th>too</table></div>
        {below}{below}<p>Far down""")

    assert "out of view" not in page.snapshot()
    assert control(page.shown, "Escapes")
    agent.call("browser_wait", text="By the wheel", timeoutMs=50)


def test_a_menu_that_is_clipped_to_nothing_is_not_read(visit):
    shapes = ["inset(0 0 100% 0)", "inset(50%)", "circle(0 at 100% 0)", "inset(10%)"]
    menus = "".join(f"<p style='position: absolute; clip-path: {shape}'>{shape}</p>" for shape in shapes)
    spoken = "<p style='position: absolute; width: 1px; height: 1px; clip-path: inset(50%)'>Spoken</p>"

    assert visit(menus + spoken).snapshot().split() == ["inset(10%)", "Spoken"]


def test_what_is_fixed_outside_the_window_is_marked_until_it_slides_in(agent, visit):
    page = visit("""<div id="toast" style="position: fixed; bottom: 0; translate: 0 100%">Saved</div>
        <button onclick="toast.style.translate = 'none'">Save</button>
        <div style="translate: 0 3000px"><p style="position: fixed">Scrolls with the page</div>""")
    assert (inner(page.shown).count(MARK), line_with(page.shown, "Saved")) == (1, f"Saved {MARK}")
    assert agent.fails("browser_wait", text="Saved", timeoutMs=50).code == "timeout"

    assert line_with(agent.call("browser_click", ref=page.ref("Save")), "Saved").endswith("Saved")


def test_a_carousel_that_fades_shows_one_slide_and_a_card_keeps_its_overlay(agent, visit):
    page = visit(f"""<style>#track > * {{position: absolute; width: 200px}} #track > :not(.on) {{opacity: 0}}
        #track {{height: 120px}}</style><div id="track">{SLIDES.replace("<div>", '<div class="slide">')}</div>
        <button onclick="[0, 1].forEach((at) => track.children[at].classList.toggle('on'))">Next</button>
        <div style="position: relative"><div>Card</div>
            <div style="position: absolute; inset: 0; opacity: 0"><a href="#">Edit</a></div></div>
        <script>track.firstChild.classList.add("on")</script>""")
    assert in_view(page.shown) == ["Slide 0", "Edit"]

    assert in_view(agent.call("browser_click", ref=page.ref("Next"))) == ["Slide 1"]


STACK = "#track > * {position: absolute; width: 200px; height: 99px; background: white} #track {height: 99px}"
FLIP = """#track {position: relative; height: 99px; transform-style: preserve-3d}
    #track > :nth-child(n+3) {display: none}
    #track > * {position: absolute; inset: 0; backface-visibility: hidden}
    #track > :nth-child(2) {transform: rotateY(180deg)}"""
ROW = "#track {display: flex; position: relative} #track > * {flex: 0 0 200px} #view {width: 200px; %s}"


@pytest.mark.parametrize(
    ("style", "move", "before", "after"),
    [
        (ROW % "clip-path: inset(0)", "track.style.left = '-200px'", 0, 1),
        (ROW % "contain: paint", "track.style.left = '-200px'", 0, 1),
        (STACK, "track.children[1].style.zIndex = 1", 3, 1),
        (FLIP, "track.style.transform = 'rotateY(180deg)'", 0, 1),
    ],
    ids=["clip-path", "containment", "stacked", "flipped"],
)
def test_slides_that_are_hidden_without_overflow_are_marked(agent, visit, style, move, before, after):
    page = visit(f"""<style>{style}</style><div id="view"><div id="track">{SLIDES}</div></div>
        <button onclick="{move}">Next</button>""")
    assert in_view(page.shown) == [f"Slide {before}"]

    assert in_view(agent.call("browser_click", ref=page.ref("Next"))) == [f"Slide {after}"]
    assert in_view(page.snapshot()) == [f"Slide {after}"]


@pytest.mark.parametrize("left", ["-200px", "100vw"])
def test_a_drawer_beside_the_page_is_marked_and_layers_that_show_through_are_not(agent, visit, left):
    layer = '<div style="position: absolute; top: 300px; width: 99px; height: 99px; background: {}">{}</div>'
    page = visit(f"""<body style="overflow-x: hidden">
        <nav id="menu" style="position: absolute; left: {left}; width: 200px; height: 200px">
        <a href="#">Orders</a></nav><button onclick="menu.style.left = '99px'">Menu</button>
        {layer.format("white", "Under")}{layer.format("#fff8", "Over")}""")
    assert (inner(page.shown).count("out of view"), in_view(page.shown)) == (1, [])

    assert in_view(agent.call("browser_click", ref=page.ref("Menu"))) == ["Orders"]


def test_layers_and_contained_parts_that_can_be_seen_are_not_marked(agent, visit):
    slides = "<div class=full style='background: white'>Under</div>" * 45
    page = visit(f"""<style>
        section {{position: relative; height: 99px}} .full {{position: absolute; inset: 0}}
        .pin {{position: absolute; width: 0; height: 0; background: red}}</style>
        <section>{slides}<div class="full" style="background: white"><a href="#">Last</a></div></section>
        <section><div class="full"><a href="#" style="position: relative; z-index: 1">Raised</a></div>
            <div class="full" style="background: pink"></div></section>
        <section><div class="pin"><a href="#">Pin</a></div><div class="pin"><br>Other</div></section>
        <div style="transform: translateY(-900px)">
            <div class="full" style="height: 200px"><a href="#">Passed</a></div></div>
        <p style="height: 9000px"></p>
        <div style="content-visibility: auto; contain: content; contain-intrinsic-size: 20px">
            <p>One<p>Two<p><a href="#">Skipped</a></div>""")

    assert in_view(page.shown) == ["Last", "Raised", "Pin", "Passed", "Skipped"]
