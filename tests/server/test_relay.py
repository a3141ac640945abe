"""A real relay beside a real gateway."""

import signal

import pytest

from bbridge.core.registry import hashed_line
from bbridge.core.tokens import agent_key, fingerprint
from tests.support.agent import parsed
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import Gateway
from tests.support.waiting import wait_until

from .helpers import fetch

ALICE, BOB, CAROL = (f"{name}-0123456789abcdef==" for name in ("alice", "bob", "carol"))
REGISTRY = f"alice={ALICE}\n{hashed_line('bob', BOB)}\n"


class Relay:
    def __init__(self, process, registry):
        self.process, self.registry, self.port = process, registry, process.ports["relay"]
        self.url, self.ws_url = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}/"

    def reload(self, content):
        """Returns what the reload logged."""
        before = len(self.process.log())
        self.registry.write_text(content)
        self.process.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloaded" in self.process.log()[before:], "the reload")
        return self.process.log()[before:]


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relay")
    (registry := folder / "tokens").write_text(REGISTRY)
    for_the_gateway_only = ["--mcp-auth", "none", "--files-dir", folder]
    with Gateway(
        "--relay", 0, "--relay-tokens", registry, "--permission", "full", *for_the_gateway_only
    ) as both:
        yield Relay(both, registry)
    for secret in (ALICE, BOB, CAROL, agent_key(ALICE), fingerprint(BOB), "Traceback"):
        assert secret not in both.log()


def test_each_person_reaches_only_their_own_browser(relay, join):
    alice, bob = join(relay, "alice", ALICE), join(relay, "bob", BOB)
    assert alice.agent.call("browser_status")["browsers"] == ["alice"]
    assert fetch(relay, "/mcp/bob", bearer=agent_key(BOB)).status == 200
    assert fetch(relay, "/mcp/bob", bearer=ALICE).status == 401
    with FakeBrowser(relay, ALICE, "bob") as impostor:
        assert impostor.close_code() == 4003
    assert alice.works() and bob.works()


def test_a_stranger_cannot_learn_which_ids_exist(relay, join):
    join(relay, "alice", ALICE)
    answers = [fetch(relay, f"/mcp/{name}", bearer="wrong") for name in ("alice", "bob", "nobody")]
    assert len({(answer.status, str(answer.headers), answer.body) for answer in answers}) == 1
    for name in ("alice", "bob", "nobody"):
        with FakeBrowser(relay, "wrong", name) as stranger:
            assert stranger.is_refused


@pytest.mark.parametrize("stored", [fingerprint(BOB), f"sha256:{fingerprint(BOB)}"])
def test_a_stolen_registry_hash_is_no_credential(relay, stored):
    assert fetch(relay, "/mcp/bob", bearer=stored).status == 401
    with FakeBrowser(relay, stored, "bob") as thief:
        assert thief.close_code() == 4003


def test_the_relay_shares_nothing_with_the_gateway_beside_it(relay, join):
    gateway = relay.process
    assert fetch(relay, "/mcp/alice").status == 401
    assert fetch(relay, bearer=gateway.token).status == 401
    with FakeBrowser(gateway, ALICE, "alice") as misplaced:
        assert misplaced.close_code() == 4003
    failure = join(relay, "alice", ALICE).agent.fails("browser_upload", ref="r", files=[{"path": "tokens"}])
    assert failure.code == "permission_denied"


def test_a_reload_admits_and_removes_people_and_nobody_else_notices(relay, join, cleanup):
    cleanup.callback(relay.reload, REGISTRY)
    alice, bob = join(relay, "alice", ALICE), join(relay, "bob", BOB)
    call = alice.agent.start("browser_snapshot")
    request = alice.browser.receive()

    relay.reload(f"{hashed_line('alice', ALICE)}\ncarol={CAROL}\n")

    assert bob.browser.close_code() == 4003
    assert fetch(relay, "/mcp/bob", bearer=BOB).status == 401
    assert join(relay, "carol", CAROL).works()
    alice.browser.answer(request, {"gen": 1})
    assert parsed(call.result(5)) == {"gen": 1}


@pytest.mark.parametrize(("content", "says"), [(f"carol={CAROL}\nbroken\n", "line 2"), ("", "is empty")])
def test_a_broken_file_leaves_the_old_registry_in_force(relay, join, content, says):
    alice = join(relay, "alice", ALICE)
    assert says in relay.reload(content)
    assert alice.works()
    assert fetch(relay, "/mcp/carol", bearer=CAROL).status == 401


def test_commenting_out_the_last_person_removes_them(relay, join, cleanup):
    cleanup.callback(relay.reload, REGISTRY)
    alice = join(relay, "alice", ALICE)
    relay.reload(f"# alice={ALICE}\n")
    assert alice.browser.close_code() == 4003
