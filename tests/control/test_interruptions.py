"""A sample of the interruptions that holds each kind of them, each with another tool."""

from itertools import islice

from tests.control.interruptions import INTERRUPTIONS, TIMED, Scene, cases_in, shuffled


def test_an_interrupted_call_does_nothing_twice_late_or_elsewhere_and_says_what_it_did(
    browser, gateway_with, site, cleanup
):
    # The other stages last until the test ends them, however slow the machine is.
    held = [case for case in cases_in(browser.name) if case.stage not in TIMED]
    sample = list(islice(shuffled(held, seed=1), len(INTERRUPTIONS)))
    assert {*INTERRUPTIONS, "queued", "approval", "given", "transfer"} <= set().union(*sample)
    scene = Scene(browser, gateway_with("--permission", "full"), site, cleanup)

    for case in sample:
        print(case)
        scene.play(case)

    assert scene.check_afterwards() == {}
