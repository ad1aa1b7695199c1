"""Adds, corrects, erases and explains single notes of a store."""
