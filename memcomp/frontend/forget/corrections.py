""" "Scratch that, make it Friday": a retraction that takes back one value, not the statement."""

import re

from memcomp.frontend.forget.topics import content_stems

_OPENING = re.compile(
    r"\W*(?P<phrase>(?:let's )?make (?:it|that)|i meant?|it's|it is|change (?:it|that) to)?\s*",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"\b(?:i|we|he|she|they|my|ich|wir|yo)\b|[^\x00-\u2fff]", re.IGNORECASE)
_VALUES = (
    re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", re.IGNORECASE),
    re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b", re.IGNORECASE),
    re.compile(
        r"\b\d+(?:[.,]\d+)*(?:st|nd|rd|th|k)?\b(?! ?[ap]m|:)"
        r"|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b"
    ),
    re.compile(r"(?<=[a-z] )(?![A-Z]\w+day\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*"),
)


def new_value(rest: str) -> str | None:
    """The bare value in what follows a retraction; None if that is a statement of its own."""
    opening = _OPENING.match(rest)
    if opening is None:
        return None
    value = re.sub(r"(?:,? (?:instead|please))*\W*$", "", rest[opening.end() :][:200])
    if not content_stems(value) or _SUBJECT.search(value) or rest.rstrip().endswith("?"):
        return None
    if opening["phrase"]:
        return value if len(value.split()) <= 5 else None
    return value if any(kind.fullmatch(f"a {value}", 2) for kind in _VALUES) else None


def corrected(statement: str, value: str) -> str | None:
    """`statement` with its one value of the same kind replaced, if it has exactly one."""
    for kind in _VALUES:
        if new := kind.fullmatch(f"a {value}", 2):
            old = kind.findall(statement)
            return kind.sub(new.group(), statement) if len(old) == 1 else None
    return None
