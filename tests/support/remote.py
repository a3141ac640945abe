"""A blocking client for CDP and WebDriver BiDi, which frame their messages alike."""

import itertools
import json
import threading
from collections import deque
from concurrent.futures import Future

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class RemoteError(Exception):
    """The browser refused a command, or a script threw."""


class Remote:
    def __init__(self, url):
        self.events = deque(maxlen=5000)
        self._ids = itertools.count(1)
        self._pending = {}
        opened = Future()
        threading.Thread(target=self._read, args=(url, opened), daemon=True).start()
        self._socket = opened.result(30)

    def send(self, method, params=None, session=None, timeout=30):
        message = {"id": next(self._ids), "method": method, "params": params or {}}
        if session:
            message["sessionId"] = session
        reply = Future()
        self._pending[message["id"]] = reply, session
        self._socket.send(json.dumps(message))
        try:
            answer = reply.result(timeout)
        except TimeoutError:
            raise TimeoutError(f"The browser did not answer {method} within {timeout} s") from None
        if "error" in answer:
            raise RemoteError(f"{method}: {answer['error']} {answer.get('message', '')}")
        return answer["result"]

    def close(self):
        self._socket.close()

    def _read(self, url, opened):
        options = {"max_size": None, "proxy": None, "ping_interval": None, "compression": None}
        try:
            with connect(url, close_timeout=1, **options) as socket:
                opened.set_result(socket)
                for frame in socket:
                    message = json.loads(frame)
                    if message.get("id") in self._pending:
                        self._pending.pop(message["id"])[0].set_result(message)
                        continue
                    self.events.append(message)
                    if message.get("method") == "Target.detachedFromTarget":
                        self._abandon(message["params"]["sessionId"])
        except (OSError, ConnectionClosed) as error:
            if not opened.done():
                opened.set_exception(error)
        for reply, _ in list(self._pending.values()):
            reply.set_result({"error": "the browser closed the connection"})

    def _abandon(self, closed):
        """Chromium never answers the commands of a target that has closed."""
        for number, (reply, session) in list(self._pending.items()):
            if session == closed:
                del self._pending[number]
                reply.set_result({"error": "the target closed"})
