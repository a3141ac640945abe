"""Options in, services out: what `twistd bbridge` and the bbridge script both run."""

import sys
from collections.abc import Sequence

from twisted.application.service import MultiService
from twisted.logger import globalLogBeginner, textFileLogObserver
from twisted.python.usage import UsageError

from bbridge.core.clock import use_monotonic_time
from bbridge.core.errors import ConfigError
from bbridge.service import process
from bbridge.service.options import Options

__all__ = ["Options", "makeService", "run"]


def makeService(options: Options) -> MultiService:
    try:
        reactor = process.asyncio_reactor()
        use_monotonic_time(reactor)
        process.raise_file_limit()
        process.route_library_logs()
        with process.long_lived_objects():
            # Not at the top: it takes a second, which --help and a bad option should not wait for.
            from bbridge.service.application import Application

            foreground = options.parent is None or options.parent.get("nodaemon", True)
            return Application(options.settings, reactor, foreground)
    except ConfigError as error:
        sys.exit(f"bbridge: {error}")


def run(arguments: Sequence[str]) -> None:
    """Run in the foreground until stopped, with no pid file and with logs on stderr."""
    options = Options()
    try:
        options.parseOptions(arguments)
    except UsageError as error:
        sys.exit(f"bbridge: {error}")
    application = makeService(options)
    globalLogBeginner.beginLoggingTo([textFileLogObserver(sys.stderr)], redirectStandardIO=False)
    application.privilegedStartService()
    application.startService()
    reactor = process.asyncio_reactor()
    reactor.addSystemEventTrigger("before", "shutdown", application.stopService)
    reactor.run()
