"""The shape of a model's replies: the JSON schemas that constrain them, and their parser."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Struct

from memcomp.frontend.model.labels import LABELS
from memcomp.llm.chat import Reply
from memcomp.llm.thoughts import without_thoughts

Level = Literal["episode", "period", "profile"]
MAX_SCORE = 9
MAX_TEXT_CHARS = 300
# A length bound here would make xgrammar's masks far slower, and forbid escapes such as \".
# A request's token limit ends a runaway, and each text is measured after it has come.
TEXT = {"type": "string"}
_NUMBER = {"type": "integer", "minimum": 1, "maximum": 999}
_MOST_MARKS = 128

T = TypeVar("T")


class BadReply(Exception):
    """A reply that a guard refuses. `reason` is a code that holds no text of the conversation."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Note(Struct, frozen=True):
    turns: tuple[int, ...]
    kind: str  # one of LABELS, unless the server does not constrain
    text: str
    score: int


class Summary(Struct, frozen=True):
    notes: tuple[int, ...]
    level: Level
    text: str
    score: int


class Ending(Struct, frozen=True):
    note: int
    by: int


class _Endings(Struct):
    ended: list[Ending]


class _Notes(Struct):
    notes: list[Note]


class _Summaries(Struct):
    summaries: list[Summary]


def notes_schema(
    most: int, kinds: Iterable[str] = LABELS, *, may_be_empty: bool = True, with_marks: bool = False
) -> dict[str, Any]:
    schema = _list_schema("notes", most, sources=("turns", 4), label=("kind", tuple(kinds)))
    if not may_be_empty:
        schema["properties"]["notes"]["minItems"] = 1
    marks = {"type": "array", "items": _NUMBER, "maxItems": _MOST_MARKS}
    return _object({"excluded": marks, **schema["properties"]}) if with_marks else schema


def summaries_schema(most: int) -> dict[str, Any]:
    return _list_schema("summaries", most, sources=("notes", 8), label=("level", get_args(Level)))


def endings_schema(most: int) -> dict[str, Any]:
    item = _object({"note": _NUMBER, "by": _NUMBER})
    return _object({"ended": {"type": "array", "items": item, "maxItems": most}})


def read_endings(reply: Reply) -> list[Ending]:
    return _parse(reply, _Endings).ended


def read_notes(reply: Reply) -> list[Note]:
    return _parse(reply, _Notes).notes


def read_summaries(reply: Reply) -> list[Summary]:
    return _parse(reply, _Summaries).summaries


def read_text(reply: Reply) -> str:
    """Only a reply that ended by itself counts: cut-off JSON is never patched up."""
    if reply.finish != "stop":
        raise BadReply(reply.finish)
    text = reply.text.strip()
    if text.startswith("```") and text.endswith("```"):  # from a server that does not constrain
        text = text[:-3].partition("\n")[2].strip()
    return text


def _parse(reply: Reply, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(without_thoughts(reply)), type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError):
        raise BadReply("invalid") from None


def _list_schema(
    name: str, most: int, *, sources: tuple[str, int], label: tuple[str, tuple[str, ...]]
) -> dict[str, Any]:
    """Flat, with bounded lists, so that a model which repeats items still comes to an end."""
    item = _object(
        {
            sources[0]: {"type": "array", "items": _NUMBER, "minItems": 1, "maxItems": sources[1]},
            label[0]: {"type": "string", "enum": list(label[1])},
            "text": TEXT,
            "score": {"type": "integer", "minimum": 1, "maximum": MAX_SCORE},
        }
    )
    return _object({name: {"type": "array", "items": item, "maxItems": most}})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
