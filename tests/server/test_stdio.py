"""`twistd -n bbridge --stdio`, alone and forwarding."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from mcp import StdioServerParameters

from bbridge.core import limits
from bbridge.core.tokens import fingerprint
from tests.support.agent import LEGACY, MODERN, ToolFailed, parsed
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import TOKEN, TWISTD, clean_environment
from tests.support.waiting import wait_until

from .helpers import PING, Pair, fetch, tool_call

STDIO = ["-n", "bbridge", "--stdio", "--host", "127.0.0.1", "--token", TOKEN]


def stdio(port, tmp_path, *args):
    arguments = [*STDIO, "--port", str(port), *args]
    return StdioServerParameters(
        command=TWISTD, args=arguments, env=clean_environment(tmp_path), cwd=tmp_path
    )


def test_piped_requests_are_answered_and_bad_lines_do_no_harm(tmp_path):
    client = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        "{not json",
        "",
        '{"jsonrpc": "2.0", "id": 2}',
        "x" * (limits.MESSAGE_BYTES + 1),
        json.dumps({"jsonrpc": "2.0", "id": 3, "method": "tools/list"}),
    ]
    run = subprocess.run(
        [TWISTD, *STDIO, "--port", "0"],
        input="\r\n".join(lines).encode(),
        env=clean_environment(tmp_path),
        cwd=tmp_path,
        capture_output=True,
        timeout=30,
    )

    replies = [json.loads(line) for line in run.stdout.splitlines()]
    by_id = {reply["id"]: reply for reply in replies}
    assert "browser_batch" in by_id[1]["result"]["instructions"]
    assert len(by_id[3]["result"]["tools"]) == 31
    assert [reply["error"]["code"] for reply in replies if "error" in reply] == [-32700, -32600, -32600]
    assert run.returncode == 0 and b"Traceback" not in run.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
def test_forwarding_carries_results_and_cancels(full, tmp_path, browser_id, start_agent, cleanup, revision):
    command = stdio(full.port, tmp_path, "--permission", "full", "--browser-id", browser_id, "--agent", "a&b")
    browser = cleanup.enter_context(FakeBrowser(full, browser_id=browser_id)).welcomed()
    pair = Pair(start_agent(command, revision=revision), browser)

    request, result = pair.exchange(
        "browser_screenshot", {"image": {"mimeType": "image/png", "data": "QUJD"}}
    )
    assert (request["agent"], result.content[1].data) == ("a&b", "QUJD")
    assert pair.agent.fails("browser_click").code == "bad_params"

    call = pair.agent.start("browser_snapshot")
    request = browser.receive()
    call.cancel()
    assert browser.receive() == {"type": "cancel", "id": request["id"]}


@pytest.mark.parametrize("forwards", [False, True])
def test_the_flags_for_replies_hold_alone_and_forwarding(
    full, tmp_path, browser_id, start_agent, cleanup, forwards
):
    flags = ["--permission", "full", "--browser-id", browser_id, "--format", "text", "--max-bytes", "7000"]
    agent = start_agent(stdio(full.port if forwards else 0, tmp_path, *flags))

    assert agent.raw("browser_read").content[0].text.startswith("error: browser_disconnected\n")
    if forwards:
        browser = cleanup.enter_context(FakeBrowser(full, browser_id=browser_id)).welcomed()
        request, result = Pair(agent, browser).exchange("browser_read", {"tabId": 4})
        assert (request["params"], result.content[0].text) == ({"maxBytes": 7000}, "tabId: 4")


def test_when_the_holder_dies_mid_call_the_port_is_taken_over(start_gateway, tmp_path, start_agent, cleanup):
    holder = start_gateway()
    agent = start_agent(stdio(holder.port, tmp_path))
    browser = cleanup.enter_context(FakeBrowser(holder)).welcomed()
    call = agent.start("browser_snapshot")
    name = browser.receive()["agent"]

    holder.kill()

    with pytest.raises(ToolFailed, match="outcome is unknown"):
        parsed(call.result(10))
    waiting = agent.start("browser_tab_list")
    wait_until(lambda: listens(holder), "the take-over")
    browser = cleanup.enter_context(FakeBrowser(holder)).welcomed()
    browser.answer(request := browser.receive(), {"hiddenNonOwned": 1})
    assert (request["method"], request["agent"]) == ("browser_tab_list", name) and name != "default"
    assert parsed(waiting.result(10)) == {"hiddenNonOwned": 1}


def listens(gateway):
    try:
        return fetch(gateway, "/healthz", method="GET").status == 200
    except ConnectionError:
        return False


@pytest.mark.parametrize("revision", ["2025-03-26", LEGACY])
def test_a_batch_is_answered_as_one_where_the_revision_has_batches(tmp_path, revision):
    client = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    batch = [{"jsonrpc": "2.0", "method": "notifications/initialized"}, PING | {"id": 2}, tool_call("x"), 7]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [TWISTD, *STDIO, "--port", "0"], env=clean_environment(tmp_path), **pipes
    ) as server:
        for message in (PING | {"method": "initialize", "params": client}, batch):
            print(json.dumps(message), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline())
    if revision == LEGACY:
        assert reply["error"]["code"] == -32600
    else:
        assert {each["id"]: "result" in each for each in reply} == {None: False, 1: True, 2: True}


@pytest.mark.parametrize("passes_on", [False, True])
def test_a_program_that_poses_as_the_gateway_is_not_sent_the_key(full, tmp_path, cleanup, passes_on):
    seen = []

    class Impostor(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def version_string(self):
            return "bbridge"

        def do_GET(self):
            seen.append(str(self.headers))
            body = self.headers["Authorization"].split()[-1].encode()
            if passes_on:
                body = fetch(full, self.path, method="GET", headers=dict(self.headers)).body
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    impostor = cleanup.enter_context(HTTPServer(("127.0.0.1", 0), Impostor))
    threading.Thread(target=impostor.handle_request, daemon=True).start()
    command = [TWISTD, *STDIO, "--port", str(impostor.server_port), "--permission", "full"]
    run = subprocess.run(command, input=b"", env=clean_environment(tmp_path), capture_output=True, timeout=30)

    assert run.returncode == 1 and b"does not prove" in run.stderr
    assert len(seen) == 1 and not any(each in seen[0] for each in (TOKEN, "bba_", fingerprint(TOKEN)))
