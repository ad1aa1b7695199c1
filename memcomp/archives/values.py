"""Loosely typed JSON values, taken one safe step at a time."""

import json
import math
import re
import reprlib
from decimal import Decimal
from typing import Any
from unicodedata import normalize
from uuid import UUID

import msgspec

from memcomp.archives.limits import MAX_ID_CHARS
from memcomp.archives.records import Unreadable
from memcomp.ids import normal_id

Json = dict[str, Any]

SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING_OR_SLIP = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+"?)|,(?=\s*[\]}])|//[^\n]*', re.DOTALL)
_decoder = msgspec.json.Decoder()
lenient_decoder = json.JSONDecoder(strict=False)
_short = reprlib.Repr()
_short.maxlevel, _short.maxstring, _short.maxlist = 1, 60, 10


def parse_json(text: str) -> Any:
    """Parse JSON as programs really write it. Raises ValueError, or RecursionError if too deep.

    NaN, raw control characters, trailing commas and // comments are accepted, and lone
    surrogates become U+FFFD.
    """
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, UnicodeError):
        pass
    try:
        value = lenient_decoder.decode(text)
    except json.JSONDecodeError:
        for _ in range(2):  # a comment can hide a trailing comma
            text = _STRING_OR_SLIP.sub(lambda found: found[1] or " " * len(found[0]), text)
        value = lenient_decoder.decode(text)
    return replace_surrogates(value)


def replace_surrogates(value: Any) -> Any:
    """A copy whose strings can be encoded as UTF-8."""
    if isinstance(value, str):
        if value.isascii() or not _SURROGATE.search(value):
            return value
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, dict):
        return {replace_surrogates(key): replace_surrogates(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [replace_surrogates(item) for item in value]
    return value


def unwrap_json(value: Any) -> Any:
    """The object or list that a string encodes, once or twice over. Anything else is unchanged."""
    inner = value
    for _ in range(3):
        if not isinstance(inner, str) or inner.lstrip()[:1] not in ("{", "[", '"'):
            break
        try:
            inner = parse_json(inner)
        except ValueError:
            break
    return inner if isinstance(inner, dict | list) else value


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_str(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_text(value: Any) -> str:
    """A string as it is, nothing for null, and anything else as JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def as_id(value: Any) -> str | None:
    """An id as a string. An empty or absent one is None."""
    if isinstance(value, str):
        if len(value) > MAX_ID_CHARS:
            raise Unreadable(f"an id of over {MAX_ID_CHARS:,} characters", "too_large")
        return normal_id(value) or None
    if isinstance(value, float):
        return None if not math.isfinite(value) else str(int(value) if value % 1 == 0 else value)
    if isinstance(value, int | Decimal | UUID) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, dict):
        inner = first(value, "id", "uuid", "$oid")
        return None if isinstance(inner, dict) else as_id(inner)
    return None


def first(record: Json, *keys: str) -> Any:
    """The first of these fields that is neither null nor an empty string."""
    for key in keys:
        value = record.get(key)
        if value is not None and value != "":
            return value
    return None


def first_id(record: Json, *keys: str) -> str | None:
    for key in keys:
        if key in record and (found := as_id(record[key])):
            return found
    return None


def dig(record: Any, path: str) -> Any:
    """The value at a dotted path. Keys may hold dots themselves, and objects may be encoded."""
    record = as_dict(unwrap_json(record))
    if path in record:
        return record[path]
    for key, value in record.items():
        if path.startswith(f"{key}.") and (found := dig(value, path[len(key) + 1 :])) is not None:
            return found
    return None


def squash(name: str) -> str:
    """A header, key or label without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, normalize("NFKC", name).casefold()))


def quote(value: object) -> str:
    """A value short enough for a message."""
    return _short.repr(value)
