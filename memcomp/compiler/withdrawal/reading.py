"""What the passes make of each note of a raw IR."""

from collections.abc import Sequence
from functools import cached_property

from memcomp.ir.profile import field_of
from memcomp.ir.remarks import Remark
from memcomp.ir.topics import FIELD_OF_TAG
from memcomp.ir.units import Memory, Unit
from memcomp.passes.manager import optimize


class Reading:
    """`memory` is `raw` after the passes, and `history` their remarks."""

    def __init__(self, raw: Memory, memory: Memory, history: Sequence[Remark]) -> None:
        self.raw, self.memory, self.history = raw, memory, history
        self.notes = {unit.id: unit for unit in memory.units}
        self._heirs = {r.unit: r.into for r in history if r.action == "merged" and r.into}

    @classmethod
    def of(cls, raw: Memory, passes: Sequence[str] | None) -> "Reading":
        memory, steps = optimize(raw, passes)
        return cls(raw, memory, [remark for step in steps for remark in step.remarks])

    @cached_property
    def people(self) -> set[str]:
        return {entity.id for entity in self.raw.entities if entity.kind == "user"}

    def heir(self, name: str) -> str:
        """The note that stands for all tellings of this one."""
        while name in self._heirs:
            name = self._heirs[name]
        return name

    def note(self, unit: Unit) -> Unit:
        """As the memory has it, or as it was said if the memory has not."""
        return self.notes.get(self.heir(unit.id), unit)

    def field(self, unit: Unit) -> str:
        """Also of a note that has ended, or that tells of health in passing. Empty for none."""
        if unit.speaker not in self.people:
            return ""
        note = self.note(unit)
        tagged = (field for tag, field in FIELD_OF_TAG.items() if tag in note.tags)
        return field_of(note) or next(tagged, "")
