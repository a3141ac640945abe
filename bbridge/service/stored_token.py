"""The token that a gateway stores in the user's config folder when it is given none."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from bbridge.core.errors import ConfigError
from bbridge.core.tokens import clean_token, new_strict_token
from bbridge.core.typed import decode_text


def stored_token_path() -> Path:
    return platformdirs.user_config_path("bbridge", appauthor=False) / "token"


def read_stored_token() -> str | None:
    """The stored token, or None if there is none yet."""
    path = stored_token_path()
    try:
        return clean_token(decode_text(path.read_bytes()), str(path))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(f"cannot read the token in {path} ({error}); delete it or pass --token T") from None


def ensure_stored_token() -> str:
    """The stored token, made on first use."""
    if token := read_stored_token():
        return token
    path = stored_token_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Several agents may start at once. A link appears whole, with mode 0600, and the first one wins.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            # Closed first: Windows lets nobody else read an open draft.
            draft.write_text(f"{new_strict_token()}\n")
            with suppress(FileExistsError):
                os.link(draft, path)
        return clean_token(decode_text(path.read_bytes()), str(path))
    except OSError as error:
        raise ConfigError(f"cannot store a token in {path} ({error.strerror}); pass --token T") from None
