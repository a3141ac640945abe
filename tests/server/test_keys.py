"""The gateway's part in keys: signing them, refusing them, and what it tells their holders."""

import json
import signal
import stat

import pytest

from bbridge.core.tokens import agent_key
from tests.support.fake_browser import FakeBrowser
from tests.support.waiting import wait_until

from .helpers import OTHER_TOKEN, Pair, fetch
from .keeper import Keeper
from .test_stdio import stdio


@pytest.fixture
def keeper(full, browser_id, cleanup):
    return cleanup.enter_context(Keeper(full, browser_id=browser_id))


@pytest.fixture
def knock(full, browser_id):
    """The status of a request with that Bearer, and why it was refused."""

    def knock(bearer, path=f"/mcp/{browser_id}", gateway=full):
        response = fetch(gateway, path, bearer=bearer)
        return response.status, json.loads(response.body).get("error", {}).get("message", "")

    return knock


def test_a_key_calls_under_its_own_name_and_tier(full, keeper, browser_id, start_agent, audit_file, join):
    key = keeper.make(name="nightly", sites=["*.a.test"])
    join(full, browser_id=f"{browser_id}-other")
    pair = Pair(start_agent(full, token=key, browser_id=browser_id, name="somebody-else"), keeper)

    request, _ = pair.exchange("browser_tab_list", {})
    assert (request["agent"], request["key"]) == ("nightly", keeper.standing[0])
    assert "your key grants navigate-allowlist" in pair.agent.fails("browser_evaluate", fn="1").message

    own = {"url": "own", "key": keeper.standing[0]}
    keeper.report(navBlocked=[{"url": "the token's"}, own, {"url": "another's", "key": "0" * 16}])
    status = pair.agent.call("browser_status")
    assert (status["key"]["name"], status["permission"]) == ("nightly", "navigate-allowlist")
    assert (status["allowSites"], status["browsers"], status["navBlocked"]) == (
        ["*.a.test"],
        [browser_id],
        [own],
    )
    assert json.loads(audit_file.read_text().splitlines()[-1])["key"] == "nightly"
    assert key not in full.log() + audit_file.read_text()


def test_an_altered_key_and_one_for_another_browser_get_401(keeper, knock):
    key, other = keeper.make(), keeper.make(name="wide", tier="full")
    spliced = ".".join([*other.split(".")[:2], key.split(".")[2]])
    changed = [key[:at] + chr(ord(key[at]) ^ 1) + key[at + 1 :] for at in (8, 60, len(key) - 1)]
    assert knock(key)[0] == 200
    for altered in (*changed, spliced, key + "=", key[:-1], key.rpartition(".")[0] + ".", "bbk_eyé"):
        assert knock(altered)[0] == 401
    assert knock(key, "/mcp/another")[0] == 401


def test_a_key_ends_with_its_time_or_the_browsers_word_even_offline(full, keeper, knock, browser_id):
    revoked, kept, brief = keeper.make(), keeper.make(name="kept"), keeper.make(name="brief", seconds=1)
    del keeper.standing[0]
    keeper.report()
    assert knock(revoked) == (401, "This key has been revoked.")

    keeper.close()
    wait_until(lambda: f"browser_left service=gateway browser={browser_id} " in full.log())
    assert (knock(revoked)[0], knock(kept)[0]) == (401, 200)
    wait_until(lambda: knock(brief) == (401, "This key has expired."), interval=0.2)


def test_a_key_makes_no_key_and_is_no_browser(full, keeper, knock, browser_id):
    key = keeper.make(tier="full")
    assert knock(key, f"/mcp/{browser_id}/keys")[0] == 403
    with FakeBrowser(full, key, browser_id) as impostor:
        assert impostor.close_code() == 4003


def test_stdio_forwards_with_a_key_alone(full, keeper, tmp_path, start_agent):
    command = stdio(full.port, tmp_path)
    command.args[-4:-2] = ["--bearer", keeper.make(name="editor")]
    pair = Pair(start_agent(command), keeper)

    assert pair.exchange("browser_tab_list", {})[0]["agent"] == "editor"
    keeper.standing.clear()
    keeper.report()
    refused = pair.agent.fails("browser_tab_list")
    assert (refused.code, refused.message) == ("permission_denied", "This key has been revoked.")
    assert list(tmp_path.iterdir()) == []


def test_relays_with_one_secret_honour_a_key_while_its_token_stays(start_gateway, tmp_path, knock, cleanup):
    registry, secret = tmp_path / "tokens", tmp_path / "new" / "secret"
    registry.write_text(f"ada={OTHER_TOKEN}\n")
    options = ["--relay", "0", "--relay-tokens", registry, "--secret", secret, "--allow-site", "*.a.test"]
    first, second = start_gateway(*options, token=None), start_gateway(*options, token=None)
    keeper = cleanup.enter_context(Keeper(first, OTHER_TOKEN, "ada"))
    for wider in ({"tier": "full"}, {"tier": "read-only", "sites": ["b.test"]}):
        assert "so a key cannot" in keeper.task("signKey", key=keeper.keep(**wider))["message"]
    key = keeper.make(tier="read-only", sites=["www.a.test"])

    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert [knock(key, "/mcp/ada", relay)[0] for relay in (first, second)] == [200, 200]
    registry.write_text("ada=a-new-token-0123456789\n")
    second.process.send_signal(signal.SIGHUP)
    wait_until(lambda: knock(agent_key(OTHER_TOKEN), "/mcp/ada", second)[0] == 401)
    assert knock(key, "/mcp/ada", second)[0] == 401
