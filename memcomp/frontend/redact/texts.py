"""The texts of a message: its content, and each string in its tool calls' arguments."""

import json
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeGuard

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.language.cues import Span

REDACTED = "[redacted]"

Rewrite = Callable[[str, str], str]  # (JSON field name or "", text) -> text


def texts_of(message: Message) -> list[tuple[str, str]]:
    """Each text, after the name of the JSON field that holds it or after ""."""
    if not message.tool_calls:
        return [("", message.content)]
    texts = []

    def collect(field: str, text: str) -> str:
        texts.append((field, text))
        return text

    rewritten(message, collect)
    return texts


def blanked(text: str, spans: Iterable[Span]) -> str:
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(pieces) + text[done:] if pieces else text


def rewritten(message: Message, rewrite: Rewrite) -> Message:
    """The same object if nothing changed."""
    content = rewrite("", message.content)
    calls = tuple(
        replace(call, arguments=_rewrite_arguments(call.arguments, rewrite))
        for call in message.tool_calls
    )
    if content == message.content and calls == message.tool_calls:
        return message
    return replace(message, content=content, tool_calls=calls)


def _rewrite_arguments(arguments: str, rewrite: Rewrite) -> str:
    """Arguments that were JSON stay JSON, and no escape hides a secret."""
    try:
        parsed = json.loads(arguments)
        changed = _rewrite_json("", parsed, rewrite)
    except (ValueError, RecursionError):
        return rewrite("", arguments)
    if changed == parsed:
        return arguments
    # Half of a surrogate pair cannot be stored, so it goes back to being an escape.
    return json.dumps(changed, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _rewrite_json(field: str, value: object, rewrite: Rewrite) -> object:
    if isinstance(value, dict):
        return {
            name: _rewrite_json(_name_of(name, value), item, rewrite)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [
            _rewrite_json(before if _is_flag(before) else field, item, rewrite)
            for before, item in pairwise([None, *value])
        ]
    if isinstance(value, str):
        return rewrite(field, value)
    if isinstance(value, int) and value >= 100 and rewrite(field, str(value)) != str(value):
        return REDACTED
    return value


def _name_of(field: str, record: dict[str, object]) -> str:
    """In {"name": "DB_PASSWORD", "value": ...}, one field names the other."""
    if field in ("value", "text"):
        for naming in ("name", "key", "field", "label", "selector", "element"):
            if isinstance(name := record.get(naming), str) and name:
                return name
    return field


def _is_flag(item: object) -> TypeGuard[str]:
    return isinstance(item, str) and item.startswith("-") and " " not in item and "=" not in item
