"""Sentences that would claim something else if they were read without the one before."""

import re

from msgspec.structs import replace

from memcomp.language.clause import Clause
from memcomp.language.english import vocabulary
from memcomp.language.english.edges import strip_openers
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import (
    CAPITALISED,
    KIN,
    NAME,
    PRESENT,
    THING,
    Word,
    join_words,
    split_words,
)

_DENIAL = re.compile(
    r"(?:(?:but|well|except|apparently|luckily|thankfully|(?:it )?turn(?:s|ed) out),? )*"
    r"(?P<denial>(?:i|it|he|she|they|we)(?:(?:'m|'s|'re| am| is| was| are) not"
    r"| never (?:did|was|were)"
    r"| (?:is|was|are|were|do|does|did|have|has)n'?t)(?: have it)?)(?:,? though)?[.!]*",
    re.I,
)
_LONGEST_DENIAL = 44
_SAID_OF_PEOPLE = re.compile(
    r"(?:has|lives|works|takes|smokes|drinks|studies|teaches|loves|hates|likes|needs|wants|plays"
    r"|owns|speaks|uses|drives|eats|doesn't) (?!(?:me|us|you|it|that|any\w+|\w+ time|time|work"
    r"|forever|ages|a while|matter|for me|great|well|fine|to be|make|mean|seem|sound|help)\b)",
    re.I,
)


def bare_denial(sentence: str) -> str:
    """The words of "It wasn't." or "Turns out I'm not.", which take back the sentence before."""
    match = _DENIAL.fullmatch(sentence) if len(sentence) <= _LONGEST_DENIAL else None
    if not match:
        return ""
    denial = match["denial"].lower()
    return denial if denial.startswith("it") else re.sub(r"^i\b", "I", denial)


def denied(clause: Clause, denial: str) -> Clause:
    text = f"{clause.text}, but {denial}"
    return replace(clause, text=text, short="", negated=True, predicate="", object="")


def lacks_person(sentence: str) -> bool:
    """As in "Has dementia.", after "My dad is 82."."""
    return _SAID_OF_PEOPLE.match(sentence) is not None


def only_subject(sentence: str) -> str:
    """The person that it opens with, unless it brings up more, as "My dad bought a car" does."""
    words = strip_openers(split_words(sentence))
    if len(words) > 2 and words[0].key in ("my", "our") and words[1].key in vocabulary.KIN:
        length = 3 if words[2].classes & CAPITALISED else 2
    elif len(words) > 1 and (words[0].key in ("he", "she") or words[0].classes & NAME):
        length = 1
    else:
        return ""
    return "" if any(map(_brings_up_more, words[length:])) else join_words(words[:length])


def _brings_up_more(each: Word) -> bool:
    is_thing = each.classes & THING and not each.classes & (CAPITALISED | PRESENT)
    return bool(is_thing or each.classes & KIN) or each.key in ("and", "i")


def is_about_another(clause: Clause, previous: Clause) -> bool:
    """As in "My dad had a stroke. Can't walk. Allergic to penicillin."."""
    if "third_party" not in previous.tags:
        return False
    is_bare = "fragment" in clause.tags and "self" not in clause.tags
    return "elided" in clause.tags or (
        is_bare and is_about_health(set(clause.text.lower().split()))
    )


def as_sequel(clause: Clause, *tags: str) -> Clause:
    """The note claims nothing of its speaker, and is shown only after the one before it."""
    kept = clause.tags - {"own", "identity"} | {"dependent", *tags}
    return replace(clause, tags=kept, predicate="", object="")
