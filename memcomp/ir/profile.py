"""What is true of a memory's people now, and what they still have ahead."""

from datetime import date, timedelta

from memcomp.ir.tags import CHANGED, NOT_CURRENT
from memcomp.ir.topics import FIELD_OF, FIELDS, OPEN_ITEMS, PLAN
from memcomp.ir.units import Memory, Unit

_LEANING = frozenset({"anaphoric", "dependent"})
_UNDATED_PLAN = timedelta(days=90)
_RANKS = {field: rank for rank, field in enumerate(FIELDS)}


def field_of(unit: Unit) -> str:
    """A team's own field, a built-in one or `open_items`. Empty for a mere dated note."""
    if unit.field or not unit.topics:
        return unit.field
    return OPEN_ITEMS if unit.topics[0] == PLAN else FIELD_OF[unit.topics[0]]


def profile_units(memory: Memory) -> list[Unit]:
    """The lasting facts that have not ended and can be read alone, field by field."""
    facts = [unit for unit in _current(memory) if unit.slots[0] != PLAN and not _only_ends(unit)]
    return sorted(facts, key=lambda unit: (_RANKS.get(field_of(unit), len(_RANKS)), unit.field))


def open_units(memory: Memory) -> list[Unit]:
    """The plans whose day had not passed at the memory's newest note."""
    days = (unit.said for unit in memory.units if unit.said and unit.origin != "edit")
    today = max(days, default=date.min)
    return [
        unit
        for unit in _current(memory)
        if unit.slots[0] == PLAN
        and (unit.end >= today if unit.end else today - (unit.said or today) <= _UNDATED_PLAN)
    ]


def _current(memory: Memory) -> list[Unit]:
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    return [
        unit
        for unit in memory.units
        if unit.slots
        and unit.speaker in people
        and unit.kind != "relation"
        and NOT_CURRENT.isdisjoint(unit.tags)
        and (unit.value or unit.field or not (unit.needs or _LEANING.intersection(unit.tags)))
    ]


def _only_ends(unit: Unit) -> bool:
    """A car that was sold is only news. A break-up or a food given up is also how things are."""
    if unit.field:
        return CHANGED in unit.tags and bool(unit.field_ended) and not unit.field_value
    is_state = unit.negated or unit.topics[0] in ("partner", "diet")
    names_nothing_new = not unit.value and (bool(unit.ended) or unit.origin == "embedded")
    is_news = "replacing" in unit.tags and names_nothing_new
    is_meant = unit.origin == "edit" or field_of(unit) == "instructions"
    return is_news and not (is_state or is_meant)
