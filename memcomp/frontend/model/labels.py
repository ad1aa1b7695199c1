"""A note's `kind` and marks, which give its voice, topic and change in a few tokens."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.ir.units import Voice

DISOWN = "disown"
_OTHER_VOICES: tuple[Voice, ...] = ("quoted", "fiction", "unreal", "injected")
_CHANGES = {"": "", "!": "replacing", "+": "additional"}
_MARK = re.compile(r"\[([+-])([^\[\]]*)\]")


class Label(NamedTuple):
    """`change` is a tag of the IR."""

    voice: Voice = "own"
    topic: str = ""
    change: str = ""
    is_event: bool = False
    field: str = ""  # of a team's own, in place of a topic

    @property
    def is_lasting(self) -> bool:
        return bool(self.field) or self.topic in FIELD_OF


class Marked(NamedTuple):
    """A note's text without its marks, the words marked as its value, and those marked as ended."""

    text: str
    value: str
    ended: str


LABELS = {
    "fact": Label(),
    "event": Label(is_event=True),
    PLAN: Label(topic=PLAN, is_event=True),
    DISOWN: Label(change="disowning"),
    **{voice: Label(voice) for voice in _OTHER_VOICES},
    **{
        topic + sign: Label(topic=topic, change=change)
        for topic in FIELD_OF
        for sign, change in _CHANGES.items()
    },
}


def kind_of(field: str) -> str:
    """What a model calls a team's field, whose name may be that of a kind, as `plan` is."""
    return f"{field}-field" if field in LABELS else field


def field_labels(fields: Iterable[str]) -> dict[str, Label]:
    return {
        kind_of(field) + sign: Label(change=change, field=field)
        for field in fields
        for sign, change in _CHANGES.items()
    }


def read_marks(text: str) -> Marked:
    marks = _MARK.findall(text)
    value, ended = (" ".join(words for sign, words in marks if sign == kind) for kind in "+-")
    return Marked(_MARK.sub(r"\2", text), value, ended)
