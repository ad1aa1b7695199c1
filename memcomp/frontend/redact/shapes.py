"""What a token looks like on its own: a word, a number, a code, a password or a machine's key."""

import math
import re
from collections import Counter
from functools import cache
from typing import Literal

from memcomp.language.english.lexicon import frequencies
from memcomp.language.wordfreq_files import read_wordfreq_file

Shape = Literal[
    "word",  # sunshine
    "rare",  # fluffykins, BlueHouse
    "joined",  # otterplumradio
    "number",  # 4821, 078-05-1120
    "code",  # XK42P9
    "hash",  # a digest, a UUID or an object's id
    "slug",  # purple-tiger-42, but also db-prod-02 and getUser2Token
    "coined",  # hunter2
    "mixed",  # Summer2024, s3cr3t
    "symbolic",  # Blue$ky2024
    "generated",  # wJalrXUtnFEMI/K7MDENG
]

_JUDGED_CHARS = 200
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 16
_KEY_ENTROPY_BITS = 3.0

_STAND_IN = re.compile(
    r"\[redacted\]?.*|[*x•.#_-]+|<.*>?|\{.*|\$[{(].*|(?-i:\$[A-Z_]+\d?|\$[a-z_]+)|%\(?\w+\)?[s%]?"
    r"|(?:your|insert|enter)[_ -].*"
    r"|none|null|nil|undefined|true|false|yes|no|n/a|required|optional",
    re.IGNORECASE,
)
_LOCATION = re.compile(
    r"\w+://.*|www\..*|(?:~|\.{0,2})/[\w.-]+(?:/.*)?|[A-Za-z]:\\.*"
    r"|[\w./\\-]+\.(?:json|ya?ml|toml|ini|conf|cfg|pem|pub|crt|p12|txt|md|log|env|key|kdbx|py|[jt]sx?"
    r"|java|go|rs|rb|php|sh|sql|db|html?|xml|csv|pdf|docx?|xlsx?|png|jpe?g|zip|gz|exe"
    r"|com|org|net|io|dev|edu|gov|local|internal|de|es|uk|jp|cn)(?:[:/#].*)?"
)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,12}")
_VERSION = re.compile(r"(?:[\w@/-]*?[-@v=^~])?\d{1,3}(?:\.\d{1,3}){1,3}(?:[-+.]?[a-z][\w.]*)?")
_MEASURE = re.compile(
    r"[$€£¥~]\d[\d.,]*(?:[kmb]n?)?(?:[/-][a-z-]+)?|\d{1,4}(?:[-–]\d{1,3})?(?:\+|%\w*|-[a-z-]+|st|nd|rd|th|x|k|s"
    r"|[kmgt](?:b|bps|hz)|ms|[ap]m|px?|bits?|mins?|hrs?|days?|chars?)|\d{1,3}[-–]\d\d"
    r"|\d{4}-\d\d-\d\dt[\d:.+z-]+",
    re.IGNORECASE,
)
# Names that carry a number, and are often said in one breath with "password".
_TECHNICAL = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:(?:sha|aes|rsa|md|utf|base|wpa|tls|ssl|o?auth|argon"
    r"|pbkdf|fido|ipv|http|pkcs|ed|[ehr]s|chacha|secp|iso|rfc|cve|python|py|java|php|node|win|windows"
    r"|office|outlook|microsoft|iphone|ipad|pixel|galaxy|ios|macos|android|ubuntu|centos|debian"
    r"|chrome|firefox|safari|macbook(?:pro|air)?|u?int|float|gpt|boto"
    r"|sqlite|psycopg|postgres|mysql|covid|route|log(?=4j)|[xk](?=509|86|8s))v?-?\d"
    r"|1password|2fa|2-?factor|i18n|c(?:\+\+|#)|ctrl\+|alt\+|cmd\+)"
)
_HASH = re.compile(
    r"(?i:(?:0x|sha\d+[:-])?[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    r"|(?:i|vol|sg|ami|vpc|subnet)-[0-9a-f]{8,17}|sha\d+-[\w+/=]{40,}|(?:call|toolu|chatcmpl|msg|req"
    r"|resp|run|thread|asst|file|org|proj|user|cus|pi|pm|ch|sub|evt|acct|price|prod|txn|ord|job|pk)"
    r"[_-](?:live_|test_)?[A-Za-z0-9]{14,}"
)
_SHORT_HASH = re.compile(r"(?=.*\d[a-f])[0-9a-f]{7,31}")
_MODEL_OR_STATUS = re.compile(r"[A-Z]{1,4}-?\d{2,4}[A-Za-z]{0,2}\+|0x[0-9A-Fa-f]{2,16}")
_NUMBER = re.compile(r"[#*]?\d+(?:[ ./#-]\d+)*[#*]?")
_CODE = re.compile(r"(?:[A-Z]{0,4}#)?[A-Z0-9]+(?:[ ./_-][A-Z0-9]+)*")
_WORDS = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*")
_DERIVED = re.compile(r"(?:ally|[st]ions?|ity|ness|ments?|[ai]ble|ing|ed|ive|ous|ical|is[mt]s?)\Z")
_INNER_CAPITAL = re.compile(r"[a-z][A-Z]")
_PIECE = re.compile(r"[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-ZÀ-Þ]+(?![a-zß-ÿ])|\d+")
_KEY_CHARS = re.compile(r"[A-Za-z0-9_+/.~-]+={0,2}")
_SYMBOL = re.compile(r"[!@#$%^&*+?~€£§]")
_SYMBOL_AS_LETTER = re.compile(r"[A-Za-z][!@$]+[a-z]|[a-z][#%^&*]+[A-Z]|[a-z][A-Z].*[!#$]$")
_USER_AT_HOST = re.compile(r"@\w+|#[a-z][\w-]+|[a-z][a-z._-]{2,}@[a-z][a-z0-9.-]+|[a-z]+#\d{1,3}")
_EXPRESSION = re.compile(r"[()\[\]{}<>=:;,|\\/]")


def is_stand_in(value: str) -> bool:
    """A placeholder, a variable or an empty value."""
    return not value or _STAND_IN.fullmatch(value[:_JUDGED_CHARS]) is not None


def is_word(value: str) -> bool:
    return _WORDS.fullmatch(value) is not None


def is_known_word(word: str) -> bool:
    """Used at least once in a million words of English, Spanish or German."""
    word = word.casefold()
    return word in frequencies() or word in _spanish_and_german()


def looks_made_up(value: str) -> bool:
    """Unlike any word, place or measure: it has digits, symbols or capitals inside."""
    value = value[:_JUDGED_CHARS]
    if len(value) < 4 or is_stand_in(value) or _MEASURE.fullmatch(value):
        return False
    if _LOCATION.fullmatch(value) or (len(value) < 10 and _is_only_technical(value)):
        return _is_base64(value)
    return not is_word(value) or _INNER_CAPITAL.search(value) is not None


def may_be_key(value: str) -> bool:
    """Long and mixed enough to be a key, if something says that it is one."""
    if len(value) < 10 or " " in value or not value.isascii() or not looks_made_up(value):
        return False
    digits = sum(char.isdigit() for char in value)
    return 0 < digits < len(value) or len(_INNER_CAPITAL.findall(value)) > len(value) / 6


def is_generated(token: str) -> bool:
    """Drawn at random: a long run of varied characters, little of which reads as words."""
    token = token[:_JUDGED_CHARS]
    if len(token) < _SHORTEST_KEY or not _KEY_CHARS.fullmatch(token):
        return False
    pieces = _PIECE.findall(token)
    switches = len(pieces) - len(re.findall(r"[A-Za-z0-9]+", token))
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and _is_english(piece))
    has_digit = any(piece.isdigit() for piece in pieces)
    return (
        switches >= (3 if has_digit else len(token) / 4)
        and in_words < len(token) * (0.2 if token[0] in "/~." else 0.4)
        and _entropy_bits(token) >= _KEY_ENTROPY_BITS
    )


def shape_of(token: str) -> Shape | None:
    """None for what is plainly something else: a path, an address, a version, a price, code."""
    token = token[:_JUDGED_CHARS]
    if is_word(token) and not is_generated(token):
        if _INNER_CAPITAL.search(token):
            return "rare"
        if is_known_word(token):
            return "word"
        return "joined" if token.islower() and _is_run_of_words(token) else "rare"
    if is_stand_in(token) or _MEASURE.fullmatch(token) or _ADDRESS.fullmatch(token):
        return None
    if _NUMBER.fullmatch(token):
        return "number"
    if _HASH.fullmatch(token):
        return "hash"
    if _LOCATION.fullmatch(token) and not _is_base64(token):
        return None
    if _VERSION.fullmatch(token):
        return None
    if _CODE.fullmatch(token):
        return "code" if any(map(str.isdigit, token)) and not _is_only_technical(token) else None
    if _SHORT_HASH.fullmatch(token) or _MODEL_OR_STATUS.fullmatch(token):
        return "code"
    if len(token) < 32 and len(_TECHNICAL.findall(token)) > 1:
        return None
    if is_generated(token) and (not token.islower() or re.search(r"[^\W_]{16}", token)):
        return "generated"
    return None if _EXPRESSION.search(token) else _invented_shape(token)


def _invented_shape(token: str) -> Shape | None:
    pieces = _PIECE.findall(token)
    words = [piece for piece in pieces if not piece.isdigit()]
    numbers = len(pieces) - len(words)
    if len(token) < _SHORTEST_PASSWORD or not words or _is_only_technical(token):
        return None
    if _SYMBOL.search(token):
        if _USER_AT_HOST.fullmatch(token):
            return "slug"
        return "symbolic" if numbers or _SYMBOL_AS_LETTER.search(token) else None
    if not numbers:
        return None
    if _TECHNICAL.search(token) or _is_camel_case(token, words, numbers):
        return "slug"
    if not token.isalnum():
        is_phrase = all(len(word) > 3 - word.istitle() for word in words)
        return "coined" if is_phrase and "." not in token else "slug"
    if token.islower():
        return "mixed" if numbers > 1 else "coined"
    return "mixed" if len(token) > 7 or numbers > 1 else "coined"


def _is_camel_case(token: str, words: list[str], numbers: int) -> bool:
    if numbers > 1 or len(words) < 2 or re.search(r"\d\d$", token):
        return False
    return (token[0].islower() or len(words) > 2) and all(map(_is_english, words))


def _is_only_technical(token: str) -> bool:
    name = _TECHNICAL.match(token)
    return bool(name and re.fullmatch(r"\d{0,4}[a-z]{0,2}|-[A-Z]+", token[name.end() :]))


def _is_base64(token: str) -> bool:
    """One such key in 64 starts with a slash, as a path does."""
    return "." not in token and len(token) >= 32 and is_generated(token)


def _is_english(piece: str) -> bool:
    return piece.isalpha() and piece.lower() in frequencies()


def _is_run_of_words(token: str) -> bool:
    """Three English words or more, and no fewer will do."""
    if not 9 <= len(token) <= 48 or _DERIVED.search(token):
        return False
    fewest = {0: 0}  # an offset -> how many words reach it
    for end in range(1, len(token) + 1):
        counts = [n for at, n in fewest.items() if _is_link(token[at:end])]
        if counts:
            fewest[end] = min(counts) + 1
    return fewest.get(len(token), 0) >= 3


def _is_link(piece: str) -> bool:
    """A short word must be common, as the list holds most short strings."""
    return frequencies().get(piece, 0) > (6.5 if len(piece) < 3 else 4.6 if len(piece) < 4 else 0)


def _entropy_bits(token: str) -> float:
    shares = [count / len(token) for count in Counter(token).values()]
    return -sum(share * math.log2(share) for share in shares)


@cache
def _spanish_and_german() -> frozenset[str]:
    bands = [band for name in ("small_es", "small_de") for band in read_wordfreq_file(name)[1:]]
    return frozenset(word for band in bands for word in band)
