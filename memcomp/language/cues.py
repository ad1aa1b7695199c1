"""Cheap tests that spare most text the costly patterns."""

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

HAN = "\u3400-\u4dbf\u4e00-\u9fff々"
HIRAGANA = "\u3041-\u3096"
KATAKANA = "\u30a1-\u30faー"
CJK = HAN + HIRAGANA + KATAKANA

_CJK = re.compile(f"[{CJK}]")


def has_cjk(text: str) -> bool:
    return not text.isascii() and _CJK.search(text) is not None


def fold(text: str) -> str:
    """Lower case with plain apostrophes, and every character at its old offset."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").replace("’", "'").lower()  # İ alone would lower to two


def occurrences(text: str, cues: Iterable[str]) -> Iterator[Span]:
    """Where each cue occurs. A few `find` calls are much faster than one alternation."""
    for cue in cues:
        start = text.find(cue)
        while start >= 0:
            yield start, start + len(cue)
            start = text.find(cue, start + len(cue))
