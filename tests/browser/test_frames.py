"""Frames of any origin are read and driven like the rest of the page."""

import html

import pytest

from tests.support.replies import REF, colour_at, controls, inner, picture, ref
from tests.support.tables import notes, readings

pytestmark = pytest.mark.one_tab

FORM = """<form onsubmit="event.preventDefault(); top.postMessage(who.value, '*'); out.innerText = 'Paid'">
    <button type="button" onclick="top.postMessage('wrong button', '*')">Cancel</button><br>
    <label>Holder <input id="who"></label><br><button style="font-size: 9px; padding: 0">Pay</button>
    </form><p id="out"></p>"""
LISTENER = (
    "<script>addEventListener('message', ({data}) => /^(Ada|wrong)/.test(data) && log.push(data))</script>"
)


def pay(agent, page):
    agent.call("browser_fill", ref=page.ref("Holder"), value="Ada")
    reply = agent.call("browser_click", ref=page.ref("Pay", "button"))
    assert page.wait_for("log.length && log") == ["Ada"]
    assert "Paid" in inner(reply)


@pytest.mark.parametrize(
    "style",
    [
        "border: 25px solid; padding: 17px; margin: 90px 0 0 140px",
        "margin-top: 2500px",
        "transform: scale(0.5); transform-origin: 100% 100%; border: 20px solid",
        "transform: rotate(25deg) translate(200px, 80px)",
        "zoom: 1.6; border: 10px solid; margin: 40px",
    ],
    ids=["border and offset", "below the fold", "scaled", "rotated", "css zoom"],
)
def test_a_form_framed_from_another_site_works(agent, visit, site, style):
    pay(agent, visit(f'{LISTENER}<iframe style="{style}" src="{site.page(FORM, host="b.test")}"></iframe>'))


@pytest.mark.parametrize(
    "kind", ["same origin", "srcdoc", "sandboxed", "written", "in a shadow root", "nested"]
)
def test_every_kind_of_frame_works(agent, visit, site, kind):
    other_site = f"<iframe style='margin: 30px' src='{site.page(FORM, host='b.test')}'></iframe>"
    frame = {
        "same origin": f'<iframe src="{site.page(FORM)}"></iframe>',
        "srcdoc": f'<iframe srcdoc="{html.escape(FORM)}"></iframe>',
        "sandboxed": f'<iframe sandbox="allow-scripts allow-forms" src="{site.page(FORM)}"></iframe>',
        "written": f"<iframe id=f></iframe><script>f.contentDocument.body.innerHTML = `{FORM}`</script>",
        "in a shadow root": f'<div><template shadowrootmode="closed">{other_site}</template></div>',
        "nested": f'<iframe width=500 height=300 src="{site.page(other_site, host="c.test")}"></iframe>',
    }[kind]

    pay(agent, visit(f"{LISTENER}<h1>Checkout</h1>{frame}"))


def test_frames_work_under_the_browser_s_zoom(agent, visit, site, cleanup):
    frame = (
        f'<iframe style="margin: 100px; border: 9px solid" src="{site.page(FORM, host="b.test")}"></iframe>'
    )
    page = visit(LISTENER + frame, host="sub.c.test")
    page.zoom(1.5)
    page.wait_for("devicePixelRatio === 1.5")
    try:
        pay(agent, page)
    finally:
        page.zoom(1)


def test_a_frame_s_content_stands_where_the_frame_is(agent, visit, site):
    same = site.page("<button onclick='this.innerText = window.name'>Inside</button>", host="b.test")
    page = visit(f"""<button>Before</button><iframe name="one" src="{same}"></iframe><button>Between</button>
        <iframe name="two" src="{same}"></iframe><iframe hidden src="{same}"></iframe>
        <button>After</button>""")

    buttons = [c for c in controls(page.snapshot()) if c.role == "button"]

    assert [c.name for c in buttons] == ["Before", "Inside", "Between", "Inside", "After"]
    assert 'button "two"' in inner(agent.call("browser_click", ref=buttons[3].ref))


def test_a_frame_that_never_loads_is_named_and_not_waited_for(agent, site):
    stuck = site.slow("/stuck", None, host="b.test")
    url = site.page(
        f'<iframe title="Adverts" src="{stuck}"></iframe><button onclick="this.remove()">Hide</button>'
    )
    agent.call("browser_navigate", url=url, waitFor="domcontentloaded")

    snapshot = agent.call("browser_snapshot")

    assert 'iframe "Adverts"' in inner(snapshot)
    assert not agent.call("browser_click", ref=ref(snapshot, "Hide")).get("busy")


def test_find_locators_and_wait_reach_into_frames(agent, visit, site):
    page = visit(f'{LISTENER}<iframe src="{site.page(FORM, host="b.test")}"></iframe>')

    agent.call("browser_fill", ref=ref(agent.call("browser_find", text="Holder"), "Holder"), value="Ada")
    agent.call("browser_click", ref='button "Pay"')
    agent.call("browser_wait", text="Paid")

    assert page.log == ["Ada"]


def test_a_frame_that_navigates_shows_its_new_content_and_spares_the_page_s_refs(agent, visit, site):
    first = site.page(
        f'<a href="{site.page("<h2>Second step</h2>", host="c.test")}">Onward</a>', host="b.test"
    )
    page = visit(f'<button onclick="log.push(1)">Outer</button><iframe src="{first}"></iframe>')

    assert "Second step" in inner(agent.call("browser_click", ref=page.ref("Onward")))
    assert agent.fails("browser_click", ref=page.ref("Onward")).code == "stale_ref"
    agent.call("browser_click", ref=page.ref("Outer"))
    assert page.log == [1]


def test_a_cover_in_the_outer_page_stops_a_click_in_the_frame(agent, visit, site):
    page = visit(f"""{LISTENER}<iframe src="{site.page(FORM, host="b.test")}"></iframe>
        <div style="position: fixed; inset: 0" onclick="log.push('cover')">Subscribe first</div>""")

    error = agent.fails("browser_click", ref=page.ref("Cancel"))

    assert "Subscribe first" in error.message
    assert page.log == []


def test_keys_follow_the_focus_into_a_frame(agent, visit, site):
    page = visit(f'{LISTENER}<iframe src="{site.page(FORM, host="b.test")}"></iframe>')

    agent.call("browser_click", ref=page.ref("Holder"))
    agent.call("browser_type", text="Ada")
    agent.call("browser_press", key="Enter")

    assert page.wait_for("log.length && log") == ["Ada"]


def test_an_element_in_a_frame_can_be_pictured(agent, visit, site):
    swatch = (
        '<button aria-label="Swatch" style="all: unset; display: block; padding: 30px; background: lime">'
    )
    page = visit(f'<iframe style="margin: 1500px 200px" src="{site.page(swatch, host="b.test")}"></iframe>')

    image, _ = picture(agent, ref=page.ref("Swatch"))

    assert image.width < 150
    assert {colour_at(image, x, x) for x in (0.25, 0.75)} == {"lime"}
    assert not agent.call("browser_click", ref=page.ref("Swatch")).get("busy")


def test_nested_frames_that_load_late_are_told_once(agent, visit, site):
    url = site.page("<button>Innermost</button>")
    for level in range(3):
        url = site.page(f'Level {level}<iframe src="{url}"></iframe>', host=("a.test", "b.test")[level % 2])
    page = visit(f"""<button onclick="out.innerHTML = `<iframe src='{url}'></iframe>`">Load</button>
        <button>Idle</button><div id="out"></div>""")

    replies = [
        agent.call("browser_click", ref=page.ref("Load")),
        agent.call("browser_wait", text="Innermost"),
        agent.call("browser_click", ref=page.ref("Idle")),
    ]

    text = "\n".join(map(inner, replies))
    assert [text.count(words) for words in ("Level 2", "Level 1", "Level 0", "Innermost")] == [1] * 4, text


def test_a_pager_is_named_and_never_clicked(agent, visit, site):
    frame = site.page(
        """<table><tr><th>N<tr><td>1<tr><td>2</table>
        <button disabled>Previous</button><button onclick="this.disabled = true">Next ›</button>""",
        host="b.test",
    )
    visit(f'<nav><ul><li>Home<li>Help</ul></nav><iframe src="{frame}"></iframe>')
    table = agent.call("browser_table")
    assert (table["rows"], table["complete"]) == ([["1"], ["2"]], False)
    agent.call("browser_click", ref=REF.search(table["note"])[0])
    assert agent.call("browser_table")["complete"]


def test_a_frame_that_cannot_be_read_is_partial(agent, visit, site):
    refusing = site.page("Secret", host="b.test", headers={"X-Frame-Options": "DENY"})
    visit(f'<p>Outer</p><iframe src="{refusing}"></iframe>')
    for reply in readings(agent):
        assert reply["partial"] is True
        assert "frame" in notes(reply)[0]
