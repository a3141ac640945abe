"""A viewport's reply says why a page is not as wide as was asked for."""

import pytest

pytestmark = pytest.mark.limit("firefox", reason="extensions cannot change a tab's size")

TAG = '<meta name="viewport" content="width=device-width">'
CLIPPED = '<div style="overflow: auto"><p style="width: 900px">Scrolls</div>'


@pytest.mark.parametrize(
    ("html", "mobile"),
    [
        ('<div id="wide" style="width: 700px"><p>Prices</div>', True),
        ('<div id="wide" style="width: 700px"><p>Prices</div>', False),
        (f'<p id="wide">{"w" * 70}</p>', True),
        ('<img id="wide" width="300" height="9" style="position: absolute; left: 400px">', True),
    ],
    ids=["box", "box on a desktop", "long word", "shifted"],
)
def test_an_element_that_is_too_wide_is_named(agent, visit, html, mobile):
    visit(f"{TAG}<main>{CLIPPED}<section>{html}</section></main>")

    note = agent.call("browser_viewport", width=390, height=800, mobile=mobile)["note"]

    assert "#wide" in note
    assert "viewport tag" not in note


def test_the_viewport_tag_is_blamed_only_when_it_is_the_cause(agent, visit):
    for tag in ("", TAG):
        visit(tag + CLIPPED)
        note = agent.call("browser_viewport", width=390, height=800, mobile=True).get("note")
        assert note is None if tag else "viewport tag" in note
