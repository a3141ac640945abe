"""Write the loadable browser extension: a folder, or a zip if the path ends in .zip."""

import argparse
import json
from pathlib import Path

from bbridge.commands.arguments import Parser, path
from bbridge.commands.failure import CommandError
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import AGENT_NAME_RULE, VIA_PREFIX, clean_token, is_agent_name
from bbridge.core.via import Via
from bbridge.extension_build import BROWSERS, write_extension

_SAME_AS = {"chrome": "chromium", "edge": "chromium", "brave": "chromium"}
_PAIRING_OPTIONS = {
    "--gateway": ("URL", "pair it with this address or pairing string; repeat it for several gateways"),
    "--via": ("PAIRING", "in place of --gateway: the relay's pairing string that the gateway has as --via"),
    "--token": ("T", "the token for that gateway"),
    "--browser-id": ("ID", "this browser's name on that gateway"),
    "--name": ("N", "what the popup calls that gateway"),
}
_ADDRESS_OPTIONS = ("--gateway", "--via")
_HOW_TO_LOAD = {
    "chromium": "open chrome://extensions, switch on Developer mode, choose Load unpacked, pick the folder",
    "firefox": "open about:debugging#/runtime/this-firefox, choose Load Temporary Add-on, pick {file}",
}


def run(arguments: list[str]) -> None:
    parser = Parser("extension", __doc__)
    parser.add_argument(
        "--browser", type=_family, choices=BROWSERS, required=True, help="chromium covers Chrome and Edge"
    )
    parser.add_argument("--out", type=path, required=True, metavar="PATH", help="a folder or a .zip file")
    for flag, (metavar, description) in _PAIRING_OPTIONS.items():
        parser.add_argument(flag, metavar=metavar, help=description, action=_InOrder, dest="typed")
    parser.add_argument("--store", action="store_true", help="the build for that browser's store")
    options = parser.parse(arguments)

    pairings = _pairings(options.typed or [])
    if pairings and options.store:
        raise CommandError("a store's build is published, so it cannot hold a token. Leave it unpaired.")
    is_zip = options.out.suffix.lower() == ".zip"
    if not is_zip:
        _refuse_foreign_folder(options.out)
    write_extension(options.browser, options.out, _pairing_file(pairings), options.store)

    steps = _HOW_TO_LOAD[options.browser].format(file="the zip" if is_zip else "its manifest.json")
    unzip = "unzip it, " if is_zip and options.browser == "chromium" else ""
    print(f"Wrote {options.out.absolute()}\nTo load it: {unzip}{steps}.")
    if options.store:
        print("To publish it, upload it as a zip. The manual's page on the stores has the listing's text.")
    if pairings:
        gateways = ", ".join(pairing["gateway"] for pairing in pairings)
        tokens = "their tokens" if pairings[1:] else "the token"
        print(f"It is paired with {gateways} and holds {tokens}, so keep it private.")


def _family(name: str) -> str:
    return _SAME_AS.get(name.lower(), name.lower())


class _InOrder(argparse.Action):
    """Keeps the order of several options, which says what belongs to which --gateway."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, value: object, flag: object = None
    ) -> None:
        namespace.typed = [*(namespace.typed or []), (flag, value)]


def _pairings(typed: list[tuple[str, str]]) -> list[dict[str, str]]:
    """An option belongs to the --gateway or --via before it; with only one, the order is free."""
    gateways = sum(flag in _ADDRESS_OPTIONS for flag, _ in typed)
    if typed and not gateways:
        raise CommandError("--token, --browser-id and --name need --gateway or --via, the address to dial.")
    groups: list[dict[str, str]] = [{}] if gateways == 1 else []
    for flag, value in typed:
        if gateways > 1 and flag in _ADDRESS_OPTIONS:
            groups.append({})
        elif gateways > 1 and (not groups or flag in groups[-1]):
            raise CommandError(f"write each {flag} after its own --gateway, and before the next.")
        groups[-1][flag] = value
    pairings = [_pairing(group) for group in groups]
    if len({(each["gateway"], each["token"], each["browserId"]) for each in pairings}) < len(pairings):
        raise CommandError("one pairing is given twice, and the two would replace each other. Leave one out.")
    return pairings


def _address_and_token(given: dict[str, str]) -> tuple[Address, str]:
    if "--via" in given:
        via = Via.parse(given["--via"], "--via")
        if "--token" not in given:
            raise CommandError("--via needs --token, the gateway's own token.")
        return via.relay, via.browser_token(clean_token(given["--token"], "--token"))
    address = Address.parse(given["--gateway"])
    if "--token" not in given and address.token is None:
        raise CommandError(f"--gateway needs --token, the token that {address.socket_url} accepts.")
    token = given.get("--token") or address.token or ""
    return address, token if token.startswith(VIA_PREFIX) else clean_token(token, "--token")


def _pairing(given: dict[str, str]) -> dict[str, str]:
    address, token = _address_and_token(given)
    address = address.for_browser(given.get("--browser-id"))
    if address.host in ("0.0.0.0", "::"):
        raise CommandError(f"a browser cannot dial {address.host}. Give the name or address of that machine.")
    pairing = {"gateway": address.socket_url, "token": token, "browserId": address.browser_id}
    if "--name" not in given:
        return pairing
    if not is_agent_name(name := given["--name"].strip()):
        raise CommandError(f"--name must be {AGENT_NAME_RULE}.")
    return pairing | {"name": name}


def _pairing_file(pairings: list[dict[str, str]]) -> dict[str, object] | None:
    if not pairings:
        return None
    first, *more = pairings
    return {**first, **({"more": more} if more else {})}


def _refuse_foreign_folder(folder: Path) -> None:
    """Writing over an earlier copy is how the extension is updated; anything else is a slip."""
    if not folder.exists() or not any(folder.iterdir()):
        return
    try:
        is_ours = json.loads((folder / "manifest.json").read_bytes())["name"] == "bbridge"
    except (OSError, ValueError, LookupError, TypeError):
        is_ours = False
    if not is_ours:
        raise CommandError(f"{folder} holds other files. Give --out a new or empty folder.")
