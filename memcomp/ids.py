"""The one spelling of a user's or a conversation's id, wherever it is given."""

from unicodedata import normalize


def normal_id(written: str) -> str:
    """Exports pad their cells, and macOS stores an accent apart from its letter."""
    return normalize("NFC", written.strip())


def spellings(written: str) -> list[str]:
    """The normal one first. Version 0.1.0 stored and blocked an id as it was written."""
    normal = normal_id(written)
    return list(dict.fromkeys((normal, written, normalize("NFD", normal))))
