"""Dead memory elimination: what no reader would miss."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE, PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.decisions import is_decision
from memcomp.language.terms import wording

_WEEKDAY = re.compile(r" (?:on|until|till|by|from) [A-Z][a-z]+day\b")
_LEAST_WEIGHT = 0.2
_LEAST_WEIGHT_UNRESOLVED = 1.0


def eliminate_dead(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Drop greetings, filler, boilerplate, general advice, questions and notes about nothing.

    A note that needs a dropped one goes with it, and so does an entity that no note refers to.
    """
    needed = {need for unit in memory.units for need in unit.needs}
    dead: dict[str, str] = {}
    for unit in memory.units:
        if reason := _cause_of_death(unit, unit.language or memory.language, unit.id in needed):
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


def _cause_of_death(unit: Unit, language: str, needed: bool) -> str | None:
    for tag in unit.tags:
        if tag in NOISE and not ("pinned" in unit.tags and tag in ("question", "advice")):
            return tag
    if needed or unit.kind == "relation" or any(tag in unit.tags for tag in PRIORITY):
        return None
    if unit.value or "replacing" in unit.tags or "disowning" in unit.tags:
        return None
    said = wording(unit.text, language)
    weight = sum(said.weights.values())
    if "correction" in unit.tags and unit.text.startswith("meant "):
        return None
    if " there anymore" in unit.text and "self" in unit.tags:
        return None
    if "reply" in unit.tags:
        return None if unit.needs else "unresolved_reference"
    if unit.needs and "self" in unit.tags and is_decision(unit.text):
        return None
    if "self" in unit.tags and _WEEKDAY.search(unit.text):  # "is away until Friday"
        return None
    states = "own" in unit.tags and "anaphoric" not in unit.tags and len(said.weights) > 1
    if weight < _LEAST_WEIGHT and not (states or said.numbers):
        return "says_nothing"
    unresolved = "anaphoric" in unit.tags or "fragment" in unit.tags or "dependent" in unit.tags
    specific = said.names or said.numbers or weight >= _LEAST_WEIGHT_UNRESOLVED
    if unresolved and not specific:
        return "unresolved_reference"
    return None
