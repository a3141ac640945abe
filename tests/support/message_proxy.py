"""A WebSocket proxy on loopback that records a link's messages, and can tamper with them."""

import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

# What each passes on in place of two messages in a row.
TAMPERINGS = {
    "altered": lambda one, two: [one[:-1] + bytes([one[-1] ^ 1]), two],
    "shortened": lambda one, two: [one[:-1], two],
    "dropped": lambda one, two: [two],
    "repeated": lambda one, two: [one, one, two],
    "reordered": lambda one, two: [two, one],
}


class MessageProxy:
    def __init__(self, target):
        self.seen = {"to gateway": [], "to browser": []}
        self.connections = 0
        self._target = target
        self._tampering = {}
        self._server = serve(self._join, "127.0.0.1", 0, compression=None)
        self.ws_url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.shutdown()

    @property
    def recording(self):
        messages = [*self.seen["to gateway"], *self.seen["to browser"]]
        return b"".join(each.encode() if isinstance(each, str) else each for each in messages)

    def tamper(self, direction, how):
        """Applies to the next two messages in that direction."""
        self._tampering[direction] = TAMPERINGS[how]

    def _join(self, browser):
        self.connections += 1
        with suppress(OSError), connect(self._target, proxy=None) as gateway:
            threading.Thread(target=self._copy, args=(gateway, browser, "to browser"), daemon=True).start()
            self._copy(browser, gateway, "to gateway")

    def _copy(self, source, sink, direction):
        with suppress(ConnectionClosed):
            for message in source:
                self.seen[direction].append(message)
                tamper = self._tampering.pop(direction, None)
                for each in tamper(message, source.recv()) if tamper else [message]:
                    sink.send(each)
        sink.close(source.close_code if 4000 <= (source.close_code or 0) < 5000 else 1000)
