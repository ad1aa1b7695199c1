"""The few notes that a new one may end, or be ended by. Topics find them in any language."""

from collections.abc import Collection

from memcomp.frontend.model import wording
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.ir.units import Memory, Unit

_NEAREST = 6
_NEAREST_TO_A_CHANGE = 24  # it must find every wording of the old value, and what went with it
_NEAREST_LATER = 3
# These run their course, and news on any topic may show it: a baby ends a pregnancy.
_PASSING = frozenset({"condition", "study", "work", "dwelling", "money", PLAN})


class Neighbours:
    """Of the units of `memory`, by their places there."""

    def __init__(self, memory: Memory, new: Collection[str]) -> None:
        self._units, self._new = memory.units, new
        self._stems = [wording.stems(unit.text) for unit in memory.units]
        self._episodes = [memory.episode_of(unit) for unit in memory.units]

    def of(self, at: int) -> set[int]:
        """Later ones too, as a conversation may arrive after those that followed it."""
        units = self._units
        before = ((self.affinity(old, at), old) for old in range(at))
        later = (each for each in range(at + 1, len(units)) if units[each].id not in self._new)
        after = ((self.affinity(at, each), -each) for each in later)
        most = _NEAREST_TO_A_CHANGE if is_change(units[at]) else _NEAREST
        ranked = sorted(before, reverse=True)[:most] + sorted(after, reverse=True)[:_NEAREST_LATER]
        return {abs(place) for affinity, place in ranked if affinity}

    def affinity(self, earlier: int, later: int) -> int:
        """0 where the later note is no reason to doubt the earlier."""
        old, new = self._units[earlier], self._units[later]
        if old.speaker != new.speaker or "disowning" in old.tags:
            return 0
        if "disowning" in new.tags:
            return 1 + self._shared(earlier, later)
        if not old.slots or (PLAN in new.slots and PLAN not in old.slots):
            return 0
        if self._episodes[earlier] == self._episodes[later] and not is_change(new):
            return 0  # the model read them together, and saw no change
        return self.kinship(earlier, later) + (is_change(new) or may_outlive(old, new))

    def beside(self, at: int) -> set[int]:
        """The other notes of a change's turn, which often tell what it replaces."""
        unit = self._units[at]
        places = range(max(0, at - _NEAREST), min(len(self._units), at + _NEAREST + 1))
        return {p for p in places if is_change(unit) and self._units[p].turns == unit.turns}

    def kinship(self, earlier: int, later: int) -> int:
        old, new = self._units[earlier], self._units[later]
        same_topic = not set(old.slots).isdisjoint(new.slots)
        same_field = not _fields(old).isdisjoint(_fields(new))
        return 4 * same_topic + 2 * same_field + self._shared(earlier, later)

    def _shared(self, earlier: int, later: int) -> int:
        return 3 * min(2, len(self._stems[earlier] & self._stems[later]))


def is_change(unit: Unit) -> bool:
    return "replacing" in unit.tags or "disowning" in unit.tags


def may_outlive(old: Unit, new: Unit) -> bool:
    is_news = bool(new.slots) or new.kind == "event"
    return is_news and new.modality == "actual" and not _PASSING.isdisjoint(old.slots)


def _fields(unit: Unit) -> set[str]:
    return {FIELD_OF.get(slot, slot) for slot in unit.slots}
