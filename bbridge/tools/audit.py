"""--audit-log: one JSON line for each call."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from bbridge.core import log
from bbridge.core.errors import ConfigError
from bbridge.tools.catalog import TOOLS
from bbridge.tools.pipeline import CallRecord


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._append(b"")
        except OSError as error:
            raise ConfigError(
                f"--audit-log {path}: {error.strerror}; name a file that can be written"
            ) from None

    def __call__(self, record: CallRecord) -> None:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.started, UTC).isoformat(timespec="milliseconds"),
            "agent": record.agent,
            "browser": record.browser_id,
            "tool": record.tool if record.tool in TOOLS else "unknown",
            "site": record.site[:255] or None,
            "outcome": record.outcome,
            "durationMs": round(record.seconds * 1000, 1),
        }
        if record.steps:
            line["steps"] = record.steps
        try:
            self._append(json.dumps(line, separators=(",", ":")).encode() + b"\n")
        except OSError as error:
            log.rationed("audit_log_failed", path=self._path, reason=error.strerror)

    def _append(self, data: bytes) -> None:
        # Opening it for each line costs microseconds, and lets logrotate move the file at any time.
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, data)
        finally:
            os.close(descriptor)
