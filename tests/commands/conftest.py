from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.commands.script import Shell
from tests.deploy.servers import Certificate


@pytest.fixture
def shell(tmp_path):
    with closing(Shell(tmp_path)) as shell:
        yield shell


@pytest.fixture
def gateway(shell, shared_gateway):
    """The shared gateway, with the shell's environment pointing at it."""
    shell.env |= {"BROWSER_BRIDGE_URL": shared_gateway.url, "BROWSER_BRIDGE_BEARER": shared_gateway.token}
    return shared_gateway


@pytest.fixture
def answered(shell):
    """Runs a command while a stand-in browser answers its one request; returns both sides."""

    def run(browser, *arguments, result=None, error=None, **options):
        with ThreadPoolExecutor(1) as pool:
            command = pool.submit(shell.run, "bbridge", *arguments, **options)
            request = browser.receive()
            browser.fail(request, **error) if error else browser.answer(request, result or {})
            return request, command.result()

    return run


@pytest.fixture
def certificate(shell):
    """A certificate for localhost, from an authority that the shell's commands trust."""
    certificate = Certificate(shell.home)
    shell.env["SSL_CERT_FILE"] = str(certificate.authority)
    return certificate
