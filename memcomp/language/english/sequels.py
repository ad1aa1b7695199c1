"""Sentences that would claim something else if they were read without the one before."""

import re

from msgspec.structs import replace

from memcomp.language.clause import Clause
from memcomp.language.english.asked_about import opens_with_third_person_verb
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import CAPITALISED, PRESENT, THING, split_words

_DENIAL = re.compile(
    r"(?:(?:but|well|except|apparently|luckily|thankfully|(?:it )?turn(?:s|ed) out),? )*"
    r"(?P<denial>(?:i|it|he|she|they|we)(?:(?:'m|'s|'re| am| is| was| are) not"
    r"| never (?:did|was|were)"
    r"| (?:is|was|are|were|do|does|did|have|has)n'?t)(?: have it)?)(?:,? though)?[.!]*",
    re.I,
)
_LONGEST_DENIAL = 44
_NOT_SUBJECT = CAPITALISED | PRESENT
_OF_THE_SUBJECT = frozenset({"self", "third_party", "anaphoric"})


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


def after(previous: Clause, clause: Clause) -> Clause:
    """As in "My dad had a stroke. Can't walk. Takes warfarin.", which is all about him."""
    if "third_party" not in previous.tags:
        return clause
    if "own" not in clause.tags and opens_with_third_person_verb(clause.text):
        person, *rest = split_words(previous.text)
        others = any(each.classes & THING and not each.classes & _NOT_SUBJECT for each in rest)
        if others or "dependent" in previous.tags or "'" in person.key:
            return as_sequel(clause, "third_party")
        tags = (clause.tags - {"fragment", "order"}) | (previous.tags & _OF_THE_SUBJECT)
        tags |= {"health"} if is_about_health(set(clause.text.lower().split())) else set()
        return replace(clause, text=f"{person.text} {clause.text}", tags=tags)
    is_bare = "fragment" in clause.tags and "self" not in clause.tags
    ails = is_bare and is_about_health(set(clause.text.lower().split()))
    return as_sequel(clause, "third_party") if ails or "elided" in clause.tags else clause


def as_sequel(clause: Clause, *tags: str) -> Clause:
    """The note claims nothing of its speaker, and is shown only after the one before it."""
    kept = clause.tags - {"own", "identity"} | {"dependent", *tags}
    return replace(clause, tags=kept, predicate="", object="")
