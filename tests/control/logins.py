"""What the tests of logins share."""

import base64
import json
import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

NAVIGATE = ("--permission", "navigate-allowlist")
PASSPHRASE = "correct horse battery"
CODE_KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
STORED = "chrome.storage.local.get(null)"


def valid_codes():
    totp = TOTP(base64.b32decode(CODE_KEY), 6, SHA1(), 30)
    return [totp.generate(time.time() - ago).decode() for ago in (0, 30)]


def command(person, **order):
    """What the options page would send."""
    return person.options.evaluate(
        f"import('./background.js').then(({{ perform }}) => perform({json.dumps(order)}))"
    )


def add_login(person, name, site, password, **terms):
    """Stores a login that is open to the present pairing, without going through the form."""
    settings = person.settings
    draft = {
        "name": name,
        "site": site,
        "user": "ada",
        "password": password,
        "codeKey": {"secret": CODE_KEY, "hash": "SHA-1", "digits": 6, "period": 30},
        "openTo": [f"pairing default {settings['gateway']} {settings['browserId']}"],
    }
    command(person, command="saveLogin", draft=draft | terms, passphrase=PASSPHRASE)


def remove_logins(person):
    for login in person.options.evaluate(STORED).get("logins", {}).get("logins", []):
        command(person, command="removeLogin", id=login["id"])
