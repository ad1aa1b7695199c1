"""The spans of a turn that tell more than the grammar can see, and their words as a note."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memcomp.frontend.embedded.grounds import FIRST_PERSON, is_borne_out
from memcomp.frontend.embedded.mentions import is_stated, named
from memcomp.frontend.voice.edges import opens_a_clause
from memcomp.frontend.voice.heard import Heard
from memcomp.ir.topics import FIELD_OF
from memcomp.language.english.notes import Audience
from memcomp.language.terms import wording

_SURELY_OWN = 0.6
_LONGEST_FACT = 240
_LOOSE_ENDS = re.compile(
    r"^(?:(?:and|but|so|also|btw|anyway|oh|ok|plus|actually|because|please)\b[ ,]*|[^\w\"'$€£]+)+"
    r"|(?:[ ,]+(?:and|but|so|btw|please|lol))*[\s.,;:!(-]*$",
    re.I,
)
_ASKS = re.compile(
    r"(?:how|what|whats|which|when|where|why|who|any)\b(?! (?:i|we)\b)"
    r"|(?:can|could|should|would|will|do|does|is|are) (?:i|we|you|u|my|our|it|the|there|a)\b|.*\?$"
    r"|(?:in|at|on|for|with|from|as|to|of)\b(?!.*\b(?:i|im|ive|we|my|our)\b)",
    re.I,
)
_ITEM = re.compile(r" *(?:[-*•]|\d\d?[.)]) ")
_STANDS = re.compile(r"^\W*(?:always|never|use|keep|do not|don.?t)\b|now on|going forward", re.I)
_SELF_EVIDENT = ("identity", "home", "work")  # in a list, whatever its heading
_LONGEST_ANSWER = 6


class Telling(NamedTuple):
    span: Heard
    text: str
    terms: frozenset[str]
    hangs: bool  # it begins amid a clause
    is_bare: bool  # a short answer or an item of a list, which means nothing by itself
    name: str  # its value under its topic, where that is safe to say

    @property
    def is_doubtful(self) -> bool:
        return self.span.own < _SURELY_OWN

    @property
    def field(self) -> str:
        return FIELD_OF.get(self.span.topics[0], "")

    @property
    def leans(self) -> bool:
        """Whether it is part of a question, or hangs on the span before."""
        return self.field != "instructions" and bool(self.hangs or _ASKS.match(self.text))

    @property
    def only_mentions(self) -> bool:
        return self.leans or bool(self.name and not is_stated(self.text, self.span))

    def as_note(self) -> str:
        """The speaker's words, or the value under its topic. Empty if neither can stand alone."""
        text = self.text
        if self.is_bare:
            return ""
        if self.field == "instructions":
            return f"instruction: {text[0].lower() + text[1:] if text[1:2].islower() else text}"
        return self.name if self.field and self.only_mentions else text


def tellings(
    text: str, heard: Sequence[Heard], audience: Audience, is_answer: bool = False
) -> list[Telling]:
    found = []
    for span in heard:
        whole = " ".join(text[span.start : span.end].split())
        words = _LOOSE_ENDS.sub("", whole) if len(whole) <= _LONGEST_FACT else ""
        if not words or span.voice != "own":
            continue
        is_told = is_borne_out(text, span, words, audience.is_assistant, is_answer)
        if span.own >= _SURELY_OWN and not is_told:
            continue
        size, has_subject = len(words.split()), bool(FIRST_PERSON.search(words))
        is_short_answer = is_answer and size <= (
            _LONGEST_ANSWER if not has_subject else 3 * (not span.value)
        )
        line = text.rfind("\n", 0, span.start) + 1
        needs_heading = not has_subject and FIELD_OF.get(span.topics[0]) not in _SELF_EVIDENT
        is_item = needs_heading and _ITEM.match(text, line)
        is_bare = bool(is_short_answer or is_item) and not _STANDS.search(words)
        is_value = not has_subject and span.start > line and size <= len(span.value.split()) + 1
        hangs = is_value or not opens_a_clause(text, span.start)
        is_fact = FIELD_OF.get(span.topics[0]) not in (None, "instructions")
        name = named(words, span) if is_fact and audience.is_assistant else ""
        found.append(Telling(span, words, terms_of(words), hangs, is_bare, name))
    return found


def terms_of(text: str) -> frozenset[str]:
    return frozenset(wording(text, "en").weights)
