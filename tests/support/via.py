"""A relay, a gateway that dials it with --via, and a stand-in browser that meets the gateway there."""

import base64

from .fake_browser import FakeBrowser
from .gateway import TOKEN, Gateway

RELAY_TOKEN = "relay-token-0123456789abcdef"
BROWSER_ID = "laptop"


def start_relay(*args):
    return Gateway("--relay", "0", "--relay-token", f"{BROWSER_ID}={RELAY_TOKEN}", *args, token=None)


def relay_pairing(ws_url, token=RELAY_TOKEN, browser_id=BROWSER_ID):
    return f"{ws_url}#token={token}&id={browser_id}"


def browser_pairing(ws_url, token=TOKEN):
    """The content of pairing.json, as docs/protocol.md has it."""
    encoded = base64.urlsafe_b64encode(token.encode()).decode().rstrip("=")
    return {"gateway": ws_url, "token": f"bbv_{encoded}.{RELAY_TOKEN}", "browserId": BROWSER_ID}


def at_relay(relay, role, instance, token=RELAY_TOKEN, **options):
    return FakeBrowser(relay, token, BROWSER_ID, via=role, instance=instance, **options)


def matched(peer):
    while (message := peer.receive()) == {"type": "waiting"}:
        pass
    assert message == {"type": "matched"}
    return peer


def meet(relay, token=TOKEN, instance="a browser", **fields):
    """A stand-in that has been matched, and has sent the gateway its login."""
    browser = matched(at_relay(relay, "browser", instance))
    browser.log_in(token, BROWSER_ID, instance=instance, **fields)
    return browser
