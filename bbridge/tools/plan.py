"""A call that has been coerced and authorised, and so may be sent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bbridge.core.errors import ToolError
from bbridge.core.limits import MIN_TEXT_BYTES
from bbridge.core.policy import Tier
from bbridge.tools.catalog import TOOLS
from bbridge.tools.handlers import Call


@dataclass(frozen=True, slots=True)
class Plan:
    tool: str
    params: dict[str, Any]
    wire_params: dict[str, Any]
    steps: tuple["Plan", ...] = ()

    @property
    def gives_input(self) -> bool:
        if self.steps:
            return any(step.gives_input for step in self.steps)
        tool = TOOLS[self.tool]
        # A run's own tier says nothing of its steps, which only the browser knows.
        may_act = tool.tier is not Tier.READ or self.tool == "browser_run"
        return may_act and tool.handler.gives_input(self.params)


def plan(name: str, given: Mapping[str, Any], granted: Tier, call: Call) -> Plan:
    tool = TOOLS.get(name)
    if tool is None:
        hint = f"The tools are: {', '.join(TOOLS)}."
        raise ToolError("method_not_found", f"There is no tool {name[:64]!r}.", hint)
    # The tier comes first: correcting the arguments of a forbidden call would waste a turn.
    _authorise(name, tool.tier, granted, call)
    params = tool.coerce(given)
    for argument, tier in tool.argument_tiers.items():
        if argument in params:
            _authorise(f"{name} with {argument}", tier, granted, call)
    if tool.runs_steps:
        steps = tuple(_step(number, step, granted, call) for number, step in enumerate(params["steps"], 1))
        wire_steps = [{"tool": step.tool, "args": step.wire_params} for step in steps]
        return Plan(name, params, params | {"steps": wire_steps}, steps)
    return Plan(name, params, tool.handler.wire_params(params, call))


def with_budget(planned: Plan, max_bytes: int) -> Plan:
    """With the agent's default budget wherever the call gives none. It also bounds actions and logs."""
    wire_params = {"maxBytes": max_bytes} | planned.wire_params
    if planned.steps:
        # A batch is one reply, so the steps that return text share the budget with its closing report.
        shares = 1 + sum(
            "cursor" in TOOLS[step.tool].arguments or step.params.get("observe", False)
            for step in planned.steps
        )
        wire_params["maxBytes"] = share = max(max_bytes // shares, MIN_TEXT_BYTES)
        wire_params["steps"] = [
            {"tool": step.tool, "args": with_budget(step, share).wire_params} for step in planned.steps
        ]
    return replace(planned, wire_params=wire_params)


def _step(number: int, step: dict[str, Any], granted: Tier, call: Call) -> Plan:
    name = step["tool"].strip()
    if f"browser_{name}" in TOOLS:
        name = f"browser_{name}"
    try:
        if name in TOOLS and TOOLS[name].runs_steps:
            raise ToolError("bad_params", "A batch cannot hold a batch.", "Put all the steps in one list.")
        if name == "browser_run":
            raise ToolError("bad_params", "A batch cannot hold a run.", "Call browser_run by itself.")
        # A strict client fills in every listed key, including those that this tool does not take.
        taken = TOOLS[name].arguments if name in TOOLS else {}
        given = {key: each for key, each in step.get("args", {}).items() if each != "" or key in taken}
        return plan(name, given, granted, call)
    except ToolError as error:
        raise ToolError(error.code, f"Step {number}: {error.message} No step ran.", error.hint) from None


def _authorise(what: str, needed: Tier, granted: Tier, call: Call) -> None:
    if not granted.covers(needed):
        by, fix = ("your key", "for a key") if call.is_key_tier else ("this gateway", "to start the gateway")
        raise ToolError(
            "permission_denied",
            f"{what} needs the {needed} tier, and {by} grants {granted}.",
            f"Ask the person {fix} with --permission {needed}.",
        )
