"""A seeded sample of the sweep, in which each of its oracles is asked."""

import pytest

from tests.sweep import oracles
from tests.sweep.driver import Driver
from tests.sweep.scenes import build, scene_of

# Library, scene, and how many of its controls are hovered over and clicked. All fills and tables are tried.
SAMPLE = [
    ("antd", "code", 0),
    ("antd", "several", 0),
    ("bootstrap", "collapse", 2),
    ("element", "tags", 0),
    ("mui", "chips", 0),
    ("radix", "dialog", 2),
    ("radix", "code", 0),
    ("react-aria", "date", 0),
    ("shoelace", "several", 0),
    ("vuetify", "code", 0),
    ("vuetify", "table", 0),
]


@pytest.fixture(scope="session")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    build({library for library, _, _ in SAMPLE}, folder)
    return folder


def test_a_sample_of_the_sweep_has_no_false_reply(agent, browser, site, libraries, monkeypatch):
    monkeypatch.setitem(site.folders, "/sweep/", libraries)
    # A short rest can miss a late change, but cannot fault a right reply.
    driver = Driver(agent, browser, seed=0, rest_seconds=0.1)

    tallies = [driver.run(scene_of(site, library, name), count) for library, name, count in SAMPLE]

    assert [line for tally in tallies for line in tally.faults + tally.errors] == []
    unasked = {each.__name__ for each in oracles.ALL} - {name for tally in tallies for name in tally.asked}
    assert unasked == (set() if browser.name == "chromium" else {"tree_agrees"})
