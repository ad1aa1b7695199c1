"""No note leans on a pronoun that the reader cannot follow."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import LEANING, NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language.english import decisions, references
from memcomp.language.english.claims import read_claim
from memcomp.language.english.revisions import with_what_changed
from memcomp.language.terms import wording
from memcomp.passes.antecedents import (
    follows,
    in_story,
    is_unanchored,
    linked,
    names_a_thing,
    with_context,
)

_NO_ANTECEDENT = NOISE | {"media", "generic", "order", "aside", "call", "result"}
_COURTESY = frozenset({"greeting", "filler", "boilerplate"})
_REACH_TURNS = 2
_REACH_UNITS = 16
_REACH_NOTES = 5
_DEATH = re.compile(r"(he|she) (?:died|passed away)\b", re.I)


def resolve_pronouns(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Replace a pronoun whose meaning is clear; else make its note need the one that explains it.

    A note with neither keeps its tag, by which `eliminate_dead` knows it.
    """
    units, remarks = [], []
    latest: dict[str, deque[Unit]] = defaultdict(lambda: deque(maxlen=_REACH_NOTES))
    question: Unit | None = None
    between_people = memory.is_between_people
    leaning = LEANING | {"terse"} if between_people else LEANING
    for at, unit in enumerate(memory.units):
        if unit.origin == "embedded" and "question" in unit.tags:
            question = unit
        if unit.origin != "embedded" or not _NO_ANTECEDENT.isdisjoint(unit.tags):
            units.append(unit)
            continue
        earlier = latest[unit.speaker]
        is_chat = between_people and (unit.language or memory.language) == "en"
        if is_chat and LEANING.isdisjoint(unit.tags) and is_unanchored(unit):
            unit = replace(unit, tags=unit.tagged("detail"))
        resolved = _as_news(unit, earlier[-1]) if earlier else None
        if not resolved and not unit.needs and not leaning.isdisjoint(unit.tags):
            recent = [each for each in reversed(earlier) if _is_near(each, unit)]
            resolved = _resolved(memory, at, unit, recent, question)
        if resolved:
            reason = "follows_antecedent" if resolved.needs else "pronoun_replaced"
            remarks.append(Remark("rewritten", reason, unit.id, *resolved.needs[:1]))
        earlier.append(resolved or unit)
        units.append(resolved or unit)
    return replace(memory, units=tuple(units)), remarks


def _resolved(
    memory: Memory, at: int, unit: Unit, recent: list[Unit], question: Unit | None
) -> Unit | None:
    previous = recent[0] if recent else None
    opens_reply = not previous or previous.turns[-1] < unit.turns[-1]
    in_turn = (each for each in recent if each.turns[-1] == unit.turns[-1])
    answers = "answer" in unit.tags and not any(map(names_a_thing, in_turn))
    asks_itself = (
        question and question.turns[-1] == unit.turns[-1] and question is memory.units[at - 1]
    )
    asked = question if answers or asks_itself else None
    if (unit.language or memory.language) != "en":
        return linked(unit, previous) if previous and (asked or follows(previous, unit)) else None
    if LEANING.intersection(unit.tags) == {"detail"}:
        is_news = "self" in unit.tags and not memory.is_between_people
        return None if is_news else in_story(unit, recent, asked)
    before = memory.units[max(0, at - _REACH_UNITS) : at]
    if unit.text.startswith("because ") and previous and previous.id != before[-1].id:
        return None  # it gives the reason for something that was dropped
    decides = opens_reply and decisions.is_decision(unit.text)
    if decides and (decided := _decided(unit, before, previous)):
        return decided
    around = before + memory.units[at : at + _REACH_UNITS]
    return _named(unit, recent, asked) or with_context(unit, recent, asked, around)


def _is_near(previous: Unit, unit: Unit) -> bool:
    return previous.said == unit.said and unit.turns[-1] - previous.turns[-1] <= _REACH_TURNS


def _named(unit: Unit, recent: list[Unit], question: Unit | None) -> Unit | None:
    pronoun = references.person_pronoun(unit.text)
    if not pronoun or "anaphoric" not in unit.tags or "dependent" in unit.tags:
        return None
    sources = [question] if question else [each for each in recent if follows(each, unit)]
    if question and _brings_up_nobody(question, pronoun):
        sources = recent
    for distance, source in enumerate(sources):
        if source is question and "your" not in source.text.lower():
            break
        words = wording(source.text.replace("your ", "").replace("Your ", ""), "en").words
        person = references.person_meant(words, pronoun, as_subject=distance > 0)
        if person is not None:
            text = references.with_person(unit.text, person)
            return _reworded(unit, text, source) if person else None
    return None


def _as_news(unit: Unit, previous: Unit) -> Unit | None:
    """ "It got cancelled" and "she died" follow the speaker's last note, even from another day."""
    if unit.kind != "event" or unit.needs or unit.turns[-1] - previous.turns[-1] > _REACH_TURNS:
        return None
    text = with_what_changed(unit.text, previous.text) if previous.predicate else None
    if not text and (death := _DEATH.match(unit.text)):
        words = wording(previous.text, "en").words
        person = references.person_meant(words, death[1].lower(), as_subject=False)
        person = person or references.pet_meant(words)
        text = references.with_person(unit.text, person) if person else None
    return _reworded(unit, text, previous) if text else None


def _decided(unit: Unit, before: Sequence[Unit], previous: Unit | None) -> Unit | None:
    """ "I'll take it" is about the one thing that was offered or, if none was, one's own news."""
    last_turn = [each for each in before if each.turns[-1] == unit.turns[-1] - 1]
    heard = [each for each in last_turn if _COURTESY.isdisjoint(each.tags)]
    if not heard:
        return linked(unit, previous)
    offers = [each for each in heard if not decisions.asks_to_go_ahead(each.text)]
    if len(offers) != 1 or not NOISE.isdisjoint(offers[0].tags):
        return None
    text = decisions.decided_on(unit.text, offers[0].text)
    return _reworded(unit, text, offers[0]) if text else None


def _brings_up_nobody(question: Unit, pronoun: str) -> bool:
    """An assistant's plain question leaves the user's "her" with whom they were speaking of."""
    words = wording(question.text, "en").words
    meant = references.person_meant(words, pronoun, as_subject=False)
    return question.speaker.startswith("assistant") and meant is None


def _reworded(unit: Unit, text: str, source: Unit) -> Unit:
    tags = unit.tagged("self", without=("anaphoric",))
    if unit.modality == "actual" and not unit.negated and not unit.predicate:
        predicate, value = read_claim(text, has_person=False)
        unit = replace(unit, predicate=predicate, object=value)
    return replace(unit, text=text, short="", tags=tags, turns=joined_turns(source, unit))
