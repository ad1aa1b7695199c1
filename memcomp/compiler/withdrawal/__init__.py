"""Takes notes out of a raw IR for good, with all that would tell of them or undo their work."""
