"""What real clients send to find the server, register and stay connected."""

import json
import time

import pytest

from bbridge.core.signing import Signer
from bbridge.core.tokens import fingerprint
from tests.server.helpers import OTHER_TOKEN, fetch, tool_call
from tests.support.oauth import REDIRECT, query_of

from .steps import SECRET, allow, with_browser

USUAL = {"grant_types": ["authorization_code", "refresh_token"], "response_types": ["code"]}
CHATGPT = "https://chatgpt.com/connector_platform_oauth_redirect"
CLAUDE = "https://claude.ai/api/mcp/auth_callback"
# Each client's name, the address that it returns to, and the rest of its registration.
REGISTRATIONS = [
    (
        "Cursor",
        "http://localhost:8787/callback",
        {
            "redirect_uris": [
                "cursor://anysphere.cursor-mcp/oauth/callback",
                "https://www.cursor.com/agents/mcp/oauth/callback",
                "http://localhost:8787/callback",
            ]
        },
    ),
    (
        "Visual Studio Code",
        "http://127.0.0.1:50123/",
        {
            "redirect_uris": [
                "https://insiders.vscode.dev/redirect",
                "https://vscode.dev/redirect",
                "http://127.0.0.1/",
                "http://127.0.0.1:33418/",
            ],
            "client_uri": "https://code.visualstudio.com",
            "grant_types": [*USUAL["grant_types"], "urn:ietf:params:oauth:grant-type:device_code"],
            "application_type": "native",
        },
    ),
    ("Claude Code (bbridge)", "http://localhost:54212/callback", {}),
    ("claudeai", CLAUDE, {"token_endpoint_auth_method": "client_secret_post", "scope": "claudeai"}),
    ("ChatGPT", CHATGPT, {}),
    ("Codex", "http://127.0.0.1:41877/callback", {}),
    (
        "Gemini CLI MCP Client",
        "http://localhost:7777/oauth/callback",
        {"code_challenge_method": ["S256"], "scope": ""},
    ),
]


def sign_in(keeper, client):
    url, kept = allow(keeper, client)
    back = query_of(url)
    assert url.startswith(client.redirect) and back["iss"] == client.server["issuer"]
    return with_browser(keeper, lambda: client.exchange(back["code"]), kept)[1].json(), kept


@pytest.mark.parametrize(("name", "redirect", "rest"), REGISTRATIONS, ids=[each[0] for each in REGISTRATIONS])
def test_each_client_registers_signs_in_and_refreshes(relay, keeper, new_client, name, redirect, rest):
    client = new_client(redirect=redirect, client_name=name, **USUAL | rest)
    assert all(address.startswith("http") for address in client.registered["redirect_uris"])
    first, kept = sign_in(keeper, client)

    request, response = with_browser(
        keeper,
        lambda: client.refresh(first["refresh_token"], scope=rest.get("scope")),
        kept | {"seconds": 50},
    )

    second = response.json()
    assert (request["method"], request["params"]) == ("keys.refresh", {"id": kept["id"], "number": 0})
    assert second["expires_in"] == 50 and second["refresh_token"] != first["refresh_token"]
    assert fetch(relay, "/mcp/ada", bearer=second["access_token"]).status == 200


@pytest.mark.parametrize("path", ["", "/team", "/team/mcp/ada", "/mcp/ada/"])
@pytest.mark.parametrize("resource", [{}, {"resource": None}], ids=["named again", "named once"])
def test_a_client_that_seeks_the_server_elsewhere_signs_in_too(relay, keeper, client, path, resource):
    client.server = client.http.get(f"{relay.url}/.well-known/oauth-authorization-server{path}").json()
    client.registered = client.register().json()
    url, kept = allow(keeper, client)
    assert query_of(url)["iss"] == client.server["issuer"]

    tokens = with_browser(keeper, lambda: client.exchange(query_of(url)["code"], **resource), kept)[1].json()
    tokens = with_browser(keeper, lambda: client.refresh(tokens["refresh_token"], **resource), kept)[1].json()

    statuses = [fetch(relay, f"/mcp/{name}", bearer=tokens["access_token"]).status for name in ("ada", "bob")]
    assert statuses == [200, 401]


def test_the_root_has_resource_metadata(relay, client):
    found = client.http.get(f"{relay.url}/.well-known/oauth-protected-resource").json()
    assert found["authorization_servers"] == [found["resource"]] == [f"{relay.url}/team"]


def test_a_client_that_registered_with_release_1_1_still_signs_in(keeper, client):
    claims = {"name": "Assistant", "redirects": [REDIRECT], "proof": "none", "jti": "0" * 16}
    client.registered = {"client_id": Signer(lambda: SECRET).sign(claims, "client", "ada")}
    assert sign_in(keeper, client)[0]["access_token"]


def test_a_refresh_token_is_its_clients_and_ends_with_its_key(relay, keeper, client, new_client):
    tokens, kept = sign_in(keeper, client)
    token, signer = tokens["refresh_token"], Signer(lambda: SECRET)
    claims = signer.read(token, *(purpose := ("refresh", fingerprint(OTHER_TOKEN), "ada")))
    assert claims["exp"] <= time.time() + kept["seconds"]

    ended = signer.sign(claims | {"exp": int(time.time()) - 1}, *purpose)
    refusals = [new_client().refresh(token), client.refresh(ended), client.refresh(tokens["access_token"])]
    refusals.append(with_browser(keeper, lambda: client.refresh(token))[1])
    assert [each.json()["error"] for each in refusals] == ["invalid_grant"] * 4
    assert fetch(relay, "/mcp/ada", bearer=token).status == 401

    revoke, _ = with_browser(keeper, lambda: client.post("revocation_endpoint", token=token), {})
    assert (revoke["method"], revoke["params"]) == ("keys.revoke", {"id": kept["id"]})
    keeper.close()
    assert client.refresh(token).status_code == 503


@pytest.mark.parametrize("redirect", [CLAUDE, CHATGPT])
def test_a_client_whose_key_has_ended_is_told_to_sign_in_again(relay, keeper, new_client, redirect):
    key = sign_in(keeper, new_client(redirect=redirect))[0]["access_token"]
    keeper.standing.clear()
    keeper.report()

    ping, call = (
        fetch(relay, "/mcp/ada", bearer=key),
        fetch(relay, "/mcp/ada", tool_call("browser_status"), key),
    )

    challenge = ping.headers["WWW-Authenticate"]
    assert ping.status == 401 and 'error="invalid_token"' in challenge and "resource_metadata=" in challenge
    assert "error" not in fetch(relay, "/mcp/ada").headers["WWW-Authenticate"]
    if redirect == CHATGPT:
        result = json.loads(call.body)["result"]
        assert result["isError"] and result["_meta"] == {"mcp/www_authenticate": [challenge]}
    else:
        assert call.status == 401


def test_a_client_in_a_web_page_can_read_the_challenge_and_call(relay, keeper, client):
    page = {"Origin": "https://inspector.test"}
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,mcp-name",
    }
    preflight = client.http.options(client.mcp_url, headers=page | asked)
    assert "authorization" in preflight.headers["Access-Control-Allow-Headers"]
    key = sign_in(keeper, client)[0]["access_token"]

    answers = [fetch(relay, "/mcp/ada", bearer=bearer, headers=page) for bearer in (None, key, OTHER_TOKEN)]

    assert [answer.status for answer in answers] == [401, 200, 200]
    assert {answer.headers["Access-Control-Allow-Origin"] for answer in answers} == {"*"}
    assert "WWW-Authenticate" in answers[0].headers["Access-Control-Expose-Headers"]
    assert fetch(relay, "/mcp/ada/keys", bearer=OTHER_TOKEN, headers=page).status == 403


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"redirect_uri": "https://PLANTED.test/"}, "leads to a wrong address"),
        ({"client_id": "PLANTED"}, "is not valid"),
        ({"code_challenge": None}, "is not valid"),
    ],
)
def test_a_person_gets_a_page_about_a_bad_request(client, change, says):
    page = client.http.get(client.authorization_url(**change), headers={"Accept": "text/html"})
    assert (page.status_code, page.headers["X-Frame-Options"]) == (400, "DENY")
    assert says in page.text and "planted" not in page.text.lower()
