"""Option values as people type them."""

import json
import re
import subprocess

import pytest
from twisted.python.usage import UsageError

from bbridge.core.addresses import PublicUrl, parse_site, parse_sites, sites_overlap
from bbridge.core.errors import ConfigError
from bbridge.core.pattern_warnings import pattern_warning
from bbridge.core.tokens import is_strict
from bbridge.core.url_patterns import check_pattern
from bbridge.tap import Options
from bbridge.transports.http.clients import Proxies

SECRET = "a-secret-0123456789"
PORTABLE = [
    r"^https://a\.test/",
    r"^https?://(?:[a-z0-9-]+\.)*a\.test(:\d{1,5})?/",
    r"^https:\/\/a\.test\/x$|^http://b\.test/",
    r"^https://a\.test/[^\]\[/]+?\b\x2e[\w-]{2,}",
    r"^https://a\.test/{id}/a\++",
]


@pytest.fixture(autouse=True)
def own_config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("BROWSER_BRIDGE_TOKEN", raising=False)


def settings(*args):
    (options := Options()).parseOptions(args)
    return options.settings


def test_the_defaults():
    found = settings()
    (address,) = found.gateway.addresses
    assert (address.host, address.port, found.policy.permission) == ("0.0.0.0", 17833, "read-only")
    assert found.gateway.needs_bearer and found.relay is None and found.warnings == []


def test_a_bare_token_is_the_kept_one_wherever_it_stands():
    (kept,) = settings().gateway.tokens
    assert is_strict(kept)
    assert settings("--token").gateway.tokens == [kept]
    assert settings("--token", "--port", "1").gateway.tokens == [kept]
    assert settings("--token", f" {SECRET}\r\n", "--token").gateway.tokens == [SECRET, kept]


def test_the_gateway_runs_beside_the_relay_only_with_a_token():
    relay = ["--relay", "1", "--relay-token", f"alice={SECRET}"]
    assert settings(*relay).gateway is None
    assert settings(*relay, "--token").gateway is not None


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["--port", "65536"], "0 to 65535"),
        (["--port", "1", "--listen", "tcp:2"], "--listen takes the place"),
        (["--token="], "empty"),
        (["--token", "bba_" + "0" * 64], "agent key"),
        (["--token", "one", SECRET], "no option before it"),
        (["--mcp-auth", "basic"], "bearer or none"),
        (["--allow-url", "*.a.test"], "--allow-site"),
        (["--allow-site", "a.test/docs"], "--allow-url"),
        (["--public-url", "a.test"], "such as https://"),
        (["--public-url", "https://a.test/mcp"], "without /mcp"),
        (["--trusted-proxy", "proxy.test"], "IP address"),
        (["--files-dir", "/no/such/folder"], "no such folder"),
        (["--agent", "a"], "--stdio"),
        (["--stdio", "--browser-id", "a b"], "letters"),
        (["--relay", "1"], "registry is empty"),
        (["--relay-token", f"a={SECRET}"], "--relay PORT"),
        (["--relay", "1", "--relay-token", SECRET], "no '='"),
        (
            ["--relay", "1", "--relay-token", f"a={SECRET}", "--relay-token", f"b={SECRET}"],
            "repeats the token",
        ),
        (["--relay", "1", "--relay-token", f"a={SECRET}", "--files-dir", "."], "never the relay"),
    ],
)
def test_a_bad_value_is_refused_with_its_fix(args, says):
    with pytest.raises(UsageError, match=re.escape(says)) as raised:
        settings(*args)
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        (" Example.COM. ", "example.com"),
        ("https://*.example.com/", "*.example.com"),
        ("straße.test", "xn--strae-oqa.test"),
        ("my_host", "my_host"),
        ("0:0::1", "[::1]"),
        ("[::1]", "[::1]"),
        ("10.0.0.1", "10.0.0.1"),
        ("http://localhost:3000/", "localhost:3000"),
        ("*.a.test:0443", "*.a.test:443"),
        ("[::1]:8080", "[::1]:8080"),
    ],
)
def test_sites_are_normalised(typed, site):
    assert parse_site(typed) == site


@pytest.mark.parametrize(
    "typed", ["example,com", "www,example.com", "example com", "a.test:0", "a.test:70000"]
)
def test_a_slip_in_a_list_of_sites_is_named(typed):
    with pytest.raises(ConfigError, match=r"no dot|a port is"):
        parse_sites([typed])


def test_a_list_of_sites_may_hold_hosts_with_no_dot():
    assert parse_sites(["a.test, localhost,nas:5000", "wiki"]) == ("a.test", "localhost", "nas:5000", "wiki")


def test_sites_overlap_only_on_a_common_port():
    others = ["a.test", "*.a.test:81", "a.test:82", "b.test:81", "[::1]"]
    assert [site for site in others if sites_overlap("a.test:81", site)] == others[:2]


@pytest.mark.parametrize("typed", ["", "*", "a*.test", "a.test@b.test", "*.10.0.0.1", "127.1", "a..test"])
def test_what_is_no_site_is_refused(typed):
    with pytest.raises(ConfigError):
        parse_site(typed)


def test_public_urls_are_normalised():
    assert str(PublicUrl.parse(" WSS://Relay.test:443/a/ ")) == "https://relay.test/a"
    assert str(PublicUrl.parse("http://[::1]:81")) == "http://[::1]:81"


@pytest.mark.parametrize(
    "pattern",
    [
        *("(?i)a", "(?=a)", "(?<!a)b", "(?P<n>a)", "(?<n>a)", "(?>a)", "(?#c)", r"(a)\1", "a++", "a{2}+"),
        *(r"\Aa", r"a\Z", r"a\z", r"\p{L}", r"\u0041", r"\a", r"\0", "a{,3}", "a{01}", "a{1001}"),
        *("[[:alpha:]]", "[]a]", "[^]a]", r"[\b]", "[a&&b]", r"[\w-.]", "bücher", "a\nb", "", "(", "\\"),
    ],
)
def test_a_pattern_that_the_engines_read_differently_is_refused(pattern):
    with pytest.raises(ConfigError, match=r"\A--allow-url [^\n]*\Z"):
        check_pattern(pattern)


def test_accepted_patterns_mean_the_same_in_javascript():
    paths = ["", "x", "x/", "ab.c-d", "[a].cd", "{id}/a++"]
    urls = [
        f"{site}/{path}"
        for site in ("https://a.test", "http://w.a.test:81", "http://b.test")
        for path in paths
    ]
    script = """
        const [patterns, urls] = JSON.parse(process.argv[1]);
        JSON.stringify(patterns.map((pattern) => urls.map((url) => RegExp(pattern).test(url))));
    """
    in_javascript = json.loads(subprocess.check_output(["node", "-p", script, json.dumps([PORTABLE, urls])]))

    for pattern, expected in zip(PORTABLE, in_javascript, strict=True):
        check_pattern(pattern)
        assert pattern_warning(pattern) is None
        assert any(expected) and [bool(re.search(pattern, url)) for url in urls] == expected


@pytest.mark.parametrize("pattern", [r"a\.test", r"^https://a\.test/|b\.test", r"^https://a\.test"])
def test_a_pattern_that_is_not_anchored_gets_a_warning(pattern):
    assert "not anchored" in pattern_warning(pattern)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("198.51.100.1", "203.0.113.1", "198.51.100.1"),
        ("unix", "203.0.113.1", "unix"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("::ffff:10.0.0.1", "203.0.113.9, 203.0.113.1:5000, 10.0.0.2", "203.0.113.1"),
        ("10.0.0.1", "[2001:db8::1]:5000", "2001:db8::/64"),
    ],
)
def test_forwarded_addresses_are_believed_only_from_a_named_proxy(peer, forwarded, client):
    assert Proxies(["10.0.0.0/8"]).client_address(peer, forwarded) == client
