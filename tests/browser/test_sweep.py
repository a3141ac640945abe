"""A sample of the sweep: what a fill claims is what the library's own state holds."""

from tests.sweep.scenes import LIBRARIES, Sweep, build

SAMPLE = [
    "mui chips", "antd code", "element tags", "vuetify code", "radix code", "react-aria date",
    "shoelace select",
]  # fmt: skip


def test_libraries_hold_what_their_fills_claim(agent, browser, site, tmp_path, monkeypatch):
    scenes = [scene.split() for scene in SAMPLE]
    build(LIBRARIES.keys() & {library for library, _ in scenes}, tmp_path)
    monkeypatch.setitem(site.folders, "/sweep/", tmp_path)
    sweep = Sweep(agent, browser, site, fills_only=True)

    tallies = [sweep.run(*scene) for scene in scenes]

    assert [
        fault
        for tally in tallies
        for fault in tally.faults
        if "the widget holds" in fault or "became" in fault
    ] == []
    assert all(tally.actions > tally.errors for tally in tallies)
