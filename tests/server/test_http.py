"""The agent's side of a real gateway."""

import json

import pytest

from bbridge.core.tokens import agent_key
from tests.support.agent import LEGACY, MODERN
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import Gateway

from .helpers import OTHER_TOKEN, fetch, post_unread, tool_call

PUBLIC_URL = "https://Bridge.test:443/team/a/"


@pytest.fixture(scope="module")
def open_gateway():
    with Gateway("--mcp-auth", "none", "--public-url", PUBLIC_URL, "--token", OTHER_TOKEN) as gateway:
        yield gateway


def test_health_tells_a_stranger_nothing_else(full):
    response = fetch(full, "/healthz", method="GET")
    assert (response.status, json.loads(response.body)) == (200, {"ok": True})
    assert response.headers["Server"] == "bbridge"


def test_the_set_up_page_holds_no_secret_and_metrics_are_elsewhere(full):
    page = fetch(full, "/", method="GET")
    assert page.status == 200
    assert b"bbridge-chromium.zip" in page.body
    assert full.token.encode() not in page.body and b"bba_" not in page.body
    assert fetch(full, "/metrics", method="GET").status == 404
    assert fetch(full, "/policy", method="GET").status == 401


def test_the_token_and_its_agent_key_are_accepted(full):
    assert fetch(full, bearer=full.token).status == 200
    assert fetch(full, headers={"Authorization": f"bearer  {agent_key(full.token)}"}).status == 200


@pytest.mark.parametrize("bearer", [None, "wrong", "bba_" + "0" * 64, "é"])
def test_any_other_bearer_is_told_what_to_send(full, bearer):
    response = fetch(full, bearer=bearer)
    assert response.status == 401
    assert response.headers["WWW-Authenticate"].startswith("Bearer")
    assert "Authorization: Bearer" in json.loads(response.body)["error"]["hint"]


@pytest.mark.parametrize("origin", ["https://a.test", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused_even_with_the_token(full, origin):
    assert fetch(full, bearer=full.token, headers={"Origin": origin}).status == 403


@pytest.mark.parametrize("path", ["/mcp/a%20b", "/mcp/a/b", "/mcp?agent=a%0Ab", "/mcp?agent=" + "x" * 65])
def test_a_bad_id_or_name_is_explained(full, path):
    response = fetch(full, path, bearer=full.token)
    assert (response.status, json.loads(response.body)["error"]["code"]) == (400, "bad_params")


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
@pytest.mark.parametrize("body", [b"{not json", b"", b"\xff\xfe", b"[1]", b'{"jsonrpc":"2.0","id":1}'])
def test_malformed_json_gets_an_error_and_harms_nobody(full, pair, revision, body):
    response = fetch(full, body=body, bearer=full.token, headers={"MCP-Protocol-Version": revision})
    assert response.status == 400
    assert json.loads(response.body)["error"]["code"] in (-32700, -32600, -32602)
    assert pair.works()


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", LEGACY])
def test_the_short_cut_answers_as_the_package_does(full, revision):
    call, headers = tool_call("browser_click", x="left"), {"MCP-Protocol-Version": revision}
    short = fetch(full, body=call, bearer=full.token, headers=headers)
    unusual = {"Accept": "text/event-stream, application/json"}
    package = fetch(full, body=call, bearer=full.token, headers=headers | unusual)
    assert (short.status, json.loads(short.body)) == (package.status, json.loads(package.body))
    assert json.loads(short.body)["result"]["isError"] is True
    assert "Mcp-Session-Id" not in short.headers


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
def test_the_agents_name_goes_to_the_browser_and_so_does_its_cancel(full, join, revision):
    pair = join(full, name="研究 & co", revision=revision)
    call = pair.agent.start("browser_click", ref="@s1:e1")
    request = pair.browser.receive()
    assert (request["agent"], request["timeoutMs"]) == ("研究 & co", 45000)

    call.cancel()

    assert pair.browser.receive() == {"type": "cancel", "id": request["id"]}
    assert pair.works()


def test_closing_the_response_cancels_a_call(full, pair, browser_id):
    with post_unread(full, f"/mcp/{browser_id}", tool_call("browser_snapshot")):
        request = pair.browser.receive()
    assert request["agent"] == "default"
    assert pair.browser.receive() == {"type": "cancel", "id": request["id"]}


def test_one_agent_cannot_cancel_anothers_call(full, pair, browser_id):
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    with post_unread(full, f"/mcp/{browser_id}", tool_call("browser_snapshot")):
        pair.browser.receive()
        assert fetch(full, f"/mcp/{browser_id}?agent=other", cancel, full.token).status == 202
        assert fetch(full, f"/mcp/{browser_id}", cancel, OTHER_TOKEN).status == 202
        pair.browser.sync()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "bridge.test", "Origin": "https://bridge.test"}, 200),
        ({"Host": "rebound.test"}, 403),
        ({"Host": "rebound.test", "Origin": "http://rebound.test"}, 403),
    ],
)
def test_without_bearers_the_host_must_be_ours(open_gateway, headers, status):
    assert fetch(open_gateway, headers=headers).status == status
    assert "--mcp-auth none: anyone" in open_gateway.log()


def test_without_bearers_any_tokens_browser_is_reached(open_gateway, join, browser_id):
    join(open_gateway, token=OTHER_TOKEN)
    response = fetch(open_gateway, f"/mcp/{browser_id}", tool_call("browser_status"))
    assert json.loads(json.loads(response.body)["result"]["content"][0]["text"])["connected"] is True


@pytest.mark.parametrize("prefix", ["", "/team/a"])
def test_the_public_prefix_works_whether_or_not_the_proxy_strips_it(open_gateway, prefix, browser_id):
    assert fetch(open_gateway, f"{prefix}/mcp").status == 200
    assert fetch(open_gateway, f"{prefix}/healthz", method="GET").status == 200
    assert b"wss://bridge.test/team/a/" in fetch(open_gateway, f"{prefix}/", method="GET").body
    with FakeBrowser(
        f"ws://127.0.0.1:{open_gateway.port}{prefix}/", open_gateway.token, browser_id
    ) as browser:
        browser.welcomed()


def test_the_bare_prefix_leads_to_the_set_up_page(open_gateway):
    assert fetch(open_gateway, "/team/a", method="GET").headers["Location"] == "/team/a/"
    assert "https://bridge.test/team/a/mcp" in open_gateway.log()
