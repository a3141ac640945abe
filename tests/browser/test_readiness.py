"""A click lands on its target or does not happen."""

import pytest

from tests.support.replies import REF, ref

pytestmark = pytest.mark.one_tab

RECORDER = "<script>document.addEventListener('click', (event) => log.push(event.target.id), true)</script>"
TARGET = '<button id="target">Target</button>'
BAR = "position: fixed; left: 0; right: 0; background: grey"


def test_a_covered_button_is_not_clicked_and_the_cover_is_named_with_a_ref(agent, visit):
    page = visit(f"""{RECORDER}{TARGET}<div id="cover" style="position: fixed; inset: 0; background: #0008"
        onclick="this.remove()">We use cookies</div>""")

    error = agent.fails("browser_click", ref=page.ref("Target"))

    assert (error.code, page.log) == ("page_action_failed", [])
    agent.call("browser_click", ref=ref(error.message, "We use cookies"))
    agent.call("browser_click", ref=page.ref("Target"))
    assert page.log == ["cover", "target"]


def test_an_invisible_cover_that_appears_under_the_pointer_takes_no_click(agent, visit):
    page = visit(f"""{RECORDER}<button onpointerover="cover.hidden = false">Target</button>
        <div id="cover" hidden style="position: fixed; inset: 0"></div>""")

    error = agent.fails("browser_click", ref=page.ref("Target"))

    assert REF.search(error.message)
    assert page.log == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [("target.disabled = true", "disabled"), ("target.style.display = 'none'", "visible")],
)
def test_a_target_that_cannot_be_used_is_an_error_that_says_so(agent, visit, change, cause):
    page = visit(RECORDER + TARGET)
    page.evaluate(change)

    error = agent.fails("browser_click", ref=page.ref("Target"))

    assert cause in error.message
    assert page.log == []


@pytest.mark.parametrize(
    "about_to_be_ready",
    [
        "target.disabled = true; fetch('/soon').then(() => target.disabled = false)",
        "cover.hidden = false; fetch('/soon').then(() => cover.hidden = true)",
        "target.animate({translate: ['900px', '0']}, 400)",
    ],
    ids=["disabled", "covered", "moving"],
)
def test_a_target_that_is_about_to_be_ready_is_waited_for(agent, visit, site, about_to_be_ready):
    # A hidden tab's timer could take most of the wait.
    site.slow("/soon", 0.3)
    page = visit(f"""{RECORDER}<button id="target" onclick="log.push(this.getBoundingClientRect().x)">Target
        </button><div id="cover" hidden style="position: fixed; inset: 0"></div>""")
    page.evaluate(f"{about_to_be_ready}; null")

    agent.call("browser_click", ref=page.ref("Target"))

    assert page.log == ["target", pytest.approx(8, abs=10)]


LAYOUTS = {
    "under a sticky header": f"""<div style="{BAR}; top: 0; height: 60vh"></div><p style="height: 2000px"></p>
        {TARGET}<p style="height: 2000px"></p><script>target.scrollIntoView()</script>""",
    "under a sticky footer": f"""<div style="{BAR}; bottom: 0; height: 60vh"></div>
        <p style="height: 2000px"></p>
        {TARGET}<p style="height: 2000px"></p>""",
    "with its middle covered": """<button id="target" style="width: 400px; height: 60px">Target</button>
        <div style="position: absolute; left: 0; top: 0; width: 300px; height: 99px"></div>""",
    "wrapped over two lines": """<p style="width: 20ch; font: 16px/3 monospace">aaaaaaaaaaaaa
        <a id="target" href="#">Target link</a> bbbbbbbbbbbbbb</p>""",
    "in nested scrollers": f"""<div style="margin-top: 2000px; height: 150px; overflow: auto">
        <div style="margin-top: 900px; width: 200px; overflow: auto">
        <p style="margin-left: 900px">{TARGET}""",
    "on a smoothly scrolling page": f"""<style>html {{scroll-behavior: smooth}}</style>
        <p style="margin: 6000px 0">{TARGET}""",
    "taller than the window": '<button id="target" style="height: 4000px">Target</button>',
    "rotated and scaled": f"""<div style="margin: 200px; width: 80px; transform: rotate(45deg) scale(0.6)">
        {TARGET}</div>""",
    "clipped": """<button id="target" style="padding: 50px; clip-path: circle(25px at 25px 25px)">
        Target</button>""",
    "under a cover that lets clicks through": f"""{TARGET}
        <div style="position: fixed; inset: 0; pointer-events: none">""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_target_is_hit_wherever_it_is(agent, visit, layout):
    page = visit(RECORDER + LAYOUTS[layout])

    agent.call("browser_click", ref=page.ref("Target"))

    assert page.log == ["target"]


@pytest.mark.parametrize(
    "style",
    [
        "display: none",
        "position: absolute; opacity: 0; z-index: -1",
        "position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0)",
        "position: absolute; left: -9999px",
    ],
)
def test_a_hidden_checkbox_toggles_through_its_label(agent, visit, style):
    page = visit(f"""<input id="box" type="checkbox" style="{style}">
        <label for="box" style="padding: 9px; background: silver">Remember me</label>""")

    agent.call("browser_click", ref=page.ref("Remember me"))

    assert page.evaluate("box.checked") is True


def test_controls_in_a_box_for_screen_readers_are_listed_and_used_where_they_are_drawn(agent, visit):
    page = visit("""<style>.spoken {position: absolute; width: 1px; height: 1px; overflow: hidden; opacity: 0;
        pointer-events: none}</style><div onclick="log.push('opened')"><div class="spoken">
        <input role="combobox" aria-label="Fruit" readonly></div>Choose a fruit</div>
        <div onclick="star.checked = true"><span class="spoken">
        <input id="star" type="radio" aria-label="One star"></span>☆</div>""")

    agent.call("browser_click", ref=page.ref("Fruit"))
    agent.call("browser_fill", ref=page.ref("One star"), value="true")

    assert page.evaluate("[log, star.checked]") == [["opened"], True]


def test_a_hidden_button_is_pressed_through_its_label(agent, visit):
    page = visit("""<button id="alerts" role="switch" aria-checked="false" onclick="this.ariaChecked = true"
        style="position: absolute; clip: rect(0 0 0 0)"></button><label for="alerts">Alerts</label>""")

    agent.call("browser_fill", ref=page.ref("Alerts"), value="true")

    assert page.evaluate("alerts.ariaChecked") == "true"


@pytest.mark.parametrize(
    "html", ["<button disabled><b>Go</b></button>", '<label><input type="checkbox" disabled>Go</label>']
)
def test_the_text_of_a_disabled_control_is_disabled_too(agent, visit, html):
    visit(html)

    assert "disabled" in agent.fails("browser_click", ref='text "Go"').message
