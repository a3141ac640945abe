"""The relay's registry as it is configured: entries from the command line, and a file."""

from collections.abc import Sequence
from pathlib import Path

from bbridge.core.errors import ConfigError
from bbridge.core.registry import Entry, RelayTokens, bind_entries, parse_registry


class RelayRegistry:
    tokens: RelayTokens
    warnings: list[str]

    def __init__(self, fixed: Sequence[Entry], file: Path | None) -> None:
        self._fixed = fixed
        self._file = file
        self.load()
        if not self.tokens.owners:
            raise self._empty()

    def load(self) -> None:
        """Read the file again. On a ConfigError nothing has changed."""
        entries, content = list(self._fixed), b""
        if self._file:
            try:
                content = self._file.read_bytes()
            except OSError as error:
                raise ConfigError(f"cannot read the registry {self._file}: {error.strerror}") from None
        entries += parse_registry(content, str(self._file))
        # A blank file was probably caught half written. One that is all comments removes everyone on purpose.
        if not entries and not content.strip():
            raise self._empty()
        self.tokens = RelayTokens(bind_entries(entries), {entry.owner: entry.proof_key for entry in entries})
        self.warnings = [f"{entry.where}: {entry.warning}" for entry in entries if entry.warning][:10]

    def _empty(self) -> ConfigError:
        where = f"the registry {self._file}" if self._file else "the relay's registry"
        return ConfigError(f"{where} is empty; add a browser with `bbridge token --add ID --file F`")
