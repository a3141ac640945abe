"""A real browser and the official client, through the shipped proxy files and over TLS."""

import base64
import io
import json
import random
import ssl
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.deploy.relay import Person, wait_until_reachable
from tests.deploy.servers import free_port, start_caddy, start_nginx
from tests.support.chromium import Chromium
from tests.support.firefox import Firefox
from tests.support.replies import inner

FORM = """<form method="post" action="/sent" enctype="multipart/form-data">
    <input name="note" aria-label="Note"> <input type="file" name="file" aria-label="File">
    <button>Send</button></form>"""


def send_form(agent, site, note, content=b"file"):
    site.route("/sent", "<h1>Thank you</h1>")
    agent.call("browser_navigate", url=site.page(FORM))
    agent.call("browser_fill", ref='textbox "Note"', value=note)
    file = {"name": "a.bin", "base64": base64.b64encode(content).decode()}
    agent.call("browser_upload", ref='button "File"', files=[file])
    assert "Thank you" in inner(agent.call("browser_click", ref='button "Send"'))
    (sent,) = [request for request in site.seen("/sent") if note.encode() in request.body]
    assert content in sent.body
    return sent


def fetch(url, certificate):
    context = ssl.create_default_context(cafile=certificate.authority)
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    with urllib.request.build_opener(*handlers).open(url) as response:
        return response.read()


@pytest.mark.parametrize("prefix", ["", "/bbridge"], ids=["at the root", "under a path"])
@pytest.mark.parametrize("start_proxy", [start_caddy, start_nginx], ids=["caddy", "nginx"])
def test_a_job_through_a_proxy(shell, certificate, site, start_gateway, start_proxy, prefix):
    registry, port = shell.home / "tokens", free_port()
    ada, url = Person("ada", registry), f"https://localhost:{port}{prefix}"
    behind_proxy = ["--public-url", url, "--trusted-proxy", "127.0.0.1", "--permission", "full"]
    relay = start_gateway("--relay", "0", "--relay-tokens", registry, *behind_proxy, token=None)
    start_proxy(shell, certificate, port, relay.port, prefix)

    assert b"bbridge-chromium" in fetch(url, certificate)
    with zipfile.ZipFile(io.BytesIO(fetch(f"{url}/bbridge-chromium.zip", certificate))) as offered:
        assert json.loads(offered.read("manifest.json"))["name"] == "bbridge"
    with Chromium(ada.pairing(url), ca_file=certificate.authority), ada.agent(url, certificate) as agent:
        wait_until_reachable(agent)
        # More than nginx takes by default.
        send_form(agent, site, "through a proxy", random.Random(0).randbytes(2_000_000))
        shell.bbridge("doctor", "--url", f"{url}/mcp/ada", "--bearer", ada.token)


def test_two_people_work_at_once_on_a_relay_with_its_own_tls(shell, certificate, site, cleanup):
    registry = shell.home / "tokens"
    people = {Chromium: Person("ada", registry), Firefox: Person("bob", registry)}
    options = ["--tokens", registry, "--listen", certificate.endpoint, "--permission", "full"]
    url = f"https://localhost:{shell.start('bbridge', 'relay', *options).port('relay')}"
    for start_browser, person in people.items():
        cleanup.enter_context(start_browser(person.pairing(url), ca_file=certificate.authority))

    def work(person):
        with person.agent(url, certificate) as agent:
            wait_until_reachable(agent)
            sent = send_form(agent, site, f"from {person.browser_id}")
            assert agent.call("browser_status")["browsers"] == [person.browser_id]
            assert len(agent.call("browser_tab_list")["tabs"]) == 1
            return "Firefox" in sent.headers["User-Agent"]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(work, people.values())) == [False, True]
    intruder = ["--url", f"{url}/mcp/ada", "--bearer", people[Firefox].token]
    assert "refused the token" in shell.fails("call", "tab_list", *intruder).stderr
