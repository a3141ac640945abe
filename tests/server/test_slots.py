"""No sequence of connects, drops and reloads lets one token reach another's browser."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from twisted.internet.defer import Deferred
from twisted.web.http_headers import Headers

from bbridge.core import limits
from bbridge.core.registry import GatewayTokens, RelayTokens
from bbridge.core.tokens import agent_key, fingerprint
from bbridge.tools.pipeline import Pipeline
from bbridge.transports.http.access import Gatekeeper
from bbridge.transports.http.clients import Proxies
from bbridge.transports.http.refusal import Refusal

from .in_memory import connect, new_board

TOKENS, IDS = ["t1", "t2", "t3"], ["a", "b"]


class Slots(RuleBasedStateMachine):
    """The model is `allowed`, the pairs of token and id that may exist, and `online`, the newest of each."""

    def __init__(self):
        super().__init__()
        self.board = new_board(GatewayTokens(TOKENS))
        self.gate = Gatekeeper(self.board, None, Proxies())
        self.allowed = {(token, name) for token in TOKENS for name in IDS}
        self.online = {}
        self.ever = []

    @rule(token=st.sampled_from(TOKENS), name=st.sampled_from(IDS))
    def connect(self, token, name):
        link, socket = connect(self.board, token, name)
        self.ever.append((link, socket))
        assert socket.close_code == (None if (token, name) in self.allowed else 4003)
        if socket.close_code is None:
            if (token, name) in self.online:
                assert self.online[token, name].close_code == 4005
            self.online[token, name] = socket

    @rule(index=st.integers(0, 50))
    def drop(self, index):
        """Any socket, also one that was replaced or refused long ago."""
        if self.ever:
            _, socket = self.ever[index % len(self.ever)]
            socket.connection.lost("dropped")
            self.online = {slot: other for slot, other in self.online.items() if other is not socket}

    @rule(tokens=st.lists(st.sampled_from(TOKENS), unique=True), as_relay=st.booleans())
    def reload(self, tokens, as_relay):
        if as_relay:
            self.allowed = set(zip(tokens, IDS, strict=False))
            self.board.slots.use_registry(
                RelayTokens({name: fingerprint(token) for token, name in self.allowed})
            )
        else:
            self.allowed = {(token, name) for token in tokens for name in IDS}
            self.board.slots.use_registry(GatewayTokens(tokens))
        for slot in self.online.keys() - self.allowed:
            assert self.online.pop(slot).close_code == 4003

    @invariant()
    def each_call_reaches_its_own_browser_or_none(self):
        self.board.clock.advance(limits.FAILED_LOGIN_WINDOW)
        for token in TOKENS:
            for name in IDS:
                self.check_call(token, name)

    def check_call(self, token, name):
        headers = Headers({"Authorization": [f"Bearer {agent_key(token)}"]})
        verdict = self.gate.admit(f"/mcp/{name}".encode(), headers, "127.0.0.1")
        assert isinstance(verdict, Refusal) == ((token, name) not in self.allowed)
        if isinstance(verdict, Refusal):
            return
        for _, socket in self.ever:
            socket.sent.clear()
        Deferred.fromCoroutine(Pipeline(self.board).call(verdict.caller, "browser_tab_list", {}))
        reached = [socket for _, socket in self.ever if socket.sent]
        assert reached == ([self.online[token, name]] if (token, name) in self.online else [])
        assert self.board.slots.ids_of(verdict.caller.owner) == sorted(
            n for t, n in self.online if t == token
        )


TestSlots = Slots.TestCase
TestSlots.settings = settings(max_examples=40, stateful_step_count=25)
