"""The extension's side of a real gateway."""

import pytest
from websockets.exceptions import InvalidStatus

from bbridge import __version__
from bbridge.core.tokens import agent_key
from tests.support.agent import ToolFailed, parsed
from tests.support.fake_browser import FakeBrowser
from tests.support.protocol import PIECE, fingerprint_from
from tests.support.waiting import wait_until

from .helpers import OTHER_TOKEN


def test_the_welcome_carries_the_policy_and_unknown_fields_are_ignored(full, browser_id):
    with FakeBrowser(full, browser_id=browser_id, fromTheFuture=[1]) as browser:
        policy = {"permission": "full", "allowUrls": [], "allowSites": [], "allowForeignTabs": False}
        assert browser.receive() == {
            "type": "welcome",
            "gatewayVersion": __version__,
            "policy": policy,
        }
        browser.send(type="fromTheFuture")
        browser.sync()


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"type": "ping"}, 4001),
        ({"proto": 3}, 4002),
        ({"proto": 1, "auth": "the original's token"}, 4002),
        ({"noise": None}, 4001),
        ({"noise": "not base64"}, 4001),
        ({"noise": "AAAA"}, 4003),
        ({"noise": "A" * 64}, 4003),
        ({"browserId": "another"}, 4003),
        ({"browserId": "two words"}, 4004),
        ({"browserId": "x" * 65}, 4004),
        ({"browserId": "trailing\n"}, 4004),
        ({"browserId": 7}, 4004),
    ],
)
def test_a_bad_hello_gets_its_close_code(full, change, code):
    with FakeBrowser(full, hello=change) as browser:
        assert browser.close_code() == code


@pytest.mark.parametrize(
    ("change", "code"), [({"auth": "wrong"}, 4003), ({"auth": None}, 4003), ({"type": "ping"}, 4001)]
)
def test_a_bad_login_gets_its_close_code(full, change, code):
    with FakeBrowser(full, **change) as browser:
        assert browser.close_code() == code


def test_an_agent_key_cannot_pose_as_the_browser(full):
    key = agent_key(full.token)
    with FakeBrowser(full, key) as browser:
        assert browser.is_refused
    for shown in (key, fingerprint_from(key), OTHER_TOKEN):
        with FakeBrowser(full, shown, fingerprint=fingerprint_from(key)) as browser:
            assert not browser.is_refused and browser.close_code() == 4003


@pytest.mark.parametrize("origin", ["https://a.test", "null", "http://127.0.0.1"])
def test_web_pages_cannot_open_the_socket(full, origin):
    with pytest.raises(InvalidStatus, match="403"):
        FakeBrowser(full, socket_options={"origin": origin})


@pytest.mark.parametrize("origin", ["chrome-extension://abcdefgh", "moz-extension://1234-5678"])
def test_extensions_can(full, join, origin):
    assert join(full, hello={"socket_options": {"origin": origin}}).works()


def test_only_the_same_token_replaces_a_browser(full, join):
    first = join(full)
    neighbour = join(full, token=OTHER_TOKEN)
    assert first.works()

    second = join(full)

    assert first.browser.close_code() == 4005
    assert second.works()
    assert neighbour.works()


def test_a_token_reaches_and_lists_only_its_own_browsers(full, join, browser_id):
    mine = join(full)
    theirs = join(full, f"{browser_id}-theirs", OTHER_TOKEN)
    assert theirs.agent.call("browser_status")["browsers"] == [f"{browser_id}-theirs"]
    assert f"{browser_id}-theirs" not in mine.agent.call("browser_status")["browsers"]


def test_calls_in_flight_fail_at_once_when_the_link_drops_and_are_not_sent_again(full, join):
    before = join(full)
    call = before.agent.start("browser_click", ref="@s1:e1")
    before.browser.receive()
    before.browser.close()

    with pytest.raises(ToolFailed, match=r"browser_disconnected.*outcome is unknown"):
        parsed(call.result(5))
    assert "nothing was sent" in before.agent.fails("browser_tab_list").message
    join(full).browser.sync()


def test_malformed_messages_get_one_line_each_and_harm_nobody(full, pair, browser_id):
    with FakeBrowser(full, hello=False) as stranger:
        stranger.socket.send("{not json")
        assert stranger.close_code() == 4001
    for bad in (b"{not json\nsecond line", b"[]", b"\x00", b'{"type":"result","id":"x"}'):
        pair.browser.end.send_bytes(bad)
    pair.browser.end.send_bytes(b"\x00", PIECE)
    pair.browser.send(type="result", id=999, ok=True, result={})

    assert pair.works()
    assert full.log().count(f"malformed_message browser={browser_id} ") == 4
    assert "second line" not in full.log()


def test_status_follows_events_without_asking_the_browser(full, join):
    pair = join(full, hello={"state": {"paused": True}})
    assert pair.agent.call("browser_status")["paused"] is True
    blocked = {
        "tabId": 1,
        "url": "https://b.test/",
        "from": "https://a.test/",
        "code": "url_not_allowed",
        "at": 1,
    }
    state = {"paused": False, "ceiling": "read-only", "urlGuard": "off", "navBlocked": [blocked]}
    pair.browser.send(type="event", event="state", state=state)
    pair.browser.sync()

    status = pair.agent.call("browser_status")

    assert (status["connected"], status["permission"], status["paused"]) == (True, "read-only", False)
    assert (status["navBlocked"], status["untrusted"]) == ([blocked], True)
    assert status["client"] == {"name": "fake", "version": __version__, "browser": "none"}
    pair.browser.sync()
    pair.browser.close()
    wait_until(lambda: pair.agent.call("browser_status")["connected"] is False)


def test_status_says_which_end_to_update(full, browser_id, start_agent, join):
    agent = start_agent(full, browser_id=browser_id)

    def refusal_after(**hello):
        with FakeBrowser(full, browser_id=browser_id, hello=hello) as browser:
            assert browser.close_code() == 4002
        return agent.call("browser_status").get("refused")

    assert refusal_after(proto=4, auth="a stranger's") is None
    reason = "this gateway speaks protocol 5; update the"
    assert refusal_after(proto=4, auth=full.token) == {"code": 4002, "reason": f"{reason} extension"}
    assert refusal_after(proto=6) == {"code": 4002, "reason": f"{reason} gateway"}

    join(full).browser.close()
    wait_until(lambda: not agent.call("browser_status")["connected"])
    assert "refused" not in agent.call("browser_status")


def test_status_blames_a_token_only_while_its_browser_waits_to_try_again(full, browser_id, start_agent):
    agent = start_agent(full, browser_id=browser_id)
    with FakeBrowser(full, "mistyped", browser_id) as earlier, FakeBrowser(full, "mistyped", browser_id):
        earlier.close()
        assert agent.call("browser_status")["refused"]["code"] == 4003
    wait_until(lambda: "refused" not in agent.call("browser_status"), timeout=5)
