"""Waiting for a change, also across a navigation."""

import pytest

from tests.support.replies import inner

pytestmark = pytest.mark.one_tab


@pytest.mark.parametrize(
    ("condition", "change"),
    [
        ({"text": "Report ready"}, "out.innerHTML = 'Report <b>ready</b>'"),
        ({"text": "Kept hidden"}, "later.hidden = false"),
        ({"text": "In shadow"}, "shadow.innerHTML = 'In shadow'"),
        ({"textGone": "Working"}, "out.style.display = 'none'"),
        ({"ref": 'button "Fetch"'}, "out.innerHTML = '<button>Fetch</button>'"),
        ({"url": r"/done\?id=\d+"}, "history.pushState(null, '', '/done?id=7')"),
        ({"text": "Second page"}, "location = '/second'"),
    ],
    ids=["text", "revealed", "shadow", "textGone", "locator", "url", "across a navigation"],
)
def test_wait_returns_once_the_condition_holds(agent, visit, site, condition, change):
    site.route("/second", "Second page")
    page = visit("""<p id="out">Working</p><p id="later" hidden>Kept hidden</p><div id="host"></div>
        <script>var shadow = host.attachShadow({mode: "open"})</script>""")
    assert agent.fails("browser_wait", **condition, timeoutMs=50).code == "timeout"

    page.evaluate(f"void setTimeout(() => {{ sessionStorage.changed = 'yes'; {change} }}, 150)")
    agent.call("browser_wait", **condition)

    assert page.evaluate("sessionStorage.changed") == "yes"


def test_wait_shows_what_appeared_and_does_not_wait_for_what_is_there(agent, visit):
    page = visit('<p id="out">Working</p>')
    agent.call("browser_wait", text="Working", timeoutMs=500)
    page.evaluate("void setTimeout(() => out.innerHTML = 'Done. <a href=/>Open it</a>', 150)")

    assert 'link "Open it"' in inner(agent.call("browser_wait", text="Done"))
