"""Refs, roles and names on real pages, in both browsers, against Chromium's accessibility tree."""

from collections import Counter

import pytest

from tests.support import oracle
from tests.support.chromium import Chromium
from tests.support.django_admin import PASSWORD
from tests.support.replies import controls

MANUAL = ["index.html", "search.html", "library/json.html", "tutorial/classes.html", "py-modindex.html"]
ADMIN = ["", "auth/user/", "auth/user/add/", "auth/user/1/change/", "auth/group/add/"]
WIDGETS = ["bootstrap.html", "select2.html", "react_form.html", "masks.html"]
EDITORS = ["codemirror5", "codemirror6", "quill", "prosemirror"]


@pytest.fixture(scope="module")
def second_opinion(browser_name):
    """A tab in Chromium, when the agent's own is not one."""
    if browser_name == "chromium":
        yield None
        return
    with Chromium() as chromium:
        yield chromium.active_tab()


def assert_agreement(visit, second_opinion, urls):
    total, without_ref, differing = 0, [], Counter()
    page = visit("")
    for url in urls:
        page.agent.call("browser_navigate", url=url, observe=False)
        if second_opinion:
            second_opinion.navigate(url)
        nodes = oracle.interactive_nodes(second_opinion or page)
        assert nodes, url
        ours = Counter((c.role, c.name) for c in controls(page.snapshot(maxBytes=1_000_000)))
        oracle.rename(page, nodes)
        with_ref = {c.name for c in controls(page.snapshot(maxBytes=1_000_000))}

        total += len(nodes)
        without_ref += [node for index, node in enumerate(nodes) if f"node-{index}" not in with_ref]
        differing += (
            Counter(node[1:] for index, node in enumerate(nodes) if f"node-{index}" in with_ref) - ours
        )
    assert len(without_ref) <= 0.01 * total, without_ref
    assert differing.total() <= 0.02 * (total - len(without_ref)), differing


def test_the_python_manual(visit, second_opinion, site):
    assert_agreement(visit, second_opinion, [site.url(f"/python/{page}") for page in MANUAL])


def test_the_django_admin(visit, second_opinion, browser, django):
    for tab in filter(None, (browser.open_tab(), second_opinion)):
        tab.navigate(django.url)
        tab.fill("#id_username", "admin")
        tab.fill("#id_password", PASSWORD)
        tab.click("[type=submit]")
        tab.wait_for("Boolean(document.querySelector('#logout-form'))")

    assert_agreement(visit, second_opinion, [django.url + page for page in ADMIN])


def test_npm_widgets(visit, second_opinion, site, bundles):
    pages = [*WIDGETS, *(f"editors.html?{editor}" for editor in EDITORS)]

    assert_agreement(visit, second_opinion, [site.url(f"/widgets/{page}") for page in pages])
