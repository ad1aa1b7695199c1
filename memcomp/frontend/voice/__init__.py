"""Decides whose words each span of a turn are, and which lasting fact it states or ends."""
