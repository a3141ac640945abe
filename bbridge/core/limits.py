"""Every limit in one place. docs/reliability.md says what happens past each."""

KIB = 1024
MIB = 1024 * KIB

# Bytes
FILE_BYTES = 25 * MIB
MESSAGE_BYTES = 36 * MIB  # A request body or a link's message: the largest file in base64, and room.
ANONYMOUS_BYTES = 16 * KIB  # The same, before a token is accepted.
LINK_BACKLOG_BYTES = 48 * MIB
RECORD_BYTES = 65_535  # Noise's limit, and so that of a WebSocket message.
CHUNK_BYTES = 256 * KIB  # How much is decoded or written before other connections get a turn.
WHOLE_BYTES = 64 * KIB  # A larger message goes in pieces.
PIECE_BYTES = 128 * KIB
FIRST_WINDOW_BYTES, LEAST_WINDOW_BYTES, MOST_WINDOW_BYTES = 96 * KIB, 16 * KIB, 4 * MIB
TOKEN_BUFFER_BYTES = 128 * MIB
DEFAULT_TEXT_BYTES = 16_000  # The text of a result, with its boundary.
ACTION_TEXT_BYTES = 4000
MIN_TEXT_BYTES = 100
MAX_TEXT_BYTES = 1_000_000
DOCUMENT_TEXT_BYTES = 8 * MIB
TASK_MEMORY_BYTES = 512 * MIB
TASK_BYTES = 256 * MIB  # Of the tasks that run or wait.
LINK_TASK_BYTES = 72 * MIB

# Counts
JSON_DEPTH = 100
JSON_VALUES = 500_000
ROUTINE_STEPS = 200
ROUTINE_BYTES = 256 * KIB
RUN_ITEMS = 1000
BATCH_STEPS = 50
CALLS_IN_FLIGHT = 64
KEYS = 100  # Of one pairing.
KEY_SITES = 50
KEY_SITES_CHARACTERS = 2000  # A key names its sites, and must fit in a header.
TOKEN_CONNECTIONS = 512
ANONYMOUS_CONNECTIONS = 4096  # Those that have not shown a token yet.
ANONYMOUS_PER_ADDRESS = 512
ANONYMOUS_FRAMES = 16
VIA_SOCKETS = 8  # Of one browser id's browsers at a relay, and of its gateway.
FAILED_LOGINS = 100
TASK_PROCESSES = 4
LINK_TASK_PROCESSES = 2

# Seconds
FAILED_LOGIN_WINDOW = 60
HEADER_SECONDS = 10
HELLO_SECONDS = 10
REFUSED_SECONDS = 35  # A refused token's socket stays open until its extension has tried again.
STALL_SECONDS = 30
KEEP_ALIVE_SECONDS = 130  # Longer than proxies keep an idle upstream connection, so they close it first.
BROWSER_SECONDS = 45
CALL_SECONDS = 48
# A call of browser_run begins steps for 50 s, and is answered before clients give up at 60 s.
RUN_BROWSER_SECONDS = 58
RUN_CALL_SECONDS = 59
WAITING_SECONDS = 20  # How often a relay tells a socket that it is still waiting.
PROBE_SECONDS = 25
SILENCE_SECONDS = 40
QUEUE_SECONDS = 0.25  # How long pieces may make a small message wait.
WINDOW_KEPT_SECONDS = 5  # After this long unused, the network may have changed.
DRAIN_SECONDS = 5
KEY_SECONDS = 3650 * 86400
CODE_SECONDS = 60
TASK_SECONDS = 20


def browser_seconds(tool: str) -> int:
    return RUN_BROWSER_SECONDS if tool == "browser_run" else BROWSER_SECONDS


def call_seconds(tool: str) -> int:
    return RUN_CALL_SECONDS if tool == "browser_run" else CALL_SECONDS
