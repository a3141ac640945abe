"""The `bbridge` script, one module a command."""
