"""Clicks of every kind, hovering, dragging and scrolling."""

import pytest

from tests.support.replies import controls, inner, ref

pytestmark = pytest.mark.one_tab

PAD = """<button id="pad" style="position: absolute; left: 100px; top: 100px; padding: 60px">Pad</button>
    <script>
    const listen = (types, listener) => types.split(" ").forEach((t) => pad.addEventListener(t, listener));
    const record = (types, fields) => listen(types, (event) => {
        log.push([event.type, ...fields.map((field) => event[field])].join(" "));
        if (event.type === "contextmenu") event.preventDefault();
    });
    </script>"""


def test_a_click_is_the_whole_sequence_and_says_whether_it_was_trusted(agent, visit, browser):
    sequence = "pointerover mouseover pointerdown mousedown focus pointerup mouseup click"
    page = visit(
        f"{PAD}<script>record('{sequence}', []); pad.onclick = (e) => trusted = e.isTrusted</script>"
    )

    reply = agent.call("browser_click", ref=page.ref("Pad"))

    assert page.log == sequence.split()
    assert reply.get("trusted", True) is page.evaluate("trusted") is (browser.name == "chromium")


@pytest.mark.parametrize(
    ("options", "events"),
    [
        ({"count": 2}, ["click 0 false false", "click 0 false false", "dblclick 0 false false"]),
        ({"button": "middle"}, ["auxclick 1 false false"]),
        ({"button": "right"}, ["contextmenu 2 false false", "auxclick 2 false false"]),
        ({"modifiers": ["Shift", "Control"]}, ["click 0 true true"]),
    ],
)
def test_button_count_and_modifiers(agent, visit, options, events):
    fields = "['button', 'shiftKey', 'ctrlKey']"
    page = visit(f"{PAD}<script>record('click dblclick auxclick contextmenu', {fields})</script>")

    agent.call("browser_click", ref=page.ref("Pad"), **options)

    assert sorted(page.log) == sorted(events)


def test_a_click_by_position_is_in_css_pixels_of_the_viewport(agent, visit):
    page = visit(f"{PAD}<p style='height: 3000px'><script>record('click', ['clientX', 'clientY'])</script>")
    page.evaluate("scrollTo(0, 50)")

    agent.call("browser_click", x=130, y=70)

    assert page.log == ["click 130 70"]
    assert agent.fails("browser_click", x=130, y=99_999).code in ("bad_params", "page_action_failed")
    assert agent.fails("browser_click", x=130).code == "bad_params"


@pytest.mark.parametrize(
    "opener",
    [
        "<div onmouseenter=\"menu.style.display = 'block'\" onmouseleave=\"menu.style.display = ''\">",
        "<style>div:hover #menu {display: block}</style><div>",
    ],
    ids=["script", "css"],
)
def test_a_hover_menu_opens_and_stays_open_for_the_click(agent, visit, opener):
    page = visit(f"""<style>#menu {{display: none}}</style>{opener}<button>Products</button>
        <ul id="menu"><li><a href="#" onclick="log.push('kettles')">Kettles</a></ul></div>""")

    menu = agent.call("browser_hover", ref=page.ref("Products"))
    agent.call("browser_click", ref=ref(menu, "Kettles"))

    assert page.log == ["kettles"]


def test_moving_on_ends_a_hover(agent, visit):
    page = visit("""<button onmouseenter="log.push('in')" onmouseleave="log.push('out')">One</button>
        <p><button>Two</button>""")

    for name in ("One", "Two"):
        agent.call("browser_hover", ref=page.ref(name))

    assert page.log == ["in", "out"]


@pytest.mark.parametrize("mode", ["html5", "pointer"])
def test_sortablejs_reorders_and_moves_between_lists(agent, widget, mode):
    page = widget(f"sortable.html?{mode}")

    agent.call("browser_drag", ref=page.ref("Wash"), to=page.ref("Fold"))
    assert page.evaluate("order('todo')") == ["Dry", "Fold", "Wash"]

    agent.call("browser_drag", ref=page.ref("Dry"), to=page.ref("Sort"))
    assert sorted(page.evaluate("order('done')")) == ["Dry", "Sort"]


@pytest.mark.parametrize("gap", [50, 2500])
def test_an_html5_drag_carries_its_data_to_the_drop(agent, visit, gap):
    page = visit(f"""<div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card 7')"
            ondragend="log.push('end')" style="width: 99px">Card</div>
        <div style="margin-top: {gap}px; padding: 40px" ondragover="event.preventDefault()"
            ondrop="event.preventDefault();
                log.push(event.dataTransfer.getData('text/plain'))">Archive</div>""")

    agent.call("browser_drag", ref=page.ref("Card"), to='text "Archive"')

    assert page.log == ["card 7", "end"]


def test_a_drag_by_distance_moves_a_handle_that_captures_the_pointer(agent, visit):
    page = visit("""<button style="margin: 100px"
        onpointerdown="this.setPointerCapture(event.pointerId); from = event"
        onpointermove="if (event.buttons) moved = [event.x - from.x, event.y - from.y]"
        onpointerup="log.push(moved)">Handle</button>""")

    agent.call("browser_drag", ref=page.ref("Handle"), dx=150, dy=-40)

    assert page.log == [pytest.approx([150, -40], abs=1)]


def test_scrolling_reports_where_the_page_is_and_when_it_ends(agent, visit):
    page = visit('<style>html {scroll-behavior: smooth}</style><div style="height: 3000px; width: 3000px">')

    down = agent.call("browser_scroll", direction="down")
    assert (down["x"], down["y"], down["atEnd"], page.evaluate("scrollY")) == (0, 600, False, 600)
    assert agent.call("browser_scroll", direction="right", amount=250)["x"] == 250
    assert agent.call("browser_scroll", direction="down", amount=9000)["atEnd"] is True
    assert agent.call("browser_scroll", direction="up", amount=9000)["y"] == 0


def test_a_scrollable_region_has_a_ref_and_scrolls_alone(agent, visit):
    page = visit("""<div id="box" style="height: 100px; overflow: auto"><p style="height: 900px">Terms</div>
        <p style="height: 3000px"></p><button id="last">Last</button>""")

    reply = agent.call("browser_scroll", ref=controls(page.shown)[0].ref, direction="down", amount=300)
    assert page.evaluate("[box.scrollTop, scrollY]") == [reply["y"], 0] == [300, 0]

    agent.call("browser_scroll", ref=page.ref("Last"))
    assert page.evaluate("last.getBoundingClientRect().bottom <= innerHeight + 1")


def test_an_app_whose_window_does_not_scroll_is_scrolled_by_its_main_pane(agent, visit):
    page = visit("""<style>html, body {height: 100%; margin: 0; overflow: hidden}</style>
        <div id="pane" style="height: 100%; overflow: auto"><p style="height: 4000px">Feed</div>""")

    agent.call("browser_scroll", direction="down")

    assert page.evaluate("pane.scrollTop") == 600


def test_what_scrolling_loads_is_in_the_reply(agent, visit, site):
    site.slow("/more", 0.1, "Older post")
    visit("""<p style="height: 1200px">Newer post</p><p id="end">Loading</p><script>
        new IntersectionObserver(async ([entry]) => {
            if (entry.isIntersecting) end.innerText = await (await fetch("/more")).text();
        }).observe(end)</script>""")

    assert "Older post" in inner(agent.call("browser_scroll", direction="down"))


def test_each_area_of_an_image_map_can_be_clicked(agent, visit):
    page = visit("""<map name="plan" onclick="log.push(event.target.alt); return false">
        <area href="/" alt="Well" shape="circle" coords="30,30,4">
        <area href="/" alt="Yard" shape="poly" coords="0,0,200,0,0,200"></map>
        <img usemap="#plan" width="200" height="200"
            src='data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>'>""")

    for name in ("Well", "Yard"):
        assert inner(agent.call("browser_click", ref=page.ref(name))) == ""

    assert page.log == ["Well", "Yard"]


def test_a_drop_that_nothing_takes_is_an_error(agent, visit):
    page = visit('<div draggable="true">Card</div><p style="height: 99px">Shelf</p>')

    assert "took the drop" in agent.fails("browser_drag", ref=page.ref("Card"), to='"Shelf"').message
