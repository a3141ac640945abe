"""The link's cryptography. The stand-in browser is built on another implementation of Noise."""

import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from websockets.exceptions import ConnectionClosed

from bbridge.core import limits
from bbridge.core.channel import Initiator
from bbridge.core.noise import Handshake, NoiseError
from bbridge.core.registry import RelayTokens, hashed_line, parse_entry
from bbridge.core.tokens import fingerprint
from tests.support.fake_browser import FakeBrowser
from tests.support.message_proxy import TAMPERINGS, MessageProxy

from .helpers import Pair
from .in_memory import TOKEN, Socket, connect, new_board

VECTOR = json.loads((Path(__file__).parents[1] / "support" / "noise-vector.json").read_text())


def handshake_of(role):
    ephemeral = X25519PrivateKey.from_private_bytes(bytes.fromhex(VECTOR[f"{role}Ephemeral"]))
    return Handshake(bytes.fromhex(VECTOR["psk"]), bytes.fromhex(VECTOR["prologue"]), ephemeral)


def test_both_roles_match_the_published_vector():
    ends = handshake_of("initiator"), handshake_of("responder")
    payloads, ciphertexts = (list(map(bytes.fromhex, VECTOR[name])) for name in ("payloads", "ciphertexts"))
    for at in (0, 1):
        assert ends[at].write(payloads[at]) == ciphertexts[at]
        assert ends[1 - at].read(ciphertexts[at]) == payloads[at]
    assert {end.hash.hex() for end in ends} == {VECTOR["handshakeHash"]}

    ciphers = [end.split() for end in ends]
    for at in range(2, 6):
        sender = at % 2
        assert ciphers[sender][sender].encrypt(payloads[at]) == ciphertexts[at]
        assert ciphers[1 - sender][sender].decrypt(ciphertexts[at]) == payloads[at]


@pytest.mark.parametrize("reply", [b"", bytes(31), bytes(48)], ids=["empty", "short", "low order"])
def test_an_unusable_key_is_refused(reply):
    initiator = handshake_of("initiator")
    initiator.write()
    with pytest.raises(NoiseError):
        initiator.read(reply)


def test_a_proxy_sees_neither_the_token_nor_a_page(full, browser_id, start_agent):
    with MessageProxy(full.ws_url) as proxy, FakeBrowser(proxy, full.token, browser_id) as browser:
        pair = Pair(start_agent(full, browser_id=browser_id), browser.welcomed())
        assert "A private page" in pair.shown("browser_read", {"text": "A private page" * 9000})["text"]

    assert browser.is_proven
    for secret in (full.token, fingerprint(full.token), "private", "browser_read", "welcome"):
        assert secret.encode() not in proxy.recording


@pytest.mark.parametrize("how", TAMPERINGS)
def test_a_tampered_record_ends_the_link_and_nothing_after_it_counts(full, browser_id, start_agent, how):
    with MessageProxy(full.ws_url) as proxy, FakeBrowser(proxy, full.token, browser_id) as browser:
        browser.welcomed()
        call = start_agent(full, browser_id=browser_id).start("browser_click", ref="@s1:e1")
        request = browser.receive()

        proxy.tamper("to gateway", how)
        browser.send(type="event", event="state", state={})
        browser.answer(request, {})

        assert browser.close_code() == 4006
        assert "altered, repeated or dropped" in call.result(5).content[0].text


def test_a_recorded_login_cannot_be_played_again(full, browser_id):
    with MessageProxy(full.ws_url) as proxy, FakeBrowser(proxy, full.token, browser_id) as browser:
        browser.welcomed()
        with FakeBrowser(full, hello=False) as replay:
            for message in proxy.seen["to gateway"]:
                replay.socket.send(message)
            with pytest.raises(ConnectionClosed):
                list(replay.socket)
            assert replay.socket.close_code == 4006
        browser.sync()


@pytest.mark.parametrize(
    ("line", "is_proven"),
    [(f"a={TOKEN}", True), (hashed_line("a", TOKEN), True), (f"a=sha256:{fingerprint(TOKEN)}", False)],
    ids=["token", "both hashes", "fingerprint"],
)
def test_a_relay_proves_as_much_as_its_registry_knows(line, is_proven):
    entry = parse_entry(line, "line 1")
    link, socket = connect(
        new_board(RelayTokens({"a": entry.owner}, {entry.owner: entry.proof_key})), TOKEN, "a"
    )

    proof = socket.sent[0]["proof"]
    assert link
    assert Initiator(TOKEN, "a").is_proof(socket.channel, proof) if is_proven else proof is None


def test_logins_with_only_the_fingerprint_lock_the_address():
    board = new_board()
    codes = []
    for _ in range(limits.FAILED_LOGINS + 1):
        (socket := Socket(board)).shake_hands()
        if socket.channel:
            socket.say(type="login", auth="a guess")
        codes.append(socket.close_code)

    assert codes == [4003] * limits.FAILED_LOGINS + [1013]
    assert socket.channel is None
    assert connect(board, address="another")[0]


def test_a_refused_socket_is_read_no_further_and_closed_in_the_end():
    board = new_board()
    (socket := Socket(board)).shake_hands("a guess")
    socket.close_code = None
    socket.shake_hands()
    assert socket.channel is None

    board.clock.advance(limits.REFUSED_SECONDS)
    assert socket.close_code == 4003
