"""Which pytest worker runs which tests, and in what order."""

from xdist.scheduler import LoadGroupScheduling

WAITING = "waiting"
# These modules spend most of their time on real timers, and leave the processor idle.
WAITING_MODULES = {
    "test_answers",
    "test_causes",
    "test_code_editors",
    "test_editors",
    "test_evaluate",
    "test_long_waits",
    "test_readiness",
    "test_settling",
    "test_sweep",
    "test_tab_faults",
    "test_unfinished_navigation",
}
LONGEST_FIRST = ("control", "browser", "in_page", "packaging", "deploy", "compatibility")


def _waits(item):
    return item.path.parent.name in LONGEST_FIRST[:2] and item.path.stem in WAITING_MODULES


def group_of(item, browser_name):
    """Tests that share a browser or a module's fixtures go to one worker.

    The two longest folders are halved, so that the workers finish at about the same time.
    """
    folder, module = item.path.parent.name, item.path.stem
    if _waits(item):
        return WAITING
    if browser_name and folder in LONGEST_FIRST[:2]:
        return f"{folder}-{browser_name}-{1 if module < 'test_p' else 2}"
    return f"{folder}-{browser_name or module}"


def start_order(item):
    """Long groups start first, so that the short ones fill the time at the end."""
    folder = item.path.parent.name
    return not _waits(item), LONGEST_FIRST.index(folder) if folder in LONGEST_FIRST else len(LONGEST_FIRST)


class Scheduling(LoadGroupScheduling):
    """The worker that has the waiting tests takes no others, since it would then slow every browser down."""

    def _reschedule(self, node):
        if WAITING in self.assigned_work[node] and len(self.nodes) > 1:
            node.shutdown()
        else:
            super()._reschedule(node)
