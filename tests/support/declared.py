"""Holds a real browser's replies to the results that the tools declare."""

import json

from pydantic import ValidationError

from bbridge.client import results


def check_reply(tool, reply):
    """`reply` is the parsed JSON of any reply of `tool`."""
    fields = dict(reply)
    if error := fields.pop("error", None):
        _check(tool, results.ErrorFields, error)
        if fields.keys() <= {"untrusted"}:
            return
    if tool == "browser_batch":
        for step in fields["steps"]:
            if step["ok"] and "withheld" not in step:
                check_reply(step["tool"], {key: step[key] for key in step.keys() - {"tool", "ok"}})
        fields["steps"] = [{"tool": step["tool"], "ok": step["ok"]} for step in fields["steps"]]
    _check(tool, results.BY_TOOL[tool], fields)


def _check(tool, model, fields):
    try:
        model.model_validate_json(json.dumps(fields), strict=True, extra="forbid")
    except ValidationError as error:
        fix = "Declare the field in bbridge/tools, then run: python -m bbridge.codegen"
        raise AssertionError(f"{tool} replied with what it does not declare. {fix}\n{error}") from None
