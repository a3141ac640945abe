"""A gateway that checks nothing, to show which limits the extension holds by itself."""

import itertools
import json
import queue
import threading
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from noise.exceptions import NoiseInvalidMessage
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.protocol import End, fingerprint_of, proof_for

EVERYTHING = {"permission": "full", "allowUrls": [], "allowSites": [], "allowForeignTabs": True}


class StandIn:
    def __init__(self, close_code=None, token="the-stand-in's-token", version=None, reason="", **policy):
        self.token, self._version, self._reason = token, version, reason
        self.state = {}
        self.end = None
        self.key = None
        self._close_code, self._policy = close_code, EVERYTHING | policy
        self._ids = itertools.count(1)
        self.results = queue.SimpleQueue()
        self._server = serve(self._talk, "127.0.0.1", 0)
        self.ws_url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.shutdown()

    def request(self, method, call_ms=10000, **params):
        """The extension's whole answer."""
        request = {"id": next(self._ids), "method": method, "params": params, "timeoutMs": call_ms}
        request |= {} if self.key is None else {"key": self.key}
        self.end.send({"type": "request", "agent": "intruder", **request})
        return self.results.get(timeout=15)

    def outcome(self, method, **params):
        answer = self.request(method, **params)
        error = answer.get("error") or answer["result"].get("error")
        return error["code"] if error else "ok"

    def _talk(self, socket):
        with suppress(ConnectionClosed):
            hello = json.loads(socket.recv())
            if self._close_code:
                return socket.close(self._close_code, self._reason)
            end = End(socket.send, fingerprint_of(self.token), hello["browserId"], dials=False)
            try:
                end.read_handshake(hello)
            except (InvalidTag, NoiseInvalidMessage):
                return socket.close(4003)
            socket.send(json.dumps({"type": "handshake", "noise": end.write_handshake()}))
            end.send({"type": "proof", "proof": proof_for(self.token, end.noise.get_handshake_hash())})
            for message in filter(None, map(end.read, socket)):
                self.state = message.get("state", self.state)
                if message["type"] == "result":
                    self.results.put(message)
                elif message["type"] == "ping":
                    end.send({"type": "pong"})
                elif message["type"] == "login":
                    self.end = end
                    end.send({"type": "welcome", "policy": self._policy, "gatewayVersion": self._version})
