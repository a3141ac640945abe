"""A call that has been coerced and authorised, and so may be sent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bbridge.core.errors import ToolError
from bbridge.core.policy import Tier
from bbridge.tools.catalog import TOOLS
from bbridge.tools.transfers import Transfers

BATCH = "browser_batch"


@dataclass(frozen=True, slots=True)
class Plan:
    tool: str
    params: dict[str, Any]
    wire_params: dict[str, Any]
    steps: tuple["Plan", ...] = ()


def plan(name: str, given: Mapping[str, Any], granted: Tier, transfers: Transfers) -> Plan:
    tool = TOOLS.get(name)
    if tool is None:
        hint = f"The tools are: {', '.join(TOOLS)}."
        raise ToolError("method_not_found", f"There is no tool {name[:64]!r}.", hint)
    # The tier comes first: correcting the arguments of a forbidden call would waste a turn.
    _authorise(name, tool.tier, granted)
    params = tool.coerce(given)
    if name == "browser_network" and "id" in params:
        _authorise("browser_network with id", Tier.FULL, granted)
    if name == "browser_upload":
        return Plan(name, params, transfers.upload_params(params))
    if name == "browser_download":
        return Plan(name, params, transfers.download_params(params))
    if name == BATCH:
        steps = tuple(
            _step(number, step, granted, transfers) for number, step in enumerate(params["steps"], 1)
        )
        wire_steps = [{"tool": step.tool, "args": step.wire_params} for step in steps]
        return Plan(name, params, params | {"steps": wire_steps}, steps)
    return Plan(name, params, params)


def _step(number: int, step: dict[str, Any], granted: Tier, transfers: Transfers) -> Plan:
    name = step["tool"].strip()
    if f"browser_{name}" in TOOLS:
        name = f"browser_{name}"
    try:
        if name == BATCH:
            raise ToolError("bad_params", "A batch cannot hold a batch.", "Put all the steps in one list.")
        return plan(name, step.get("args", {}), granted, transfers)
    except ToolError as error:
        raise ToolError(error.code, f"Step {number}: {error.message} No step ran.", error.hint) from None


def _authorise(what: str, needed: Tier, granted: Tier) -> None:
    if not granted.covers(needed):
        raise ToolError(
            "permission_denied",
            f"{what} needs the {needed} tier, and this gateway grants {granted}.",
            f"Ask the person to start the gateway with --permission {needed}.",
        )
