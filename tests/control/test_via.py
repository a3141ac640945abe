"""A real browser that meets its gateway at a relay."""

import os
import pty
import re
import subprocess
from importlib.resources import files

from bbridge.commands.demo import _STEPS as DEMO_STEPS
from tests.server.helpers import fetch
from tests.support.gateway import TOKEN, TWISTD, clean_environment
from tests.support.pdfs import pdf
from tests.support.replies import inner
from tests.support.site import Response
from tests.support.via import BROWSER_ID, RELAY_TOKEN, relay_pairing, start_relay


def printed_pairing(folder, *options):
    """The pairing string that a gateway prints on a terminal. It is stopped again."""
    ours, theirs = pty.openpty()
    command = [TWISTD, "-n", "bbridge", "--token", TOKEN, "--port", "0", *options]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=clean_environment(folder)) as gateway:
        os.close(theirs)
        shown = ""
        while "bbridge settings" not in shown:
            shown += os.read(ours, 65536).decode()
        gateway.terminate()
    os.close(ours)
    assert "service=gateway address=127.0.0.1:" in shown
    (pairing,) = re.findall(r"ws://\S+#\S+", shown)
    return pairing


def test_the_printed_string_pairs_and_a_job_runs(person, site, start_gateway, start_agent, cleanup, tmp_path):
    relay = cleanup.enter_context(start_relay("--permission", "full"))
    via = ["--via", relay_pairing(relay.ws_url)]
    person.paste(printed_pairing(tmp_path, *via))
    person.sees_link("waiting")
    person.options.click("#unlisted-allow")

    gateway = start_gateway(*via, "--permission", "full", "--files-dir", tmp_path)
    person.sees_link("connected")
    agent = start_agent(gateway)
    assert agent.call("browser_status")["client"]["browser"] == person.browser.name
    page = files("bbridge.commands").joinpath("assets/demo.html").read_text()
    url = site.route("/", lambda request: Response("Reserved" if request.method == "POST" else page))
    agent.call("browser_tab_open", url=url, active=True)
    for tool, arguments in DEMO_STEPS:
        agent.call(tool, **arguments)
    (sent,) = [request.body for request in site.seen() if request.method == "POST"]
    assert b"name=Ada" in sent and b"seeds=Sunflower" in sent and b"guide=on" in sent

    content = os.urandom(2_000_000)
    file = site.route("/file.bin", Response(content, type="application/octet-stream"))
    agent.call("browser_download", url=file, path="file.bin")
    assert (tmp_path / "file.bin").read_bytes() == content
    report = site.route("/a.pdf", Response(pdf("Outlook"), type="application/pdf"))
    agent.call("browser_navigate", url=report)
    assert "Outlook" in inner(agent.call("browser_read"))

    order = {"do": "make", "name": "ci", "tier": "read-only", "sites": [], "seconds": 600}
    key = re.search(r"bbk_[\w.-]+", fetch(gateway, "/mcp/default/keys", order, TOKEN).body.decode())[0]
    relays_own = start_agent(relay, token=RELAY_TOKEN, browser_id=BROWSER_ID)
    assert relays_own.fails("browser_tab_list").code == "browser_disconnected"

    for restarting in (relay, gateway):
        restarting.kill()
        person.sees("#status[data-light=off]")
        restarting.start()
        person.sees_link("connected", timeout=20)
    assert len(agent.call("browser_tab_list")["tabs"]) == 1
    assert start_agent(gateway, token=key).call("browser_tab_list")["tabs"] == []
    assert TOKEN not in relay.log() + gateway.log() + person.options.text()
