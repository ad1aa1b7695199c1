"""Runs stages of work on Ray Data. No other package imports Ray."""
