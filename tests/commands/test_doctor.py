"""Each way that set-up fails, and what `bbridge doctor` makes of it."""

import re
from datetime import UTC, datetime

import pytest

from tests.deploy.servers import Certificate, free_port, start_nginx
from tests.support.fake_browser import FakeBrowser
from tests.support.programs import posix_only
from tests.support.proxy import Proxy


def broken(done):
    """The broken link's name and the advice, which end the report."""
    *working, last = done.stdout.splitlines()
    assert done.returncode == 1
    assert all(line.startswith("ok ") for line in working)
    return re.fullmatch(r"BROKEN  (.+?)  +(.*)", last).groups()


@pytest.fixture
def diagnose(shell):
    def run(link, advice, *options):
        found_link, found_advice = broken(shell.run("bbridge", "doctor", *options))
        assert found_link == link, found_advice
        assert advice in found_advice

    return run


def test_nothing_listening(diagnose):
    diagnose("reachable", "bbridge serve", "--url", f"127.0.0.1:{free_port()}")


def test_a_firewall_that_swallows_everything(diagnose, gateway):
    with Proxy(gateway.port) as proxy:
        proxy.black_hole()
        diagnose("reachable", "firewall", "--url", proxy.url, "--timeout", "0.2")


def test_another_program_on_the_port(diagnose, site):
    diagnose("reachable", "not as bbridge does", "--url", site.url(host="127.0.0.1"))


def test_https_to_a_plain_port(diagnose, gateway):
    diagnose("reachable", "use http://", "--url", f"https://localhost:{gateway.port}", "--timeout", "0.5")


@posix_only("truststore needs checks of a certificate that Wine 8 does not have")
@pytest.mark.parametrize("fault", ["unknown authority", "another name", "expired"])
def test_a_bad_certificate(shell, diagnose, gateway, fault):
    options = {
        "another name": {"name": "other.test"},
        "expired": {"not_after": datetime(2020, 1, 1, tzinfo=UTC)},
    }
    certificate, port = Certificate(shell.home, **options.get(fault, {})), free_port()
    if fault != "unknown authority":
        shell.env["SSL_CERT_FILE"] = str(certificate.authority)
    start_nginx(shell, certificate, port, gateway.port)
    diagnose("reachable", "its certificate", "--url", f"https://localhost:{port}")


def test_a_proxy_with_nothing_behind_it(shell, diagnose, certificate):
    port = free_port()
    start_nginx(shell, certificate, port, upstream=free_port())
    diagnose("reachable", "HTTP 502", "--url", f"https://localhost:{port}")


def test_a_wrong_token(diagnose, gateway):
    diagnose("token", "refused the token", "--bearer", "wrong")


def test_a_proxy_that_drops_the_upgrade(shell, diagnose, gateway, certificate):
    port = free_port()
    start_nginx(
        shell, certificate, port, gateway.port, changes={"proxy_set_header Upgrade $http_upgrade;": ""}
    )
    diagnose("websocket", "Upgrade", "--url", f"https://localhost:{port}")


def test_the_browser_offline_and_then_under_another_id(diagnose, start_gateway):
    gateway = start_gateway()
    options = ["--url", gateway.url, "--bearer", gateway.token]
    diagnose("browser", "offline", *options)
    with FakeBrowser(gateway, browser_id="laptop").welcomed():
        diagnose("browser", f"{gateway.url}/mcp/laptop", *options)


@pytest.mark.parametrize(("proto", "advice"), [(4, "old extension"), (6, "Update bbridge on the gateway")])
def test_an_extension_of_another_protocol(diagnose, gateway, proto, advice):
    with FakeBrowser(
        gateway, browser_id=f"v{proto}", hello={"proto": proto, "auth": gateway.token}
    ) as browser:
        assert browser.close_code() == 4002
    diagnose("browser", advice, "--browser-id", f"v{proto}")


def test_a_refused_token_is_blamed_until_its_browser_dials_elsewhere(diagnose, start_gateway):
    gateway = start_gateway()  # Other tests leave browsers on the shared one, and doctor would name those.
    options = ["--url", gateway.url, "--bearer", gateway.token]
    with FakeBrowser(gateway, "mistyped"):
        diagnose("browser", "its token is refused", *options)
    diagnose("browser", "offline", *options)


def test_an_old_extension_that_still_works_is_only_noted(gateway, answered):
    with FakeBrowser(gateway, client={"name": "bbridge", "version": "0.9.0"}).welcomed() as browser:
        _, done = answered(browser, "doctor", result={"tabs": []})
    assert done.returncode == 0
    assert "extension 0.9.0: it works, but is old" in done.stdout


def test_a_paused_browser(gateway, answered):
    with FakeBrowser(gateway).welcomed() as browser:
        _, done = answered(browser, "doctor", error={"code": "paused", "message": "Paused.\x1b[2J"})
    link, advice = broken(done)
    assert (link, advice.split(":")[0]) == ("round trip", "paused")
    assert "\x1b" not in advice


def test_a_browser_that_hangs(diagnose, gateway):
    with FakeBrowser(gateway).welcomed():
        diagnose("round trip", "does not answer", "--timeout", "1")
