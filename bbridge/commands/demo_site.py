"""The page that `bbridge demo` works on, and the record of what its form sent."""

from importlib.resources import files

from twisted.web.resource import Resource
from twisted.web.server import Request


class SeedLibrary(Resource):
    isLeaf = True

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.reservations: list[dict[str, str]] = []

    def render_GET(self, request: Request) -> bytes:
        request.setHeader("Content-Type", "text/html; charset=utf-8")
        return files("bbridge.commands").joinpath("assets/demo.html").read_bytes()

    def render_POST(self, request: Request) -> bytes:
        sent = (request.args or {}).items()
        form = {name.decode(errors="replace"): values[0].decode(errors="replace") for name, values in sent}
        self.reservations.append(form)
        request.setHeader("Content-Type", "text/plain; charset=utf-8")
        return f"Reserved {form.get('seeds')} seeds for {form.get('name')}.".encode()
