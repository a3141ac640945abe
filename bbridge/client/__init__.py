"""A typed, blocking client for a gateway: `Browser`, which raises `Error`."""

from typing import TYPE_CHECKING

from bbridge.client.errors import Error

__all__ = ["Browser", "Error"]

if TYPE_CHECKING:
    from bbridge.client.browser import Browser
else:

    def __getattr__(name: str) -> type:
        """Commands that make no call import this package too, and need not wait for Twisted to load."""
        if name != "Browser":
            raise AttributeError(name)
        from bbridge.client.browser import Browser

        return Browser
