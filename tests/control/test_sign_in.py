"""While the person answers a question, a share outlasts a sign-in elsewhere, but never follows them there."""

import json

import pytest

from tests.control.test_questions import question_window
from tests.support.replies import inner


@pytest.fixture
def asked(agent, person, browser, site, meanwhile):
    """A shared tab with an open question, and a function that answers it."""
    back = site.page("Signed in")
    provider = site.page(
        f"<a href='{back}'>Provider's words</a><script>fetch('/code')</script>", host="b.test"
    )
    tab = browser.open_tab(site.page(f"<a href='{provider}'>Log in</a>"))
    person.share(tab)
    agent.call("browser_snapshot")
    asking = meanwhile(agent.colleague("ada").call, "browser_ask_user", message="Please log in")
    window = question_window(browser)

    def answer():
        if window.info:
            window.click(".done")
        asking.result(20)

    yield tab, answer
    answer()


def test_a_share_is_closed_during_a_sign_in_and_open_after_it(agent, asked):
    tab, answer = asked

    tab.click("a")
    tab.wait_for("location.hostname === 'b.test' && document.links.length")
    assert agent.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"
    tab.click("a")
    tab.wait_for("document.body.innerText === 'Signed in'")
    answer()

    assert "Signed in" in inner(agent.call("browser_snapshot"))
    assert "b.test" not in json.dumps(agent.call("browser_network"))


@pytest.mark.parametrize("how", ["typed", "link"])
def test_a_share_ends_if_the_person_stays_on_another_site(agent, person, site, asked, how):
    tab, answer = asked

    tab.navigate(site.page("Bank", host="b.test")) if how == "typed" else tab.click("a")
    tab.wait_for("location.hostname === 'b.test'")
    if how == "link":
        answer()

    person.popup.wait_for(f"!document.querySelector('#take-back-{tab.id}')")
    assert agent.fails("browser_snapshot", tabId=tab.id).code == "tab_not_owned"
