"""A fact that is only taken for granted, as by "can I drink on my metformin?", as a note."""

import re

from memcomp.frontend.voice.heard import Heard
from memcomp.ir.topics import FIELD_OF, labelled
from memcomp.language.function_words import word_set

# A value of one of these is no note without its sentence.
UNNAMEABLE = word_set("work owns likes favourite hobby money identity diet")

_CLEAR = 0.8
_LONGEST_VALUE = 8  # words
_ADVERBS = (
    r"(?:(?:just|also|still|now|finally|currently|only|well|yeah|yes|no|hi|hey|fyi|and|but|so|btw"
    r"|actually|these days)\W+)*"
)
# People also leave out "I".
_STATES = re.compile(
    rf"{_ADVERBS}(?:i|im|ive|we|weve|been|got|bought|have|had|live|living|lived|based"
    r"|work(?:ing)? (?:at|in|as|for)|allergic|born|moved|settled|married|drive|taking|diagnosed"
    r"|love|hate|can['’]?t (?:stand|eat)|started|turned|own|studying|learning|retired"
    r"|sold|quit|stopped|gave up|switched|no longer)\b",
    re.I,
)
_OF_THEIR_OWN = re.compile(
    rf"{_ADVERBS}(?:my|our|fav\w*|home is|rent is|no \w+ ever)\b|.* here\b", re.I
)
_ONLY_NAMES = re.compile(r"^\W*(?:an? |the )?$")
_ASIDE = re.compile(r"\b(?:(?:my|our) (?:\S+ ){0,2}|(?:as|for) an? )$", re.I)
_WEIGHS = re.compile(
    r"(?:should|shall|can|could|how do) (?:i|we) (?:\w+ ){1,2}(?<!as )(?<!for )an? (?:\w+ ){0,2}$",
    re.I,
)
_OWNED = re.compile(r"\b(?:my|our) $", re.I)
_LEAD = re.compile(r"^(?:in|at|of|on|for|to|with) ", re.I)
_WONDERS = re.compile(
    r"(?:do|could|might) (?:i|we) (?:have|be)\b|(?:am i|is (?:it|this) an?)\b", re.I
)
_DENIES = re.compile(r"\b(?:no|not|never|stop|without|dont|cant)\b|n['’]t\b", re.I)


def is_first_hand(words: str) -> bool:
    """Whether the words open as a statement about their speaker, or about what is theirs."""
    return bool(_STATES.match(words) or _OF_THEIR_OWN.match(words))


def is_stated(words: str, span: Heard) -> bool:
    """Whether the words make a note as they are. They cannot be false, as a wrong topic can."""
    if span.topics[0] in UNNAMEABLE or not span.value or is_first_hand(words):
        return True
    before = words.partition(span.value.split()[0])[0]
    return not (_ONLY_NAMES.search(before) or _ASIDE.search(before))


def named(words: str, span: Heard) -> str:
    """The value under its topic, or nothing if that might not be what was meant."""
    topics, parts = span.topics, _LEAD.sub("", span.value.strip('"“”')).split()
    if topics[0] in UNNAMEABLE or not parts or span.clear < _CLEAR or _WONDERS.match(words):
        return ""
    found = re.search(r"\b.*?".join(map(re.escape, parts)), words)
    if not found or len(found[0].split()) > _LONGEST_VALUE:
        return ""
    before, field = words[: found.start()], FIELD_OF[topics[0]]
    if denies(" ".join(before.split()[-3:])):
        return ""
    if _WEIGHS.match(before):
        return ""
    if field == "work" and topics[0] != "employer" and _OWNED.search(before):
        return ""  # "act as my data engineer"
    if field == "people" and found[0].istitle():  # "my niece Ola" says more than "family: Ola"
        kin = re.search(r"\b(?:my|our) ((?:\w+,? ){1,3})$", before, re.I)
        return labelled(topics[0], f"{kin[1] if kin else ''}{found[0]}")
    if len(topics) == 1:
        return labelled(topics[0], found[0])
    return f"{field}: {found[0]}" if all(FIELD_OF[each] == field for each in topics) else ""


def denies(text: str) -> bool:
    return bool(_DENIES.search(text))
