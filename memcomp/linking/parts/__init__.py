"""Joins the parts and versions of one conversation, whenever each arrives."""
