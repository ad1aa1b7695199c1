"""The statement behind a reaction: "me too", or a yes to another time."""

import re

from memcomp.language.english import grammar
from memcomp.language.english.words import (
    CAPITALISED,
    KIN,
    NUMBER,
    classes_in,
    keys_of,
    split_words,
)

_ANIMALS = grammar.word_set("dogs cats pets horses puppies kittens snakes rabbits")
_HAVING = re.compile(r"(?:has|wants|doesn't (?:have|want)) (?:\w+ )?\w+$")
_CLOCK = r"\d{1,2}(?::\d\d)?(?: ?[ap]m)?|noon"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow"
_COUNTER = re.compile(
    r"(?:(?:can|could|shall) we (?:do|say|make it|(?P<verb>meet|go|start|leave|talk))"
    r"|(?:how|what) about|is|does|would) (?:at |on )?"
    rf"(?:(?P<clock>{_CLOCK})|(?P<day>{_DAY}))(?: instead| work| better| ok(?:ay)?| for you)*\?",
    re.I,
)
_PROPOSED = {
    "clock": re.compile(rf"(?<=\bat )(?:{_CLOCK})\b", re.I),
    "day": re.compile(rf"(?<!next )\b(?:{_DAY})\b", re.I),
}


def is_tied_to_speaker(note: str) -> bool:
    """Whether the note would mean someone else's relative in another's mouth: "loves son"."""
    words = split_words(note)
    if not {"my", "our", "we", "us"}.isdisjoint(keys_of(words)):
        return True
    if not any(each.classes & KIN and each.key not in _ANIMALS for each in words):
        return False
    return not _HAVING.match(note) or bool(classes_in(words) & CAPITALISED)


def is_counter_proposal(question: str) -> bool:
    return _COUNTER.fullmatch(question) is not None


def rescheduled(proposal: str, question: str) -> str | None:
    """ "let's meet at 6" with the time from "Can we do 7?"."""
    counter = _COUNTER.fullmatch(question)
    if not counter or (counter["verb"] and counter["verb"].lower() not in proposal.lower()):
        return None
    kind = "clock" if counter["clock"] else "day"
    text, found = _PROPOSED[kind].subn(counter[kind], proposal.rstrip("?"))
    numbers = sum(bool(each.classes & NUMBER) for each in split_words(proposal))
    return text if found == 1 and (kind == "day" or numbers <= 1) else None
