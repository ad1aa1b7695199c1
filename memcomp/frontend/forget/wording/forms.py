"""The forms that a request can take, and the pieces of pattern that languages share.

A pattern is matched against one folded sentence, and only at the start of a clause, where a verb
is an imperative. That is what sets "forget that" apart from "I'll never forget that".
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

# topic:      names what to forget, in the group `topic`
# name:       like `topic`, but only if the topic is written with capitals
# last:       the speaker's previous sentence, or their previous message if it opens this one
# retraction: the speaker's previous statement only
# message:    the speaker's previous message
# aside:      what follows in this message, or like `last` if nothing does
Form = Literal["everything", "topic", "name", "last", "retraction", "message", "aside"]

START = r"(?:^|(?<=[,;:(—–])|(?<=\s-)|(?<=\.\.\.)|(?=\b(?:but|and|so) please))\s?"
END = r"(?=\s*(?:$|[.,;:!?)—–…]|-\s)| (?:and|but|y|pero|und|aber|lol|haha)\b)"
TOPIC = (
    r"(?P<topic>[^,;:!?—–]{2,160}?)(?=\s*(?:\.*$|[,;:!?—–]| - )"
    r"| (?:and|but) (?:just|tell|help|let|give|i)\b)"
)

CJK_START = r"(?:^|(?<=[，,、；：]))\s?"
CJK_END = r"(?=\s*(?:$|[，,、。！？!?；：:]))"
CJK_TOPIC = r"(?P<topic>[^，,、。！？；]{1,40}?)"


@dataclass(frozen=True)
class Wording:
    """A sentence with none of `cues` is never searched. Earlier forms are tried first."""

    cues: tuple[str, ...]
    opening: str
    forms: tuple[tuple[Form, str], ...]

    @cached_property
    def patterns(self) -> list[tuple[Form, re.Pattern[str]]]:
        return [(form, re.compile(self.opening + pattern)) for form, pattern in self.forms]
