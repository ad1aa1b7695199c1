"""Search over a user's whole linked IR, and the prompts that are built from what it finds."""
