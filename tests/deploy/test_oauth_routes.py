"""The OAuth routes outside /mcp/ID, through the shipped proxy files."""

import ssl

import httpx2

from tests.deploy.servers import free_port, start_haproxy, start_nginx
from tests.server.keeper import Keeper
from tests.server.oauth.steps import allow, with_browser
from tests.support.oauth import HandClient, query_of
from tests.support.via import BROWSER_ID, RELAY_TOKEN, start_relay


def test_nginx_does_not_pass_on_a_clients_own_forwarded_address(shell, certificate, cleanup):
    port = free_port()
    url = f"https://localhost:{port}"
    relay = cleanup.enter_context(start_relay("--oauth", "--public-url", url, "--trusted-proxy", "127.0.0.1"))
    start_nginx(shell, certificate, port, relay.port)
    http = cleanup.enter_context(
        httpx2.Client(verify=ssl.create_default_context(cafile=certificate.authority))
    )

    forged = {"X-Forwarded-For": "203.0.113.9"}
    refused = http.post(f"{url}/.well-known/oauth-x", content=bytes(20_000), headers=forged)

    assert refused.status_code == 413 and "code=413 address=127.0.0.1" in relay.log()


def test_haproxy_sends_the_roots_token_endpoint_to_the_browsers_relay(shell, certificate, cleanup):
    port = free_port()
    url = f"https://localhost:{port}"
    options = ["--oauth", "--public-url", url, "--secret", shell.home / "secret", "--permission", "full"]
    start_haproxy(
        shell, certificate, port, [cleanup.enter_context(start_relay(*options)).port for _ in range(3)]
    )
    tls = certificate.socket_options()
    socket_url = f"wss://localhost:{port}/?browserId={BROWSER_ID}"
    keeper = cleanup.enter_context(Keeper(socket_url, RELAY_TOKEN, BROWSER_ID, socket_options=tls))
    client = cleanup.enter_context(
        HandClient(f"{url}/mcp/{BROWSER_ID}?format=text", ca_file=certificate.authority)
    )
    client.server = client.http.get(f"{url}/.well-known/oauth-authorization-server").json()
    assert client.server["token_endpoint"] == f"{url}/token"

    back, kept = allow(keeper, client)

    assert with_browser(keeper, lambda: client.exchange(query_of(back)["code"]), kept)[1].status_code == 200
