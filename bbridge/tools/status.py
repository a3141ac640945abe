"""browser_status, answered from the hello and the events, so it works when the browser hangs."""

from typing import Any

from bbridge import __version__
from bbridge.browsers.switchboard import Switchboard
from bbridge.core.keys import Key
from bbridge.core.policy import Tier
from bbridge.tools.fields import Field, ListOf, MapOf, Shape, Type, one_of
from bbridge.tools.shared_results import BLOCKED_NAVIGATION

_TIER = one_of(*map(str, Tier))
_KEY = Shape(
    "KeyLimits",
    {
        "name": Field("string", always=True),
        "permission": Field(_TIER, always=True),
        "allowSites": Field(ListOf("string"), always=True),
        "expires": Field("string", always=True),
    },
)
_LOGIN = Shape(
    "Login",
    {
        **dict.fromkeys(("name", "site", "user"), Field("string", always=True)),
        "hasCode": Field("boolean", always=True),
    },
)
_VIA = Shape(
    "ViaState",
    {
        "relay": Field("string", always=True),
        "problem": Field("string", "Why the gateway is not connected to the relay."),
    },
)
_REFUSAL = Shape("Refusal", {"code": Field("integer", always=True), "reason": Field("string", always=True)})


def _field(kind: Type, doc: str = "", always: bool = True, **marks: bool) -> Field:
    return Field(kind, doc, always, by_gateway=True, **marks)


STATUS_FIELDS = {
    "connected": _field("boolean"),
    "browserId": _field("string"),
    "client": _field(MapOf("string"), "The extension's name, version and browser.", nullable=True),
    "gatewayVersion": _field("string"),
    "permission": _field(_TIER, "The lower of the gateway's tier and the person's ceiling."),
    "allowForeignTabs": _field("boolean"),
    "allowUrlsEnabled": _field("boolean"),
    "allowUrls": _field(ListOf("string")),
    "allowSites": _field(ListOf("string")),
    "navBlocked": _field(ListOf(BLOCKED_NAVIGATION), from_page=True),
    "browsers": _field(ListOf("string"), "The ids that are online with your token."),
    "key": _field(_KEY, always=False),
    "paused": _field("boolean", always=False),
    "ceiling": _field(_TIER, always=False),
    "hostAccess": _field("boolean", always=False),
    "urlGuard": _field("string", always=False),
    "urlGuardNote": _field("string", always=False),
    "logins": _field(ListOf(_LOGIN), "The logins that this agent may use.", always=False),
    "via": _field(_VIA, "With `--via`: the relay, and any `problem` in reaching it.", always=False),
    "refused": _field(
        _REFUSAL,
        "Why a browser that dials in with this id is offline: its version, its token, or failed logins.",
        always=False,
    ),
}

_SHOWN_STATE = ("paused", "ceiling", "hostAccess", "urlGuard", "urlGuardNote")


def status(board: Switchboard, owner: str, browser_id: str, key: Key | None = None) -> dict[str, Any]:
    whole = _for_token(board, owner, browser_id)
    link = board.slots.find(owner, browser_id)
    if link and isinstance(logins := link.state.get("logins"), list):
        whole["logins"] = _logins_for(logins, key)
    return _for_key(whole, key) if key else whole


def _logins_for(logins: list[Any], key: Key | None) -> list[dict[str, Any]]:
    """The browser lists each login's agents: keys by their id, and those that have the token as null."""
    return [
        {name: each.get(name) for name in _LOGIN.fields}
        for each in logins
        if isinstance(each, dict)
        and isinstance(agents := each.get("agents"), list)
        and (key.id if key else None) in agents
    ]


def _for_key(whole: dict[str, Any], key: Key) -> dict[str, Any]:
    """A key learns its own limits, and nothing of other agents or browsers."""
    narrowed = {
        "key": key.shown(),
        "permission": key.tier if whole["permission"].covers(key.tier) else whole["permission"],
        "allowForeignTabs": False,
        "navBlocked": [
            each for each in whole["navBlocked"] if isinstance(each, dict) and each.get("key") == key.id
        ],
        "browsers": [each for each in whole["browsers"] if each == key.browser_id],
    }
    if key.sites:
        narrowed |= {"allowUrlsEnabled": True, "allowSites": list(key.sites)}
        if whole.get("urlGuard") == "off":
            narrowed["urlGuard"] = "before-request"
    return whole | narrowed


def _for_token(board: Switchboard, owner: str, browser_id: str) -> dict[str, Any]:
    link = board.slots.find(owner, browser_id)
    state = link.state if link else {}
    policy = board.policy
    ceiling = next((tier for tier in Tier if tier == state.get("ceiling")), Tier.FULL)
    blocked = state.get("navBlocked")
    problem = {"problem": board.relay_problem} if board.relay_problem else {}
    refused = None if link else board.refused.find(owner, browser_id)
    return {
        "connected": link is not None,
        "browserId": browser_id,
        "client": link.client if link else None,
        "gatewayVersion": __version__,
        "permission": policy.permission if ceiling.covers(policy.permission) else ceiling,
        "allowForeignTabs": policy.allow_foreign_tabs and not state.get("ownTabsOnly"),
        "allowUrlsEnabled": policy.restricts_urls,
        "allowUrls": list(policy.allow_urls),
        "allowSites": list(policy.allow_sites),
        "navBlocked": blocked[-20:] if isinstance(blocked, list) else [],
        "browsers": board.slots.ids_of(owner),
        **({"via": {"relay": board.via.relay.socket_url, **problem}} if board.via else {}),
        **{key: state[key] for key in _SHOWN_STATE if key in state},
        **({"refused": refused._asdict()} if refused else {}),
    }
