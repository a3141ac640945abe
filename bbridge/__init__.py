"""bbridge lets an agent use a person's real, logged-in browser over MCP."""

__version__ = "2.0.0"
