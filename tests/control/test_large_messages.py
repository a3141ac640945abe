"""Large messages neither drop the link nor hold up small ones."""

import pytest

from tests.control.stand_in import StandIn
from tests.support.files import as_file, downloaded, noise, served, upload_page
from tests.support.proxy import Proxy
from tests.support.replies import ref, step
from tests.support.waiting import wait_until

FULL = ("--permission", "full")
FILE = noise(2_500_000)


@pytest.fixture
def proxy(gateway_with, cleanup):
    return cleanup.enter_context(Proxy(gateway_with(*FULL).port))


def test_small_calls_pass_a_file_on_a_slow_link_both_ways(connect, proxy, site):
    agent = connect(*FULL, via=proxy)
    field = ref(agent.call("browser_navigate", url=upload_page(site)), "Attach")
    other = agent.colleague("bob")

    def passed(tool, **args):
        proxy.bits_per_second, before = 2_000_000, proxy.delivered
        transfer = agent.start(tool, **args)
        wait_until(lambda: proxy.delivered > before + 50_000, "the file to be under way")
        other.call("browser_tab_list")
        assert proxy.delivered < before + len(FILE) / 2
        proxy.bits_per_second = None
        return transfer.result(30)

    assert not passed("browser_upload", ref=field, files=[as_file("a.bin", FILE)]).is_error
    assert wait_until(lambda: site.seen("/upload"), "the upload")[0].body == FILE
    assert downloaded(passed("browser_download", url=served(site, FILE))) == FILE
    assert len(proxy.attempts) == 1


def test_a_result_that_no_message_can_hold_fails_alone(person, site):
    with StandIn() as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token)
        person.sees_link("connected")
        assert gateway.outcome("browser_tab_open", url=site.page("Files")) == "ok"

        steps = [step("download", url=served(site, bytes(14_500_000)))] * 2
        assert gateway.outcome("browser_batch", steps=steps) == "too_large"

        assert gateway.outcome("browser_snapshot") == "ok"
