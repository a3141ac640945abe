"""The encrypted channel of a link: its handshake and its records. docs/protocol.md has the format."""

import base64
import hmac
import json
from enum import IntEnum

from bbridge.core import limits, wire
from bbridge.core.noise import CipherState, Handshake, NoiseError
from bbridge.core.tokens import fingerprint, handshake_key, proof_key

_CONTENT_BYTES = limits.RECORD_BYTES - 17  # Less the kind and the tag.


class Kind(IntEnum):
    """A record's first byte."""

    JSON = 0
    PIECE = 1
    CONTINUED = 2


class MessageTooLargeError(Exception):
    pass


class Channel:
    __slots__ = ("_partial", "_receiving", "_sending", "hash")

    def __init__(self, sending: CipherState, receiving: CipherState, handshake_hash: bytes) -> None:
        self.hash = handshake_hash
        self._sending, self._receiving = sending, receiving
        self._partial = bytearray()

    def seal(self, message: bytes, kind: Kind = Kind.JSON) -> list[bytes]:
        """The message's records. They must be sent at once, and in order."""
        *earlier, last = range(0, len(message) or 1, _CONTENT_BYTES)
        parts = [(Kind.CONTINUED, at) for at in earlier] + [(kind, last)]
        return [
            self._sending.encrypt(own.to_bytes() + message[at : at + _CONTENT_BYTES]) for own, at in parts
        ]

    def open(self, record: bytes) -> tuple[Kind, bytes] | None:
        """The message, if this record ends one. Raises NoiseError or MessageTooLargeError."""
        plaintext = self._receiving.decrypt(record)
        if not plaintext or plaintext[0] > Kind.CONTINUED:
            raise NoiseError
        kind, content = Kind(plaintext[0]), plaintext[1:]
        if kind is Kind.CONTINUED or self._partial:
            self._partial += content
            if len(self._partial) > limits.MESSAGE_BYTES:
                raise MessageTooLargeError
            if kind is Kind.CONTINUED:
                return None
            content, self._partial = bytes(self._partial), bytearray()
        return kind, content

    def proof(self, key: str) -> str:
        """Shows that the sender has a token's proof key. It is good for this channel only."""
        return hmac.new(bytes.fromhex(key), self.hash, "sha256").hexdigest()


class Responder:
    """The gateway's side of the handshake."""

    def __init__(self, hello: wire.Hello, owner: str) -> None:
        """Raises NoiseError unless the hello was made with this owner's key. That takes no key exchange."""
        self.owner = owner
        self._handshake = _handshake(owner, hello.browser_id)
        self._handshake.read(hello.noise)

    def reply(self) -> tuple[bytes, Channel]:
        """Raises NoiseError."""
        frame = wire.handshake(self._handshake.write())
        receiving, sending = self._handshake.split()
        return frame, Channel(sending, receiving, self._handshake.hash)


class Initiator:
    """The side that dials and logs in, as an extension does."""

    def __init__(self, token: str, browser_id: str) -> None:
        self._token, self._browser_id = token, browser_id
        self._handshake = _handshake(fingerprint(token), browser_id)

    def hello(self) -> bytes:
        return wire.hello(self._browser_id, self._handshake.write())

    def accept(self, frame: bytes) -> Channel:
        """Takes the gateway's first frame. Raises NoiseError if that is a refusal or a forgery."""
        try:
            self._handshake.read(base64.b64decode(json.loads(frame)["noise"]))
        except (ValueError, LookupError, TypeError):
            raise NoiseError from None
        return Channel(*self._handshake.split(), self._handshake.hash)

    def is_proof(self, channel: Channel, proof: str) -> bool:
        return hmac.compare_digest(proof.encode(), channel.proof(proof_key(self._token)).encode())


def _handshake(owner: str, browser_id: str) -> Handshake:
    return Handshake(handshake_key(owner), f"bbridge {wire.PROTOCOL} {browser_id}".encode())
