"""English sentences to terse notes, by word classes and rules."""
