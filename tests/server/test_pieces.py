"""Large messages in pieces, over an imitated network on a fake clock."""

import json
import re

import pytest

from bbridge.core import limits, wire, wire_parser
from bbridge.core.blob import Blob
from tests.support.files import noise

from .in_memory import connect, new_board

ROUND_TRIP = 0.2
MARK = "a-mark"


class Browser:
    """The far end of a link with that speed. It acknowledges each piece, and answers what arrives whole."""

    def __init__(self, bits_per_second):
        self.board = new_board()
        self.link, self.socket = connect(self.board)
        self.clock, self.rate = self.board.clock, bits_per_second / 8
        self.messages, self.pieces, self._busy_until = [], [], 0
        self.socket.arrived = self._travel

    def say(self, **message):
        self.link.receive(wire_parser.parse(json.dumps(message).encode()))

    def call(self, method="browser_download", **params):
        """A list that will hold the outcome."""
        outcome = []
        self.link.call(method, params, "ada").addBoth(lambda end: outcome.append(getattr(end, "value", end)))
        return outcome

    def upload(self, content):
        return self.call("browser_upload", files=[{"base64": Blob(content)}])

    def begin(self, text, *file_sizes, transfer=1, of="result", id=1):
        self.say(type="begin", transfer=transfer, of=of, id=id, sizes=[len(text), *file_sizes], mark=MARK)

    def send_pieces(self, data, transfer=1, until=lambda: False):
        for at in range(0, len(data), 10_000):
            self.clock.advance(10_000 / self.rate)
            self.link.receive(wire_parser.parse_piece(wire.piece(transfer, data[at : at + 10_000])))
            if until():
                return

    def seconds_until(self, condition):
        began = self.clock.seconds()
        while not condition():
            assert self.clock.seconds() < began + 60
            self.clock.advance(0.01)
        return self.clock.seconds() - began

    def got(self, kind):
        return [message for message in self.messages if message["type"] == kind]

    def _travel(self, kind, frame):
        self._busy_until = max(self._busy_until, self.clock.seconds()) + len(frame) / self.rate
        self.clock.callLater(self._busy_until + ROUND_TRIP - self.clock.seconds(), self._arrive, frame)

    def _arrive(self, frame):
        if not frame.startswith(b"{"):
            self.pieces.append(wire_parser.parse_piece(frame))
            self.say(type="ack")
            return
        self.messages.append(message := json.loads(frame))
        if message.get("method") == "browser_tab_list":
            self.say(type="result", id=message["id"], ok=True, result={})

    def has_all_of(self, index=0):
        begin = self.got("begin")[index : index + 1]
        own = (piece for piece in self.pieces if piece.transfer == begin[0]["transfer"])
        return begin and sum(len(piece.data) for piece in own) == sum(begin[0]["sizes"])

    def still_works(self):
        outcome = self.call("browser_tab_list")
        return self.seconds_until(lambda: outcome) < 2 and outcome == [{}] and not self.socket.close_code


def said_speed(error, way):
    return float(re.search(rf"{way} the browser moves about (\S+) Mbit/s", error.message)[1])


def result_text(id=1):
    return json.dumps({"type": "result", "id": id, "ok": True, "result": {"data": f"{MARK}0"}}).encode()


@pytest.mark.parametrize(("bits_per_second", "size"), [(1e6, 2_500_000), (1e7, 25_000_000), (5e5, 900_000)])
def test_a_file_fills_the_link_and_small_calls_pass_it(bits_per_second, size):
    browser, content = Browser(bits_per_second), noise(size)
    browser.upload(content)

    while not browser.has_all_of():
        assert browser.still_works()

    assert browser.clock.seconds() < 1.3 * size / browser.rate
    (begin,), data = browser.got("begin"), b"".join(piece.data for piece in browser.pieces)
    assert json.loads(data[: begin["sizes"][0]])["params"] == {"files": [{"base64": begin["mark"] + "0"}]}
    assert data[begin["sizes"][0] :] == content


def test_a_smaller_file_overtakes_a_larger_one():
    browser = Browser(1e6)
    browser.upload(bytes(3_000_000))
    browser.upload(bytes(100_000))

    assert browser.seconds_until(lambda: browser.has_all_of(1)) < 3


def test_an_upload_that_cannot_arrive_in_time_fails_early_and_says_the_speed():
    browser = Browser(1e6)
    outcome = browser.upload(bytes(10_000_000))

    assert browser.seconds_until(lambda: outcome) < 6
    assert outcome[0].code == "too_large"
    assert said_speed(outcome[0], "to") == pytest.approx(1, 0.05)
    assert "Nothing was done" in outcome[0].message
    assert browser.still_works()
    assert browser.got("abort") == [{"type": "abort", "transfer": browser.got("begin")[0]["transfer"]}]


def test_a_download_that_cannot_arrive_in_time_fails_early_and_says_that_it_was_carried_out():
    browser = Browser(1e6)
    outcome = browser.call()
    browser.begin(result_text(), 10_000_000)
    browser.send_pieces(result_text() + bytes(10_000_000), until=lambda: outcome)

    assert browser.clock.seconds() < 6
    assert said_speed(outcome[0], "from") == pytest.approx(1, 0.05)
    assert "was carried out" in outcome[0].message
    assert browser.still_works()


def test_a_download_that_stalls_ends_with_its_call():
    browser = Browser(1e6)
    outcome = browser.call()
    browser.begin(result_text(), 1_000_000)
    browser.send_pieces(result_text() + bytes(100_000))

    browser.seconds_until(lambda: outcome)
    assert outcome[0].code == "timeout"
    assert "Mbit/s" in outcome[0].message


def test_interleaved_results_are_kept_apart():
    browser, files = Browser(1e8), {1: noise(50_000), 3: noise(70_000)}
    outcomes = {1: browser.call(), 3: browser.call()}
    streams = {1: result_text(1) + files[1], 3: result_text(2) + files[3]}
    browser.begin(result_text(1), len(files[1]), transfer=1, id=1)
    browser.begin(result_text(2), len(files[3]), transfer=3, id=2)
    for at in range(0, 80_000, 10_000):
        for transfer, stream in streams.items():
            browser.send_pieces(stream[at : at + 10_000], transfer)

    assert {transfer: bytes(outcome[0]["data"]) for transfer, outcome in outcomes.items()} == files


def test_a_cancelled_upload_is_never_completed():
    browser = Browser(1e6)
    call = browser.link.call("browser_upload", {"files": [{"base64": Blob(bytes(1_000_000))}]}, "ada")
    browser.seconds_until(lambda: browser.pieces)
    call.addErrback(lambda _: None).cancel()

    browser.clock.pump([0.1] * 200)
    assert browser.got("abort")
    assert not browser.has_all_of()


def test_a_result_that_is_announced_too_large_is_refused_before_it_is_sent():
    browser = Browser(1e8)
    outcome = browser.call()
    browser.begin(result_text(), limits.MESSAGE_BYTES)

    assert outcome[0].code == "too_large"
    assert browser.still_works()
    assert browser.got("abort") == [{"type": "abort", "transfer": 1}]


@pytest.mark.parametrize("sizes", [[], [0], [-5], [10, 1], [1.5], ["9"], None])
def test_a_bad_begin_and_stray_pieces_do_not_harm_the_link(sizes):
    browser = Browser(1e8)
    outcome = browser.call()
    browser.say(type="begin", transfer=1, of="result", id=1, sizes=sizes, mark=MARK)
    browser.send_pieces(b"stray")
    browser.say(type="ack")

    assert browser.still_works()
    assert outcome == []


def test_a_result_that_its_sender_withdraws_leaves_the_call_open():
    browser = Browser(1e8)
    outcome = browser.call()
    browser.begin(result_text(), 50_000)
    browser.send_pieces(result_text() + bytes(20_000))
    browser.say(type="abort", transfer=1)
    browser.send_pieces(bytes(30_000))
    assert outcome == []

    browser.say(type="result", id=1, ok=False, error={"code": "paused", "message": "Paused.", "done": True})
    assert (outcome[0].code, outcome[0].done) == ("paused", True)


def test_a_lost_link_leaves_in_doubt_only_the_calls_that_were_sent_whole():
    browser = Browser(1e6)
    sent, under_way = browser.call(), browser.upload(bytes(1_000_000))
    browser.link.lost("cut")

    assert (sent[0].done, under_way[0].done) == ("unknown", None)


@pytest.mark.parametrize(("instance", "code"), [("same", 1001), ("other", 4005), ("", 4005)])
def test_only_another_browser_is_said_to_replace_one(instance, code):
    board = new_board()
    link, socket = connect(board, instance=instance and "same")
    failures = []
    link.call("browser_click", {}, "ada").addErrback(failures.append)

    connect(board, instance=instance)

    assert socket.close_code == code
    assert failures[0].value.code == "browser_disconnected"
    assert "another browser" not in failures[0].value.message
