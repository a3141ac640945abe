"""A stand-in for the extension: a real WebSocket that says exactly what a test tells it to."""

import json

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bbridge import __version__

from .programs import ON_WINDOWS
from .protocol import End, fingerprint_of, proof_for

TIMEOUT = 60 if ON_WINDOWS else 10  # A command takes seconds to start under Wine.


class FakeBrowser:
    """Connects and logs in, with `fields` changed in the login.

    `hello` changes fields of the hello, and `hello=False` sends nothing. `fingerprint` replaces the token's.
    """

    def __init__(
        self,
        gateway,
        token=None,
        browser_id="default",
        hello=None,
        socket_options=None,
        fingerprint=None,
        **fields,
    ):
        options = {"max_size": None, "proxy": None, "close_timeout": 1}
        self.socket = connect(
            getattr(gateway, "ws_url", gateway), **options | (socket_options or {})
        ).__enter__()
        self.is_refused = False
        if hello is not False:
            token = gateway.token if token is None else token
            self.log_in(token, browser_id, hello, fingerprint, **fields)

    def log_in(self, token, browser_id, hello=None, fingerprint=None, **fields):
        self.end = End(self.socket.send, fingerprint or fingerprint_of(token), browser_id, dials=True)
        first = {"type": "hello", "proto": 5, "browserId": browser_id, "noise": self.end.write_handshake()}
        self.socket.send(json.dumps(first | (hello or {})))
        try:
            reply = json.loads(self.socket.recv(TIMEOUT))
        except ConnectionClosed:
            return
        self.is_refused = reply["type"] == "refused"
        if not self.is_refused:
            self.end.read_handshake(reply)
            self.is_proven = self.receive()["proof"] == proof_for(token, self.end.noise.get_handshake_hash())
            client = {"name": "fake", "version": __version__, "browser": "none"}
            self.send(**{"type": "login", "auth": token, "client": client} | fields)

    def welcomed(self):
        assert not self.is_refused
        self.welcome = self.receive()
        assert self.welcome["type"] == "welcome"
        return self

    def send(self, **message):
        self.end.send(message)

    def receive(self):
        while not (message := self.end.read(self.socket.recv(TIMEOUT))):
            pass
        return message

    def answer(self, request, result):
        self.send(type="result", id=request["id"], ok=True, result=result)

    def fail(self, request, **error):
        self.send(type="result", id=request["id"], ok=False, error=error)

    def sync(self):
        """Returns once the gateway has handled all that was sent; fails if it sent anything meanwhile."""
        self.send(type="ping")
        assert self.receive() == {"type": "pong"}

    def close_code(self):
        """A refused token counts as the code that its socket is closed with in the end."""
        if self.is_refused:
            return 4003
        try:
            while True:
                frame = self.socket.recv(TIMEOUT)
                assert (message := self.end.read(frame))["type"] == "close", (
                    f"Expected a close, not {message}"
                )
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else None

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
