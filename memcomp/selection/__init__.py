"""Importance pruning: the most valuable notes that fit the budget."""
