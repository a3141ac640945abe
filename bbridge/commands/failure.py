"""How a command fails."""


class CommandError(Exception):
    """Ends the command with exit status 1. The message names the cause and the fix."""
