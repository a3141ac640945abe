import argparse

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbridge.commands import target
from bbridge.core.errors import ConfigError
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import agent_key


@pytest.mark.parametrize(
    ("typed", "mcp_url"),
    [
        ("host.test", "http://host.test:17833/mcp"),
        (" Host.test:9000/ ", "http://host.test:9000/mcp"),
        ("host.test:443", "https://host.test/mcp"),
        ("http://host.test", "http://host.test/mcp"),
        ("HTTP://[::1]:9000/mcp/", "http://[::1]:9000/mcp"),
        ("wss://host.test/b/?browserId=laptop", "https://host.test/b/mcp/laptop"),
        ("https://host.test/b/mcp/laptop?agent=a+b", "https://host.test/b/mcp/laptop?agent=a+b"),
        ("https://host.test/mcp/mcp", "https://host.test/mcp/mcp"),
        ("ws://host.test:1/#token=t&id=laptop", "http://host.test:1/mcp/laptop"),
        ("https://bücher.test", "https://xn--bcher-kva.test/mcp"),
    ],
)
def test_an_address_works_as_people_type_it(typed, mcp_url):
    assert Address.parse(typed).mcp_url == mcp_url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ftp://host",
        "host:99999",
        "host:0",
        "two words",
        "https//host.test/mcp",
        "https:/host.test/mcp",
        "17833",
        "http://me:secret@host",
        "[::1#token=secret",
        "ws://h/#token=secret more",
    ],
)
def test_a_bad_address_is_refused_without_showing_a_secret(typed):
    with pytest.raises(ConfigError, match="not a gateway's address") as refusal:
        Address.parse(typed)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "typed", ["relay.example.com", "relay.example.com/mcp/laptop", "relay.test/mcp/laptop"]
)
def test_plain_http_is_not_guessed_for_what_looks_like_a_relay(typed):
    with pytest.raises(ConfigError, match=f"Write https://{typed},"):
        Address.parse(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "wss://host.test/#token=ab\n  c&id=lap\r\n> top\n",
        "“wss://host.test/#token=a\u200bbc&id=laptop”",
        "`wss://host.test/#token=abc&amp;id=laptop`",
        "[pair](wss://host.test/#id=laptop&token=abc).",
        "[wss://host.test/#token=abc&id=laptop](wss://host.test/#token=abc&id=laptop)",
        "<wss://host.test/#token=abc&id=laptop>",
        "wss://host.test/#token=abc&id=laptop.",
        "wss://host.test/#token=abc&id=laptop。",
        r"wss://host.test/\#token=abc\&id=laptop",
        "wss://host.test/%23token=abc&id=laptop",
        "https://host.test/mcp/laptop#token=abc",
    ],
)
def test_a_pairing_string_works_as_it_was_pasted(typed):
    address = Address.parse(typed)
    assert (address.socket_url, address.token, address.browser_id) == ("wss://host.test/", "abc", "laptop")


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["", "http://", "wss://h/"]), st.text("ab1.:/[]@#?=%é \n", max_size=20))
def test_any_text_is_refused_or_reads_back_the_same(start, rest):
    try:
        address = Address.parse(start + rest)
    except ConfigError:
        return
    assert Address.parse(address.mcp_url).mcp_url == address.mcp_url


@pytest.mark.parametrize(
    ("url", "is_local"),
    [
        ("localhost", True),
        ("127.0.0.2", True),
        ("[::1]", True),
        ("192.0.2.1", False),
        ("127.0.0.1.test", False),
    ],
)
def test_this_machines_token_is_offered_to_this_machine_only(monkeypatch, url, is_local):
    monkeypatch.delenv("BROWSER_BRIDGE_BEARER", raising=False)
    monkeypatch.setenv("BROWSER_BRIDGE_TOKEN", "local")
    _, bearer = target.resolve(argparse.Namespace(url=url, bearer=None, browser_id=None, agent=None))
    assert bearer == (agent_key("local") if is_local else None)


@pytest.mark.parametrize(
    "typed", ["“abc”", f"`{agent_key('abc')}`", "'Authorization: Bearer abc'", "ws://localhost/#token=abc"]
)
def test_a_bearer_works_as_it_was_pasted(typed):
    _, bearer = target.resolve(argparse.Namespace(url="localhost", bearer=typed, browser_id=None, agent=None))
    assert bearer == agent_key("abc")
