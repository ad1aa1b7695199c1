"""A tool call or its result as one short note. The bulk of either never enters the IR."""

import json
import re
from collections.abc import Iterator

from memcomp.conversation import ToolCall
from memcomp.language.clause import Clause

_MOST_FIELDS = 6
_LONGEST_VALUE = 80
_LONGEST_JSON = 20_000
_LONGEST_PLAIN_RESULT = 200
_FAILURE = re.compile(r"^[^\n]{0,40}(?:Error|error:|ERROR|Exception|FAILED)\b[^\n]{0,140}", re.M)


def describe_call(call: ToolCall) -> Clause:
    fields = _fields(call.arguments)
    name = " ".join(call.name.split()) or "a tool"
    return Clause(
        f"called {name}" + (f" with {fields}" if fields else ""),
        frozenset({"call", "own"}),
        is_event=True,
    )


def describe_result(content: str, tool: str) -> list[Clause]:
    text = content.strip()
    if text[:1] in ("{", "["):
        summary = _fields(text)
    elif len(text) <= _LONGEST_PLAIN_RESULT:
        summary = text
    else:
        failure = _FAILURE.search(text[:2000]) or _FAILURE.search(text[-2000:])
        summary = failure[0] if failure else ""
    if not summary:
        return []
    note = " ".join(f"{tool} returned {summary}".split())
    return [Clause(note, frozenset({"result"}), is_event=True)]


def _fields(text: str) -> str:
    if len(text) > _LONGEST_JSON:
        return ""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return " ".join(text.split()) if len(text) <= _LONGEST_VALUE else ""
    if isinstance(value, list) and len(value) > 1:
        return ""  # the first of many rows would pass for the whole result
    pairs = list(zip(range(_MOST_FIELDS), _scalars(value, "", depth=0), strict=False))
    return ", ".join(pair for _, pair in pairs).encode(errors="replace").decode()


def _scalars(value: object, name: str, depth: int) -> Iterator[str]:
    if isinstance(value, list) and len(value) == 1 and depth < 2:
        yield from _scalars(value[0], name, depth + 1)
    elif isinstance(value, dict) and depth < 2:
        for key, item in sorted(value.items(), key=lambda pair: isinstance(pair[1], dict | list)):
            yield from _scalars(item, key, depth + 1)
    elif isinstance(value, str | int | float):
        shown = value if isinstance(value, str) else json.dumps(value)
        if shown.strip() and len(shown) + len(name) <= _LONGEST_VALUE and "\n" not in shown:
            yield " ".join((f"{name}={shown}" if name else shown).split())
