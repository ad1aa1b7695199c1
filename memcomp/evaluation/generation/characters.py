"""Stage 1: a character, with an MBTI type and profiles five, three and one years ago."""

import itertools
from functools import partial

from msgspec import Struct

from memcomp.evaluation.generation import plan
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.generation.records import ATTRIBUTES, Attribute, Character, Person, Profile
from memcomp.evaluation.generation.tasks import (
    Task,
    list_of,
    object_of,
    require,
    require_short,
    says,
)
from memcomp.frontend.model.replies import TEXT

YEARS_AGO = (5, 3, 1)
_MBTI_TYPES = tuple(map("".join, itertools.product("EI", "SN", "TF", "JP")))
_CHANGES: tuple[tuple[Attribute, ...], ...] = (("city",), ("occupation",), ATTRIBUTES)
_VALUE_WORDS = 4

INSTRUCTIONS = """\
You invent a believable, ordinary person from a brief in JSON. Reply with JSON, in English:
- personality: two sentences that show how their MBTI type comes out in daily life.
- people: four to six people in their life, each with a first name of their own and a relation.
- profiles: the person five, three and one years ago, in that order. Each has years_ago, city (its \
name alone), occupation (up to four words, without "a") and a description of two or three \
sentences on their home, pastimes and concerns at that time, which gives away nothing later.
The brief's "changes" lists what differs from the profile before, at three years ago and at one. \
A city or occupation that is not listed stays exactly the same, and one that is listed is new."""

_PROFILE = object_of(
    years_ago={"type": "integer", "enum": list(YEARS_AGO)},
    city=TEXT,
    occupation=TEXT,
    description=TEXT,
)
_SCHEMA = object_of(
    personality=TEXT,
    people=list_of(object_of(name=TEXT, relation=TEXT), 4, 6),
    profiles=list_of(_PROFILE, len(YEARS_AGO)),
)


class Brief(Struct, frozen=True):
    name: str
    born: int
    this_year: int
    mbti: str
    changes: dict[int, tuple[Attribute, ...]]


class Draft(Struct, frozen=True):
    personality: str
    people: tuple[Person, ...]
    profiles: tuple[Profile, ...]


def task(design: Design, number: int, user_id: str) -> Task[Draft, Character]:
    source = plan.draw(design.seed, user_id, "character")
    brief = Brief(
        plan.full_name(design, number),
        design.end.year - max(design.years, YEARS_AGO[0]) - source.randrange(19, 55),
        design.end.year,
        source.choice(_MBTI_TYPES),
        {years_ago: source.choice(_CHANGES) for years_ago in YEARS_AGO[1:]},
    )
    return Task(INSTRUCTIONS, brief, Draft, _SCHEMA, 900, partial(_accept, user_id, brief))


def _accept(user_id: str, brief: Brief, draft: Draft) -> Character:
    order = tuple(profile.years_ago for profile in draft.profiles)
    require(order == YEARS_AGO, "shape", "Give the profiles of 5, 3 and 1 years ago, in order.")
    texts = [draft.personality, *(profile.description for profile in draft.profiles)]
    require(all(map(str.strip, texts)), "shape", "Leave no field empty.")
    require_short("the personality and each description", 600, *texts)
    labels = (label for person in draft.people for label in (person.name, person.relation))
    require_short("each name and relation", 40, *labels)
    names = {person.name.strip().casefold() for person in draft.people} - {""}
    require(len(names) == len(draft.people) >= 2, "shape", "Give each person another name.")
    for attribute in ATTRIBUTES:
        values = [getattr(profile, attribute) for profile in draft.profiles]
        is_short = all(1 <= len(value.split()) <= _VALUE_WORDS for value in values)
        require(is_short, "shape", f"Give each {attribute} in one to four words.")
        for at, years_ago in enumerate(YEARS_AGO[1:], 1):
            if attribute in brief.changes[years_ago]:
                # "Nurse" would pass for an answer where "head nurse" is wanted, and the reverse.
                is_new = not any(says(a, b) for a, b in _both_ways(values[at], values[:at]))
                advice = f"The {attribute} of {years_ago} years ago must be a wholly new one."
                require(is_new, "inconsistent", advice)
            else:
                advice = f"The {attribute} of {years_ago} years ago must be the one before it."
                require(values[at] == values[at - 1], "inconsistent", advice)
    first, second, third = draft.profiles
    known = (user_id, brief.name, brief.born, brief.mbti)
    return Character(*known, draft.personality, draft.people, (first, second, third))


def _both_ways(value: str, others: list[str]) -> list[tuple[str, str]]:
    return [pair for other in others for pair in ((value, other), (other, value))]
