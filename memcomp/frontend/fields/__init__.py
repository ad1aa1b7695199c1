"""Sorts a raw IR's notes into the fields that a team's policy defines."""

from memcomp.frontend.fields.sorting import fields_key, sort_into_fields, with_field_settings

__all__ = ["fields_key", "sort_into_fields", "with_field_settings"]
