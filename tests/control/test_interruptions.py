"""A sample of the interruptions that holds each tool, each stage and each kind of interruption."""

from tests.control.interruptions import INTERRUPTIONS, WORK, Scene, shuffled

SAMPLE = shuffled(seed=1)[: len(WORK) + 1]


def test_an_interrupted_call_does_nothing_twice_late_or_elsewhere_and_says_what_it_did(
    person, gateway_with, site, cleanup
):
    assert {*WORK, *INTERRUPTIONS, "transfer"} <= {word for case in SAMPLE for word in case}
    scene = Scene(person, gateway_with("--permission", "full"), site, cleanup)

    for case in SAMPLE:
        print(case)
        scene.play(case)

    assert scene.check_afterwards() == {}
