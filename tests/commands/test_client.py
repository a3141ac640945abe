"""`bbridge.client` against a real gateway, with a stand-in browser that shows exactly what was sent."""

import base64
import subprocess
import sys
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from bbridge.client import Browser, Error
from tests.deploy.servers import free_port
from tests.support.fake_browser import FakeBrowser

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
SCREENSHOT = {"width": 1, "height": 1, "scale": 1}
SCREENSHOT["image"] = {"mimeType": "image/png", "data": base64.b64encode(PICTURE).decode()}


@pytest.fixture
def stand_in(shared_gateway):
    with FakeBrowser(shared_gateway, browser_id="library") as stand_in:
        yield stand_in.welcomed()


@pytest.fixture
def client(shared_gateway):
    with Browser(
        f"{shared_gateway.url}/mcp/library?format=text", shared_gateway.token, agent="ada"
    ) as client:
        yield client


@pytest.fixture
def start():
    with ThreadPoolExecutor() as threads:
        yield threads.submit


def test_a_method_sends_its_arguments_and_returns_a_typed_result(client, stand_in, start):
    call = start(client.click, ref='button "Save"', modifiers=("Shift",), observe=False)
    request = stand_in.receive()
    stand_in.answer(request, {"text": "Saved", "dialog": {"type": "alert", "message": "二"}, "later": 1})

    assert (request["method"], request["agent"]) == ("browser_click", "ada")
    assert request["params"] == {"ref": 'button "Save"', "modifiers": ["Shift"], "observe": False}
    result = call.result(10)
    assert (result.text, result.dialog.message, result.busy, result.later) == ("Saved", "二", None, 1)


def test_a_failed_batch_raises_with_the_files_and_pictures_of_the_steps_that_ran(client, stand_in, start):
    def file(content):
        return {"name": "a", "mimeType": "text/plain", "data": base64.b64encode(content).decode()}

    ran = [("download", file(b"text")), ("screenshot", SCREENSHOT), ("download", file(PICTURE))]
    steps = [{"tool": tool, "args": {"ref": "r"}} for tool, _ in [*ran, ("click", {})]]
    call = start(client.batch, steps=steps)
    told = [{"tool": f"browser_{tool}", "ok": True, **result} for tool, result in ran]
    error = {"code": "stale_ref", "message": "Gone:", "pageText": "Pay"}
    stand_in.answer(
        stand_in.receive(), {"steps": [*told, {"tool": "browser_click", "ok": False}], "error": error}
    )

    failure = call.exception(10)
    assert (type(failure), failure.code, failure.message) == (
        Error,
        "stale_ref",
        "Gone:\nPay",
    ) and failure.hint
    text, picture, binary, click = (step.result for step in failure.result.steps)
    assert (text.data, picture.image.data, binary.data, click) == (b"text", PICTURE, PICTURE, None)


def test_a_batch_s_steps_that_have_no_result_say_why(client, stand_in, start):
    marks = [{"ok": True, "doneEarlier": True}, {"ok": True, "withheld": True}, {"ok": False, "done": True}]
    call = start(client.batch, steps=[{"tool": "download", "args": {"ref": "r"}}] * 3)
    told = [{"tool": "browser_download", **each} for each in marks]
    stand_in.answer(stand_in.receive(), {"steps": told, "error": {"code": "paused", "message": "Paused."}})

    failure = call.exception(10)
    earlier, withheld, failed = failure.result.steps
    assert (failure.code, earlier.doneEarlier, withheld.withheld, failed.done) == ("paused", True, True, True)


def test_closing_cancels_a_call_in_the_browser(client, stand_in, start):
    call = start(client.snapshot)
    request = stand_in.receive()
    client.close()
    assert stand_in.receive() == {"type": "cancel", "id": request["id"]}
    assert isinstance(call.exception(10), CancelledError)


def test_failures_before_the_browser_are_errors_too(shared_gateway):
    for url, bearer, code in [
        (f"127.0.0.1:{free_port()}", "token", "unreachable"),
        (shared_gateway.url, "wrong-token", "unauthorized"),
        (f"{shared_gateway.url}/mcp/nobody", shared_gateway.token, "browser_disconnected"),
        ("ftp://host", "token", "bad_params"),
    ]:
        with pytest.raises(Error) as raised:
            Browser(url, bearer).tab_list()
        assert (raised.value.code, raised.value.done) == (code, None)


def test_it_finds_the_gateway_by_itself_and_works_inside_an_event_loop(shell, gateway):
    program = """
import asyncio
from bbridge.client import Browser
async def main():
    print(Browser().status().permission)
asyncio.run(main())
"""
    done = subprocess.run([sys.executable, "-c", program], env=shell.env, capture_output=True, timeout=60)
    assert (done.stdout.split(), done.stderr) == ([b"full"], b"")
