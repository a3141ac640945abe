"""Options whose slips would widen or empty the policy unseen."""

import re
from urllib.parse import urlsplit

import pytest
from twisted.python.usage import UsageError

from bbridge.core.pattern_warnings import pattern_warning
from bbridge.core.registry import parse_entry
from bbridge.tap import Options

PATTERN = r"^https://a\.test/\d"


def policy(*args):
    (options := Options()).parseOptions(["--token", "a-token-0123456789", *map(str, args)])
    return options.settings.policy


@pytest.mark.parametrize(
    "pattern",
    [
        r"^https://example\.com/*",
        r"^https://example\.com/?",
        r"^https://example\.com.*",
        r"^https://example\.com\b",
        r"^https://example\.com[:/]",
        r"^https://.*\.example\.com/",
        r"^https://.+example\.com/",
        r"^https://(.*\.)?example\.com/",
        r"^https://\S+\.example\.com/app/",
        r"^https://[a-z.]*example\.com/",
        r"^https://[^.]+\.example\.com/",
        r"^https://[^/]*example\.co\.uk/",
        r"^https://www.example.com/",
        r"^https?://(www\.)?example.com/",
        r"^https://(example\.com/|example\.org)",
        r"^http://localhost:3000",
        r"https://example\.com/",
        r"/admin/",
    ],
)
def test_a_pattern_that_allows_other_sites_is_named_with_an_address_that_gets_through(pattern):
    address = re.search(r"also allows (\S+)", pattern_warning(pattern))[1]
    assert re.search(pattern, address)
    assert not re.search(r"(^|\.)example\.com$|^localhost$", urlsplit(address).hostname)


@pytest.mark.parametrize(
    ("pattern", "says"),
    [
        (r"^https://example\.com$", "has a / after"),
        (r"^https://*.example.com/", "--allow-site"),
        (r"^https://*\.example\.com/", "--allow-site"),
        (r"^https://Example\.com/", "lower case"),
        (r"^HTTPS://example\.com/", "lower case"),
        (r"^https://example\.com:443/", "leave out the ports"),
        (r"^https://a\.test/|^http://b\.test:80/", "one alternative"),
        (r"^https://a\.test/,^https://b\.test/", "two patterns"),
        (r"^https://a\.test/, https://b\.test/", "two patterns"),
        (r"^https://a\.test/;https://b\.test/", "two patterns"),
        (r"^https://example\\.com/", "doubled"),
        (r"'^https://example\.com/'", "quotes"),
        (r"^http://localhost:*/", "no port"),
        (r"^https://example\.com/search?q=", "no query"),
        (r"^example\.com/", "matches nothing"),
        (r"^https://example\.com/my files/", "matches nothing"),
    ],
)
def test_a_pattern_that_matches_nothing_is_named_with_its_cause(pattern, says):
    assert says in pattern_warning(pattern)


@pytest.mark.parametrize(
    "pattern",
    [
        r"^https://",
        r"^https://[^/]+/docs/",
        r"^https://example\.com/.*",
        r"^https://example\.com/Docs/a.html$",
        r"^https://example\.com(/|$)",
        r"^https://[^/]+\.example\.com/",
        r"^https://[\w.-]+\.example\.co\.uk/",
        r"^https://(shop|mail)-\d+\.example\.com:8443/",
        r"^https://example\.com/go\?to=https://example\.org/",
        r"^http://(localhost|127\.0\.0\.1|\[::1\]):\d+/",
        r"^http://10\.\d{1,3}\.\d{1,3}\.\d{1,3}/",
        r"^about:blank$|^https://example\.com/",
    ],
)
def test_a_sound_pattern_gets_no_warning(pattern):
    assert pattern_warning(pattern) is None


@pytest.mark.parametrize(
    "content",
    [
        f"--permission full\n--allow-url {PATTERN}",
        f"# Ours\r\n--permission=full  # for now\r\n\r\n--allow-url '{PATTERN}'\r\n".encode("utf-16"),
        f"\ufeff--permission “full” \\\n  --allow-url\n  {PATTERN}\n",
        f"BBRIDGE_OPTIONS=--permission full\nBBRIDGE_OPTIONS=--allow-url {PATTERN}\n",
        f"BBRIDGE_OPTIONS=--permission full\n--allow-url {PATTERN}\n",
        f"export BBRIDGE_OPTIONS=\"--permission=full\n  --allow-url '{PATTERN}'\"\nBBRIDGE_OPTIONS=''",
    ],
)
def test_an_options_file_is_read_whole(tmp_path, content):
    (file := tmp_path / "relay.env").write_bytes(content.encode() if isinstance(content, str) else content)
    found = policy("--options-file", file)
    assert (found.permission, found.allow_urls) == ("full", (PATTERN,))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("--allow-site a.test\nb.test", "line 2: expected an option"),
        ("allow-site = a.test", "line 1: expected an option"),
        ("BRIDGE_OPTIONS=--allow-site a.test", "line 1: expected an option"),
        ("--allow-url '^https://a", "not closed"),
        (None, "No such file"),
    ],
)
def test_a_broken_options_file_stops_start_up(tmp_path, content, says):
    if content:
        (tmp_path / "relay.env").write_text(content)
    with pytest.raises(UsageError, match=says):
        policy(f"--options-file={tmp_path}/relay.env")


@pytest.mark.parametrize(
    "form", ["{}.", "<{}>", "**{}**", "«{}»", "{}。", '"{}', "token={}", "{}&id=a", "{};Ada"]
)
def test_a_token_with_what_was_copied_beside_it_is_named(form):
    token = "4be1a7c09d3e5f6a" * 2
    assert "punctuation" in parse_entry(f"a={form.format(token)}", "line 1").warning
    (options := Options()).parseOptions(["--token", form.format(token)])
    assert "punctuation" in options.settings.warnings[0]
    assert [parse_entry(f"a={each}", "line 1").warning for each in (token, "q+Zx/9.k-3_aB7cD1eF==")] == [
        "",
        "",
    ]
