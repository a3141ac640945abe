"""A Python client for a gateway."""
