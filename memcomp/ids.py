"""The one spelling of a user's or a conversation's id, wherever it is given."""

from unicodedata import normalize


def normal_id(written: str) -> str:
    """Exports pad their cells, and macOS stores an accent apart from its letter."""
    return normalize("NFC", written.strip())
