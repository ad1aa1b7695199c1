"""The spans of a turn that tell more than the grammar can see, and their words as a note."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memcomp.frontend.voice.hearing import Heard
from memcomp.frontend.voice.labels import DISOWN, THEM
from memcomp.ir.topics import FIELD_OF, PLAN, labelled
from memcomp.language.english.notes import Audience
from memcomp.language.terms import wording

_SURELY_OWN = 0.6
_SURE = 0.55
_SURELY_DISOWNED = 0.7
_LONGEST_FACT = 240
_LOOSE_ENDS = re.compile(
    r"^(?:(?:and|but|so|also|btw|anyway|oh|ok|plus|actually|because|please)\b[ ,]*|[^\w\"'$€£]+)+"
    r"|(?:[ ,]+(?:and|but|so|btw|please|lol))*[\s.,;:!(-]*$",
    re.I,
)
_ASKS = re.compile(
    r"(?:how|what|whats|which|when|where|why|who|any)\b(?! (?:i|we)\b)"
    r"|(?:can|could|should|would|will|do|does|is|are) (?:i|we|you|u|my|our|it|the|there|a)\b|.*\?$",
    re.I,
)
_HANGS = re.compile(r"(?:in|at|on|for|with|from|as|to|of)\b(?!.*\b(?:i|im|ive|we|my|our)\b)", re.I)
_DENIES = re.compile(r"\b(?:no|not|never|stop|without|dont|cant)\b|n['’]t\b", re.I)


class Telling(NamedTuple):
    span: Heard
    text: str
    terms: frozenset[str]

    @property
    def is_doubtful(self) -> bool:
        return self.span.own < _SURELY_OWN

    @property
    def field(self) -> str:
        return FIELD_OF.get(self.span.topics[0], "")

    @property
    def only_mentions(self) -> bool:
        """Whether the fact is taken for granted by a question, or hangs on the span before."""
        return self.field != "instructions" and bool(
            _ASKS.match(self.text) or _HANGS.match(self.text)
        )

    def as_note(self) -> str:
        """The speaker's words, or the value under its topic. Empty if neither can stand alone."""
        text, topic, value = self.text, self.span.topics[0], self.span.value
        if self.field == "instructions":
            return f"instruction: {text[0].lower() + text[1:] if text[1:2].islower() else text}"
        if not self.only_mentions:
            return text
        if not value or denies(text):
            return ""
        if self.field == "people":  # "my niece Ola" says more than "family: Ola"
            kin = re.search(rf"\b(?:my|our) ((?:\w+,? ){{0,3}}?{re.escape(value)})", text, re.I)
            return labelled(topic, kin[1]) if kin else ""
        return labelled(topic, value)


def tellings(text: str, heard: Sequence[Heard], audience: Audience) -> list[Telling]:
    found = []
    for span in heard:
        topic = span.topics[0]
        least = _SURELY_DISOWNED if topic == DISOWN else _SURE
        tells = span.sure >= least and (topic in FIELD_OF or topic in (PLAN, THEM, DISOWN))
        if FIELD_OF.get(topic) == "instructions" and not audience.is_assistant:
            tells = False
        if span.voice == "own" and (tells or span.own < _SURELY_OWN):
            words = " ".join(text[span.start : span.end].split())
            if len(words) <= _LONGEST_FACT and (words := _LOOSE_ENDS.sub("", words)):
                found.append(Telling(span, words, terms_of(words)))
    return [each for each in found if each.is_doubtful or not each.field or each.as_note()]


def terms_of(text: str) -> frozenset[str]:
    return frozenset(wording(text, "en").weights)


def denies(text: str) -> bool:
    return bool(_DENIES.search(text))
