"""A loopback web server that plays every `*.test` host and remembers what it was asked."""

import itertools
import json
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

ROOT = Path(__file__).resolve().parents[2]
HTML = "text/html; charset=utf-8"
FOLDERS = {
    "/node_modules/": ROOT / "node_modules",
    "/python/": max(
        Path("/usr/share/doc").glob("python3.*/html"), default=Path("python3-doc is not installed")
    ),
    "/": ROOT / "tests" / "pages",
}


@dataclass
class Request:
    method: str
    host: str
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Response:
    body: str | bytes | Iterator[str] = ""
    """An iterator's pieces are sent as it gives them."""
    status: int = 200
    type: str | None = HTML
    headers: dict = field(default_factory=dict)


def redirect(url, status=302):
    return Response(status=status, headers={"Location": url})


class Site:
    def __init__(self):
        self.requests = []
        self.folders = dict(FOLDERS)
        self._routes = {}
        self._numbers = itertools.count(1)
        self._released = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path="/", host="a.test"):
        return f"http://{host}:{self.port}/{path.lstrip('/')}"

    def route(self, path, answer, host="a.test"):
        """Serve `path` on every host, and return its URL on `host`.

        `answer` is a Response, HTML, a dict or list (JSON), or a function from a Request to one of those.
        """
        self._routes[path] = answer
        return self.url(path, host)

    def page(self, body, host="a.test", title="Test page", headers=None):
        """Serve a fragment of HTML as a whole page at a new address."""
        html = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><body>{body}'
        return self.route(f"/page-{next(self._numbers)}", Response(html, headers=headers or {}), host)

    def slow(self, path, seconds, answer="", host="a.test"):
        """Serve `path` late; with `seconds` None, not before the next `reset`."""
        released = self._released

        def late(request):
            released.wait(seconds)
            return answer(request) if callable(answer) else answer

        return self.route(path, late, host)

    def seen(self, path=None, host=None):
        return [r for r in self.requests if path in (None, r.path) and host in (None, r.host)]

    def reset(self):
        self._released.set()
        self._released = threading.Event()
        self._routes.clear()
        self.requests.clear()

    def stop(self):
        self.reset()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        answer = self._routes.get(request.path)
        if answer is None:
            return self._file(request.path)
        if callable(answer):
            answer = answer(request)
        if isinstance(answer, dict | list):
            return Response(json.dumps(answer), type="application/json")
        return answer if isinstance(answer, Response) else Response(answer or "")

    def _file(self, path):
        for prefix, folder in sorted(self.folders.items(), reverse=True):
            file = folder / path.removeprefix(prefix)
            if path.startswith(prefix) and ".." not in file.parts and file.is_file():
                kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
                charset = "; charset=utf-8" if kind.startswith("text/") else ""
                return Response(file.read_bytes(), type=kind + charset)
        return Response("<title>Not found</title><h1>Not found</h1>", status=404)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Browsers drop connections whenever a tab closes.
        with suppress(ConnectionError):
            super().handle()

    def respond(self):
        address = urlsplit(self.path)
        request = Request(
            method=self.command,
            host=self.headers.get("Host", "").rsplit(":", 1)[0],
            path=unquote(address.path),
            query=dict(parse_qsl(address.query, keep_blank_values=True)),
            headers=self.headers,
            body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
        )
        response = self.server.site.answer(request)
        body = response.body.encode() if isinstance(response.body, str) else response.body
        self.send_response(response.status)
        is_stream = isinstance(body, Iterator)
        framing = {"Connection": "close"} if is_stream else {"Content-Length": len(body)}
        headers = {"Content-Type": response.type, **framing, **response.headers}
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            for piece in map(str.encode, body) if is_stream else [body]:
                self.wfile.write(piece)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = respond

    def log_message(self, *args):
        pass
