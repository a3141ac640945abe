"""The set-up page and the extension zips. Anyone may fetch them, so they hold no secret."""

import base64
import hashlib
import re
from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from twisted.web.resource import Resource
from twisted.web.server import Request

from bbridge import __version__
from bbridge.extension_build import BROWSERS, extension_files, zip_bytes
from bbridge.web.setup_page.wording import BROWSER_NAMES, WORDING


class SetupPage(Resource):
    """Renders the page, in the visitor's language and for their browser."""

    def __init__(self, public_url: str | None) -> None:
        super().__init__()
        self._public_url = public_url

    def render_GET(self, request: Request) -> bytes:
        language = _language(f"{_argument(request, b'lang')},{_header(request, b'accept-language')}")
        browser = _browser(request)
        other_language = next(tag for tag in WORDING if tag != language)
        other_browser = next(name for name in BROWSERS if name != browser)
        words = WORDING[language]
        template, style, script, icon = _assets()
        page = template.substitute(
            words,
            style=style,
            script=script,
            icon=icon,
            version=__version__,
            language=language,
            other_language=other_language,
            other_language_name=WORDING[other_language]["language_name"],
            browser=browser,
            other_browser=other_browser,
            download=words["download"].format(BROWSER_NAMES[browser]),
            switch_browser=words["switch_browser"].format(BROWSER_NAMES[other_browser]),
            load_steps=words[f"load_{browser}"],
            load_note=words[f"note_{browser}"],
            address=escape(self._socket_address(request)),
            address_source="configured" if self._public_url else "guessed",
        )
        request.setHeader("Content-Type", "text/html; charset=utf-8")
        request.setHeader("Content-Security-Policy", _content_policy(f"script-src {_hash(script)}; "))
        request.setHeader("Cache-Control", "no-cache")
        request.setHeader("Vary", "Accept-Language, User-Agent")
        return page.encode()

    def _socket_address(self, request: Request) -> str:
        scheme = "https" if request.isSecure() else "http"
        url = self._public_url or f"{scheme}://{_header(request, b'host') or 'localhost'}"
        return re.sub(r"^http", "ws", url).rstrip("/") + "/"


class ExtensionZip(Resource):
    isLeaf = True

    def __init__(self, browser: str) -> None:
        super().__init__()
        self._browser = browser

    def render_GET(self, request: Request) -> bytes:
        request.setHeader("Content-Type", "application/zip")
        request.setHeader("Content-Disposition", f'attachment; filename="bbridge-{self._browser}.zip"')
        request.setHeader("Cache-Control", "no-cache")
        return _zip(self._browser)


def sign_in_page(languages: str, state: str, browser_id: str, public_url: str) -> str:
    """Where an OAuth sign-in waits or ends. It has no button and no word of the client's."""
    language = _language(languages)
    words = WORDING[language]
    _, style, _, icon = _assets()
    body = words[f"sign_in_{state}_body"].format(browser_id=browser_id, setup=escape(f"{public_url}/"))
    page = Template(files(__package__).joinpath("sign-in.html").read_text("utf-8"))
    return page.substitute(
        language=language, heading=words[f"sign_in_{state}"], body=body, style=style, icon=icon
    )


def sign_in_headers() -> dict[str, str]:
    return {
        "Content-Security-Policy": _content_policy(),
        "X-Frame-Options": "DENY",
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
    }


def _content_policy(scripts: str = "") -> str:
    policy = f"default-src 'none'; img-src data:; style-src {_hash(_assets()[1])}; {scripts}"
    return f"{policy}base-uri 'none'; frame-ancestors 'none'"


def _language(wanted: str) -> str:
    """`wanted` lists languages best first, as browsers do."""
    known = re.search(r"(?:^|,)\s*(en|zh)\b", wanted.lower())
    return "zh-CN" if known and known[1] == "zh" else "en"


def _browser(request: Request) -> str:
    if (asked := _argument(request, b"browser")) in BROWSERS:
        return asked
    return "firefox" if "Firefox/" in _header(request, b"user-agent") else "chromium"


def _header(request: Request, name: bytes) -> str:
    return (request.getHeader(name) or b"").decode("latin-1")


def _argument(request: Request, name: bytes) -> str:
    values: list[bytes] = (request.args or {}).get(name, [b""])
    return values[0].decode("latin-1")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def _zip(browser: str) -> bytes:
    return zip_bytes(extension_files(browser))


@cache
def _assets() -> tuple[Template, str, str, str]:
    """The template, and the style, script and icon that go inline so that a path prefix breaks nothing."""
    html, css, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    extension = extension_files("chromium")
    # Browsers hash the text with its line ends normalised.
    style = extension["pages/base.css"].decode().replace("\r\n", "\n") + css
    return Template(html), style, script, base64.b64encode(extension["icons/on-128.png"]).decode()
