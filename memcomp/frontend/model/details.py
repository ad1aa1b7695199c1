"""A note is a point and, after a semicolon, its details."""

import re

_SEMICOLON = re.compile("; |；")
_QUALIFIES = re.compile(
    r"\b(?:but|though|however|instead|now|later|then|not|no|never|cancel\w*|returned|unless|only"
    r"|except|if|maybe|may|might|aber|nicht|kein\w*|jetzt|pero|ahora|ya)\b|n't|[但不没现]|ない|が、"
)
_RUNS_ON = ("to ", "for ", "because ", "after ", "while ", "who ")


def parts_of(text: str) -> list[str]:
    """The point, then each detail. A semicolon in a title or in code parts nothing."""
    cuts = [each for each in _SEMICOLON.finditer(text) if not _is_quoted(text[: each.start()])]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True) if start < end]


def bare_point(text: str) -> str:
    """The point alone. It is empty if there are no details, or they take something back."""
    point, *details = parts_of(text) or [""]
    return point if details and not any(map(_QUALIFIES.search, details)) else ""


def as_one_note(text: str) -> str:
    """A semicolon parts the notes of a memory, so a detail after one would pass for a note."""
    joined, *details = parts_of(text) or [""]
    for detail in details:
        joint = "，" if "；" in text else " " if detail.startswith(_RUNS_ON) else " - "
        joined += joint + detail
    return joined


def _is_quoted(before: str) -> bool:
    return bool(before.count('"') % 2 or before.count("`") % 2)
