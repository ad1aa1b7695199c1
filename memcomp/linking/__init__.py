"""From the raw IR of a user's conversations to one current memory. Nothing here reads a clock."""
