"""A field of weight 0 stays in the profile, and out of the text."""

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory


def without_weightless(memory: Memory) -> tuple[Memory, list[Remark]]:
    """With such a note go those that restate it, sum it up or lean on it."""
    gone = dict.fromkeys(unit.id for unit in memory.units if not unit.weight)
    if not gone:
        return memory, []
    tied = [unit for unit in memory.units if unit.needs or unit.covers]
    while more := [
        unit.id
        for unit in tied
        if unit.id not in gone and any(other in gone for other in unit.needs + unit.covers)
    ]:
        gone |= dict.fromkeys(more)
    remarks = [Remark("dropped", "weightless", name) for name in gone]
    return replace(memory, units=remove_units(memory.units, gone)), remarks
