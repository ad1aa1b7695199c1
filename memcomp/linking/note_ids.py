"""The ids by which a store's users know its notes. They outlast the numbering of turns."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import LEANING, NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.linking.link import id_prefix
from memcomp.linking.sources import Source
from memcomp.linking.transcript import short_hash

_SAME_NOTE = 0.5  # of two readings of one turn, the share of words that they have in common
_NEEDS_ITS_TURN = LEANING | NOISE | {"affirmation", "denial"}


class RawNote(NamedTuple):
    source: Source
    unit: Unit

    @property
    def id(self) -> str:
        return self.unit.note_id or _first_id(self.source.conversation_id, self.unit)

    @property
    def arrival(self) -> tuple[int, int]:
        turns, at = self.source.transcript.turns, self.unit.turns[0]
        return turns[at].arrival if turns else self.source.arrival, at


def new_id(*parts: object) -> str:
    """It opens with a letter, so that no spreadsheet takes it for a number."""
    return f"n{short_hash(ascii(parts), 12)}"


def raw_notes(sources: Iterable[Source]) -> dict[str, RawNote]:
    """By the ids that their units have once they are linked."""
    return {
        prefix + unit.id: RawNote(source, unit)
        for source in sources
        for prefix in [id_prefix(source.conversation_id)]
        for unit in source.ir.units
    }


def absorbed(history: Iterable[Remark]) -> dict[str, list[str]]:
    """For each unit that is left of a merger, those that went into it."""
    groups: dict[str, list[str]] = {}
    for remark in history:
        if remark.action == "merged" and remark.into:
            groups.setdefault(remark.into, []).extend([remark.unit, *groups.pop(remark.unit, ())])
    return groups


def with_note_ids(
    memory: Memory, raw: Mapping[str, RawNote], groups: Mapping[str, Sequence[str]]
) -> Memory:
    """A folded note keeps the id that the store had first, whichever was said first."""
    ids = {}
    for unit in memory.units:
        if said := [raw[name] for name in (unit.id, *groups.get(unit.id, ())) if name in raw]:
            ids[unit.id] = min(said, key=lambda each: each.arrival).id

    def named(unit: Unit) -> Unit:
        own = ids.get(unit.id) or new_id(unit.text, [ids.get(other) for other in unit.covers])
        return replace(unit, note_id=own)

    return replace(memory, units=tuple(map(named, memory.units)))


def with_ids_of(earlier: Source, source: Source, moved: Mapping[int, int]) -> Source:
    """`source`, whose notes keep the ids that they had in the `earlier` form of it."""
    name, units = source.conversation_id, source.ir.units
    ids = _inherited(earlier, units, moved)
    # Another note may once have had these words at this place, and its id must stay its own.
    used_turns = earlier.turns + len(earlier.transcript.retired)

    def named(unit: Unit) -> Unit:
        first, at = _first_id(name, unit), unit.turns[0]
        unused = first if at >= used_turns else new_id(first, source.transcript.turns[at].arrival)
        own = ids.get(unit.id, unused)
        return replace(unit, note_id="" if own == first else own)

    return replace(source, ir=replace(source.ir, units=tuple(map(named, units))))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _first_id(conversation_id: str, unit: Unit) -> str:
    return new_id(conversation_id, unit.id, unit.text)


def _inherited(earlier: Source, units: Sequence[Unit], moved: Mapping[int, int]) -> dict[str, str]:
    """Within a turn that stayed, the likest note inherits. From an edited one, only the same."""
    old: dict[object, list[Unit]] = {}
    for unit in earlier.ir.units:
        if (at := unit.turns[0]) in moved or _NEEDS_ITS_TURN.isdisjoint(unit.tags):
            old.setdefault(moved.get(at, (unit.speaker, unit.text, unit.said)), []).append(unit)
    new: dict[object, list[Unit]] = {}
    stayed = set(moved.values())
    for unit in units:
        at = unit.turns[0]
        new.setdefault(at if at in stayed else (unit.speaker, unit.text, unit.said), []).append(
            unit
        )
    ids: dict[str, str] = {}
    for place, heirs in new.items():
        left = old.get(place, [])
        for heir in heirs:
            if same := next((each for each in left if each.text == heir.text), None):
                left.remove(same)
                ids[heir.id] = RawNote(earlier, same).id
        pairs = product(left, (heir for heir in heirs if heir.id not in ids))
        rated = sorted(((_sameness(*pair), *pair) for pair in pairs), key=lambda each: -each[0])
        for sameness, was, heir in rated:
            if sameness >= _SAME_NOTE and was in left and heir.id not in ids:
                left.remove(was)
                ids[heir.id] = RawNote(earlier, was).id
    return ids


def _sameness(was: Unit, now: Unit) -> float:
    has_same_value = bool(was.value) and (was.topics, was.value) == (now.topics, now.value)
    return _SAME_NOTE * has_same_value + likeness(content_stems(was.text), content_stems(now.text))
