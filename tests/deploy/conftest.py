from tests.commands.conftest import certificate, shell

__all__ = ["certificate", "shell"]
