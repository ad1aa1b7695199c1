"""For supersession: "that was my brother typing" takes away what he said."""

from collections.abc import Sequence

from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.ir.verdicts import JUDGED, ended_by_verdict

_REACH_UNITS = 200


def find_disowned(memory: Memory) -> list[Remark]:
    """A disowning reaches the last sitting that left a note under its speaker's name."""
    judged = ended_by_verdict(memory.units).items()
    remarks = {
        old: Remark("dropped", "disowned", old, new.id)
        for old, new in judged
        if "disowning" in new.tags
    }
    for at, unit in enumerate(memory.units):
        if "disowning" in unit.tags and JUDGED not in unit.tags:
            for other in _reached(unit, memory.units[max(0, at - _REACH_UNITS) : at], memory):
                remarks.setdefault(other.id, Remark("dropped", "disowned", other.id, unit.id))
    return list(remarks.values())


def _reached(unit: Unit, before: Sequence[Unit], memory: Memory) -> list[Unit]:
    earlier = [e for e in before if e.speaker == unit.speaker and e.turns[-1] < unit.turns[-1]]
    earlier = [each for each in earlier if each.origin != "edit"]
    episode = memory.episode_of(earlier[-1]) if earlier else 0
    earlier = [e for e in earlier if memory.episode_of(e) == episode and "pinned" not in e.tags]
    facts = [each for each in earlier if each.slots]
    if not facts:
        return []
    if unit.turns[-1] - facts[-1].turns[-1] <= 2 and facts[-1].said == unit.said:
        return [each for each in earlier if each.turns[-1] == facts[-1].turns[-1]]
    return earlier
