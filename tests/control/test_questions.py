"""browser_ask_user: the agent hands over, and only the person can answer."""

import pytest

from tests.control.person import SCROLLS_SIDEWAYS
from tests.support.waiting import wait_until

MESSAGE = "Please log in <img src=x onerror=alert(1)>"


def question_window(browser):
    window = browser.find_tab("pages/ask.html")
    window.wait_for("document.querySelector('.quote')?.innerText")
    return window


@pytest.mark.parametrize(("button", "status"), [(".done", "done"), (".decline", "declined")])
def test_the_tab_comes_forward_and_the_person_answers(agent, browser, visit, site, meanwhile, button, status):
    tab = visit(agent, site.page("Log in"))
    asking = meanwhile(agent.call, "browser_ask_user", message=MESSAGE)
    window = question_window(browser)

    assert tab.info["active"]
    assert (window.text(".asker"), window.text(".quote")) == ("ada asks, on a.test", MESSAGE)
    window.click(button)

    assert asking.result(20)["status"] == status


def test_the_question_stays_in_the_popup_when_its_window_is_closed(agent, person, browser, meanwhile):
    asking = meanwhile(agent.call, "browser_ask_user", message=MESSAGE)

    question_window(browser).close()
    assert person.sees("#questions .quote") == MESSAGE
    person.popup.click("#questions .done")

    assert asking.result(20)["status"] == "done"


def test_no_agent_can_answer(connect, person, browser, meanwhile):
    agent = connect("--permission", "full", "--allow-foreign-tabs")
    asking = meanwhile(agent.colleague("ada").call, "browser_ask_user", message=MESSAGE)
    window = question_window(browser)

    for tab in (window, person.popup):
        agent.fails("browser_click", tabId=tab.id, ref='button "Done"')
        agent.fails("browser_press", tabId=tab.id, key="Enter")
        agent.fails("browser_tab_close", tabId=tab.id)

    assert not asking.done()
    person.popup.click("#questions .decline")
    assert asking.result(20)["status"] == "declined"


def no_question_is_left(person):
    person.popup.wait_for("!document.querySelector('.question')")
    wait_until(
        lambda: not any("ask.html" in (tab.info or {}).get("url", "") for tab in person.browser.tabs()),
        "no window",
    )


def test_a_question_that_nobody_answered_ends_and_is_not_declined(agent, person, meanwhile):
    def ask(message, expecting="fails"):
        asking = meanwhile(getattr(agent.colleague("ada"), expecting), "browser_ask_user", message=message)
        person.sees("#questions .quote")
        person.sees_words("#questions", message)
        return asking

    first, second = ask("First", "call"), ask("Second")
    replaced = first.result(20)
    assert replaced["status"] == "withdrawn"
    assert "another question" in replaced["note"]

    person.pause()
    assert second.result(20).code == "paused"
    no_question_is_left(person)
    person.resume()

    leaving = agent.start("browser_ask_user", message="Third")
    person.sees_words("#questions", "Third")
    leaving.cancel()
    no_question_is_left(person)

    last = ask("Fourth")
    person.options.click("#unpair")
    assert last.result(20).code == "browser_disconnected"
    no_question_is_left(person)


def test_a_long_name_and_a_long_question_fit(agent, person, browser, visit, site, meanwhile):
    wide = agent.colleague("W" * 64)
    visit(wide, site.page("Log in", title="T" * 200))
    asking = meanwhile(wide.call, "browser_ask_user", message="A line\n" * 8 + "x" * 200)
    window = question_window(browser)
    person.sees_words("#tab-state", "W" * 64)

    for page in (window, person.popup):
        assert page.evaluate(SCROLLS_SIDEWAYS) == []
    window.wait_for("((box) => box.scrollHeight <= box.clientHeight)(document.querySelector('.quote'))")
    window.click(".done")
    assert asking.result(20)["status"] == "done"


def test_an_unnamed_agent_asks_and_is_told_that_the_share_has_ended(agent, person, browser, site, meanwhile):
    tab = browser.open_tab(site.page(f"<a href='{site.page('Sign in', host='b.test')}'>Away</a>"))
    person.share(tab)
    asking = meanwhile(agent.colleague(None).call, "browser_ask_user", message=MESSAGE)
    window = question_window(browser)
    assert window.text(".asker") == "An agent asks, on a.test"

    tab.click("a")
    tab.wait_for("document.body.innerText === 'Sign in'")
    window.click(".done")

    reply = asking.result(20)
    assert (reply["status"], "no longer shared" in reply["note"]) == ("done", True)


def test_an_agent_that_may_only_read_is_told_to_ask_for_a_tab(connect):
    hint = connect().fails("browser_snapshot").hint

    assert ("share" in hint, "browser_navigate" in hint) == (True, False)
