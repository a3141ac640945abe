import pytest

from tests.deploy.servers import free_port
from tests.server.helpers import OTHER_TOKEN
from tests.server.keeper import Keeper
from tests.support.gateway import Gateway
from tests.support.oauth import HandClient

from .steps import SECRET


@pytest.fixture(scope="package")
def relay(tmp_path_factory):
    (secret := tmp_path_factory.mktemp("oauth") / "secret").write_bytes(SECRET)
    port = free_port()
    options = ["--oauth", "--public-url", f"http://127.0.0.1:{port}/team", "--secret", secret]
    people = ["--relay-token", f"ada={OTHER_TOKEN}", "--relay-token", "bob=the-token-of-bob-0123456789"]
    with Gateway("--relay", port, *people, *options, "--permission", "full", token=None) as relay:
        yield relay
    assert "Traceback" not in relay.log() and "library" not in relay.log()


@pytest.fixture
def keeper(relay, cleanup):
    return cleanup.enter_context(Keeper(relay, OTHER_TOKEN, "ada"))


@pytest.fixture
def new_client(relay, cleanup):
    return lambda path="ada", **options: cleanup.enter_context(
        HandClient(f"{relay.url}/team/mcp/{path}", **options)
    )


@pytest.fixture
def client(new_client):
    return new_client()
