import json
import shlex
import tomllib

from bbridge.client_settings import http_settings, render, stdio_settings
from tests.commands.script import ROOT

AWKWARD_URL = 'https://relay.test/it\'s "$here"/mcp/laptop?agent=a&b'


def parsed(settings):
    """Each client's settings as its shell or its file format reads them."""
    readers = {"toml": tomllib.loads, "json": json.loads}
    return {
        place.split(",")[0]: readers.get(place.rpartition(".")[2], shlex.split)(text)
        for place, text in settings.items()
    }


def test_http_settings_carry_the_address_and_key_exactly():
    header = {"Authorization": "Bearer bba_1"}
    add = ["mcp", "add", "--transport", "http", "bbridge", AWKWARD_URL]
    assert parsed(http_settings(AWKWARD_URL, "bba_1")) == {
        "Claude Code": ["claude", *add, "--header", "Authorization: Bearer bba_1"],
        "Gemini CLI": ["gemini", *add, "--header", "Authorization: Bearer bba_1"],
        "Codex": {"mcp_servers": {"bbridge": {"url": AWKWARD_URL, "http_headers": header}}},
        "Cursor": {"mcpServers": {"bbridge": {"url": AWKWARD_URL, "headers": header}}},
        "VS Code": {"servers": {"bbridge": {"type": "http", "url": AWKWARD_URL, "headers": header}}},
    }


def test_stdio_settings_carry_the_command_exactly():
    program, *arguments = command = ["/my tools/bbridge", "mcp", "--allow-url", r"^https://a\.test/"]
    server = {"bbridge": {"type": "stdio", "command": program, "args": arguments}}
    assert parsed(stdio_settings(command)) == {
        "Claude Code": ["claude", "mcp", "add", "bbridge", "--", *command],
        "Gemini CLI": ["gemini", "mcp", "add", "bbridge", program, "--", *arguments],
        "Codex": ["codex", "mcp", "add", "bbridge", "--", *command],
        "Cursor": {"mcpServers": server},
        "VS Code": {"servers": server},
    }


def test_without_a_key_there_is_no_header():
    assert "Authorization" not in render("http://127.0.0.1:17833/mcp", None)


def test_the_manual_shows_the_settings_that_start_up_prints():
    manual = (ROOT / "docs/install.md").read_text()
    over_http = http_settings("http://127.0.0.1:17833/mcp", "bba_KEY")
    over_stdio = stdio_settings(["bbridge", "mcp", "--permission", "navigate-allowlist"])
    assert [text for text in [*over_http.values(), *over_stdio.values()] if text not in manual] == []
