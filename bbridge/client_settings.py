"""Settings for the common MCP clients, ready to paste."""

import json
import shlex
import textwrap
from collections.abc import Sequence

_NAME = "bbridge"
_CODEX_FILE = "Codex, in ~/.codex/config.toml"
_CURSOR_FILE = "Cursor, in ~/.cursor/mcp.json"
_VS_CODE_FILE = "VS Code, in .vscode/mcp.json"


def http_settings(mcp_url: str, agent_key: str | None) -> dict[str, str]:
    """Where each client takes its settings, and what goes there. No key means no header."""
    headers = {"headers": {"Authorization": f"Bearer {agent_key}"}} if agent_key else {}
    flag = ["--header", f"Authorization: Bearer {agent_key}"] if agent_key else []
    add = ["mcp", "add", "--transport", "http", _NAME, mcp_url, *flag]
    toml = f"[mcp_servers.{_NAME}]\nurl = {_json(mcp_url)}"
    if agent_key:  # `codex mcp add` has no flag for a header.
        toml += f"\nhttp_headers = {{ Authorization = {_json(f'Bearer {agent_key}')} }}"
    return {
        "Claude Code": shlex.join(["claude", *add]),
        "Gemini CLI": shlex.join(["gemini", *add]),
        _CODEX_FILE: toml,
        _CURSOR_FILE: _json({"mcpServers": {_NAME: {"url": mcp_url, **headers}}}),
        _VS_CODE_FILE: _json({"servers": {_NAME: {"type": "http", "url": mcp_url, **headers}}}),
    }


def stdio_settings(command: Sequence[str]) -> dict[str, str]:
    """The same for a client that starts `command` itself."""
    program, *arguments = command
    server = {"command": program, "args": arguments}
    return {
        "Claude Code": shlex.join(["claude", "mcp", "add", _NAME, "--", *command]),
        "Gemini CLI": shlex.join(["gemini", "mcp", "add", _NAME, program, "--", *arguments]),
        "Codex": shlex.join(["codex", "mcp", "add", _NAME, "--", *command]),
        _CURSOR_FILE: _json({"mcpServers": {_NAME: {"type": "stdio", **server}}}),
        _VS_CODE_FILE: _json({"servers": {_NAME: {"type": "stdio", **server}}}),
    }


def render(mcp_url: str, agent_key: str | None, stdio_command: Sequence[str] | None = None) -> str:
    """The HTTP settings for a terminal, followed by the stdio ones if a command is given."""
    text = _listed(http_settings(mcp_url, agent_key))
    if stdio_command:
        text += "\n\n  Or let an agent on this machine start the gateway itself, over stdio:\n"
        text += _listed(stdio_settings(stdio_command))
    return text


def _listed(settings: dict[str, str]) -> str:
    return "\n".join(f"  {place}:\n{textwrap.indent(text, '    ')}" for place, text in settings.items())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
