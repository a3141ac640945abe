"""The page that a person sees on opening the gateway's address: the extension and how to load it."""

from bbridge.web.setup_page.resources import ExtensionZip, SetupPage, sign_in_headers, sign_in_page

__all__ = ["ExtensionZip", "SetupPage", "sign_in_headers", "sign_in_page"]
