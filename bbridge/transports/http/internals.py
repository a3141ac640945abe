"""The private names of Twisted that we use, and the only module that may.

tests/server/test_dependencies.py names each, and setup.cfg bounds Twisted's version because of them.
"""

from twisted.web import http
from twisted.web._newclient import HTTP11ClientProtocol as HTTP11ClientProtocol
from twisted.web._newclient import RequestNotSent as RequestNotSent


class InspectableChannel(http.HTTPChannel):
    """An HTTP channel that tells what Twisted knows only privately."""

    _path: bytes

    @property
    def target(self) -> bytes:
        """The path and query of the request line, which a request learns only once its body is in."""
        return self._path

    @property
    def is_answering(self) -> bool:
        return bool(self._handlingRequest)

    @property
    def is_backed_up(self) -> bool:
        """Whether the client has yet to read an answer, or has sent its next request already."""
        return self._waitingForTransport or any(data.strip() for data in (self._buffer, *self._dataBuffer))
