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
_WISHES = re.compile(
    r"\b(?:want(?:s|ed)?|need(?:s|ed)?|would|should|(?:i|we)['’]d|hop(?:es?|ing)|looking|trying|plan(?:s|ning) (?:to|on))\b",
    re.I,
)
CHANGES = re.compile(
    r"\b(?:switched|moved (?:from|to|off)|changed (?:from|to)|(?:up|down)graded|migrated|stopped"
    r"|joined|quit|dropped|(?:gave|given) up|gone off)\b|^(?:has |we )?(?:left|cancell?ed) ",
    re.I,
)
_UNDER_WAY = re.compile(
    r"(?:(?:is|we['’]re|we are|i['’]?m|i am|has been) )?(?:\w+ly )?(?!using|running|paying)\w{2,}ing\b"
    r"(?! \w+ (?:is|are) )|(?:is|we['’]re) (?:at|in seat)\b",
    re.I,
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:excited|interested|glad|happy|sorry|curious|keen to|open to|sure|worried|afraid|heard|thinks?"
    r"|believes?|guess(?:es)?|wonders?)\b|^(?:our )?(?:\w+ )?(?:trip|flight|booking|reservation|order"
    r"|ticket|appointment)s? (?:is|are|was|leaves|has)\b",
    re.I,
)
_BYGONE = re.compile(r"\bused to\b|\bago\b|\b(?:was|were|did)\b", re.I)
_TROUBLE = re.compile(
    r"\b(?:broken?|fail\w*|errors?|bugs?|crash\w*|hangs?|slow|wrong|missing|late|stuck|mess|issues?"
    r"|problems?|too \w+|out of date|expired|unable|yet)\b|\b(?:can['’]?t|cannot|won['’]?t)(?! stand| bear| handle| eat)"
    r"|\b(?:doesn['’]?t|don['’]?t) (?:\w+ly )?(?:work|know|remember|see|understand|have|think)\b",
    re.I,
)
_OTHERS = re.compile(
    r"\b(?:he|she|him|his|her|they|colleague|co-?worker|boss|friend|client|customer"
    r"|neighbou?r|guest|people|everyone|somebody|someone)s?\b",
    re.I,
)
_BUILT_IN_CLAIMS = ("name", "age", "lives_in", "works_at", "job")
_OWNED = re.compile(r"(?:is|are) (?:my|our) ")
_THEIR_WORK = re.compile(
    r"(?:the |this )?(?:project|repo(?:sitory)?|codebase|app|service|backend|frontend|team)"
    r" (?:uses|is (?:written|built|hosted|deployed)|runs|follows|targets)\b",
    re.I,
)


def forms_of(note: Unit | Clause, words: str) -> frozenset[Form]:
    """`words` are those of the note, without what only says that it was asked or instructed."""
    is_event = note.is_event if isinstance(note, Clause) else note.kind == "event"
    is_standing = "instruction" in note.tags or bool(LASTS.search(words))
    changes = bool(CHANGES.search(words))
    is_theirs = "self" in note.tags or is_standing or _THEIR_WORK.match(words)
    found: dict[Form, object] = {
        "wish": not is_standing and (note.modality != "actual" or _WISHES.search(words)),
        "event": not changes and (is_event or _BYGONE.search(words)) and not _is_over(words),
        "passing": not is_standing and (_UNDER_WAY.match(words) or _OF_THE_MOMENT.search(words)),
        "trouble": not is_standing and not changes and _TROUBLE.search(words),
        "of_others": "third_party" in note.tags
        and (names_others(words) or not _OWNED.search(words)),
        "with_others": names_others(words),
        "impersonal": not is_theirs,
        "built_in": note.predicate in _BUILT_IN_CLAIMS,
    }
    return frozenset(form for form, holds in found.items() if holds)


def names_others(words: str) -> bool:
    return bool(classes_in(split_words(words)) & KIN or _OTHERS.search(words))


def _is_over(words: str) -> bool:
    return bool(re.search(r"any ?more|no longer|\bnow\b", words))
