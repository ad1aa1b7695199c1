"""The memory IR: its units, verifier, text form and stored form."""
