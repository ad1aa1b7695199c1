"""Whether a string that follows a word like "password" is a secret, or only talk or code."""

import re

_STAND_IN = re.compile(
    r"\[redacted\]?.*|[*x•.#_-]+|<.*>?|\{.*|\$[{(].*|\$[A-Z_]+|%\(?\w+\)?[s%]?"
    r"|(?:your|insert|enter)[_ -].*"
    r"|none|null|nil|undefined|true|false|yes|no|n/a|required|optional",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\d+(?:[-+–]\w*|st|nd|rd|th|%|x)|2fa|sha-?\d+|base64|utf-?8|aes-?\d+|md5|1password", re.I
)
_WORDS = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*")
_INNER_CAPITAL = re.compile(r"[a-z][A-Z]")
_LOCATION = re.compile(
    r"https?://|~?\.{0,2}/\w+/|~/|[A-Za-z]:\\|\S+\.(?:json|ya?ml|pem|txt|env|key|py|js)\)?$"
)


def is_stand_in(value: str) -> bool:
    """A placeholder, a variable or an empty value."""
    return not value or _STAND_IN.fullmatch(value) is not None


def is_word(value: str) -> bool:
    return _WORDS.fullmatch(value) is not None


def looks_made_up(value: str) -> bool:
    """Unlike any word: it has digits, symbols or capitals inside."""
    if len(value) < 4 or is_stand_in(value) or _MEASURE.fullmatch(value) or _LOCATION.match(value):
        return False
    return not is_word(value) or _INNER_CAPITAL.search(value) is not None


def looks_generated(value: str) -> bool:
    """Long and mixed enough to be a machine's key."""
    if len(value) < 10 or " " in value or not value.isascii() or not looks_made_up(value):
        return False
    digits = sum(char.isdigit() for char in value)
    return 0 < digits < len(value) or len(_INNER_CAPITAL.findall(value)) > len(value) / 6
