"""Decisions that are made of pronouns: "we'll take it", "I turned it down"."""

import re

from memcomp.language.english import grammar, verbs
from memcomp.language.english.words import CAPITALISED, Words, classes_in, keys_of, split_words

_VERB = (
    r"take|took|taking|go with|went with|going with|buy|bought|buying|sell|sold|decline|declined"
    r"|(?:accept|book|cancell?|order|reject|return|sign|turn)(?:ed|ing)?"
)
_DECISION = re.compile(
    rf"(?P<opening>(?:we(?:'ll|'re|'ve)? )?(?:(?:will|won't|didn't|are|have|has|going to|asked to"
    rf"|decided (?:not )?to) )?(?P<verb>{_VERB})) (?:it|that|(?:that|this) one)(?P<down> down)?"
    r"(?P<when>(?: (?:already|anyway|today|yesterday|tomorrow|(?:this|last|next) \w+))?)"
)
_SPOKEN = re.compile(r"(?:i|we) (?:will|am|are) (?:not )?(?:take|taking|go with|going with) \w+")
_OFFER = re.compile(
    r"(?:recommends|suggests|found|there's) ([^,;:]+?)(?:(?:,| because| since| over| as) .*)?"
)
_NOT_ONE_THING = grammar.word_set("and or but if no not against that to you user")
# What one signs, returns or already took is rather one's own thing than the one on offer.
_TAKING_UP = re.compile(r"take|taking|go.*|buy.*|book(?:ing)?|order(?:ing)?")
_TAKEN_UP = grammar.word_set("bought booked ordered")
_GO_AHEAD = re.compile(
    r"(?:shall i|should i|(?:would you like|do you want|want) me to) (?:(?:book|order|reserve|buy)"
    r" (?:it|that|a (?:table|room))|make a (?:booking|reservation)|go ahead)(?: for you)?\?",
    re.I,
)
_MOST_SPOKEN_WORDS = 6


def is_spoken_decision(words: Words) -> bool:
    """Whether words that look like filler decide something, as "I'll take it" does."""
    if not 3 < len(words) <= _MOST_SPOKEN_WORDS or words[-1].key not in ("it", "that"):
        return False
    return _SPOKEN.fullmatch(" ".join(keys_of(words))) is not None


def is_decision(note: str) -> bool:
    return _read(note) is not None


def asks_to_go_ahead(question: str) -> bool:
    """As "Shall I book it?" does, which brings up no other thing."""
    return _GO_AHEAD.fullmatch(question) is not None


def decided_on(note: str, offer: str) -> str | None:
    """ "will take it" with the one thing that the note `offer` puts forward."""
    decision, offered = _read(note), _OFFER.fullmatch(offer)
    if not decision or not offered:
        return None
    verb, words = decision["verb"], split_words(offered[1])
    if not _TAKING_UP.fullmatch(verb) and (verb not in _TAKEN_UP or decision["when"]):
        return None
    if verbs.is_gerund(words[0].key) or not _NOT_ONE_THING.isdisjoint(keys_of(words)):
        return None
    if not offer.startswith(("recommends ", "suggests ")) and not classes_in(words) & CAPITALISED:
        return None
    return f"{decision['opening']} {offered[1]}{decision['when']}"


def _read(note: str) -> re.Match[str] | None:
    found = _DECISION.fullmatch(note)
    return found if found and found["verb"].startswith("turn") == bool(found["down"]) else None
