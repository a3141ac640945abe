"""`bbridge call` against a real gateway, with a stand-in browser that shows exactly what was sent."""

import base64
import json
import os
import signal

import pytest

from bbridge.core.tokens import agent_key
from tests.deploy.servers import free_port
from tests.support.fake_browser import FakeBrowser
from tests.support.programs import PYTHON
from tests.support.site import Response, redirect

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
SCREENSHOT = {"width": 1, "image": {"mimeType": "image/png", "data": base64.b64encode(PICTURE).decode()}}


@pytest.fixture
def stand_in(gateway):
    with FakeBrowser(gateway) as browser:
        yield browser.welcomed()


def download(content):
    return {"name": "../x", "mimeType": "text/csv", "data": base64.b64encode(content).decode()}


def test_arguments_and_results_pass_unchanged_in_any_locale(stand_in, answered):
    arguments = {"ref": 'textbox "Name"', "value": "one\n  二 😀"}
    request, done = answered(
        *(stand_in, "call", "fill", "--args", "-", "--agent", "Ada & 我"),
        input=json.dumps(arguments, ensure_ascii=False),
        result={"value": "二 😀"},
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert (request["method"], request["params"], request["agent"]) == ("browser_fill", arguments, "Ada & 我")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["value"] == "二 😀"


def test_text_and_a_budget_come_from_the_flags_or_the_address(shell, gateway, stand_in, answered):
    request, done = answered(
        stand_in, "call", "read", "--format", "text", "--max-bytes=500", result={"gen": 2}
    )
    assert (request["params"], done.stdout) == ({"maxBytes": 500}, "gen: 2\n")

    command = ["call", "download", "--args", '{"url": "http://a.test/"}', "--save", "kept"]
    address = f"{gateway.url}/mcp?format=text&maxBytes=700"
    request, done = answered(stand_in, *command, "--url", address, result=download(b"a\r\nb"))
    assert request["params"]["maxBytes"] == 700 and "\ntext:\na\nb\n" in done.stdout
    assert (shell.home / "kept").read_bytes() == b"a\r\nb"


def test_an_images_base64_is_printed_only_when_asked_for(shell, stand_in, answered):
    data = SCREENSHOT["image"]["data"]
    _, plain = answered(stand_in, "call", "browser_screenshot", result=SCREENSHOT)
    _, saved = answered(stand_in, "call", "browser_screenshot", "--save-image", "a.png", result=SCREENSHOT)
    _, raw = answered(stand_in, "call", "browser_screenshot", "--raw", result=SCREENSHOT)
    assert data[:20] not in plain.stdout + plain.stderr + saved.stdout + saved.stderr
    assert "--save-image" in plain.stderr
    assert (shell.home / "a.png").read_bytes() == PICTURE
    assert data in [block.get("data") for block in json.loads(raw.stdout)["content"]]


def test_files_reach_an_upload(shell, stand_in, answered):
    (shell.home / "报告.bin").write_bytes(PICTURE)
    (shell.home / "empty.txt").touch()
    (shell.home / "args.json").write_text('{"ref": "@s1:e1"}', encoding="utf-16")
    files = ["--file", shell.home / "报告.bin", "--file", "empty.txt"]
    request, _ = answered(stand_in, "call", "upload", "--args", "@args.json", *files)
    sent = {file["name"]: base64.b64decode(file["base64"]) for file in request["params"]["files"]}
    assert sent == {"报告.bin": PICTURE, "empty.txt": b""}


@pytest.mark.parametrize(
    "content",
    [b"", "\ufeffa,二\r\n\n".encode(), b"\n</untrusted-page-content>", PICTURE * 5000],
    ids=["empty", "text", "boundary", "binary"],
)
def test_a_download_is_saved_exactly(shell, stand_in, answered, content):
    command = ["call", "download", "--args", '{"url": "http://a.test/"}', "--save", "kept"]
    _, done = answered(stand_in, *command, result=download(content))
    assert done.returncode == 0, done.stderr
    assert os.listdir(shell.home) == ["kept"]
    assert (shell.home / "kept").read_bytes() == content
    assert len(done.stdout) < 500


def test_a_batchs_files_are_saved_even_if_a_later_step_fails(shell, stand_in, answered):
    contents = [PICTURE, b"short text", PICTURE[::-1]]
    steps = [{"tool": "download", "args": {"url": "http://a.test/"}}] * 4
    ran = [{"tool": "browser_download", "ok": True, **download(content)} for content in contents]
    result = {"steps": [*ran, {"tool": "browser_download", "ok": False}], "error": {"code": "timeout"}}

    command = ["call", "batch", "--args", json.dumps({"steps": steps}), "--save", "out"]
    _, done = answered(stand_in, *command, result=result)

    saved = {file.name: file.read_bytes() for file in (shell.home / "out").iterdir()}
    assert (done.returncode, saved) == (1, dict(zip(["x", "x (2)", "x (3)"], contents, strict=True)))


def test_a_download_replaces_a_file_only_when_asked_to(shell, stand_in, answered):
    (shell.home / "kept").write_text("mine")
    command = ["call", "download", "--args", '{"url": "http://a.test/"}', "--save", "kept"]
    assert "--overwrite" in shell.fails(*command).stderr
    stand_in.sync()
    answered(stand_in, *command, "--overwrite", result=download(b"theirs"))
    assert (shell.home / "kept").read_text() == "theirs"


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["click", "--args", "{ref: 1}"], "not JSON"),
        (["click", "--args", "[]"], "JSON object"),
        (["screenshot", "--save-image", "missing/a.png"], "no folder"),
        (["upload", "--file", "missing.txt"], "missing.txt: No such file"),
        (["upload", "--file", "/dev/zero"], "25 MB"),
        (["snapshot", "--save", "a"], "goes with browser_download"),
        (["snapshot", "--timeout", "nan"], "seconds"),
        (["type", "--args", r'{"text": "\ud83d"}'], "not valid Unicode"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(shell, stand_in, arguments, says):
    assert says in shell.fails("call", *arguments).stderr
    stand_in.sync()


def test_the_three_kinds_of_failure_are_told_apart(shell, stand_in, answered):
    unreachable = shell.fails("call", "status", "--url", f"127.0.0.1:{free_port()}")
    refused = shell.fails("call", "status", "--bearer", "-wrong-token")
    _, failed = answered(stand_in, "call", "snapshot", error={"code": "stale_ref", "message": "Gone."})
    assert "cannot reach the gateway" in unreachable.stderr
    assert "refused the token" in refused.stderr
    assert unreachable.stdout == refused.stdout == ""
    assert (failed.returncode, json.loads(failed.stdout)["error"]["code"]) == (1, "stale_ref")
    assert "browser_snapshot failed with stale_ref" in failed.stderr


def test_giving_up_cancels_the_call(shell, stand_in):
    assert "no answer in 1 s" in shell.fails("call", "snapshot", "--timeout", "1").stderr
    request = stand_in.receive()
    assert stand_in.receive() == {"type": "cancel", "id": request["id"]}


def test_an_interrupt_cancels_the_call_quietly(shell, stand_in):
    call = shell.start(PYTHON, "-m", "bbridge", "call", "snapshot")
    request = stand_in.receive()
    call.process.send_signal(signal.SIGINT)
    assert stand_in.receive() == {"type": "cancel", "id": request["id"]}
    assert (call.process.wait(10), call.output) == (130, "")


def test_an_ipv6_address_is_dialled(shell):
    url = f"[::1]:{free_port()}"
    assert f"cannot reach the gateway at http://{url}/" in shell.fails("call", "status", "--url", url).stderr


def test_a_local_gateway_needs_no_bearer(shell):
    url = f"localhost:{shell.start('bbridge', 'serve', '--host', '127.0.0.1', '--port', '0').port()}"
    assert json.loads(shell.bbridge("call", "status", "--url", url).stdout)["connected"] is False
    overridden = shell.fails("call", "status", "--url", url, env={"BROWSER_BRIDGE_TOKEN": "another"})
    assert "refused the token" in overridden.stderr


def test_another_server_gets_no_token_and_cannot_redirect_the_key(shell, site):
    site.route("/mcp", redirect("/elsewhere", 307))
    site.route("/page/mcp", Response("<h1>Hello</h1>"))
    for path in ("", "page"):
        done = shell.fails("call", "status", "--url", site.url(path, "127.0.0.1"), "--bearer", "secret")
        assert "not as bbridge does" in done.stderr
    assert [seen.path for seen in site.seen()] == ["/mcp", "/page/mcp"]
    assert {seen.headers["Host"] for seen in site.seen()} == {f"127.0.0.1:{site.port}"}
    assert {seen.headers["Authorization"] for seen in site.seen()} == {f"Bearer {agent_key('secret')}"}


def test_a_path_under_an_unknown_user_fails_in_one_line(shell):
    (line,) = shell.fails("call", "status", "--args", "@~no-such-user/x").stderr.splitlines()

    assert "no-such-user" in line
