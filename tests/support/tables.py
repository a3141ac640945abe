"""Reading tables out of replies."""

import re

from .replies import REF, inner


def whole_table(agent, **args):
    """The last reply with the rows of all, and how many calls that took."""
    replies = [agent.call("browser_table", **args)]
    while "cursor" in replies[-1]:
        assert not replies[-1]["complete"]
        replies.append(agent.call("browser_table", **args, cursor=replies[-1]["cursor"]))
    return replies[-1] | {"rows": [row for reply in replies for row in reply["rows"]], "calls": len(replies)}


def cells(line):
    bare = re.sub(rf'{REF.pattern} \w+ "([^"]*)"', r"\1", line)
    return [cell.strip() for cell in bare.strip().split("|")[1:-1]]


def notes(reply):
    return [line.strip() for line in inner(reply).splitlines() if line.strip().startswith("~")]


def readings(agent):
    return [
        agent.call("browser_snapshot"),
        agent.call("browser_read"),
        agent.call("browser_find", text="nowhere at all"),
    ]
