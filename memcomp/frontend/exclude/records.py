"""Excluded topics in what tools are given and return. JSON stays JSON, and ids stay."""

import json
import re
from collections.abc import Callable

from memcomp.frontend.exclude.keys import Keys

_NAMING = ("name", "key", "field", "label")
_IS_ID = re.compile(r"(?:^|[_ -])(?i:ids?|uuid|reference|status|error)$|[a-z]Ids?$")
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w#-]+|(?:https?:/)?/\S+")
_OF_A_CHILD = re.compile(r"(?i)age|dob|birth|school|grade|first_?name")
_GONE = object()


def without_records(
    text: str, keys: Keys, clean: Callable[[str], str], *, ids_only: bool = False
) -> str:
    """`clean` gives what may stay of a string. It is `text` itself if nothing is excluded."""

    def kept(value: object, key: str = "") -> object:
        if isinstance(value, dict):
            items = ((name, field(value, name)) for name in value)
            return {name: item for name, item in items if item is not _GONE}
        if isinstance(value, list):
            return [item for each in value if (item := kept(each, key)) is not _GONE]
        if _IS_ID.search(key) and not (isinstance(value, str) and re.search("[ @]", value)):
            return value
        if ids_only:
            return _GONE
        if not isinstance(value, str) or not value:
            return value
        return without_records(value, keys, clean) or _GONE

    def field(record: dict[str, object], name: str) -> object:
        value = record[name]
        # In {"name": "DOB", "value": ...}, one field names the other.
        names = [record.get(each) for each in _NAMING] if name in ("value", "text") else []
        topics = (keys.topic_of(each) for each in (name, *names) if isinstance(each, str))
        topic = next(filter(None, topics), None)
        return _GONE if topic and _is_of(topic, name, value) else kept(value, name)

    try:
        parsed = json.loads(text) if text.lstrip()[:1] in ("{", "[") else None
        left = kept(parsed) if parsed is not None else None
    except (ValueError, RecursionError):
        parsed = None
    if parsed is None:
        if ids_only:
            return ""
        return text if _IDENTIFIER.fullmatch(text) and "T" not in text[10:11] else clean(text)
    if left == parsed:
        return text
    # Half of a surrogate pair cannot be stored, so it goes back to being an escape.
    return json.dumps(left, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _is_of(topic: str, name: str, value: object) -> bool:
    """An address keeps its town, and the children of a node in a tree are no one's."""
    items = value if isinstance(value, list) else [value]
    records = [each for each in items if isinstance(each, dict)]
    if topic == "contact_details":
        return not (records and "address" in name.lower())
    if topic == "children" and name.lower() == "children" and (records or not items):
        return any(_OF_A_CHILD.match(key) for each in records for key in each)
    return True
