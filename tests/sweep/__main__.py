"""Run the sweep. It prints each false reply, doubt and error, and exits with 1 if a reply was false."""

import argparse
import queue
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.conftest import BROWSERS
from tests.support.agent import Agent
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.release import COMMITS, Release
from tests.support.site import Site

from .applications import APPLICATIONS
from .driver import Driver
from .scenes import LIBRARIES, build, scenes_of


def start(name, release, folder, stack):
    if release:
        earlier = Release(release, folder / release)
        gateway, built = earlier.serve("--permission", "full"), folder / name
        pairing = pairing_for(gateway, name)
        paired = ["--gateway", pairing["gateway"], f"--token={pairing['token']}", "--browser-id", name]
        earlier.run("extension", "--browser", name, "--out", built, *paired)
    else:
        gateway, built = Gateway("--permission", "full"), None
    stack.callback(gateway.stop)
    browser = stack.enter_context(
        BROWSERS[name](pairing_for(gateway, name), extension_dir=built, window=(800, 700))
    )
    wait_until_connected(gateway, name)
    return gateway, browser


def sweep(name, site, folder, options):
    """Each scene's subject and tally. Several tabs work at once, as most of the time goes in waiting."""
    with ExitStack() as stack:
        gateway, browser = start(name, options.release, folder, stack)
        idle, scenes = queue.Queue(), []
        for number in range(options.tabs):
            agent = stack.enter_context(Agent(gateway, browser_id=name, name=f"sweep-{number}"))
            idle.put(last := Driver(agent, browser, options.seed))
        for subject in options.subjects:
            if subject in APPLICATIONS:
                scenes += APPLICATIONS[subject](stack, agent)
            else:
                scenes += scenes_of(site, subject, agent, last.tab)

        def run(scene):
            driver = idle.get()
            try:
                driver.run(scene, options.controls)
            except Exception as error:
                driver.tally.faults.append(f"{driver.name}: could not be swept: {error!r}")
            tally = driver.tally
            idle.put(driver)
            for kind, lines in [("FALSE", tally.faults), ("doubt", tally.doubts), ("error", tally.errors)]:
                for line in lines:
                    print(f"{name}: {kind}: {line}", flush=True)
            return scene.subject, tally

        wanted = set(options.scenes or [each.name for each in scenes])
        chosen = [each for each in scenes if wanted & {each.name, f"{each.subject}:{each.name}"}]
        return list(stack.enter_context(ThreadPoolExecutor(options.tabs)).map(run, chosen))


def print_row(browser, subject, tallies):
    counts = [(each.actions, len(each.errors), len(each.doubts), len(each.faults)) for each in tallies]
    print("|", " | ".join(map(str, [browser, subject, *map(sum, zip(*counts, strict=True))])), "|")


def main():
    subjects = [*APPLICATIONS, *LIBRARIES]
    parser = argparse.ArgumentParser(prog="python -m tests.sweep", description=__doc__)
    parser.add_argument("--subjects", nargs="+", choices=subjects, default=subjects, help="default: all")
    parser.add_argument("--scenes", nargs="+", metavar="[SUBJECT:]SCENE", help="default: all")
    parser.add_argument("--only", nargs="+", choices=BROWSERS, default=list(BROWSERS), help="default: both")
    parser.add_argument("--release", choices=COMMITS, help="sweep that release in place of this checkout")
    parser.add_argument("--controls", type=int, default=12, help="the most to use of each scene")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tabs", type=int, default=6)
    options = parser.parse_args()
    site = Site()
    with tempfile.TemporaryDirectory(prefix="bbridge-sweep-") as temporary:
        site.folders["/sweep/"] = folder = Path(temporary)
        if libraries := LIBRARIES.keys() & options.subjects:
            build(libraries, folder)
        results = {name: sweep(name, site, folder, options) for name in options.only}
    site.stop()
    print("\n| Browser | Subject | Actions | Errors | With a doubt | False |\n" + "|---" * 6 + "|")
    for name, tallies in results.items():
        for subject in dict(tallies):
            print_row(name, subject, [tally for each, tally in tallies if each == subject])
    everything = [tally for tallies in results.values() for _, tally in tallies]
    print_row("all", "all", everything)
    return any(tally.faults for tally in everything)


if __name__ == "__main__":
    sys.exit(main())
