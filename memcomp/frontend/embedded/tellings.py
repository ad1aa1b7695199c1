"""The spans of a turn that tell more than the grammar can see, and their words as a note."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memcomp.frontend.embedded.grounds import FIRST_PERSON, UNNAMEABLE, is_borne_out
from memcomp.frontend.voice.edges import opens_a_clause
from memcomp.frontend.voice.heard import Heard
from memcomp.ir.topics import FIELD_OF, labelled
from memcomp.language.english.notes import Audience
from memcomp.language.terms import wording

_SURELY_OWN = 0.55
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
_LEADS_TO_A_VALUE = r"^\W*$|\b(?:my|our) (?:\S+ ){0,3}$|\b(?:in|at|as an?) $"
_WONDERS = re.compile(r"(?:do|could|might) (?:i|we) (?:have|be)\b|(?:am i|is (?:it|this))\b", re.I)
_ITEM = re.compile(r" *(?:[-*•]|\d\d?[.)]) ")
_STANDS = re.compile(r"^\W*(?:always|never|use|keep|do not|don.?t)\b|now on|going forward", re.I)
_SELF_EVIDENT = ("identity", "home", "work")  # in a list, whatever its heading
_LONGEST_ANSWER = 6
_DENIES = re.compile(r"\b(?:no|not|never|stop|without|dont|cant)\b|n['’]t\b", re.I)


class Telling(NamedTuple):
    span: Heard
    text: str
    terms: frozenset[str]
    hangs: bool  # it begins amid a clause
    is_bare: bool  # a short answer or an item of a list, which means nothing by itself

    @property
    def is_doubtful(self) -> bool:
        return self.span.own < _SURELY_OWN

    @property
    def field(self) -> str:
        return FIELD_OF.get(self.span.topics[0], "")

    @property
    def only_mentions(self) -> bool:
        """Whether the fact is taken for granted by a question, or hangs on the span before."""
        leans = self.hangs or _ASKS.match(self.text) or _HANGS.match(self.text)
        return self.field != "instructions" and bool(leans)

    def as_note(self) -> str:
        """The speaker's words, or the value under its topic. Empty if neither can stand alone."""
        text, topic, value = self.text, self.span.topics[0], self.span.value
        if self.is_bare:
            return ""
        if self.field == "instructions":
            return f"instruction: {text[0].lower() + text[1:] if text[1:2].islower() else text}"
        if not self.field or not self.only_mentions:
            return text
        is_unclear = topic in UNNAMEABLE or len(self.span.topics) > 1 or _WONDERS.match(text)
        if is_unclear or not value or value not in text or denies(text.partition(value)[0]):
            return ""
        if topic == "place" and not re.search(
            rf"\bin {re.escape(value)}|^{re.escape(value)}$", text
        ):
            return ""
        if not re.search(_LEADS_TO_A_VALUE, text.partition(value)[0], re.I):
            return ""
        if self.field == "people":  # "my niece Ola" says more than "family: Ola"
            kin = re.search(rf"\b(?:my|our) ((?:\w+,? ){{0,3}}?{re.escape(value)})", text, re.I)
            return labelled(topic, kin[1]) if kin else ""
        return labelled(topic, value)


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
        found.append(Telling(span, words, terms_of(words), hangs, is_bare))
    return found


def terms_of(text: str) -> frozenset[str]:
    return frozenset(wording(text, "en").weights)


def denies(text: str) -> bool:
    return bool(_DENIES.search(text))
