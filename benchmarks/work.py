"""The work that every contender does. Each generator runs one round, checks it, and yields."""

import base64
import io
import itertools
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from tests.support.replies import colour_at

SMALL_PAGE = f"""<h1>Order</h1><nav>{"".join(f'<a href="#{n}">Section {n}</a> ' for n in range(10))}</nav>
    <p><label>Name <input id="field"></label>
    <button onclick="out.textContent = `Count ${{++count}}.`">Add one</button><p id="out">Count 0.</p>
    {"<p>Each order is packed by hand and leaves the same day, unless a part has to be made first." * 12}
    <div id="swatch" style="position: fixed; inset: 45%"></div><script>var count = 0</script>"""
LONG_PAGE = "/python/library/stdtypes.html"
GRID_PAGE = "/grids/ag-grid.html?rows=1000"
GRID_CELL = re.compile(r"\br\d+c\d+\b")
# Forces layout, then lets the work that follows a load drain, so that neither is timed.
LAID_OUT = "() => new Promise((done) => setTimeout(done, 300, document.body.offsetHeight))"


def click(contender, samples, world):
    contender.open(world.site.page(SMALL_PAGE))
    contender.snapshot()
    button = contender.ref("button", "Add one")
    for count in itertools.count(1):
        with samples.timing(contender.client):
            shown = contender.click(button)
        assert f"Count {count}." in shown
        assert contender.evaluate("() => count") == count
        yield


def fill(contender, samples, world):
    contender.open(world.site.page(SMALL_PAGE))
    contender.snapshot()
    field = contender.ref("textbox", "Name")
    for number in itertools.count():
        with samples.timing(contender.client):
            contender.fill(field, f"Ada Lovelace {number}")
        assert contender.evaluate("() => field.value") == f"Ada Lovelace {number}"
        yield


def open_page(contender, samples, world):
    for number in itertools.count():
        url = world.site.page(f"{SMALL_PAGE}<script>var number = {number}</script>")
        with samples.timing(contender.client):
            contender.open(url)
        assert contender.evaluate("() => number") == number
        yield


def evaluate(contender, samples, world):
    contender.open(world.site.page(SMALL_PAGE))
    for count in itertools.count(1):
        with samples.timing(contender.client):
            value = contender.evaluate("() => ++count")
        assert value == count
        yield


def screenshot(contender, samples, world):
    contender.open(world.site.page(SMALL_PAGE))
    for colour in itertools.cycle(["red", "lime", "blue"]):
        contender.evaluate(f"() => swatch.style.background = '{colour}'")
        time.sleep(0.1)  # Or whoever evaluates soonest would wait for that change to be drawn.
        with samples.timing(contender.client):
            data = contender.screenshot()
        image = Image.open(io.BytesIO(base64.b64decode(data)))
        assert (image.format, image.width, colour_at(image)) == ("PNG", world.viewport[0], colour)
        yield


def whole_page(contender, samples, world):
    while True:
        contender.open(world.site.url(LONG_PAGE))
        contender.evaluate(LAID_OUT)
        with samples.timing(contender.client):
            text = contender.whole_page()
        assert re.search("(?s)Truth Value Testing.*memoryview.*Created using", text)
        contender.open(world.site.page(""))
        yield


def django_job(contender, samples, world):
    while True:
        world.django.reset()
        with samples.timing(contender.client):
            confirmation = contender.django_job(world.django.url)
        assert "Successfully deleted 5 users" in confirmation
        assert world.django.job_is_done()
        yield


def grid(contender, samples, world):
    while True:
        contender.open(world.site.url(GRID_PAGE))
        contender.evaluate(LAID_OUT)
        with samples.timing(contender.client):
            text = contender.whole_grid("r996c0")
        cells = contender.evaluate("() => model().flat().join(' ')")
        assert set(GRID_CELL.findall(text)) == set(GRID_CELL.findall(cells)), contender.name
        yield


@dataclass
class Row:
    title: str
    work: Callable
    rounds: int
    measures: tuple = ("ms",)
    has_floor: bool = True


COST_TO_AN_AGENT = ("ms", "calls", "bytes", "tokens")
ROWS = {
    "click": Row("Click and see the result", click, 40),
    "fill": Row("Fill", fill, 40),
    "open": Row("Open a page", open_page, 20),
    "evaluate": Row("Evaluate", evaluate, 40),
    "screenshot": Row("Screenshot", screenshot, 20),
    "whole": Row("All of stdtypes.html", whole_page, 7, ("ms", "bytes")),
    "django": Row("The Django job", django_job, 3, COST_TO_AN_AGENT),
    "grid": Row("A virtual grid of 1,000 rows", grid, 1, COST_TO_AN_AGENT, has_floor=False),
}
