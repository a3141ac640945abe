"""The tools that keep and run routines."""

from dataclasses import replace

from bbridge.core.limits import ROUTINE_STEPS, RUN_ITEMS
from bbridge.core.policy import Tier
from bbridge.tools.arguments import (
    any_json,
    array,
    as_json_text,
    boolean,
    choice,
    integer,
    mapping,
    required,
    string,
    text,
)
from bbridge.tools.declaration import Tool
from bbridge.tools.fields import Field, ListOf, MapOf, Shape, one_of
from bbridge.tools.handlers import Run
from bbridge.tools.shared_results import ERROR, FILE, TABLE_FIELDS, page_text

_SUMMARY = Shape(
    "RoutineSummary",
    {
        "name": Field("string", always=True),
        "params": Field(ListOf("string"), always=True),
        "sites": Field(ListOf("string"), always=True),
    },
)
_RECENT = Shape(
    "RecentStep",
    {
        "number": Field("integer", always=True),
        "tool": Field("string", always=True),
        "summary": Field("string", always=True),
        "problem": Field("string", "Why it cannot be saved."),
    },
)
_OUTPUT = Shape(
    "RunOutput",
    {
        "step": Field("integer", always=True),
        "tool": Field("string", always=True),
        **page_text("", always=False),
        **{name: replace(field, always=False) for name, field in TABLE_FIELDS.items()},
        "truncated": Field("boolean"),
        "note": Field("string"),
        "untrusted": Field("boolean", by_gateway=True),
    },
)
_FILE = Shape(
    "RunFile",
    {**FILE, "note": Field("string"), "untrusted": Field("boolean", by_gateway=True)},
)
_ITEM = Shape(
    "RunItemResult",
    {
        "index": Field("integer", "From 0.", always=True),
        "status": Field(one_of("done", "failed", "unknown"), always=True),
        "partlyDone": Field("boolean", "It `failed` after input that may have changed the site."),
        "outputs": Field(ListOf(_OUTPUT), "The results of the steps that read.", always=True),
        "files": Field(ListOf(_FILE), "As `browser_download` gives them.", always=True),
        "error": Field(
            Shape("RunError", {"step": Field("integer", always=True)}, ERROR),
            "An error with its `step`, from 1.",
        ),
        "withheld": Field("boolean", "The person has since withdrawn access to a page that it read."),
        "untrusted": Field("boolean", by_gateway=True),
    },
)

ROUTINES = (
    Tool(
        "browser_routine",
        Tier.READ,
        "Keep a job that you just did, to repeat it with browser_run. save takes name, your last N steps "
        "(or steps: numbers from recent; or routine from show) and params: {name: the value that you used}. "
        "signIn: a routine to try at a login page.",
        {
            "action": required(
                choice(
                    "`save` and `delete` need `navigate-allowlist`.",
                    "recent",
                    "save",
                    "list",
                    "show",
                    "delete",
                )
            ),
            "name": string("The [routine's](routines.md) name."),
            "last": integer("Save this many of your latest steps.", 1, ROUTINE_STEPS),
            "steps": array(
                "Save these steps, by their numbers in `recent`.", integer("", 1), 1, ROUTINE_STEPS
            ),
            "routine": as_json_text(mapping("Save this routine, as `show` gives it.", any_json(""))),
            "params": as_json_text(mapping("Each parameter's name, and its value in the steps.", text(""))),
            "signIn": string("Another routine, which a run tries when it [meets a login page](logins.md)."),
            "overwrite": boolean("Replace your routine of that name. Default `false`."),
        },
        {
            "recent": Field(ListOf(_RECENT), "Your latest 50 steps.", from_page=True),
            "saved": Field(_SUMMARY),
            "routines": Field(ListOf(_SUMMARY)),
            "routine": Field(MapOf("json"), from_page=True),
            "deleted": Field("boolean"),
        },
    ),
    Tool(
        "browser_run",
        Tier.READ,
        "Run the routine name with params, or for each of a list. While status is running, call again with "
        "run. If it stopped, run goes on, and ref repairs the step's target. dir: a folder in --files-dir.",
        {
            "name": string("The [routine](routines.md) to run. It needs the tiers of its steps."),
            "routine": as_json_text(mapping("In place of `name`: one that is not stored.", any_json(""))),
            "params": as_json_text(
                mapping("The parameters' values. With `each`, those that all share.", text(""))
            ),
            "each": as_json_text(
                array("The values for each of up to 1,000 items.", mapping("", text("")), 1, RUN_ITEMS)
            ),
            "onError": choice("What follows an item that is not done. Default `stop`.", "stop", "next"),
            "dir": string("Save the downloads in this folder of `--files-dir`. No file is replaced."),
            "run": string("From an earlier result: go on with that run."),
            "ref": string("With `run`: the element to use in the step that stopped."),
        },
        {
            "run": Field("string", always=True),
            "status": Field(one_of("done", "running", "stopped"), always=True),
            "items": Field(ListOf(_ITEM), "The items that ended during this call.", always=True),
        },
        any_of=("name", "routine", "run"),
        handler=Run(),
    ),
)
