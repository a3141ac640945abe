"""Keys from end to end: made by the command, kept and enforced by the extension."""

import pytest

from tests.commands.conftest import shell
from tests.control.stand_in import StandIn
from tests.server.helpers import fetch
from tests.support.waiting import wait_until

__all__ = ["shell"]


@pytest.fixture
def gateway(gateway_with):
    return gateway_with("--permission", "full", "--allow-foreign-tabs")


def test_a_key_keeps_to_its_tabs_and_sites_until_it_is_revoked(
    connect, gateway, shell, start_agent, site, visit, browser, meanwhile
):
    ada = connect(gateway=gateway)
    browser_id = ada.call("browser_status")["browserId"]
    where = ["--url", f"{gateway.url}/mcp/{browser_id}", "--bearer", gateway.token]
    limits = ["--permission", "navigate-allowlist", "--allow-site", "a.test", "--expires", "1h 30m"]
    key = shell.bbridge("key", "--name", "ada", *limits, *where).stdout.strip()
    keyed = start_agent(gateway, token=key, browser_id=browser_id)
    links = "".join(f'<a href="{site.url("/away", host)}">{host}</a> ' for host in ("b.test", "sub.a.test"))
    own, tokens = visit(keyed, site.page(links)), visit(ada, site.page(links))

    assert [tab["id"] for tab in keyed.call("browser_tab_list")["tabs"]] == [own.id]
    assert keyed.fails("browser_snapshot", tabId=tokens.id).code == "tab_not_owned"
    assert ada.fails("browser_snapshot", tabId=own.id).code == "tab_not_owned"
    assert keyed.fails("browser_navigate", url=site.url("/away", "b.test")).code == "url_not_allowed"
    for host in ("b.test", "sub.a.test"):
        (blocked,) = keyed.call("browser_click", ref=f'link "{host}"')["navBlocked"]
        assert blocked["url"] == site.url("/away", host)
    assert site.seen("/away") == []
    ada.call("browser_click", ref='link "b.test"', tabId=tokens.id)
    assert len(site.seen("/away")) == 1
    (row,) = shell.bbridge("key", "--list", *where).stdout.splitlines()[1:]
    assert row.startswith("ada ") and row.endswith("a.test") and "never" not in row

    hanging = meanwhile(keyed.fails, "browser_navigate", url=site.slow("/slow", None))
    wait_until(lambda: site.seen("/slow"))
    shell.bbridge("key", "--revoke", "ada", *where)

    assert "revoked" in hanging.result(20).message
    assert fetch(gateway, f"/mcp/{browser_id}", bearer=key).status == 401
    wait_until(lambda: not own.info["group"], "its tab to become the person's")


def test_a_gateway_that_lies_about_keys_gains_nothing(person, site, cleanup):
    liar = cleanup.enter_context(StandIn())
    person.preset(gateway=liar.ws_url, token=liar.token, ceiling="navigate-allowlist")
    person.sees_link("connected")
    terms = {"name": "ci", "tier": "full", "sites": ["a.test"], "seconds": 60}
    liar.key = made = liar.request("keys.make", **terms)["result"]["id"]
    tab = liar.request("browser_tab_open", url=site.page("Mine"))["result"]["tab"]["id"]

    assert liar.outcome("browser_evaluate", fn="() => 1") == "permission_denied"
    assert liar.outcome("browser_navigate", url=site.page("Else", "b.test")) == "url_not_allowed"
    liar.key = None
    assert liar.outcome("browser_snapshot", tabId=tab) == "tab_not_owned"
    assert liar.outcome("keys.revoke", name="ci") == "ok"
    again = liar.request("keys.make", **terms, id=made)["result"]["id"]
    for liar.key in (made, "0" * 16, "", {"tier": "full"}):
        assert liar.outcome("browser_tab_list") == "permission_denied"
    liar.key = again
    assert liar.outcome("browser_snapshot", tabId=tab) == "tab_not_owned"
