"""The memory store: a Delta table with one current memory for each user."""
