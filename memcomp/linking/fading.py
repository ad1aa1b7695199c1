"""How much of its importance a unit has left. Age is counted from the user's newest message."""

import math
from datetime import date

from memcomp.ir.tags import NOT_CURRENT, PRIORITY
from memcomp.ir.topics import FIELD_OF
from memcomp.ir.units import Memory, Unit
from memcomp.language.function_words import word_set

COARSE = "coarse"

_FLOOR = 0.05  # very old notes still rank by what they say
_REHEARSAL_GAIN = 0.3
_STABLE_TAGS = frozenset({*PRIORITY, "profile"})
_IDENTITY = ("name is ", "is called ", "goes by ", "was born ", "birthday is ", "grew up ")
_PASSING_CLAIMS = word_set("booked changed")


class Ages:
    """`raw` is the linked IR before the passes: it knows the day of every turn."""

    def __init__(self, raw: Memory, half_life_days: float) -> None:
        self._days = {unit.turns[-1]: unit.said for unit in raw.units if unit.said}
        spoken = (unit.said for unit in raw.units if unit.said and unit.origin != "edit")
        self._today = max(spoken, default=date.min)
        self._half_life_days = half_life_days

    def days_said(self, unit: Unit) -> set[date]:
        return {day for turn in unit.turns if (day := self._days.get(turn))}

    def half_lives(self, unit: Unit) -> float:
        """Since it was last said, or since the day that it plans for. An undated unit is new."""
        days = self.days_said(unit)
        if not days or not self._half_life_days:
            return 0.0
        last = max(*days, unit.end or date.min)
        return max(0, (self._today - last).days) / self._half_life_days


def is_stable(unit: Unit) -> bool:
    """True until it is contradicted, however long ago it was said."""
    if not NOT_CURRENT.isdisjoint(unit.tags):
        return False
    if unit.field or (unit.topics and unit.topics[0] in FIELD_OF):
        return True
    if unit.kind == "relation" or not _STABLE_TAGS.isdisjoint(unit.tags):
        return True
    if unit.predicate:
        return unit.predicate.partition(":")[0] not in _PASSING_CLAIMS
    return "self" in unit.tags and unit.text.startswith(_IDENTITY)


def strengths(memory: Memory, ages: Ages) -> dict[str, float]:
    """A factor for each unit. Every further day on which it was said raises it, and slows it."""
    found = {}
    for unit in memory.units:
        rehearsals = max(1, len(ages.days_said(unit))) if "repeated" in unit.tags else 1
        strength = 1 + _REHEARSAL_GAIN * math.log(rehearsals)
        if not is_stable(unit):
            slowed = 2 if COARSE in unit.tags else rehearsals  # the gist outlives the details
            strength *= _FLOOR + (1 - _FLOOR) * 0.5 ** (ages.half_lives(unit) / slowed)
        found[unit.id] = strength
    return found
