"""The ways in which a note can fall short of a lasting fact of its speaker's.

A field takes such a note only if one of its examples is alike in that: a field of goals takes
wishes, and a field of seats does not.
"""

import re
from typing import Literal

from memcomp.ir.units import Unit
from memcomp.language.clause import Clause
from memcomp.language.english.words import KIN, classes_in, split_words

Form = Literal[
    "wish", "event", "passing", "trouble", "of_others", "with_others", "impersonal", "built_in"
]

LASTS = re.compile(
    r"\b(?:always|never|usually|normally|generally|typically|mostly|as a rule|by default|whenever"
    r"|every time|(?:now|here) on|going forward|in (?:the )?future|any ?more|no longer|these days"
    r"|nowadays)\b",
    re.I,
)
CHANGES = re.compile(
    r"\b(?:switched|moved (?:from|to|off)|changed (?:from|to)|(?:up|down)graded|migrated|stopped"
    r"|joined|started \w+ing|quit|dropped|(?:gave|given) up|gone off)\b"
    r"|^(?:has |we )?(?:left|cancell?ed) ",
    re.I,
)
_WISHES = re.compile(
    r"\b(?:want(?:s|ed)?|need(?:s|ed)?|would|should|(?:i|we)['’]d|hop(?:es?|ing)|looking|trying"
    r"|plan(?:s|ning) (?:to|on))\b",
    re.I,
)
_UNDER_WAY = re.compile(
    r"(?:(?:is|we['’]re|we are|i['’]?m|i am|has been) )?(?:\w+ly )?"
    r"(?!using|running|paying)\w{2,}ing\b(?! \w+ (?:is|are) )",
    re.I,
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:excited|interested|glad|happy|sorry|curious|keen to|open to|sure|worried|afraid|heard"
    r"|thinks?|believes?|guess(?:es)?|wonders?)\b"
    r"|^(?:our )?(?:\w+ )?(?:trip|flight|booking|reservation|order|ticket|appointment)s?"
    r" (?:is|are|was|leaves|has)\b",
    re.I,
)
_BYGONE = re.compile(r"\bused to\b|\bago\b|\b(?:was|were|did)\b", re.I)
_TROUBLE = re.compile(
    r"\b(?:broken?|fail\w*|errors?|bugs?|crash\w*|hangs?|slow|wrong|missing|late|stuck|mess|issues?"
    r"|problems?|too \w+|out of date|expired|unable|yet)\b"
    r"|\b(?:can['’]?t|cannot|won['’]?t)(?! stand| bear| handle| eat)"
    r"|\b(?:doesn['’]?t|don['’]?t) (?:\w+ly )?(?:work|know|remember|see|understand|have|think)\b",
    re.I,
)
_OTHERS = re.compile(
    r"\b(?:he|she|him|his|her|they|colleague|co-?worker|boss|friend|client|customer"
    r"|neighbou?r|guest|people|everyone|somebody|someone)s?\b",
    re.I,
)
_BUILT_IN_CLAIMS = ("name", "age", "lives_in", "works_at", "job")
_WHO_THEY_ARE = re.compile(r"is [A-Z][a-z]+$|call me [A-Z]")
_PRESENT = re.compile(r"\b(?:is|are)\b")
_SINCE_THEN = re.compile(r"any ?more|no longer|\bnow\b")
_FEELS = re.compile(r"(?:\S+ ){1,4}(?:prefers|likes|loves|hates|wants|wears|takes|flies)\b")
_OWNED = re.compile(r"(?:is|are) (?:my|our) ")
_THEIR_WORK = re.compile(
    r"(?:the |this )?(?:project|repo(?:sitory)?|codebase|app|service|backend|frontend|team)"
    r" (?:uses|is (?:written|built|hosted|deployed)|runs|follows|targets)\b",
    re.I,
)


def forms_of(note: Unit | Clause, words: str) -> frozenset[Form]:
    """`words` are those of the note, without what only says that it was asked or instructed."""
    is_standing = "instruction" in note.tags or bool(LASTS.search(words))
    changes = bool(CHANGES.search(words))
    is_theirs = "self" in note.tags or is_standing or _THEIR_WORK.match(words)
    found: dict[Form, object] = {
        "wish": not is_standing and (note.modality != "actual" or _WISHES.search(words)),
        "event": not changes and _is_past(note, words, is_standing),
        "passing": not is_standing and (_UNDER_WAY.match(words) or _OF_THE_MOMENT.search(words)),
        "trouble": not is_standing and not changes and _TROUBLE.search(words),
        "of_others": _has_another_subject(note, words),
        "with_others": names_others(words),
        "impersonal": not is_theirs,
        "built_in": note.predicate in _BUILT_IN_CLAIMS or _WHO_THEY_ARE.match(words),
    }
    return frozenset(form for form, holds in found.items() if holds)


def names_others(words: str) -> bool:
    return bool(classes_in(split_words(words)) & KIN or _OTHERS.search(words))


def _is_past(note: Unit | Clause, words: str, is_standing: bool) -> bool:
    """The grammar takes "our preferred area is ..." for an event."""
    is_event = note.is_event if isinstance(note, Clause) else note.kind == "event"
    is_event = is_event and not is_standing and not _PRESENT.search(words)
    return bool(is_event or _BYGONE.search(words)) and not _SINCE_THEN.search(words)


def _has_another_subject(note: Unit | Clause, words: str) -> bool:
    if "third_party" in note.tags:  # of "Schiphol is my home airport" too
        return names_others(words) or not _OWNED.search(words)
    return "own" not in note.tags and "instruction" not in note.tags and bool(_FEELS.match(words))
