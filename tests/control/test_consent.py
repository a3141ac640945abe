"""When the extension asks for consent to a sign-in, and when it must not."""

import pytest

from tests.deploy.servers import free_port
from tests.server.helpers import fetch
from tests.support.gateway import Gateway
from tests.support.oauth import HandClient, answer, consent_window, query_of
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def gateway():
    port = free_port()
    with Gateway(
        "--oauth", "--public-url", f"http://127.0.0.1:{port}", "--permission", "full", port=port
    ) as own:
        yield own


def prompts(browser):
    return [tab for tab in browser.tabs() if "pages/consent.html" in (tab.info or {}).get("url", "")]


def test_only_the_persons_own_tab_asks_and_their_choice_holds(
    connect, gateway, person, browser, site, visit, start_agent, cleanup
):
    agent = connect(gateway=gateway)
    browser_id = agent.call("browser_status")["browserId"]
    back, name = site.route("/back", "Back", "127.0.0.1"), "<img src=x> \u202eHelper"
    client = cleanup.enter_context(HandClient(f"{gateway.url}/mcp/{browser_id}", back, client_name=name))
    start = client.authorization_url()

    agents = visit(agent, start)
    agents.activate()
    assert "Answer in the bbridge extension" in agent.call("browser_read")["text"]
    framing = browser.open_tab(site.page(f'<iframe src="{start}"></iframe>'))
    agent.call("browser_tab_list")
    assert prompts(browser) == []

    framing.navigate(start)
    window = consent_window(browser)
    assert (window.text("#client"), window.text("#host")) == ("<img src=x> Helper", f"127.0.0.1:{site.port}")
    assert window.evaluate("document.querySelector('[name=tier]:checked').id") == "tier-read-only"
    answer(window, "#deny")
    assert wait_until(lambda: site.seen("/back"))[0].query["error"] == "access_denied"
    wait_until(lambda: prompts(browser) == [])

    closing = browser.open_tab(start)
    consent_window(browser).close()
    assert wait_until(lambda: query_of(closing.url).get("error")) == "access_denied"

    wait_until(lambda: prompts(browser) == [])
    abandoned = browser.open_tab(client.authorization_url(state="abandoned"))
    consent_window(browser)
    abandoned.close()
    (told,) = wait_until(lambda: [each for each in site.seen("/back") if each.query["state"] == "abandoned"])
    assert told.query["error"] == "access_denied"
    wait_until(lambda: prompts(browser) == [])

    own = browser.open_tab(start)
    window = consent_window(browser)
    window.click("#tier-navigate-allowlist")
    window.click("#allow")
    window.wait_for("document.querySelector('#sites-error').textContent")
    window.fill("#sites", "https://a.test/inbox")
    answer(window)
    first = client.exchange(wait_until(lambda: query_of(own.url).get("code"))).json()
    second = client.refresh(first["refresh_token"]).json()
    key = client.refresh(second["refresh_token"]).json()["access_token"]
    assert second["expires_in"] <= first["expires_in"] <= 8 * 3600

    wait_until(lambda: f"sign-in, and sent to 127.0.0.1:{site.port}" in person.options.text("#key-list"))
    keyed = start_agent(gateway, token=key, browser_id=browser_id)
    keyed.call("browser_navigate", url=site.page("Mine"))
    assert keyed.fails("browser_navigate", url=site.page("Else", "b.test")).code == "url_not_allowed"
    assert keyed.fails("browser_evaluate", fn="() => 1").code == "permission_denied"

    assert client.refresh(first["refresh_token"]).json()["error"] == "invalid_grant"
    wait_until(
        lambda: fetch(gateway, f"/mcp/{browser_id}", bearer=key).status == 401, "the key to be revoked"
    )
