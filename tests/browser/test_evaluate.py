"""browser_evaluate returns a value or a clear error."""

import json

import pytest

from tests.support.replies import inner

pytestmark = pytest.mark.one_tab

STRICT = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
REVOKE_USER_SCRIPTS = """ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs")
    .ExtensionPermissions.remove(extension.id, {permissions: ["userScripts"], origins: []}, extension)"""


def value_of(agent, fn, **args):
    return agent.call("browser_evaluate", fn=fn, **args).get("value")


def test_a_function_runs_in_the_page_s_own_world(agent, visit):
    page = visit("<script>const basket = {items: 3}</script>")
    data = [{"a": [1, None]}, "two\n`${x}` </script> 😀", False]

    assert value_of(agent, "() => basket.items") == 3
    assert value_of(agent, "function (...all) { return all } // echo", args=data, world="MAIN") == data
    assert value_of(agent, "async () => { await new Promise((done) => setTimeout(done, 50)); return 0 }") == 0
    assert value_of(agent, "() => new Date(0)") == "1970-01-01T00:00:00.000Z"
    assert value_of(agent, "() => { log.push('once') };") is None
    assert page.log == ["once"]


@pytest.mark.parametrize(
    ("fn", "code", "words"),
    [
        ("() => { throw new RangeError('out of stock') }", "page_action_failed", "RangeError: out of stock"),
        ("() => Promise.reject('plain refusal')", "page_action_failed", "plain refusal"),
        ("() => { oops", "", "SyntaxError"),
        ("() => { const loop = {}; loop.loop = loop; return loop }", "page_action_failed", "JSON"),
        ("() => 'x'.repeat(30e6)", "too_large", ""),
    ],
    ids=["throw", "rejection", "syntax", "cycle", "too large"],
)
def test_a_failure_is_named(agent, visit, fn, code, words):
    visit("start")

    error = agent.fails("browser_evaluate", fn=fn)

    assert error.code in ([code] if code else ["bad_params", "page_action_failed"])
    assert words in error.message + error.hint
    assert len(json.dumps(error.result)) < 2000


def test_a_strict_content_security_policy_is_no_obstacle(agent, visit, browser, cleanup):
    visit("<h1>Locked down</h1>", headers=STRICT)
    fn = "async (tag) => document.querySelector(tag).innerText"
    if browser.name == "firefox":  # There it takes a permission, which the error tells the person to grant.
        error = agent.fails("browser_evaluate", fn=fn, args=["h1"])
        assert "options" in error.message + error.hint
        options = browser.open_extension_page("pages/options.html")
        # The page's controls move when it shows the link.
        options.wait_for("document.querySelector('#status').dataset.link === 'connected'")
        options.click("#allow-user-scripts")
        cleanup.callback(browser.as_person, REVOKE_USER_SCRIPTS)
        options.wait_for("chrome.permissions.contains({permissions: ['userScripts']})")

    assert value_of(agent, fn, args=["h1"]) == "Locked down"
    assert "no such" in agent.fails("browser_evaluate", fn="() => { throw new Error('no such') }").message


def test_a_script_that_leaves_the_page_does_not_hang(agent, visit, site):
    visit("start")
    fn = "(url) => new Promise(() => { location = url })"

    error = agent.fails("browser_evaluate", fn=fn, args=[site.page("Next page", host="b.test")])

    assert error.code == "page_action_failed"
    assert "Next page" in inner(agent.call("browser_snapshot"))


@pytest.mark.limit("firefox", reason="an add-on cannot stop a page's script; the call times out all the same")
def test_an_endless_loop_is_stopped_and_the_tab_lives_on(agent, visit):
    visit("Still here", host="f.test")

    assert agent.fails("browser_evaluate", fn="() => { for (;;); }").code == "timeout"
    assert "Still here" in inner(agent.call("browser_snapshot"))
