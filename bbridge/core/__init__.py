"""Rules that need no IO: errors, limits, tokens, policy and wire messages."""
