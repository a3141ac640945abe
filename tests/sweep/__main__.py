"""Run the sweep, print each false reply and a table, and exit with 1 if there was one."""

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

from .scenes import LIBRARIES, Sweep, build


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
    """Each scene's library and tally. Several tabs work at once, as most of the time goes in waiting."""
    with ExitStack() as stack:
        gateway, browser = start(name, options.release, folder, stack)
        idle = queue.Queue()
        for number in range(options.tabs):
            agent = stack.enter_context(Agent(gateway, browser_id=name, name=f"sweep-{number}"))
            idle.put(last := Sweep(agent, browser, site, options.seed))
        scenes = [(library, scene) for library in options.libraries for scene in last.scenes_of(library)]

        def run(scene):
            worker = idle.get()
            try:
                tally = worker.run(*scene)
            except Exception as error:
                tally = worker.tally
                tally.faults.append(f"{worker.name}: could not be swept: {error!r}")
            idle.put(worker)
            for fault in tally.faults:
                print(f"{name}: {fault}", flush=True)
            return scene[0], tally

        chosen = [each for each in scenes if not options.scenes or each[1] in options.scenes]
        return list(stack.enter_context(ThreadPoolExecutor(options.tabs)).map(run, chosen))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.sweep", description=__doc__)
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--scenes", nargs="+", help="default: all")
    parser.add_argument("--only", nargs="+", choices=BROWSERS, default=list(BROWSERS), help="default: both")
    parser.add_argument("--release", choices=COMMITS, help="sweep that release in place of this checkout")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tabs", type=int, default=6)
    options = parser.parse_args()
    site = Site()
    with tempfile.TemporaryDirectory(prefix="bbridge-sweep-") as temporary:
        site.folders["/sweep/"] = folder = Path(temporary)
        build(options.libraries, folder)
        results = {name: sweep(name, site, folder, options) for name in options.only}
    site.stop()
    print("\n| Browser | Library | Actions | Errors | With a doubt | False |\n" + "|---" * 6 + "|")
    for name, tallies in results.items():
        for library in options.libraries:
            own = [tally for each, tally in tallies if each == library]
            rows = [(each.actions, each.errors, each.doubts, len(each.faults)) for each in own]
            print("|", " | ".join(map(str, [name, library, *map(sum, zip(*rows, strict=True))])), "|")
    return any(tally.faults for tallies in results.values() for _, tally in tallies)


if __name__ == "__main__":
    sys.exit(main())
