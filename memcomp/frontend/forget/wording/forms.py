"""The forms that a request can take, and the pieces of pattern that languages share.

A pattern is matched against one folded sentence, and only at the start of a clause, where a verb
is an imperative. That is what sets "forget that" apart from "I'll never forget that".
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

from memcomp.language.cues import Span

# memory:     all that is known of the speaker, in any conversation
# everything: all that the speaker said, which may mean only in this conversation
# chat:       all that the speaker said in this conversation
# topic:      names what to forget, in the group `topic`
# last:       the speaker's previous sentence, or their previous message if it opens this one
# retraction: the speaker's previous statement only
# message:    the speaker's previous message
# aside:      what follows in this message, or like `last` if nothing does
Form = Literal["memory", "everything", "chat", "topic", "last", "retraction", "message", "aside"]

START = r"(?:^|(?<=[,;:(—–])|(?<=\s-)|(?<=\.\.\.)|(?=\b(?:but|and) (?:please|also|then)|\bso\b))\s?"
END = r"(?=\s*(?:$|[.,;:!?)—–…]|-\s)| (?:and|but|y|pero|und|aber|lol|haha)\b)"
TOPIC = (
    r"(?P<topic>[^,;:!?—–]{2,160}?)(?=\s*(?:\.*$|[,;:!?—–]| - )"
    r"| (?:and|but) (?:just|tell|help|let|give|i)\b)"
)

CJK_START = r"(?:^|(?<=[，,、；：]))\s?"
CJK_END = r"(?=\s*(?:$|[，,、。！？!?；：:]))"
CJK_TOPIC = r"(?P<topic>[^，,、。！？；]{1,40}?)"

_NOT_SPOKEN = re.compile(
    r'```.*?```|"[^"\n]{1,300}"|“[^”\n]{1,300}”|「[^」\n]{1,300}」|«[^»\n]{1,300}»', re.DOTALL
)


def muted(text: str) -> str:
    """Quoted words and code ask for nothing, but may be what a request is about."""
    return _NOT_SPOKEN.sub(lambda quoted: "_" * len(quoted[0]), text)


class Clarity(IntEnum):
    """How far the words alone show that the assistant's memory is meant."""

    DOUBTFUL = 0  # "delete everything", "forget the hotel"
    POSSIBLE = 1  # "delete that", "delete all my data": so it is, unless something else is at hand
    LIKELY = 2  # "forget my address"
    EXPLICIT = 3  # "clear your memory", "delete what you know about me"


@dataclass(frozen=True, slots=True)
class Reading:
    """Words that may be a request. Offsets are into their sentence."""

    form: Form
    span: Span
    clarity: Clarity = Clarity.LIKELY
    topics: tuple[Span, ...] = ()
    sets_aside: bool = False  # "ignore" asks less than "forget"


@dataclass(frozen=True)
class Wording:
    """A sentence with none of `cues` is never searched. Earlier forms are tried first."""

    cues: tuple[str, ...]
    opening: str
    forms: tuple[tuple[Form, str], ...]

    def is_cued(self, sentence: str) -> bool:
        return any(map(sentence.__contains__, self.cues))

    @cached_property
    def patterns(self) -> list[tuple[Form, re.Pattern[str]]]:
        return [(form, re.compile(self.opening + pattern)) for form, pattern in self.forms]
