"""One piece of writing: what is asked for, the reply's shape, and the checks that it must pass."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import Struct

from memcomp.frontend.model import wording

D = TypeVar("D", bound=Struct)
R = TypeVar("R")


class Fault(Exception):
    """Why a draft is refused. `advice` goes into the retry, and `usable` is what can be kept."""

    def __init__(self, reason: str, advice: str, usable: Any = None) -> None:
        super().__init__(reason)
        self.reason, self.advice, self.usable = reason, advice, usable


@dataclass(frozen=True)
class Task(Generic[D, R]):
    """`accept` makes a record of a draft of this `shape`, or raises Fault."""

    instructions: str
    brief: Struct
    shape: type[D]
    schema: dict[str, Any]
    max_tokens: int
    accept: Callable[[D], R]


def require(condition: object, reason: str, advice: str) -> None:
    if not condition:
        raise Fault(reason, advice)


def require_short(what: str, most_characters: int, *texts: str) -> None:
    is_short = all(len(text) <= most_characters for text in texts)
    require(is_short, "shape", f"Keep {what} within {most_characters} characters.")


def says(text: str, phrase: str) -> bool:
    """Whether the phrase stands in the text word for word, whatever its case or possessive."""
    wanted = _plain(phrase)
    return bool(wanted.strip()) and wanted in _plain(text)


def share_said(text: str, phrase: str) -> float:
    """The share of a phrase's content words that the text has in some form."""
    return wording.share_within(wording.stems(phrase), wording.stems(text))


def _plain(text: str) -> str:
    words = (word.removesuffix("'s") for word in wording.words(text))
    return f" {' '.join(words)} "


def list_of(item: dict[str, Any], least: int, most: int | None = None) -> dict[str, Any]:
    """Bounded, so that a model which repeats items still comes to an end."""
    return {"type": "array", "items": item, "minItems": least, "maxItems": most or least}


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
