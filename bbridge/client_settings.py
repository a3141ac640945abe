"""Settings for the common MCP clients, ready to paste. Each is for the user, and so for every project."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from bbridge.core.shells import command_line

_NAME = "bbridge"
_USER_SCOPE = ("--scope", "user")


@dataclass(frozen=True)
class Setting:
    place: str
    text: str


@dataclass(frozen=True)
class Client:
    """`max_bytes` leaves room for a reply's other fields within what the client shows whole."""

    title: str
    max_bytes: int

    @property
    def reply_query(self) -> dict[str, str]:
        return {"format": "text", "maxBytes": str(self.max_bytes), "binary": "omit"}

    @property
    def reply_flags(self) -> list[str]:
        return ["--format", "text", "--max-bytes", str(self.max_bytes), "--binary", "omit"]


CLIENTS = {
    "claude-code": Client("Claude Code", 16_000),  # It warns from 10,000 tokens.
    "claude-desktop": Client("Claude Desktop", 16_000),
    "codex": Client("Codex", 8_000),  # It cuts at 10,000 tokens, and for some models at 10,000 bytes.
    "cursor": Client("Cursor", 8_000),
    "gemini": Client("Gemini CLI", 16_000),  # It cuts at 40,000 characters.
    "vscode": Client("VS Code", 6_000),  # It moves more than 8,192 characters to a file.
}
STDIO_ONLY = "claude-desktop"  # Its settings file takes no address.
_FILES = {
    "claude-desktop": "claude_desktop_config.json (Settings > Developer > Edit Config)",
    "codex": "~/.codex/config.toml",
    "cursor": "~/.cursor/mcp.json",
    "vscode": "your mcp.json (the command MCP: Open User Configuration)",
}


def over_http(client: str, mcp_url: str, agent_key: str | None, shell: str | None = None) -> Setting:
    """The agent is named after the client, unless the address names it. No key means no header."""
    base, _, query = mcp_url.partition("?")
    url = f"{base}?{urlencode(CLIENTS[client].reply_query | {'agent': client} | dict(parse_qsl(query)))}"
    bearer = f"Bearer {agent_key}"
    server = {"url": url, **({"headers": {"Authorization": bearer}} if agent_key else {})}
    match client:
        case "codex":  # `codex mcp add` has no flag for a header.
            header = f"\nhttp_headers = {{ Authorization = {_json(bearer)} }}" if agent_key else ""
            return _in_file(client, f"[mcp_servers.{_NAME}]\nurl = {_json(url)}{header}")
        case "cursor":
            return _in_file(client, _json({"mcpServers": {_NAME: server}}))
        case "vscode":
            return _in_file(client, _json({"servers": {_NAME: {"type": "http", **server}}}))
    flag = ["--header", f"Authorization: {bearer}"] if agent_key else []
    return _added_by_command(client, [*_USER_SCOPE, "--transport", "http", _NAME, url, *flag], shell)


def over_stdio(client: str, command: Sequence[str], shell: str | None = None) -> Setting:
    """The same for a client that starts `command` itself."""
    is_named = any(each.startswith(("--agent=", "--bearer=")) for each in command)  # A key has its own name.
    program, *arguments = *command, *([] if is_named else ["--agent", client]), *CLIENTS[client].reply_flags
    server = {"command": program, "args": arguments}
    match client:
        case "claude-code":
            return _added_by_command(client, [*_USER_SCOPE, _NAME, "--", program, *arguments], shell)
        case "codex":
            return _added_by_command(client, [_NAME, "--", program, *arguments], shell)
        case "gemini":
            return _added_by_command(client, [*_USER_SCOPE, _NAME, program, "--", *arguments], shell)
        case "claude-desktop":
            return _in_file(client, _json({"mcpServers": {_NAME: server}}))
    section = "servers" if client == "vscode" else "mcpServers"
    return _in_file(client, _json({section: {_NAME: {"type": "stdio", **server}}}))


def http_settings(mcp_url: str, agent_key: str | None, shell: str | None = None) -> dict[str, str]:
    """Where each client takes its settings, and what goes there."""
    settings = (over_http(client, mcp_url, agent_key, shell) for client in CLIENTS if client != STDIO_ONLY)
    return {setting.place: setting.text for setting in settings}


def stdio_settings(command: Sequence[str], shell: str | None = None) -> dict[str, str]:
    settings = (over_stdio(client, command, shell) for client in CLIENTS)
    return {setting.place: setting.text for setting in settings}


def render(mcp_url: str, agent_key: str | None, stdio_command: Sequence[str] | None = None) -> str:
    """The HTTP settings for a terminal, followed by the stdio ones if a command is given."""
    text = _listed(http_settings(mcp_url, agent_key))
    if stdio_command:
        text += "\n\n  Or let an agent on this machine start the gateway itself, over stdio:\n"
        text += _listed(stdio_settings(stdio_command))
    return text


def _added_by_command(client: str, arguments: list[str], shell: str | None) -> Setting:
    program = {"claude-code": "claude", "codex": "codex", "gemini": "gemini"}[client]
    return Setting(CLIENTS[client].title, command_line([program, "mcp", "add", *arguments], shell))


def _in_file(client: str, text: str) -> Setting:
    return Setting(f"{CLIENTS[client].title}, in {_FILES[client]}", text)


def _listed(settings: dict[str, str]) -> str:
    return "\n".join(f"  {place}:\n{textwrap.indent(text, '    ')}" for place, text in settings.items())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
