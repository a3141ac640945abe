"""Print a new random token, and with --add store its hash in a relay's registry file."""

import codecs
import sys
from pathlib import Path

from filelock import SoftFileLock

from bbridge.commands.arguments import Parser, path
from bbridge.commands.failure import CommandError
from bbridge.core.gateway_address import checked_browser_id
from bbridge.core.registry import bind_entries, hashed_line, parse_registry
from bbridge.core.tokens import agent_key, clean_token, new_strict_token, new_token
from bbridge.whole_files import write_whole

_LOCK_SECONDS = 20


def run(arguments: list[str]) -> None:
    parser = Parser("token", __doc__)
    parser.add_argument("--add", metavar="ID", help="the browser id that the new token is for")
    parser.add_argument("--file", type=path, metavar="F", help="the registry file, made if it is missing")
    parser.add_argument("--agent-key", metavar="T", help="print T's agent key instead; - reads T from stdin")
    options = parser.parse(arguments)

    if options.agent_key is not None:
        if options.add is not None or options.file:
            parser.error("--agent-key goes without --add and --file")
        typed = sys.stdin.readline() if options.agent_key == "-" else options.agent_key
        print(agent_key(clean_token(typed, "--agent-key")))
        return
    if (options.add is None) != (options.file is None):
        parser.error("--add ID and --file F go together")
    # Without --add, the token may end up in a registry line that has only its fingerprint.
    token = new_strict_token() if options.file else new_token()
    if options.file:
        browser_id = checked_browser_id(options.add)
        _add(options.file, browser_id, token)
        reload = "restart the relay" if sys.platform == "win32" else "reload the relay (SIGHUP)"
        print(
            f"Added {browser_id} to {options.file}; {reload} to let it in. "
            "The file holds only a hash, so the token is shown this once. Its pairing string is "
            f"wss://RELAY/#token=TOKEN&id={browser_id}",
            file=sys.stderr,
        )
    print(token)


def _add(given: Path, browser_id: str, token: str) -> None:
    # All names of a file share one lock. Windows opens a file to resolve it, which would keep the lock's
    # holder from replacing it.
    file = given.absolute() if sys.platform == "win32" else given.resolve()
    file.parent.stat()  # The lock would make a missing folder.
    # Two additions at once would each write the file without the other's line.
    with SoftFileLock(file.with_name(f".{file.name}.lock"), timeout=_LOCK_SECONDS):
        content = file.read_bytes() if file.exists() else b""
        entries = parse_registry(content, str(given))
        bind_entries(entries)
        for entry in entries:
            if entry.browser_id == browser_id:
                raise CommandError(f"{entry.where} has that id. Choose another, or delete that line first.")
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = content.decode("utf-16", "replace").encode()
        line_end = b"\r\n" if b"\r\n" in content else b"\n"
        if content and not content.endswith(b"\n"):
            content += line_end
        write_whole(file, content + hashed_line(browser_id, token).encode() + line_end, mode=0o600)
