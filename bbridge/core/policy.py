"""What agents may do. The server enforces the tier; the extension enforces all of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Tier(StrEnum):
    READ = "read-only"
    NAVIGATE = "navigate-allowlist"
    FULL = "full"

    def covers(self, other: "Tier") -> bool:
        return _ORDER.index(self) >= _ORDER.index(other)


_ORDER = list(Tier)


@dataclass(frozen=True, slots=True)
class Policy:
    permission: Tier = Tier.READ
    allow_urls: tuple[str, ...] = ()
    allow_sites: tuple[str, ...] = ()
    allow_foreign_tabs: bool = False

    @property
    def restricts_urls(self) -> bool:
        return bool(self.allow_urls or self.allow_sites)

    def to_wire(self) -> dict[str, Any]:
        return {
            "permission": self.permission.value,
            "allowUrls": list(self.allow_urls),
            "allowSites": list(self.allow_sites),
            "allowForeignTabs": self.allow_foreign_tabs,
        }
