"""Passes: pure functions from a memory to a better one and the remarks on what changed."""
