"""Each limit just under and far over, on a real gateway whose memory is capped. Others are never harmed."""

import base64
import json
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from bbridge.core import limits
from bbridge.core.channel import Initiator
from bbridge.service.process import raise_file_limit
from tests.support.fake_browser import FakeBrowser
from tests.support.waiting import wait_until

from .helpers import (
    OTHER_TOKEN,
    PING,
    dial,
    fetch,
    metric,
    post_unread,
    request_head,
    resident_bytes,
    status_of,
    tool_call,
)

MIB = limits.MIB
ANONYMOUS = "bbridge_unauthenticated_connections"


@pytest.fixture(autouse=True)
def bystander(full, join, browser_id):
    raise_file_limit()
    other = join(full, f"{browser_id}-bystander", OTHER_TOKEN)
    yield other
    assert other.works()


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def test_a_body_may_reach_the_limit(full):
    assert fetch(full, body=json.dumps(PING).ljust(limits.MESSAGE_BYTES), bearer=full.token).status == 200


@pytest.mark.parametrize(
    ("path", "valid", "length", "status"),
    [
        ("/mcp", True, limits.MESSAGE_BYTES + 1, 413),
        ("/mcp", True, 10**15, 413),
        ("/mcp", False, 100, 401),
        ("/healthz", False, MIB, 413),
    ],
)
def test_a_refusal_does_not_wait_for_the_body(full, path, valid, length, status):
    with dial(full) as connection:
        connection.sendall(request_head(path, full.token if valid else "wrong", length))
        assert status_of(connection) == status


def test_a_client_that_is_still_sending_gets_its_refusal(full):
    assert fetch(full, body=b"x" * 20 * MIB, bearer="wrong").status == 401


def test_a_chunked_body_is_cut_off(full):
    before = resident_bytes(full)
    with dial(full) as connection:
        connection.sendall(request_head("/mcp", full.token, None))
        with suppress(ConnectionError):
            for _ in range(200):
                connection.sendall(b"100000\r\n" + b"x" * MIB + b"\r\n")
        assert status_of(connection) == 413
    assert resident_bytes(full) < before + 100 * MIB


def test_long_headers_are_refused(full):
    assert fetch(full, bearer=full.token, headers={"X-Padding": "x" * 15_000}).status == 200
    with pytest.raises(ConnectionError):
        fetch(full, bearer=full.token, headers={"X-Padding": "x" * 8 * MIB})


def test_messages_are_small_until_the_hello_is_accepted(full, browser_id):
    with FakeBrowser(full, browser_id=browser_id, padding="x" * (limits.ANONYMOUS_BYTES - 500)) as browser:
        browser.welcomed()
    with FakeBrowser(full, hello=False) as stranger:
        stranger.socket.send("x" * MIB)
        assert stranger.close_code() == 1009


def test_a_stranger_may_send_only_a_few_frames(full, browser_id):
    hello = Initiator(full.token, browser_id).hello().decode()
    with FakeBrowser(full, hello=False) as patient:
        patient.socket.send([*hello[: limits.ANONYMOUS_FRAMES - 2], hello[limits.ANONYMOUS_FRAMES - 2 :]])
        assert json.loads(patient.socket.recv(10))["type"] == "handshake"
    with FakeBrowser(full, hello=False) as flooder:
        flooder.socket.socket.sendall(b"\x8a\x80mask" * 10_000)
        assert flooder.close_code() is None


def test_a_stranger_cannot_pile_up_answers(full):
    with dial(full) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 1000)
        assert b"".join(iter(lambda: connection.recv(MIB), b"")).count(b"HTTP/1.1 200") == 1


def test_an_oversized_message_is_refused_from_its_first_bytes(pair):
    pair.browser.end.send_bytes(b'{"type":"ping"}'.ljust(limits.MESSAGE_BYTES))
    assert pair.browser.receive() == {"type": "pong"}
    call = pair.agent.start("browser_snapshot")
    pair.browser.receive()

    pair.browser.socket.socket.sendall(b"\x81\xff" + (10**12).to_bytes(8) + b"mask")

    assert pair.browser.close_code() == 1009
    assert "message too large" in call.result(5).content[0].text


def test_records_cannot_add_up_to_more_than_a_message(pair):
    with suppress(ConnectionClosed):
        pair.browser.end.send_bytes(bytes(limits.MESSAGE_BYTES + 1))
    assert pair.browser.close_code() == 1009


def test_an_oversized_result_fails_only_its_call(pair):
    waiting = pair.agent.start("browser_snapshot")
    request = pair.browser.receive()

    large = pair.agent.start("browser_read")
    sizes = [limits.MESSAGE_BYTES + 1]
    pair.browser.send(
        type="begin", transfer=1, of="result", id=pair.browser.receive()["id"], sizes=sizes, mark="m"
    )

    assert "too_large" in large.result(5).content[0].text
    pair.browser.answer(request, {})
    assert not waiting.result(5).is_error


def test_json_nesting(full, pair):
    deep = nested(limits.JSON_DEPTH - 4)
    assert pair.sent("browser_evaluate", fn="f", args=[deep])["args"] == [deep]
    assert pair.shown("browser_evaluate", {"value": deep}, fn="f")["value"] == deep
    assert pair.shown("browser_evaluate", {"value": "[" * MIB}, fn="f")["value"] == "[" * MIB

    assert fetch(full, body=b"[" * MIB, bearer=full.token).status == 413
    assert pair.agent.fails("browser_evaluate", fn="f", args="[" * 100_000).code == "bad_params"
    assert pair.shown("browser_evaluate", {"value": nested(500)}, fn="f")["error"]["code"] == "too_large"


def test_json_values(full, pair):
    many = [0] * (limits.JSON_VALUES - 20)
    assert pair.shown("browser_evaluate", {"value": many}, fn="f")["value"] == many
    assert fetch(full, body=b"[" + b"{}," * 5_000_000 + b"{}]", bearer=full.token).status == 413


def test_calls_in_flight(full, pair, browser_id, cleanup):
    for _ in range(limits.CALLS_IN_FLIGHT):
        cleanup.enter_context(post_unread(full, f"/mcp/{browser_id}", tool_call("browser_snapshot")))
        request = pair.browser.receive()

    assert {pair.agent.fails("browser_snapshot").code for _ in range(20)} == {"busy"}
    assert pair.agent.call("browser_status")["connected"]
    assert metric(full, "bbridge_calls_in_flight") == limits.CALLS_IN_FLIGHT
    pair.browser.answer(request, {})
    pair.browser.sync()
    assert pair.works()


def test_connections_that_have_not_logged_in(full, bystander, cleanup):
    wait_until(lambda: metric(full, ANONYMOUS) == 0)
    crowd = [cleanup.enter_context(dial(full, "127.0.9.1")) for _ in range(limits.ANONYMOUS_PER_ADDRESS)]
    wait_until(lambda: metric(full, ANONYMOUS) == len(crowd))
    for _ in range(100):
        with dial(full, "127.0.9.1") as extra:
            assert status_of(extra) == 429
    assert bystander.works()

    crowd[-1].sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
    assert status_of(crowd[-1]) == 200


def test_one_token_cannot_hold_every_connection(full, cleanup):
    statuses = []
    for _ in range(limits.TOKEN_CONNECTIONS + 20):
        statuses.append(
            status_of(cleanup.enter_context(post_unread(full, "/mcp", tool_call("browser_status"))))
        )
    assert set(statuses[: limits.TOKEN_CONNECTIONS - 5]) == {200}
    assert set(statuses[limits.TOKEN_CONNECTIONS :]) == {429}
    assert fetch(full, bearer=OTHER_TOKEN).status == 200


def test_one_token_cannot_fill_the_memory_with_bodies(full, cleanup):
    def announce():
        connection = cleanup.enter_context(dial(full))
        head = request_head("/mcp", full.token, limits.MESSAGE_BYTES)
        connection.sendall(head.replace(b"Host:", b"Expect: 100-continue\r\nHost:"))
        return status_of(connection)

    room = limits.TOKEN_BUFFER_BYTES // limits.MESSAGE_BYTES
    assert [announce() for _ in range(room + 20)] == [100] * room + [429] * 20
    assert fetch(full, bearer=full.token).status == 200


def test_requests_that_a_page_can_cause_are_no_failed_logins(full):
    visitor = {"X-Forwarded-For": "198.51.100.9"}
    for headers in (visitor, visitor | {"Authorization": "Basic YTpi"}):
        for path in ["/mcp"] * limits.FAILED_LOGINS + ["/policy"]:
            assert fetch(full, path, method="GET", headers=headers).status == 401
    assert fetch(full, bearer=OTHER_TOKEN, headers=visitor).status == 200


def test_failed_logins_lock_one_address_but_not_its_working_tokens(full, browser_id):
    office = {"X-Forwarded-For": "made-up, 198.51.100.7"}
    assert fetch(full, bearer=full.token, headers=office).status == 200

    statuses = [
        fetch(full, bearer=f"guess-{n}", headers=office).status for n in range(3 * limits.FAILED_LOGINS)
    ]

    assert statuses == [401] * limits.FAILED_LOGINS + [429] * 2 * limits.FAILED_LOGINS
    right_guess = fetch(full, bearer=OTHER_TOKEN, headers=office)
    assert right_guess.status == 429 and 0 < int(right_guess.headers["Retry-After"]) <= 60
    with FakeBrowser(full, "guess", socket_options={"additional_headers": office}) as guesser:
        assert guesser.close_code() == 1013
    with FakeBrowser(full, browser_id=browser_id, socket_options={"additional_headers": office}) as colleague:
        colleague.welcomed()
    assert fetch(full, bearer=OTHER_TOKEN, headers={"X-Forwarded-For": "198.51.100.8"}).status == 200
    assert full.log().count("address=198.51.100.7 reason=") < 60


def test_an_agent_that_does_not_read_gets_back_pressure(full, pair, browser_id, bystander):
    data = base64.b64encode(bytes(12 * MIB)).decode()
    with post_unread(full, f"/mcp/{browser_id}", tool_call("browser_download", url="u")) as slow:
        pair.browser.answer(pair.browser.receive(), {"name": "a", "data": data})
        assert status_of(slow) == 200
        assert pair.works() and bystander.works()

        reader = slow.makefile("rb")
        length = next(int(line[15:]) for line in reader if line.startswith(b"Content-Length:"))
        next(line for line in reader if line == b"\r\n")
        assert json.loads(reader.read(length))["result"]["content"][1]["resource"]["blob"] == data
        reader.close()


def test_a_browser_that_does_not_read_makes_calls_busy(full, browser_id, start_agent, files_dir, cleanup):
    (files_dir / "large.bin").write_bytes(bytes(20 * MIB))
    cleanup.enter_context(FakeBrowser(full, browser_id=browser_id)).welcomed()
    agent = start_agent(full, browser_id=browser_id)
    wait_until(lambda: agent.call("browser_status")["connected"])

    for _ in range(3):
        agent.start("browser_upload", ref="r", files=[{"path": "large.bin"}])
    wait_until(lambda: metric(full, "bbridge_calls_in_flight") == 3)

    assert "yet to read" in agent.fails("browser_upload", ref="r", files=[{"path": "large.bin"}]).message
    assert agent.call("browser_status")["connected"]
