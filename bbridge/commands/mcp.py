"""Run the gateway for the agent that started it, with MCP on stdin and stdout."""

from bbridge import tap


def run(arguments: list[str]) -> None:
    tap.run(["--stdio", *arguments])
