"""`bbridge settings`: what it prints is read as its shell or file format would, and then used."""

import base64
import json
import shlex
import tomllib

import pytest
from mcp import StdioServerParameters

from bbridge.client_settings import CLIENTS, http_settings, over_http, over_stdio, render, stdio_settings
from bbridge.core.shells import command_line, current_shell
from bbridge.core.tokens import agent_key
from tests.commands.script import ROOT
from tests.deploy.servers import free_port
from tests.support.agent import Agent
from tests.support.fake_browser import FakeBrowser
from tests.support.programs import posix_only

AWKWARD_URL = 'https://relay.test/it\'s "$here"/mcp/laptop'
USER = ["mcp", "add", "--scope", "user"]


def parsed(text):
    return {"[": tomllib.loads, "{": json.loads}.get(text[0], shlex.split)(text)


def test_http_settings_carry_the_address_and_key_exactly():
    def url(budget):
        return f"{AWKWARD_URL}?format=text&maxBytes={budget}&binary=omit&agent=a%26b"

    header = {"Authorization": "Bearer bba_1"}
    add = [*USER, "--transport", "http", "bbridge", url(16000), "--header", "Authorization: Bearer bba_1"]
    for client, expected in {
        "claude-code": ["claude", *add],
        "gemini": ["gemini", *add],
        "codex": {"mcp_servers": {"bbridge": {"url": url(8000), "http_headers": header}}},
        "cursor": {"mcpServers": {"bbridge": {"url": url(8000), "headers": header}}},
        "vscode": {"servers": {"bbridge": {"type": "http", "url": url(6000), "headers": header}}},
    }.items():
        assert parsed(over_http(client, f"{AWKWARD_URL}?agent=a%26b", "bba_1", "posix").text) == expected


def test_stdio_settings_carry_the_command_exactly():
    program, *given = command = ["/my tools/bbridge", "mcp", "--allow-url", r"^https://a\.test/"]

    def arguments(client, budget):
        return [*given, "--agent", client, "--format", "text", "--max-bytes", str(budget), "--binary", "omit"]

    typed = {"type": "stdio", "command": program}
    assert {client: parsed(over_stdio(client, command, "posix").text) for client in CLIENTS} == {
        "claude-code": ["claude", *USER, "bbridge", "--", program, *arguments("claude-code", 16000)],
        "claude-desktop": {
            "mcpServers": {"bbridge": {"command": program, "args": arguments("claude-desktop", 16000)}}
        },
        "gemini": ["gemini", *USER, "bbridge", program, "--", *arguments("gemini", 16000)],
        "codex": ["codex", "mcp", "add", "bbridge", "--", program, *arguments("codex", 8000)],
        "cursor": {"mcpServers": {"bbridge": {**typed, "args": arguments("cursor", 8000)}}},
        "vscode": {"servers": {"bbridge": {**typed, "args": arguments("vscode", 6000)}}},
    }


def test_without_a_key_there_is_no_header():
    assert "Authorization" not in render("http://127.0.0.1:17833/mcp", None)


@pytest.mark.parametrize(
    ("shell", "expected"),
    [
        ("cmd", r""""C:\My $Tools\it's.exe" "--" "a?b=1&c=2" "a"^%"20"^%"20" --port"""),
        ("powershell", r"""& 'C:\My $Tools\it''s.exe' "--" "a?b=1&c=2" "a%20%20" --port"""),
    ],
)
def test_commands_are_quoted_for_the_shells_of_windows(shell, expected):
    assert command_line([r"C:\My $Tools\it's.exe", "--", "a?b=1&c=2", "a%20%20", "--port"], shell) == expected


def test_the_shell_follows_from_the_platform_and_the_environment():
    assert (
        current_shell("darwin", {"PROMPT": "%"}) == current_shell("win32", {"MSYSTEM": "MINGW64"}) == "posix"
    )
    assert (current_shell("win32", {"PROMPT": "$P$G"}), current_shell("win32", {})) == ("cmd", "powershell")


def test_printed_settings_connect_and_keep_a_files_bytes_out_of_the_reply(shell, gateway):
    server = json.loads(shell.bbridge("settings", "VS Code", "--browser-id", "laptop").stdout)["servers"][
        "bbridge"
    ]
    assert server["headers"] == {"Authorization": f"Bearer {agent_key(gateway.token)}"}
    data = base64.b64encode(bytes(range(256))).decode()
    with (
        FakeBrowser(gateway, browser_id="laptop").welcomed() as browser,
        Agent(server["url"], agent_key(gateway.token)) as agent,
    ):
        call = agent.start("browser_download", url="http://a.test/")
        browser.answer(browser.receive(), {"name": "a.zip", "mimeType": "application/zip", "data": data})
        (block,) = call.result(10).content
    assert "\nomitted: " in block.text and "bbridge call download" in block.text


@posix_only("the printed path of Python is one that only Windows can start")
def test_printed_stdio_settings_share_the_port_of_a_running_gateway(shell):
    policy = ["--permission", "navigate-allowlist", "--allow-site", "a.test"]
    port = shell.start("bbridge", "serve", "--host", "127.0.0.1", "--port", "0", *policy).port()
    printed = shell.bbridge("settings", "claude-desktop", "--url", f"127.0.0.1:{port}").stdout
    with Agent(StdioServerParameters(**json.loads(printed)["mcpServers"]["bbridge"], env=shell.env)) as agent:
        (block,) = agent.raw("browser_status").content
    assert "\npermission: navigate-allowlist\n" in block.text and "a.test" in block.text


def test_stdio_settings_stay_on_the_address_that_the_environment_names(shell):
    environment = {"BROWSER_BRIDGE_URL": f"127.0.0.1:{free_port()}"}

    printed = shell.bbridge("settings", "claude-desktop", env=environment).stdout

    assert "--host 127.0.0.1" in " ".join(json.loads(printed)["mcpServers"]["bbridge"]["args"])


def test_stdio_settings_that_could_not_start_are_not_printed(shell):
    other = ["--url", f"127.0.0.1:{free_port()}", "--bearer", "a-token-that-is-not-kept-here"]

    assert "BROWSER_BRIDGE_TOKEN" in shell.fails("settings", "claude-desktop", *other).stderr
    assert "Claude Desktop" not in shell.bbridge("settings", *other).stdout


def test_mistakes_are_named(shell):
    assert "claude-code" in shell.fails("settings", "emacs").stderr
    assert "--bearer" in shell.fails("settings", "codex", "--url", "https://relay.test").stderr
    assert "--oauth" in shell.fails("settings", "claude-desktop", "--url", "https://relay.test").stderr


def test_the_manual_shows_the_settings_that_are_printed():
    manual = (ROOT / "docs/install.md").read_text()
    by_http = http_settings("http://127.0.0.1:17833/mcp", "bba_KEY", "posix")
    by_stdio = stdio_settings(["bbridge", "mcp", "--permission", "navigate-allowlist"], "posix")
    assert [text for text in [*by_http.values(), *by_stdio.values()] if text not in manual] == []
