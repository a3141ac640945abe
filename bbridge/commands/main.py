"""The entry point. It imports only the command that was asked for, so that each starts quickly."""

import io
import os
import sys
from importlib import import_module

from bbridge import __version__
from bbridge.client.errors import Error
from bbridge.commands.failure import CommandError
from bbridge.core.errors import ConfigError

COMMANDS = {
    "demo": "Show bbridge at work in a throw-away browser",
    "serve": "Run the gateway",
    "mcp": "Run the gateway, with MCP on stdin and stdout too",
    "relay": "Run a relay, for agents and browsers that cannot reach each other",
    "settings": "Print the settings for an MCP client, ready to paste",
    "extension": "Write the browser extension, already paired if you like",
    "token": "Make a token, or add one to a relay's registry",
    "key": "Make, list or revoke keys, each with limits for one agent",
    "call": "Call one tool and print its result",
    "run": "Run a routine, once or for each row of a CSV file",
    "doctor": "Find the broken link between an agent and a browser",
    "skill": "Install the skill that teaches an agent `bbridge call`",
}


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    _use_utf8()
    if name == "help":
        name, arguments = (arguments[0], ["--help"]) if arguments else ("--help", [])
    if name in ("-h", "--help"):
        print(_overview())
    elif name in ("-V", "--version"):
        print(f"bbridge {__version__}")
    elif name in COMMANDS:
        _run(name, ["--help"] if arguments == ["-h"] else arguments)
    else:
        # What was typed is left out, because it may be an option that holds a token.
        sys.exit(f"bbridge: the first word must be a command: {', '.join(COMMANDS)}. See bbridge --help.")


def _run(name: str, arguments: list[str]) -> None:
    try:
        import_module(f"bbridge.commands.{name}").run(arguments)
        sys.stdout.flush()
    except (CommandError, ConfigError, Error) as error:
        sys.exit(f"bbridge {name}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        what = f"cannot use {error.filename}: " if error.filename else ""
        sys.exit(f"bbridge {name}: {what}{error.strerror or error}.")


def _overview() -> str:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: bbridge COMMAND [options]\n\n"
        "bbridge lets an agent use a person's real browser, over MCP.\n\n"
        f"{commands}\n\n"
        "`bbridge COMMAND --help` lists a command's options; `bbridge --version` prints the version."
    )


def _use_utf8() -> None:
    """Pages hold any character, and a pipe on Windows would otherwise get the local code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):  # PowerShell may begin a pipe with a byte order mark.
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
