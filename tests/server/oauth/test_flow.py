"""The authorization server, step by step, with a stand-in for the extension."""

import re
import time

import pytest

from bbridge.core.signing import Signer
from bbridge.core.tokens import fingerprint
from tests.server.helpers import OTHER_TOKEN, fetch, resident_bytes
from tests.support.oauth import REDIRECT, query_of

from .steps import SECRET, allow, waiting_page, with_browser


@pytest.mark.parametrize("proof", ["none", "client_secret_post"])
def test_a_code_gives_a_key_once_and_its_client_can_revoke_it(relay, keeper, new_client, proof):
    client = new_client("ada?format=text", token_endpoint_auth_method=proof)
    assert client.resource["resource"] == client.mcp_url
    assert keeper.task("readSignIn", **query_of(waiting_page(client))) == {
        "client": "Assistant",
        "redirect": REDIRECT,
    }
    url, kept = allow(keeper, client)
    back = query_of(url)
    assert url.startswith(f"{REDIRECT}?") and (back["state"], back["iss"]) == (
        "s 1&2",
        client.server["issuer"],
    )

    claim, response = with_browser(keeper, lambda: client.exchange(back["code"]), kept)
    key = response.json()["access_token"]
    assert (claim["method"], claim["params"]) == ("keys.claim", {"id": kept["id"]})
    assert response.headers["Cache-Control"] == "no-store"
    assert [fetch(relay, f"/mcp/{name}", bearer=key).status for name in ("ada", "bob")] == [200, 401]
    assert with_browser(keeper, lambda: client.exchange(back["code"]))[1].json()["error"] == "invalid_grant"

    assert new_client().post("revocation_endpoint", token=key).status_code == 200
    keeper.sync()
    revoke, response = with_browser(keeper, lambda: client.post("revocation_endpoint", token=key), {})
    assert (revoke["method"], revoke["params"], response.status_code) == ("keys.revoke", claim["params"], 200)


def test_a_code_is_bound_to_all_that_was_asked(relay, keeper, client, new_client):
    code = query_of(allow(keeper, client)[0])["code"]
    wrong = [
        ({"code_verifier": "v" * 43}, "invalid_grant"),
        ({"redirect_uri": f"{REDIRECT}/other"}, "invalid_request"),
        ({"resource": f"{relay.url}/team/mcp/bob"}, "invalid_target"),
        ({"client_id": new_client().registered["client_id"]}, "invalid_grant"),
        ({"client_id": "made-up"}, "invalid_client"),
        ({"grant_type": "password"}, "unsupported_grant_type"),
    ]
    assert [client.exchange(code, **change).json()["error"] for change, _ in wrong] == [
        why for _, why in wrong
    ]
    for other in (code[:-2], query_of(waiting_page(client))["request"], client.registered["client_id"]):
        assert client.exchange(other).json()["error"] == "invalid_grant"
    keeper.sync()


def test_a_code_lasts_a_minute(keeper, client):
    signer, purpose = Signer(lambda: SECRET), ("code", fingerprint(OTHER_TOKEN), "ada")
    claims = signer.read(query_of(allow(keeper, client)[0])["code"], *purpose)
    assert 0 < claims["exp"] - time.time() <= 60

    refused = client.exchange(signer.sign(claims | {"exp": claims["exp"] - 61}, *purpose)).json()
    assert refused["error"] == "invalid_grant" and "expired" in refused["error_description"]


@pytest.mark.parametrize(
    "change",
    [
        {"redirect_uri": "https://assistant.test:444/callback"},
        {"redirect_uri": f"{REDIRECT}?next=1"},
        {"resource": "https://elsewhere.test/team/mcp/ada"},
        {"code_challenge_method": "plain"},
        {"code_challenge_method": None},
        {"code_challenge": None},
        {"response_type": "token"},
    ],
)
def test_a_bad_request_is_sent_nowhere(client, change):
    response = client.http.get(client.authorization_url(**change))
    assert response.status_code == 400 and "Location" not in response.headers


def test_a_program_on_loopback_may_use_any_port_and_hears_of_errors(keeper, new_client):
    client = new_client(redirect="http://127.0.0.1:1/back")
    assert allow(keeper, client, redirect_uri="http://127.0.0.1:2/back")[0].startswith(
        "http://127.0.0.1:2/back?"
    )
    assert (
        client.http.get(client.authorization_url(redirect_uri="http://127.0.0.1:2/else")).status_code == 400
    )

    refused = query_of(keeper.task("answerSignIn", **query_of(waiting_page(client)), key=None)["url"])
    wrong = query_of(waiting_page(client, resource=client.mcp_url.replace("ada", "bob")))
    assert (refused["error"], wrong["error"]) == ("access_denied", "invalid_target")
    assert refused["iss"] == wrong["iss"] == client.server["issuer"]


@pytest.mark.parametrize(
    "redirect", ["http://a.test/", "javascript:alert(1)", "https://a.test@b.test/", "https://a.test/#x"]
)
def test_an_unsafe_redirect_address_is_not_registered(client, redirect):
    assert client.register(redirect_uris=[redirect]).json()["error"] == "invalid_redirect_uri"


def test_a_stranger_reaches_no_browser_and_learns_no_id(keeper, new_client):
    def seen(browser_id):
        client = new_client(browser_id, client_name="<b>PLANTED")
        page = client.http.get(waiting_page(client))
        assert page.headers["X-Frame-Options"] == "DENY" and "PLANTED" not in page.text
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        answers = [page, client.exchange("a.b.c"), client.post("revocation_endpoint", token="bbk_eyJ.b.c")]
        everything = [client.resource, client.server, *((each.status_code, each.text) for each in answers)]
        return re.sub(rf"\b{browser_id}\b", "ID", str(everything))

    assert seen("ada") == seen("bob") == seen("nobody")
    keeper.sync()
    assert keeper.task("readSignIn", **query_of(waiting_page(new_client("bob"))))["code"] == "timeout"


def test_a_flood_of_registrations_fills_nothing(relay, keeper, client):
    long = [f"https://a.test/{'x' * 1900}"]
    before = resident_bytes(relay)
    assert {client.register(redirect_uris=long).status_code for _ in range(600)} == {201}
    assert resident_bytes(relay) - before < 4_000_000
    assert "code" in query_of(allow(keeper, client)[0])
    assert fetch(relay, "/mcp/ada", bearer=OTHER_TOKEN).status == 200


def test_without_the_option_there_is_no_oauth(full):
    assert fetch(full).headers["WWW-Authenticate"] == 'Bearer realm="bbridge"'
    assert fetch(full, "/.well-known/oauth-protected-resource/mcp", method="GET").status == 404
    assert fetch(full, "/mcp/default/oauth/register").status == 400


@pytest.mark.parametrize("redirect", ["https://assistant.test", "https://assistant.test/cb?x=1&y=&z=a%20b"])
def test_the_code_goes_to_the_address_as_it_was_registered(keeper, new_client, redirect):
    client = new_client(redirect=redirect)

    url, kept = allow(keeper, client)

    assert re.match(rf"{re.escape(redirect)}/?[?&]code=", url)
    assert with_browser(keeper, lambda: client.exchange(query_of(url)["code"]), kept)[1].status_code == 200


def test_a_client_needs_a_redirect_address(client):
    assert client.register(redirect_uris=None).status_code == 400


def test_a_client_in_a_web_page_may_send_its_secret_in_a_header(client):
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}

    reply = client.http.options(client.server["token_endpoint"], headers={"Origin": "https://a.test"} | asked)

    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
