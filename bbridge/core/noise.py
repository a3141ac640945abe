"""Noise_NNpsk0_25519_AESGCM_SHA256, with the names of https://noiseprotocol.org/noise.html (revision 34).

    -> psk, e
    <- e, ee

extension/background/link/noise.js is the other end.
"""

import hashlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

_NAME = b"Noise_NNpsk0_25519_AESGCM_SHA256"  # It has a hash's length, so it is used unhashed.
_KEY_BYTES = 32


class NoiseError(Exception):
    """A message was made with another key, or was altered, repeated or moved."""


class CipherState:
    """It keeps only the key. An AESGCM takes 2 µs to make and over 1 KB to keep, and most links are idle."""

    __slots__ = ("_count", "_key")

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._count = 0

    def encrypt(self, plaintext: bytes, associated: bytes = b"") -> bytes:
        return AESGCM(self._key).encrypt(self._nonce(), plaintext, associated)

    def decrypt(self, ciphertext: bytes, associated: bytes = b"") -> bytes:
        try:
            return AESGCM(self._key).decrypt(self._nonce(), ciphertext, associated)
        except InvalidTag:
            raise NoiseError from None

    def _nonce(self) -> bytes:
        self._count += 1
        return (self._count - 1).to_bytes(12)


class Handshake:
    """The initiator writes and then reads; the responder reads and then writes. After that, `split`."""

    def __init__(self, psk: bytes, prologue: bytes, ephemeral: X25519PrivateKey | None = None) -> None:
        self.hash = self._chaining_key = _NAME
        self._ephemeral = ephemeral
        self._own_key: X25519PrivateKey | None = None
        self._remote_key: X25519PublicKey | None = None
        self._mix_hash(prologue)
        self._chaining_key, hashed, _ = self._derive(psk, 3)
        self._mix_hash(hashed)

    def write(self, payload: bytes = b"") -> bytes:
        self._own_key = self._ephemeral or X25519PrivateKey.generate()
        public = self._own_key.public_key().public_bytes_raw()
        ciphertext = self._mix_ephemeral(public).encrypt(payload, self.hash)
        self._mix_hash(ciphertext)
        return public + ciphertext

    def read(self, message: bytes) -> bytes:
        """The payload. Raises NoiseError."""
        public, ciphertext = message[:_KEY_BYTES], message[_KEY_BYTES:]
        if len(public) < _KEY_BYTES:
            raise NoiseError
        self._remote_key = X25519PublicKey.from_public_bytes(public)
        payload = self._mix_ephemeral(public).decrypt(ciphertext, self.hash)
        self._mix_hash(ciphertext)
        return payload

    def split(self) -> tuple[CipherState, CipherState]:
        """For what the initiator sends, and for what the responder sends."""
        first, second = self._derive(b"", 2)
        return CipherState(first), CipherState(second)

    def _mix_ephemeral(self, public: bytes) -> CipherState:
        """The token `e`, and `ee` once both keys are known."""
        self._mix_hash(public)
        self._chaining_key, key = self._derive(public, 2)
        if self._own_key and self._remote_key:
            try:
                shared = self._own_key.exchange(self._remote_key)
            except ValueError:  # A point of low order.
                raise NoiseError from None
            self._chaining_key, key = self._derive(shared, 2)
        return CipherState(key)

    def _mix_hash(self, data: bytes) -> None:
        self.hash = hashlib.sha256(self.hash + data).digest()

    def _derive(self, material: bytes, count: int) -> list[bytes]:
        keys = HKDF(SHA256(), count * _KEY_BYTES, salt=self._chaining_key, info=None).derive(material)
        return [keys[at : at + _KEY_BYTES] for at in range(0, len(keys), _KEY_BYTES)]
