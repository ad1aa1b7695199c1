"""Which of a user's notes a model has yet to judge, and where its verdicts are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.units import Memory, Unit
from memcomp.ir.verdicts import JUDGED, Verdicts
from memcomp.linking.link import id_prefix, link
from memcomp.linking.sources import Source
from memcomp.passes.manager import optimize


@dataclass(frozen=True, slots=True)
class Docket:
    """`memory` holds people's own notes that are `new` or have not ended, in order of time.

    A fact that was said several times is there once, at its last, and `repeats` names the others.
    """

    memory: Memory
    new: frozenset[str]
    repeats: dict[str, list[str]]

    def with_repeats(self, verdicts: Verdicts) -> Verdicts:
        """What is said of a note holds for its repeats."""

        def alike(name: str) -> list[str]:
            return [name, *self.repeats.get(name, ())]

        ended_by = {each: by for old, by in verdicts.ended_by.items() for each in alike(old)}
        seen = {each for name in verdicts.seen for each in alike(name)}
        return Verdicts(verdicts.new, seen, ended_by)


def docket_of(sources: Sequence[Source]) -> Docket:
    raw = link(sources)[0]
    people = {entity.id for entity in raw.entities if entity.kind == "user"}
    told = [u for u in raw.units if u.speaker in people and u.voice == "own"]
    told = [unit for unit in told if unit.kind in ("fact", "event")]
    new = {unit.id: unit for unit in told if unit.origin == "model" and JUDGED not in unit.tags}
    notes, repeats = dict(new), {}
    if new and len(new) < len(told):
        # Without the new notes, so that no rule ends an entry before the model has seen it.
        stored, steps = optimize(replace(raw, units=remove_units(raw.units, dict.fromkeys(new))))
        places = {unit.id: place for place, unit in enumerate(told)}
        groups = {u.id: [u.id] for u in stored.units if u.id in places}
        for remark in (remark for step in steps for remark in step.remarks):
            if remark.action == "merged" and remark.into in groups and remark.unit in places:
                groups[remark.into].append(remark.unit)
        for unit in stored.units:
            if unit.id in groups and "superseded" not in unit.tags:
                *earlier, last = sorted(groups[unit.id], key=places.__getitem__)
                said = told[places[last]]
                notes[last] = replace(unit, id=last, turns=said.turns, said=said.said)
                repeats[last] = earlier
    units = tuple(notes[unit.id] for unit in told if unit.id in notes)
    return Docket(replace(raw, units=units), frozenset(new), repeats)


def with_verdicts(sources: Sequence[Source], verdicts: Verdicts) -> list[Source]:
    """Each verdict is kept on the note that ends, so it goes when either note does."""

    def judged(unit: Unit, name: str) -> Unit:
        # An id that is new may have been another note's before its conversation was read again.
        standing = "" if unit.ended_by in verdicts.new else unit.ended_by
        ended_by = verdicts.ended_by.get(name, standing)
        if name in verdicts.new or name in verdicts.seen:
            return replace(unit, ended_by=ended_by, tags=unit.tagged(JUDGED))
        return unit if ended_by == unit.ended_by else replace(unit, ended_by=ended_by)

    def within(source: Source) -> Source:
        prefix = id_prefix(source.conversation_id)
        units = tuple(judged(unit, prefix + unit.id) for unit in source.ir.units)
        return replace(source, ir=replace(source.ir, units=units))

    return list(map(within, sources))
