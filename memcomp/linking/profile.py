"""A model's summary of a user across conversations. A line lasts while what it sums up does."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.units import Memory, Unit
from memcomp.linking.fading import is_stable

_MOST_NOTES = 150


class ProfileLine(Struct, frozen=True, omit_defaults=True):
    text: str
    covers: tuple[str, ...]
    basis: str  # a digest of the notes that it covers
    salience: float | None = None


def lasting_notes(memory: Memory) -> list[Unit]:
    """What a profile is written from: the people's current facts, the stable and newest first."""
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    restated = {other for unit in memory.units if unit.kind == "fact" for other in unit.covers}
    facts = [
        unit
        for unit in memory.units
        if unit.kind == "fact"
        and unit.speaker in people
        and unit.id not in restated
        and unit.voice == "own"
        and not unit.needs
        and {"superseded", "request", "disowning"}.isdisjoint(unit.tags)
    ]
    facts.sort(key=lambda unit: (is_stable(unit), unit.turns[-1]), reverse=True)
    return sorted(facts[:_MOST_NOTES], key=lambda unit: unit.turns[-1])


def to_profile(summaries: Iterable[Unit], memory: Memory) -> tuple[ProfileLine, ...]:
    units = {unit.id: unit for unit in memory.units}
    return tuple(
        ProfileLine(each.text, each.covers, _basis(map(units.get, each.covers)), each.salience)
        for each in summaries
        if "profile" in each.tags and units.keys() >= set(each.covers)
    )


def add_profile(
    memory: Memory, profile: Sequence[ProfileLine]
) -> tuple[Memory, tuple[ProfileLine, ...]]:
    """`memory` with the lines whose notes are neither changed, closed nor gone, and those lines."""
    units = {unit.id: unit for unit in memory.units} if profile else {}
    valid = tuple(line for line in profile if _basis(map(units.get, line.covers)) == line.basis)
    added = []
    for number, line in enumerate(valid):
        notes = [units[name] for name in line.covers]
        added.append(
            Unit(
                f"profile{number}",
                "summary",
                notes[0].speaker,
                line.text,
                joined_turns(*notes),
                said=max((note.said for note in notes if note.said), default=None),
                covers=line.covers,
                tags=("own", "profile", "self"),
                origin="model",
                salience=line.salience,
            )
        )
    return replace(memory, units=(*memory.units, *added)), valid


def _basis(notes: Iterable[Unit | None]) -> str:
    claims = [note and (note.text, "superseded" in note.tags) for note in notes]
    return hashlib.sha256(ascii(claims).encode()).hexdigest()[:16]
