"""Make a key, which gives one agent a name, a tier, sites and an expiry time; or list or revoke keys."""

import argparse
import re
import sys
from datetime import datetime
from typing import Any

from bbridge.client.connection import Client
from bbridge.client.errors import printable
from bbridge.commands import target
from bbridge.commands.arguments import Parser
from bbridge.commands.failure import CommandError
from bbridge.commands.reactor import run_to_end
from bbridge.core.addresses import parse_sites
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.keys import Terms
from bbridge.core.limits import CALL_SECONDS
from bbridge.core.policy import Tier
from bbridge.core.tokens import is_key

_USUAL_DURATION = "8h"
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_PART = re.compile(
    r"\s*([0-9]{1,10}(?:\.[0-9]+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)"
)


def run(arguments: list[str]) -> None:
    parser = _parser()
    options = parser.parse(arguments)
    if options.name is None and (options.permission or options.allow_site or options.expires):
        parser.error("--permission, --allow-site and --expires go with --name")
    order = _order(options)
    address, bearer = target.resolve(options)
    if bearer and is_key(bearer):
        raise CommandError("a key cannot make, list or revoke keys. Give the token or its agent key.")

    async def ask(reactor: Any) -> None:
        answer = await Client(reactor, address, bearer, CALL_SECONDS + 2).manage_keys(order)
        if options.list:
            _print_list(answer["keys"])
        elif options.name is None:
            print(f"Revoked {printable(order['name'])}.", file=sys.stderr)
        else:
            print(printable(answer["key"]))
            print(
                f"This key is shown once. It gives {order['name']} the {order['tier']} tier on "
                f"{_sites(order['sites'])} for {options.expires or _USUAL_DURATION}, at {address.mcp_url}",
                file=sys.stderr,
            )

    run_to_end(ask)


def _parser() -> Parser:
    parser = Parser("key", __doc__)
    one = parser.add_mutually_exclusive_group(required=True).add_argument
    one("--name", metavar="N", help="print a new key for the agent of this name")
    one("--list", action="store_true", help="list the keys, with their limits and last use")
    one("--revoke", metavar="N", help="end the key of this name, and stop its calls")
    add = parser.add_argument
    add("--permission", choices=[tier.value for tier in Tier], help=f"the key's tier (default: {Tier.READ})")
    add(
        "--allow-site",
        action="append",
        metavar="HOST",
        help="a host, or *.example.com; repeatable (default: all that the gateway allows)",
    )
    add("--expires", metavar="TIME", help=f"such as 90s, 8h or 30d (default: {_USUAL_DURATION})")
    target.add_options(parser, with_agent=False)
    return parser


def _order(options: argparse.Namespace) -> dict[str, Any]:
    if options.name is None:
        return {"do": "list"} if options.list else {"do": "revoke", "name": options.revoke}
    try:
        sites = list(parse_sites(options.allow_site or ()))
    except ConfigError as error:
        # A key has no --allow-url.
        problem = str(error).partition("; to allow only")[0]
        raise CommandError(f"{problem}. For every site that the gateway allows, leave it out.") from None
    seconds = _seconds(_USUAL_DURATION if options.expires is None else options.expires)
    fields = {
        "name": options.name,
        "tier": options.permission or Tier.READ,
        "sites": sites,
        "seconds": seconds,
    }
    try:
        return {"do": "make", **Terms.parse(fields).to_wire()}
    except ToolError as error:
        raise CommandError(error.message) from None


def _seconds(typed: str) -> int:
    text = typed.lower()
    if re.search(r"\d\s*M\b", typed):
        raise CommandError(f"--expires {typed!r}: M could be months or minutes. Write 30d, or 30min.")
    if not text.strip() or _PART.sub("", text).strip():
        raise CommandError(f"--expires {typed!r}: expected a time with its unit, such as 90s, 8h or 30d.")
    return round(sum(float(count) * _UNITS[unit[0]] for count, unit in _PART.findall(text)))


def _print_list(keys: list[dict[str, Any]]) -> None:
    if not keys:
        print("This browser has no keys.", file=sys.stderr)
        return
    rows = [("NAME", "TIER", "ENDS", "LAST USED", "SITES")]
    rows += [(k["name"], k["tier"], _date(k["ends"]), _date(k["lastUsed"]), _sites(k["sites"])) for k in keys]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


def _date(milliseconds: float | None) -> str:
    return (
        "never"
        if milliseconds is None
        else f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M:%S}"
    )


def _sites(sites: list[str]) -> str:
    return ", ".join(sites) or "any allowed site"
