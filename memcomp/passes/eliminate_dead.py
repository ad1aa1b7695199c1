"""Dead memory elimination: what no reader would miss."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import LEANING, NOISE, PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.decisions import is_decision
from memcomp.language.english.pointers import is_thin
from memcomp.language.terms import wording

_NEVER_DEAD = frozenset({*PRIORITY, "replacing", "disowning"})
# News in the commonest words: "is away until Friday".
_NEWS = re.compile(r" (?:on|until|till|by|from) [A-Z][a-z]+day\b| there anymore")
_FULL_TERMS = 5
_LEAST_WEIGHT = 0.2
_LEAST_WEIGHT_UNRESOLVED = 1.0


def eliminate_dead(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Drop greetings, filler, boilerplate, general advice, questions and notes about nothing.

    A note that needs a dropped one goes with it, and so does an entity that no note refers to.
    """
    needed = {need for unit in memory.units for need in unit.needs}
    between_people = memory.is_between_people
    dead: dict[str, str] = {}
    for unit in memory.units:
        if reason := _cause_of_death(
            unit, unit.language or memory.language, unit.id in needed, between_people
        ):
            dead[unit.id] = reason
    leaning = [unit for unit in memory.units if unit.needs]
    while orphans := [
        unit.id
        for unit in leaning
        if unit.id not in dead and any(need in dead for need in unit.needs)
    ]:
        dead |= dict.fromkeys(orphans, "antecedent_dropped")
    units = remove_units(memory.units, dict.fromkeys(dead))
    used = {entity for unit in units for entity in (unit.subject, *unit.mentions)}
    entities = tuple(
        entity
        for entity in memory.entities
        if entity.id in used or entity.kind not in ("person", "thing")
    )
    remarks = [Remark("dropped", reason, unit) for unit, reason in dead.items()]
    return replace(memory, entities=entities, units=units), remarks


def _cause_of_death(unit: Unit, language: str, needed: bool, between_people: bool) -> str | None:
    for tag in unit.tags:
        if tag in NOISE and not ("pinned" in unit.tags and tag in ("question", "advice")):
            return tag
    if needed or unit.kind == "relation" or unit.ended or not _NEVER_DEAD.isdisjoint(unit.tags):
        return None
    if unit.field or unit.field_ended:
        return None
    if unit.value and not (between_people and {"anaphoric", "terse"} & {*unit.tags}):
        return None
    if "correction" in unit.tags and unit.text.startswith("meant "):
        return None
    if "reply" in unit.tags:
        return None if unit.needs else "unresolved_reference"
    if "self" in unit.tags and (_NEWS.search(unit.text) or (unit.needs and is_decision(unit.text))):
        return None
    said = wording(unit.text, language)
    weight = sum(said.weights.values())
    states = "own" in unit.tags and "anaphoric" not in unit.tags and len(said.weights) > 1
    if weight < _LEAST_WEIGHT and not (states or said.numbers):
        return "says_nothing"
    if between_people and "terse" in unit.tags and not unit.needs:
        return "unresolved_reference"
    if unit.predicate or LEANING.isdisjoint(unit.tags):
        return None
    if LEANING.intersection(unit.tags) == {"detail"}:
        is_full = "self" in unit.tags or len(said.weights) >= _FULL_TERMS
        stands = not between_people or (is_full and not is_thin(said.words))
    elif language == "en" and (between_people or "anaphoric" in unit.tags):
        stands = bool(said.numbers) and not between_people
    else:
        stands = bool(said.names or said.numbers) or weight >= _LEAST_WEIGHT_UNRESOLVED
    return None if stands else "unresolved_reference"
