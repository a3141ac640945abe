"""Both ends of the link, written from docs/protocol.md on the `noiseprotocol` package.

It shares no code with bbridge, so every test that uses it also checks the two against each other.
"""

import base64
import hashlib
import hmac
import itertools
import json
import threading

from noise.connection import NoiseConnection

JSON, PIECE, CONTINUED = range(3)
CONTENT_BYTES = 65_518
WHOLE_BYTES = 65_536


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def fingerprint_from(agent_key):
    return sha256(agent_key)


def fingerprint_of(token):
    return fingerprint_from("bba_" + sha256(f"bbridge-agent:{token}"))


def proof_for(token, handshake_hash):
    return hmac.new(bytes.fromhex(sha256(f"bbridge-proof:{token}")), handshake_hash, "sha256").hexdigest()


class End:
    """One end's records and pieces. `write` sends a WebSocket message."""

    def __init__(self, write, fingerprint, browser_id, *, dials):
        self.noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_AESGCM_SHA256")
        self.noise.set_as_initiator() if dials else self.noise.set_as_responder()
        self.noise.set_psks(bytes.fromhex(sha256(f"bbridge-handshake:{fingerprint}")))
        self.noise.set_prologue(f"bbridge 5 {browser_id}".encode())
        self.noise.start_handshake()
        self._write = write
        self._lock = threading.Lock()
        self._partial = []
        self._incoming = {}
        self._transfers = itertools.count(1 if dials else 2, 2)

    def write_handshake(self):
        return base64.b64encode(self.noise.write_message()).decode()

    def read_handshake(self, message):
        self.noise.read_message(base64.b64decode(message["noise"]))

    def send_bytes(self, content, kind=JSON):
        with self._lock:
            for at in range(0, len(content), CONTENT_BYTES):
                own = CONTINUED if at + CONTENT_BYTES < len(content) else kind
                self._write(self.noise.encrypt(bytes([own]) + content[at : at + CONTENT_BYTES]))

    def send(self, message):
        self.send_bytes(json.dumps(message).encode())

    def send_in_pieces(self, message, *files, mark="the-file-"):
        """It does not wait for the acknowledgements."""
        text, transfer = json.dumps(message).encode(), next(self._transfers)
        subject = {"of": message["type"], "id": message["id"], "sizes": [len(text), *map(len, files)]}
        self.send({"type": "begin", "transfer": transfer, "mark": mark, **subject})
        content = b"".join([text, *files])
        for at in range(0, len(content), 2**17):
            self.send_bytes(transfer.to_bytes(4) + content[at : at + 2**17], PIECE)

    def read(self, record):
        """The message, if this record completes one that is not about pieces."""
        plaintext = self.noise.decrypt(record)
        self._partial.append(plaintext[1:])
        if plaintext[0] == CONTINUED:
            return None
        content, self._partial = b"".join(self._partial), []
        if plaintext[0] == PIECE:
            return self._read_piece(int.from_bytes(content[:4]), content[4:])
        message = json.loads(content)
        if message["type"] == "begin":
            self._incoming[message["transfer"]] = message, bytearray()
        return None if message["type"] in ("begin", "ack", "abort") else message

    def _read_piece(self, transfer, data):
        self.send({"type": "ack"})
        begin, content = self._incoming[transfer]
        content += data
        if len(content) < sum(begin["sizes"]):
            return None
        del self._incoming[transfer]
        ends = itertools.pairwise(itertools.accumulate(begin["sizes"], initial=0))
        text, *files = (bytes(content[start:end]) for start, end in ends)
        for index, file in enumerate(files):
            text = text.replace(f'"{begin["mark"]}{index}"'.encode(), b'"%s"' % base64.b64encode(file))
        return json.loads(text)
