"""Pictures show the right tab and the right part of it, within the image budget."""

import pytest
from PIL import ImageChops

from tests.support.replies import colour_at, picture
from tests.support.site import Response

pytestmark = pytest.mark.one_tab

NOISE = """<canvas id="c" style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas><script>
    [c.width, c.height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
    const pixels = new ImageData(c.width, c.height);
    pixels.data.forEach((_, i, bytes) => bytes[i] = i % 4 === 3 ? 255 : Math.random() * 256);
    c.getContext("2d").putImageData(pixels, 0, 0);
    </script>"""


def stripes(height):
    bands = (f'<div style="height: {height}px; background: {c}"></div>' for c in ("red", "lime", "blue"))
    return "<style>body {margin: 0}</style>" + "".join(bands)


def test_the_picture_is_of_the_agent_s_tab_and_not_of_the_person_s(agent, visit, browser, site):
    page = visit("<style>html {background: red}</style>")
    persons = browser.open_tab(site.page("<style>html {background: blue}</style>"))

    image, result = picture(agent)

    assert (image.format, colour_at(image), result["tabId"]) == ("PNG", "red", page.id)
    assert image.width == pytest.approx(page.evaluate("innerWidth") * result["scale"], abs=1)
    assert browser.active_tab() == persons


def test_the_picture_follows_changes_and_scrolling(agent, visit):
    page = visit(stripes(1500))
    assert colour_at(picture(agent)[0]) == "red"

    page.evaluate("scrollTo(0, 1600)")

    assert colour_at(picture(agent)[0]) == "lime"


@pytest.mark.parametrize("height", [1800, 20_000])
def test_a_whole_page_is_shown_to_its_end(agent, visit, height):
    page = visit(stripes(height / 3))
    page.evaluate("scrollTo(0, 300)")

    image, result = picture(agent, fullPage=True)

    assert [colour_at(image, y=y) for y in (0.02, 0.5, 0.98)] == ["red", "lime", "blue"]
    assert image.height == pytest.approx(height * result["scale"], rel=0.02)
    assert page.evaluate("scrollY") == 300
    assert "partial" not in result


def test_a_very_long_page_is_pictured_from_its_start(agent, visit):
    visit(stripes(300_000))

    image, result = picture(agent, fullPage=True)

    assert (colour_at(image), result["partial"]) == ("red", True)
    assert "900000" in result["note"]


@pytest.mark.parametrize(
    "loader",
    [
        "new IntersectionObserver(([seen]) => seen.isIntersecting && load()).observe(late)",
        "onscroll = () => scrollY > 1500 && setTimeout(load, 100)",
        "late.innerHTML = `<img loading=lazy src=/blue.svg style='display: block' width=100% height=1500>`",
    ],
    ids=["observer", "scroll event", "lazy image"],
)
def test_a_part_that_loads_when_it_is_reached_is_pictured(agent, visit, site, loader):
    blue = '<svg xmlns="http://www.w3.org/2000/svg" style="background: blue"/>'
    site.slow("/blue.svg", 0.1, Response(blue, type="image/svg+xml"))
    page = visit(f"""<body style="margin: 0"><div style="height: 5000px; background: red"></div>
        <div id="late" style="min-height: 9px"></div><script>
        const load = () => fetch("/blue.svg").then(() =>
            late.style.cssText = "height: 1500px; background: blue");
        {loader}</script>""")

    image, result = picture(agent, fullPage=True)

    assert (colour_at(image, y=0.9), result.get("partial")) == ("blue", None)
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ('<main style="position: fixed; inset: 0; overflow: auto"><p style="height: 3000px">A', " main"),
        ('<div style="overflow: auto"><p style="width: 3000px">A', " scrollable"),
        ("""<iframe srcdoc="<p style='height: 3000px'>A"></iframe>""", "frame"),
        ('<p style="margin-top: 9000px"><p style="content-visibility: auto"><b>A</b>', "in view"),
        (
            """<p id="part" style="margin-top: 1200px; opacity: 0">A</p><script>new IntersectionObserver(
            (all) => (part.style.opacity = +all.at(-1).isIntersecting)).observe(part)</script>""",
            "in view",
        ),
    ],
    ids=["main", "sideways", "frame", "skipped by the browser", "faded out again"],
)
def test_a_whole_page_s_picture_says_what_it_missed(agent, visit, html, words):
    visit(html)

    _, result = picture(agent, fullPage=True)

    assert result["partial"] is True
    assert words in result["note"]
    assert "partial" not in picture(agent)[1]


def test_jpeg_is_used_when_asked_for_or_needed_to_fit(agent, visit):
    visit(stripes(400))
    assert picture(agent, jpegQuality=60)[0].format == "JPEG"

    visit(NOISE)
    assert picture(agent)[0].format == "JPEG"
    assert picture(agent, jpegQuality=100)[0].format == "JPEG"


@pytest.mark.parametrize(
    "around",
    [
        '<div style="margin: 3000px 400px">',
        '<div style="height: 200px; overflow: auto"><p style="height: 900px"></p>',
    ],
)
def test_one_element_is_pictured_wherever_it_is(agent, visit, around):
    style = "all: unset; display: block; width: 120px; height: 80px; background: lime"
    page = visit(f'{around}<button aria-label="Swatch" style="{style}"></button></div>')

    image, _ = picture(agent, ref=page.ref("Swatch"))

    assert image.size == pytest.approx((120, 80), abs=2)
    assert {colour_at(image, at, at) for at in (0.05, 0.95)} == {"lime"}


def test_labels_are_drawn_by_their_controls_and_leave_no_trace(agent, visit):
    page = visit('<button style="position: absolute; left: 500px; top: 300px">Buy</button>')
    markup = page.evaluate("document.documentElement.outerHTML")

    plain, labelled, after = (picture(agent, labels=on)[0].convert("RGB") for on in (False, True, False))

    left, top, right, bottom = ImageChops.difference(plain, labelled).getbbox()
    assert 400 < left < right < 650
    assert 250 < top < bottom < 370
    assert ImageChops.difference(plain, after).getbbox() is None
    assert page.evaluate("document.documentElement.outerHTML") == markup


def test_a_large_dense_screen_is_scaled_down_and_the_scale_leads_back_to_the_page(
    shared_gateway, start_browser, start_agent, site
):
    browser = start_browser(shared_gateway, "dense", window=(1728, 1117), scale=2)
    agent = start_agent(shared_gateway, browser_id="dense")
    target = "all: unset; position: fixed; right: 40px; top: 400px; padding: 15px; background: lime"
    url = site.page(f'<button style="{target}" onclick="window.hit = true"></button>')
    tab = browser.tab(agent.call("browser_tab_open", url=url)["tab"]["id"])
    assert tab.evaluate("innerWidth * devicePixelRatio") > 3000

    image, result = picture(agent)

    left, top, right, bottom = image.convert("RGB").getchannel("R").point(lambda red: red < 99).getbbox()
    agent.call(
        "browser_click", x=(left + right) / 2 / result["scale"], y=(top + bottom) / 2 / result["scale"]
    )
    assert tab.evaluate("window.hit") is True
    agent.call("browser_navigate", url=site.page(NOISE))
    assert picture(agent)[0].format == "JPEG"
