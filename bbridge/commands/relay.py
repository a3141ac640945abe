"""Run a relay alone. Each browser id is bound to one token, and agents call /mcp/ID."""

from bbridge import tap
from bbridge.commands.arguments import Parser
from bbridge.core.addresses import DEFAULT_PORT
from bbridge.service.listening import ANY_HOST, parse_port
from bbridge.service.options_file import with_options_files


def run(arguments: list[str]) -> None:
    parser = Parser("relay", __doc__)
    parser.epilog = (
        "It also takes --permission, --allow-url, --allow-site, --allow-foreign-tabs, --public-url, "
        "--secret, --oauth, --audit-log, --trusted-proxy, --metrics and --options-file, "
        "which `bbridge serve --help` explains."
    )
    add = parser.add_argument
    add("--token", action="append", default=[], metavar="ID=T", help="one browser and its token; repeatable")
    add("--tokens", metavar="FILE", help="a file of ID=T lines, read again on SIGHUP")
    add("--host", metavar="H", help="the address to listen on (default: all, but /mcp is local)")
    add("--port", metavar="N", help=f"the port to listen on (default: {DEFAULT_PORT})")
    add("--listen", action="append", metavar="ENDPOINT", help="a Twisted endpoint in place of host and port")
    options, shared = parser.parse_known_args(with_options_files(arguments))
    if options.listen and (options.host or options.port):
        parser.error("--listen takes the place of --host and --port")

    port = DEFAULT_PORT if options.port is None else parse_port("--port", options.port)
    own = [f"--relay={place}" for place in options.listen or [port]]
    own += [f"--relay-token={pair}" for pair in options.token]
    own += [f"--relay-tokens={options.tokens}"] if options.tokens is not None else []
    host = ANY_HOST if options.listen else options.host
    own += [f"--host={host}"] if host is not None else []
    tap.run([*own, *shared])
